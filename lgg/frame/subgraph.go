package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Graph returns the subgraph of the frame's nodes, in the graph's order, with the frame's columns as its node table.
// For a frame of edges it returns those edges, with the column weight, and the nodes at their ends.
//
// An added column is never a feature or a label. One that was dropped or replaced takes with it the labels, split
// or features that came from it. Nodes always keep their ids.
//
// The subgraph keeps the graph's origin and publicness, unless [Values] went into it. If its nodes or columns
// depend on edges or on other rows, its nodes are [graph.Selected], and no private method will take it.
//
// A typed graph stays typed. The frame of a relation takes that relation's place, and all nodes stay. The frame of a
// node set takes the set's place, and the nodes that it lacks take with them their edges, and the rows of other
// tables that link to them. A dropped link goes too.
func (f Frame) Graph() (*graph.Graph, error) {
	if f.typed.relation != "" || f.unit == ofNodes && areTyped(f.graphs) {
		return f.typedGraph()
	}
	nodes := f
	if f.unit == ofEdges {
		nodes = *f.edges.nodes
		nodes.rows = slices.Concat(f.ofArcs(0), f.ofArcs(1))
	}
	whole, err := nodes.only("Graph")
	if err != nil {
		return nil, err
	}
	if len(f.rows) == 0 {
		return nil, fmt.Errorf("no %s is left to make a graph of", f.unit)
	}
	g := whole
	if f.unit == ofEdges {
		if g, err = f.withEdges(g); err != nil {
			return nil, err
		}
	}
	nodes.rows = slices.Compact(slices.Sorted(slices.Values(nodes.rows)))
	if g, err = g.Induced(nodes.rows); err != nil {
		return nil, err
	}
	if g, err = nodes.withColumns(g); err != nil {
		return nil, err
	}
	var from lineage
	for _, c := range slices.Concat(f.columns, nodes.columns) {
		from = from.and(c.lineage)
	}
	return inherit(g, whole, from.and(f.choice)), nil
}

// inherit says how a graph that was made from another may be used.
func inherit(g, whole *graph.Graph, from lineage) *graph.Graph {
	g = g.WithPublic(whole.Public() && !from.outside)
	if from != (lineage{}) {
		g = g.WithNodeSource(graph.Selected)
	}
	if origin := g.Origin(); from.outside && origin.Released() {
		origin.Guarantee = graph.NotPrivate + ": a release that was joined with other values."
		g = g.WithOrigin(origin)
	}
	return g
}

// ofArcs returns the node at one side, 0 or 1, of each edge.
func (f Frame) ofArcs(side int) []int {
	return mapped(f.rows, func(arc int) int { return f.edges.sources[arc^side] })
}

func (f Frame) withEdges(g *graph.Graph) (*graph.Graph, error) {
	edges := zip(f.ofArcs(0), f.ofArcs(1), func(u, v int) graph.Edge { return graph.Edge{U: int32(u), V: int32(v)} })
	i := f.index("weight")
	if i < 0 || f.columns[i].own && !g.Weighted() {
		return g.WithEdges(edges, nil)
	}
	weights, err := numeric(f.columns[i].at(f.rows))
	if err != nil {
		return nil, err
	}
	if slices.Contains(weights.Missing, true) {
		return nil, errors.New("some edges have no weight; leave them out by Where(\"notna(weight)\")")
	}
	return g.WithEdges(edges, weights.Floats())
}

// withColumns gives the frame's columns to the graph of its rows.
func (f Frame) withColumns(g *graph.Graph) (_ *graph.Graph, err error) {
	before := graphio.NodeTable(f.graphs[0])
	own := table.Table{ID: g.Table().ID, Label: before.Label, Split: before.Split}
	var columns []table.Column
	for _, c := range f.columns {
		if c.own && c.Name == before.ID && own.ID == "" {
			continue // The graph holds its ids apart from its table.
		}
		columns = append(columns, c.at(f.rows))
		if c.own {
			own.Columns = append(own.Columns, columns[len(columns)-1])
		}
	}
	isLost := func(name string) bool { return name != "" && !slices.Contains(own.Names(), name) }
	g = f.withoutLostLabels(g, before)
	for _, role := range []string{own.ID, own.Label, own.Split} {
		if isLost(role) {
			own = own.Without(role)
		}
	}
	if slices.ContainsFunc(g.Table().Names(), isLost) {
		if g, err = withOnly(g, own); err != nil {
			return nil, err
		}
	}
	if len(columns) == len(own.Columns) {
		return g, nil
	}
	own.Columns = columns
	return g.WithTable(own)
}

// withOnly gives a graph a part of its node table, and leaves no trace of the rest in its features.
func withOnly(g *graph.Graph, part table.Table) (*graph.Graph, error) {
	h, err := g.WithTable(part)
	switch {
	case err != nil || g.HasOwnFeatures():
		return h, err
	case g.HasTableFeatures():
		return h.WithTableFeatures()
	}
	return h.WithFeatures(graph.Matrix{})
}
