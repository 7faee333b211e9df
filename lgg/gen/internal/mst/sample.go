package mst

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Sample draws n rows, in random order, with every column of the table that was fitted. One that is not modelled is
// all missing. Along the tree, each count is within one of what its parent's cell leads one to expect, and equal to
// that on average. Time O(cn).
func (m *Model) Sample(n int, src random.Source) table.Table {
	cells := m.drawCells(n, src.For("cells").Rand())
	t := table.Table{ID: m.ID, Label: m.Label, Split: m.Split}
	for i, c := range m.Columns {
		drawn := c.blank(n)
		if len(c.Bins) > 0 {
			c.fill(&drawn, cells[0], src.For("values").At(i).Rand())
			cells = cells[1:]
		}
		if !slices.Contains(drawn.Missing, true) {
			drawn.Missing = nil
		}
		t.Columns = append(t.Columns, drawn)
	}
	return t
}

// drawCells returns each row's cell in each variable.
func (m *Model) drawCells(n int, rng *rand.Rand) [][]int32 {
	columns := m.modelled()
	if len(columns) == 0 {
		return nil
	}
	cells := make([][]int32, len(columns))
	cells[0] = deal(columns[0].Shares, n, rng)
	for _, l := range m.Tree {
		cells[l.Child] = make([]int32, n)
		for cell, rows := range given.Members(cells[l.Parent], len(l.Shares)) {
			for i, drawn := range deal(l.Shares[cell], len(rows), rng) {
				cells[l.Child][rows[i]] = drawn
			}
		}
	}
	return cells
}

// deal returns n indices into shares, in random order, by systematic sampling: each appears n times its share,
// rounded up or down at random.
func deal(shares []float64, n int, rng *rand.Rand) []int32 {
	dealt := slices.Repeat([]int32{int32(largest(shares))}, n) // Rounding may leave a last place.
	reach, start := rng.Float64(), 0
	for i, share := range shares {
		reach += share * float64(n)
		for ; start < min(n, int(math.Floor(reach))); start++ {
			dealt[start] = int32(i)
		}
	}
	rng.Shuffle(n, func(i, j int) { dealt[i], dealt[j] = dealt[j], dealt[i] })
	return dealt
}

// blank returns the column with n missing values.
func (c *column) blank(n int) table.Column {
	blank := table.Column{Name: c.Name, Kind: c.Kind, Identifier: c.Identifier, Layout: c.Layout}
	blank.Levels, blank.Missing = slices.Clone(c.Levels), slices.Repeat([]bool{true}, n)
	switch c.Kind {
	case table.Real:
		blank.Reals = make([]float64, n)
	case table.Text:
		blank.Texts = make([]string, n)
	default:
		blank.Integers = make([]int64, n)
	}
	return blank
}

// fill gives each row a value from its cell.
func (c *column) fill(drawn *table.Column, cells []int32, rng *rand.Rand) {
	bins, weights := make([][]bin, len(c.Shares)), make([][]float64, len(c.Shares))
	for _, b := range c.Bins {
		bins[b.Cell], weights[b.Cell] = append(bins[b.Cell], b), append(weights[b.Cell], b.Weight)
	}
	for cell, rows := range given.Members(cells, len(c.Shares)) {
		if cell == c.Missing {
			continue
		}
		for i, chosen := range deal(normalized(weights[cell]), len(rows), rng) {
			b := bins[cell][chosen]
			c.write(drawn, int(rows[i]), b.Low+int64(rng.Uint64N(uint64(b.High-b.Low)+1)))
			drawn.Missing[rows[i]] = false
		}
	}
}
