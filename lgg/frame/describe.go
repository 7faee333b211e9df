package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Describe returns a row for each of some columns, or for all. It gives the numbers of values, of missing ones and
// of different ones; for numbers and booleans the mean, standard deviation and quartiles; and for the rest the
// commonest value or the range of dates.
func (f Frame) Describe(columns ...string) Frame {
	all, err := f.askAll(either(len(columns) == 0, f.names(), columns))
	if err != nil {
		return f.failed(err)
	}
	headings := []string{"count", "missing", "nunique", "mean", "std", "min", "q1", "median", "q3", "max"}
	numbers := make([][]float64, len(headings))
	var remarks []string
	for _, c := range all {
		groups := slices.DeleteFunc(table.Groups(c), func(rows []int) bool { return !c.Has(rows[0]) })
		sorted := c.Rows(slices.Concat(groups...)).Floats()
		row := []float64{float64(len(sorted)), float64(c.Len() - len(sorted)), float64(len(groups))}
		remark := remarkOn(c, groups, c.Name == f.id)
		if remark != "" && c.Kind != table.Boolean {
			sorted = nil
		}
		row = append(row, mean(sorted), stat.StdDev(sorted, nil))
		for quarter := range 5 {
			row = append(row, table.Quantile(sorted, float64(quarter)/4))
		}
		for i, x := range row {
			numbers[i] = append(numbers[i], x)
		}
		remarks = append(remarks, remark)
	}
	result := []table.Column{
		named("column", texts(mapped(all, func(c table.Column) string { return c.Name }))),
		named("kind", texts(mapped(all, func(c table.Column) string { return string(c.Kind) }))),
	}
	for i, heading := range headings {
		c := named(heading, table.FromFloats(numbers[i]))
		result = append(result, either(i < 3, c.AsIntegers(), c))
	}
	if slices.ContainsFunc(remarks, func(remark string) bool { return remark != "" }) {
		result = append(result, named("values", texts(remarks)))
	}
	return f.summary(result...)
}

// remarkOn describes a column that holds no quantities, given the rows of each of its values in order.
func remarkOn(c table.Column, groups [][]int, isID bool) string {
	if len(groups) == 0 || contents(c) == "numbers" && !isID {
		return ""
	}
	if c.Kind == table.Date || isID {
		return c.Cell(groups[0][0]) + " to " + c.Cell(groups[len(groups)-1][0])
	}
	commonest := slices.MaxFunc(groups, func(a, b []int) int { return len(a) - len(b) })
	if len(commonest) == 1 && len(groups) > 1 {
		return "all differ"
	}
	return fmt.Sprintf("commonest: %s (%d)", c.Cell(commonest[0]), len(commonest))
}

// Correlation returns Pearson's correlation of each pair of some columns, over the rows that have both values. With
// none it takes all numbers and booleans but the id. It is missing if either is constant. Time O(nk²) for k columns.
func (f Frame) Correlation(columns ...string) Frame {
	if len(columns) == 0 {
		for _, c := range f.columns {
			if !c.HoldsWords() && c.Kind != table.Date && c.Name != f.id {
				columns = append(columns, c.Name)
			}
		}
	}
	all, err := f.askAll(columns)
	if err != nil || len(all) == 0 {
		return f.failed(either(err != nil, err, errors.New("there is no column of numbers to correlate")))
	}
	values, matrix := make([][]float64, len(all)), make([][]float64, len(all))
	result := []table.Column{named("column", texts(mapped(all, func(c table.Column) string { return c.Name })))}
	for i, c := range all {
		if c, err = measurable(c); err != nil {
			return f.failed(err)
		}
		values[i], matrix[i] = c.Floats(), slices.Repeat([]float64{math.NaN()}, len(all))
		for j := range i + 1 {
			matrix[i][j] = pearson(values[i], values[j])
			matrix[j][i] = matrix[i][j]
		}
	}
	for i, c := range all {
		result = append(result, named(c.Name, table.FromFloats(matrix[i])))
	}
	return f.summary(result...)
}
