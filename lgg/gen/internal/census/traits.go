package census

import (
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/mst"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A trait is a column as the measurements see it. Each value of a category is a group and a side of its own. Ordered
// values fall in about four groups of equal size, and in two sides with equally many ends of edges. Missing ones are
// apart from those.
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
func (m *Model) traitsOf(t table.Table) []trait {
	traits := m.unassignedTraits()
	for i, cells := range m.Table.Cells(t) {
		traits[i].cell = cells
	}
	return traits
}

// unassignedTraits have no nodes, and have no sides until the model has its cuts.
func (m *Model) unassignedTraits() (traits []trait) {
	for _, variable := range m.Table.Variables() {
		t := trait{Variable: variable, rank: midranks(variable)}
		t.groups = t.dividedAt(0.25, 0.5, 0.75)
		traits = append(traits, t)
	}
	m.giveSides(traits)
	return traits
}

func (m *Model) giveSides(traits []trait) {
	for i, cut := range m.Cuts {
		traits[i].sides = traits[i].dividedAt(cut)
	}
}

// chooseCuts finds where the sides meet, from degrees that are dealt to a table that the model draws.
func (m *Model) chooseCuts(src random.Source) {
	n := 10_000
	if m.Size() < 1000 { // The noise is far greater than a small table's own chance.
		n = 500
	}
	traits := m.traitsOf(m.Table.Sample(n, src))
	degrees := m.deal(traits, n, src.For("degrees").Rand())
	for _, t := range traits {
		ends := make([]float64, len(t.Shares))
		for v, cell := range t.cell {
			if t.orders(int(cell)) {
				ends[cell] += float64(degrees[v])
			}
		}
		upTo := num.Cumulative(ends)
		half := upTo[len(upTo)-1] / 2
		last := floats.NearestIdx(upTo, half) // The last cell of the lower side.
		m.Cuts = append(m.Cuts, t.rank[last])
	}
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

// dividedAt cuts an ordered trait's cells into runs, which end at some ascending ranks.
func (t trait) dividedAt(cuts ...float64) partition {
	p := partition{of: make([]int32, len(t.Shares))}
	parts := map[int]int32{}
	for cell := range t.Shares {
		run := len(cuts) + 1 + cell
		if t.orders(cell) {
			run = sort.SearchFloat64s(cuts, t.rank[cell])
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
