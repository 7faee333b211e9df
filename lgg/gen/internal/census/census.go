// Package census measures a graph and its node table under node DP, and draws graphs that would measure the same.
//
// [Take] is all that reads the graph, and only through the functions of measure.go and rows.go, which open with their
// privacy arguments. Every count of edges is capped, so that no person moves it far, and is biased by that. The rest
// of the package undoes the bias: it looks for a graph whose own capped counts equal the noisy ones.
package census

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/mst"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Model holds noisy measurements and what was computed from them alone, so it is as safe to publish as its samples.
type Model struct {
	Table   *mst.Model `json:"table"`
	Degrees degreeLaw  `json:"degrees"`

	Activity  byColumn  `json:"activity"`       // The capped degrees, summed in each of a column's groups.
	Cuts      []float64 `json:"cuts,omitempty"` // For each column, the highest rank on its lower side.
	Mixing    byColumn  `json:"mixing"`         // The capped edges within each of its sides, and then across.
	Triangles packing   `json:"triangles"`
	Rows      *rowModel `json:"rows,omitempty"` // Nil for a plain graph.
}

// byColumn has a measurement under one cap for each of the [mst.Model.Variables].
type byColumn struct {
	Theta  int     `json:"theta"`
	Counts []noisy `json:"counts,omitempty"`
}

// A noisy vector knows the standard deviation of the noise in its entries.
type noisy struct {
	Values    []float64 `json:"values"`
	Deviation float64   `json:"deviation"`
}

// Take spends the whole of a [dp.Concentrated] budget on g, whose table has the columns to protect. A typed graph must
// have one relation within one node set, each of whose columns has a declared range or levels.
//
// Time O(c·(n + m)) for c columns, and that of packing the triangles of at most about 6n edges.
func Take(ctx context.Context, g *graph.Graph, budget *dp.Budget) (_ *Model, err error) {
	rows, err := newRowModel(g)
	if err != nil {
		return nil, err
	}
	m := &Model{Rows: rows}
	if m.Table, err = mst.Fit(ctx, g.Table(), g.NumNodes(), budget.Take("the table", tableShare(g))); err != nil {
		return nil, err
	}
	forRows := budget.Take("the rows", rows.share())
	if err := m.measure(ctx, g, budget.Rest("the graph")); err != nil {
		return nil, err
	}
	if rows != nil {
		err = rows.measure(g, m.Table.Size(), m.Degrees.mean(), forRows)
	}
	return m, err
}

// tableShare is in per cent. With no columns, it pays for the number of nodes.
func tableShare(g *graph.Graph) int {
	columns := len(g.Table().Columns)
	if columns == 0 {
		return 2
	}
	return min(10+2*columns, 35)
}

// Size returns the noisy number of nodes.
func (m *Model) Size() int { return int(min(math.Round(m.Table.Size()), graph.MaxNodes)) }

// Sample draws n rows of the table, deals degrees to them, and wires them. Time O(c·(n log n + m)) for c columns,
// times the degrees of an edge's lesser end.
func (m *Model) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	edges := float64(n) * min(m.Degrees.mean(), float64(n)) / 2
	if err := limits.CheckSize(n, 2*edges*m.Rows.perPair(), 4*len(m.Activity.Counts)); err != nil {
		return nil, err
	}
	t := m.Table.Sample(n, src.For("table"))
	traits := m.traitsOf(t)
	degrees := m.deal(traits, n, src.For("degrees").Rand())
	w := newWiring(degrees, src.For("edges").Rand())
	m.mix(ctx, w, traits)
	if err := m.close(ctx, w); err != nil {
		return nil, err
	}
	g, err := graph.New(n, w.edges())
	if err != nil {
		return nil, err
	}
	if g, err = g.WithTable(t); err != nil || m.Rows == nil {
		return g, err
	}
	return m.Rows.sample(ctx, g, float64(n)/m.Table.Size(), src.For("rows"))
}
