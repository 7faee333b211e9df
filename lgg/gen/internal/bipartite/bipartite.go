// Package bipartite rewires a graph of two sides without changing any node's degree.
package bipartite

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A Graph has the neighbours of each node of either side. Each side numbers its nodes from 0.
type Graph [2][][]int32

// New returns the graph of some distinct edges from the first side to the second.
func New(edges []graph.Edge, sources, targets int) Graph {
	g := Graph{make([][]int32, sources), make([][]int32, targets)}
	for _, e := range edges {
		g[0][e.U], g[1][e.V] = append(g[0][e.U], e.V), append(g[1][e.V], e.U)
	}
	return g
}

// Edges returns them by source.
func (g Graph) Edges() (edges []graph.Edge) {
	for u, targets := range g[0] {
		for _, v := range targets {
			edges = append(edges, graph.Edge{U: int32(u), V: v})
		}
	}
	return edges
}

// Butterflies counts the cycles of four edges, as [stats.Relation.Butterflies] does.
func (g Graph) Butterflies(ctx context.Context) (int64, error) {
	sets, n := []graph.NodeSet{{Name: "sources"}, {Name: "targets"}}, 0
	for side := range sets {
		for range g[side] {
			sets[side].Nodes = append(sets[side].Nodes, int32(n))
			n++
		}
	}
	edges := g.Edges()
	for i := range edges {
		edges[i].V += int32(len(g[0]))
	}
	whole, err := graph.New(n, nil)
	if err == nil {
		only := graph.Relation{Name: "edges", From: "sources", To: "targets", Edges: edges}
		whole, err = whole.WithRelations(sets, only)
	}
	if err != nil {
		return 0, err
	}
	relation, err := stats.Of(whole, "")
	if err != nil {
		return 0, err
	}
	return relation.Butterflies(ctx)
}
