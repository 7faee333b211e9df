package frame

// This file has the functions that look at all the rows of a group. They skip missing values.

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

var groupFunctions = map[string]function{
	"count":    {"x?", count},
	"sum":      {"x", sum},
	"mean":     {"x", central(mean)},
	"median":   {"x", central(quantileAt(0.5))},
	"quantile": {"x, #share", quantile},
	"std":      {"x", spreadOf(stat.StdDev)},
	"var":      {"x", spreadOf(stat.Variance)},
	"min":      {"x", extreme(false)},
	"max":      {"x", extreme(true)},
	"first":    {"x", first},
	"mode":     {"x", mode},
	"nunique":  {"x", nunique},
	"corr":     {"x, y", corr},
	"rank":     {"x", rank},
}

func count(args []value, groups [][]int) (table.Column, error) {
	if len(args) > 0 && args[0].Kind == table.Boolean && args[0].stored == nil {
		return table.Column{}, errors.New("count(x) counts the values that are not missing, and sum(condition) " +
			"the rows that meet a condition")
	}
	return integers(mapped(groups, func(rows []int) int {
		n := len(rows)
		for i := 0; len(args) > 0 && i < len(rows); i++ {
			n -= int(truth(!args[0].Has(rows[i])))
		}
		return n
	})), nil
}

// reduce applies f to the numbers of each group, which f may reorder.
func reduce(c table.Column, groups [][]int, f func([]float64) float64) []float64 {
	all := c.Floats()
	var numbers []float64
	return mapped(groups, func(rows []int) float64 {
		numbers = slices.Grow(numbers[:0], len(rows))
		for _, row := range rows {
			if x := all[row]; !math.IsNaN(x) {
				numbers = append(numbers, x)
			}
		}
		return f(numbers)
	})
}

func sum(args []value, groups [][]int) (table.Column, error) {
	c, err := numeric(args[0].Column)
	if err != nil {
		return c, err
	}
	totals := reduce(c, groups, floats.SumCompensated)
	if c.Kind == table.Real || slices.ContainsFunc(totals, overflows) {
		return table.FromFloats(totals), nil
	}
	return integers(mapped(groups, func(rows []int) (total int64) {
		for _, row := range rows {
			total += either(c.Has(row), c.Integers[row], 0)
		}
		return total
	})), nil
}

func mean(numbers []float64) float64 { return stat.Mean(numbers, nil) }

func quantileAt(share float64) func([]float64) float64 {
	return func(numbers []float64) float64 { return stats.Quantile(numbers, share) }
}

// central gives a date for dates.
func central(f func([]float64) float64) application {
	return func(args []value, groups [][]int) (table.Column, error) {
		c, err := measurable(args[0].Column)
		if c.Kind == table.Date {
			return dates(reduce(c, groups, f), c), err
		}
		return table.FromFloats(reduce(c, groups, f)), err
	}
}

func quantile(args []value, groups [][]int) (table.Column, error) {
	if share := args[1].Floats()[0]; 0 <= share && share <= 1 {
		return central(quantileAt(share))(args, groups)
	}
	return table.Column{}, errors.New("the share of a quantile is from 0 to 1, as in quantile(x, 0.9)")
}

// spreadOf divides by n − 1, and measures dates in days.
func spreadOf(f func(x, weights []float64) float64) application {
	return func(args []value, groups [][]int) (table.Column, error) {
		c, err := measurable(args[0].Column)
		return table.FromFloats(reduce(c, groups, func(x []float64) float64 { return f(x, nil) })), err
	}
}

// places returns each row's place among the column's different values in their order, or -1.
func places(c table.Column) []int {
	places := make([]int, c.Len())
	for place, rows := range table.Groups(c) {
		for _, row := range rows {
			places[row] = either(c.Has(row), place, -1)
		}
	}
	return places
}

func extreme(largest bool) application {
	return func(args []value, groups [][]int) (table.Column, error) {
		c := args[0].Column
		keys := c.Integers
		if c.HoldsWords() {
			keys = integers(places(c)).Integers
		}
		less := func(a, b int) bool { return keys[a] < keys[b] }
		if c.Kind == table.Real {
			less = func(a, b int) bool { return c.Reals[a] < c.Reals[b] }
		}
		return c.Rows(mapped(groups, func(rows []int) int {
			best := -1
			for _, row := range rows {
				if c.Has(row) && (best < 0 || less(row, best) != largest) {
					best = row
				}
			}
			return best
		})), nil
	}
}

func first(args []value, groups [][]int) (table.Column, error) {
	c := args[0].Column
	return c.Rows(mapped(groups, func(rows []int) int {
		if i := slices.IndexFunc(rows, c.Has); i >= 0 {
			return rows[i]
		}
		return -1
	})), nil
}

// tally returns for each group its number of different values, and a row with the least of its commonest, or -1.
func tally(c table.Column, groups [][]int) (different, commonest []int) {
	of, counts := places(c), make([]int, c.Len())
	for _, rows := range groups {
		n, best := 0, -1
		for _, row := range rows {
			if of[row] < 0 {
				continue
			}
			counts[of[row]]++
			times := counts[of[row]]
			n += int(truth(times == 1))
			if best < 0 || times > counts[of[best]] || times == counts[of[best]] && of[row] < of[best] {
				best = row
			}
		}
		for _, row := range rows {
			counts[max(0, of[row])] = 0
		}
		different, commonest = append(different, n), append(commonest, best)
	}
	return different, commonest
}

func mode(args []value, groups [][]int) (table.Column, error) {
	_, commonest := tally(args[0].Column, groups)
	return args[0].Rows(commonest), nil
}

func nunique(args []value, groups [][]int) (table.Column, error) {
	different, _ := tally(args[0].Column, groups)
	return integers(different), nil
}

func corr(args []value, groups [][]int) (table.Column, error) {
	var sides [2][]float64
	for i, arg := range args {
		c, err := measurable(arg.Column)
		if err != nil {
			return c, err
		}
		sides[i] = c.Floats()
	}
	return table.FromFloats(mapped(groups, func(rows []int) float64 {
		return pearson(num.Pick(sides[0], rows, 0), num.Pick(sides[1], rows, 0))
	})), nil
}

// pearson is the correlation over the pairs without NaN. It is NaN if either side is constant.
func pearson(a, b []float64) float64 {
	x, y := make([]float64, 0, len(a)), make([]float64, 0, len(a))
	for i := range a {
		if !math.IsNaN(a[i]) && !math.IsNaN(b[i]) {
			x, y = append(x, a[i]), append(y, b[i])
		}
	}
	if len(x) == 0 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return math.NaN()
	}
	return max(-1, min(stat.Correlation(x, y, nil), 1))
}

// rank counts from 1 for the least value of each group. Equal values share the mean of their ranks.
func rank(args []value, groups [][]int) (table.Column, error) {
	of := places(args[0].Column)
	ranks := slices.Repeat([]float64{math.NaN()}, len(of))
	for _, rows := range groups {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return of[row] < 0 })
		for i, r := range num.Midranks(mapped(rows, func(row int) float64 { return float64(of[row]) })) {
			ranks[rows[i]] = r
		}
	}
	return table.FromFloats(ranks), nil
}
