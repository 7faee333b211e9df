package graph

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// WithIncomplete returns the relation's ends and columns, with its incomplete rows after the others.
// A column that those lack is missing there. Time O(rows) for each column.
func (r Relation) WithIncomplete() ([]Edge, table.Table) {
	rest, whole := r.Incomplete, r.Table
	if len(rest.Edges) == 0 {
		return r.Edges, whole
	}
	whole.Columns = slices.Clone(whole.Columns)
	for i, c := range whole.Columns {
		below, absent := rest.Table.Column(c.Name)
		if absent != nil {
			below = c.Rows(slices.Repeat([]int{-1}, len(rest.Edges)))
		}
		whole.Columns[i] = stacked(c, below)
	}
	return slices.Concat(r.Edges, rest.Edges), whole
}

// stacked returns a column with another's rows below it. If their kinds differ, it is text.
func stacked(c, below table.Column) table.Column {
	missing := make([]bool, c.Len()+below.Len())
	copy(missing, c.Missing)
	copy(missing[c.Len():], below.Missing)
	switch {
	case c.Kind != below.Kind:
		c = table.Column{Name: c.Name, Kind: table.Text, Texts: c.Cells()}
		below = table.Column{Texts: below.Cells()}
	case c.Kind == table.Category && !slices.Equal(c.Levels, below.Levels):
		c.Levels, below.Integers = withLevelsOf(c.Levels, below)
	}
	c.Integers, c.Reals = slices.Concat(c.Integers, below.Integers), slices.Concat(c.Reals, below.Reals)
	c.Texts, c.Missing = slices.Concat(c.Texts, below.Texts), nil
	if slices.Contains(missing, true) {
		c.Missing = missing
	}
	return c
}

// withLevelsOf adds a category's values to some levels, and returns each row's place among them.
func withLevelsOf(levels []string, c table.Column) (all []string, of []int64) {
	places := map[string]int64{}
	for i, level := range levels {
		places[level] = int64(i)
	}
	all, of = slices.Clone(levels), make([]int64, c.Len())
	for row, cell := range c.Cells() {
		if _, known := places[cell]; !known && c.Has(row) {
			places[cell] = int64(len(all))
			all = append(all, cell)
		}
		of[row] = places[cell]
	}
	return all, of
}
