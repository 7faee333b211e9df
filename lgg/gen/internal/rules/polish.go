package rules

// A computed total has the distribution that its parts give it, which is a little off if they go together less than
// they should. A few swaps among the parts bring it back to the distribution that was drawn for it.

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A gauge compares a computed column with what was drawn for it, at some quantiles of that.
type gauge struct {
	*column
	place  int // In the sequence.
	cuts   []float64
	excess []float64 // In the share of values up to each cut.
	unit   float64   // The share of one row.
}

// closeEnough is the excess that is left alone.
const closeEnough = 0.01

// newGauge leaves out the outer tenths, since the tails that were drawn are cut short.
func newGauge(c *column, place int) *gauge {
	g := &gauge{column: c, place: place}
	drawn, _ := c.read()
	drawn = slices.DeleteFunc(drawn, isBlank)
	drawn = pick(drawn, ascending(drawn, table.AllRows(len(drawn))))
	for step := 4; step <= 36 && len(drawn) > 0; step++ {
		g.cuts = append(g.cuts, drawn[step*len(drawn)/40])
	}
	g.cuts = slices.Compact(g.cuts)
	counts, present := make([]float64, len(g.cuts)+1), 0.0
	for _, x := range c.x {
		if !isBlank(x) {
			counts[sort.SearchFloat64s(g.cuts, x)]++
			present++
		}
	}
	g.unit = 1 / max(present, 1)
	below := 0.0
	for i, cut := range g.cuts {
		below += counts[i]
		wanted := sort.Search(len(drawn), func(j int) bool { return drawn[j] > cut })
		g.excess = append(g.excess, below*g.unit-float64(wanted)/float64(len(drawn)))
	}
	return g
}

// move records that a value has changed.
func (g *gauge) move(from, to float64) {
	if from == to || isBlank(from+to) {
		return
	}
	was, is := sort.SearchFloat64s(g.cuts, from), sort.SearchFloat64s(g.cuts, to)
	for i := min(was, is); i < max(was, is); i++ {
		g.excess[i] += math.Copysign(g.unit, float64(was-is))
	}
}

func (g *gauge) loss() (loss float64) {
	for _, excess := range g.excess {
		over := max(0, math.Abs(excess)-closeEnough)
		loss += over * over
	}
	return loss
}

// polish swaps what a sum or a product is computed from between two rows, wherever that brings the computed columns
// nearer to their distributions and breaks no rule.
func (e *enforcer) polish(ctx context.Context) {
	var gauges []*gauge
	for place, c := range e.sequence {
		if k := c.definition; k != nil && c.words == nil && (k.Kind == rule.Linear || k.Kind == rule.Product) {
			gauges = append(gauges, newGauge(c, place))
		}
	}
	for _, g := range gauges {
		isComputed := func(c *column) bool { return c.definition != nil && c.definition.Fills && c.words == nil }
		sources := slices.DeleteFunc(sourcesOf([]*column{g.column}, nil), isComputed)
		for try := 0; try < min(10*e.rows, 200_000) && len(sources) > 0 && g.loss() > 0 && ctx.Err() == nil; try++ {
			e.trySwap(sources[e.rng.IntN(len(sources)):][:1], gauges)
		}
	}
}

func (e *enforcer) trySwap(source []*column, gauges []*gauge) {
	a, b := e.rng.IntN(e.rows), e.rng.IntN(e.rows)
	first, second := valuesAt(e.sequence, a), valuesAt(e.sequence, b)
	if a != b && e.try(a, first, source, second, 1) && e.try(b, second, source, first, 1) {
		rise := 0.0
		for _, g := range gauges {
			rise -= g.loss()
			g.move(first[g.place], g.x[a])
			g.move(second[g.place], g.x[b])
			rise += g.loss()
		}
		if rise < -1e-15 {
			return
		}
		for _, g := range gauges {
			g.move(g.x[a], first[g.place])
			g.move(g.x[b], second[g.place])
		}
	}
	e.restore(a, first)
	e.restore(b, second)
}
