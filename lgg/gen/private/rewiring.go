package private

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A rewiring is a method that keeps the nodes, with what is public of them, and spends ε on new edges.
type rewiring struct {
	edges   func(context.Context, *graph.Graph, *dp.Budget) ([]graph.Edge, error)
	epsilon float64
	rank    int
	keepIDs bool
}

// draw is the Draw of the mechanism m.
func (r rewiring) draw(ctx context.Context, m Mechanism, g *graph.Graph, src *noise.Source) (noisyGraph, error) {
	s, err := newProvenance(m, Attributes(g), r.keepIDs)
	if err != nil {
		return noisyGraph{}, err
	}
	edges, err := r.edges(ctx, g, edgeBudget(r.epsilon, src))
	if err != nil {
		return noisyGraph{}, err
	}
	if g, err = Rewired(anonymous(g, r.keepIDs), edges); err != nil {
		return noisyGraph{}, err
	}
	g, err = withGaussianFeatures(ctx, r.rank, g, ordinary(src))
	return noisyGraph{s, g}, err
}

// renumberedEdges returns a sample's edges, with node[v] in the place of each v.
func renumberedEdges(sample *graph.Graph, node []int32) []graph.Edge {
	edges := make([]graph.Edge, 0, sample.NumEdges())
	for e := range sample.Edges() {
		edges = append(edges, graph.Edge{U: node[e.U], V: node[e.V]})
	}
	return edges
}
