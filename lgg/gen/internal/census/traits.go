package census

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/mst"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A trait is a column as the measurements see it. Each value of a category is a group and a side of its own. Ordered
// values fall in about four groups and two sides, and missing ones apart from those.
type trait struct {
	mst.Variable
	cell          []int32 // Of each node.
	groups, sides partition
	rank          []float64 // Of each ordered cell's middle, from 0 to 1. That of the missing one is ½.
}

// A partition puts each cell in a part.
type partition struct {
	of    []int32
	count int
}

// traitsOf returns the traits of the original's table, or of one that the model drew.
func traitsOf(model *mst.Model, t table.Table) []trait {
	traits := unassignedTraits(model)
	for i, cells := range model.Cells(t) {
		traits[i].cell = cells
	}
	return traits
}

func unassignedTraits(model *mst.Model) (traits []trait) {
	for _, variable := range model.Variables() {
		t := trait{Variable: variable, rank: midranks(variable)}
		t.groups, t.sides = t.divided(4), t.divided(2)
		traits = append(traits, t)
	}
	return traits
}

func midranks(v mst.Variable) []float64 {
	const least = 1e-9 // It keeps the ranks of empty cells apart, and inside the range.
	ranks, total := make([]float64, len(v.Shares)), 0.0
	for cell, share := range v.Shares {
		if cell != v.Missing {
			ranks[cell] = total + (share+least)/2
			total += share + least
		}
	}
	floats.Scale(1/max(total, least), ranks)
	if v.Missing >= 0 {
		ranks[v.Missing] = 0.5
	}
	return ranks
}

// divided cuts an ordered trait's cells into at most so many runs of about equal share.
func (t trait) divided(runs int) partition {
	p := partition{of: make([]int32, len(t.Shares))}
	parts := map[int]int32{}
	for cell := range t.Shares {
		run := runs + cell
		if t.orders(cell) {
			run = int(t.rank[cell] * float64(runs))
		}
		if _, found := parts[run]; !found {
			parts[run] = int32(len(parts))
		}
		p.of[cell] = parts[run]
	}
	p.count = len(parts)
	return p
}

// orders reports whether a cell has a place in an order.
func (t trait) orders(cell int) bool { return t.Ordered && cell != t.Missing }

func (t trait) side(v int32) int32 { return t.sides.of[t.cell[v]] }

// score returns the normal score of a cell.
func (t trait) score(cell int) float64 { return distuv.UnitNormal.Quantile(t.rank[cell]) }

// sums adds up a value of each cell by the parts.
func (p partition) sums(values []float64) []float64 {
	sums := make([]float64, p.count)
	for cell, x := range values {
		sums[p.of[cell]] += x
	}
	return sums
}
