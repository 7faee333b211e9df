package gnn

import (
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A view is what a GNN sees of a graph: all of it, or sampled neighbourhoods.
type view struct {
	g       *graph.Graph
	degrees []float64      // Each node's sum of weights in g.
	nodes   []int          // The node in each row.
	sampled *neural.Sparse // The weights between rows, or nil for all of g's edges.
	partial bool           // Whether it is one of a run of samples.

	// These take the place of degrees and sampled for a module with a schema.
	network *network
	field   *field
}

// wholeView has a row for each node of g, in order.
func wholeView(g *graph.Graph) (view, error) {
	v := view{g: g, degrees: make([]float64, g.NumNodes()), nodes: make([]int, g.NumNodes())}
	for u := range v.nodes {
		v.nodes[u] = u
		if !g.Weighted() {
			v.degrees[u] = float64(g.Degree(u))
		}
		for i, weight := range g.Weights(u) {
			if weight < 0 {
				return v, fmt.Errorf("the edge between %s and %s has the weight %v, "+
					"and a GNN cannot normalise negative weights; load the graph without them",
					g.ID(u), g.ID(int(g.Neighbors(u)[i])), weight)
			}
			v.degrees[u] += weight
		}
	}
	return v, nil
}

// size returns the number of nodes and of directed edges in the view.
func (v view) size() (nodes, entries int) {
	switch {
	case v.field != nil:
		return v.field.size()
	case v.sampled != nil:
		return len(v.nodes), len(v.sampled.Columns)
	}
	return len(v.nodes), 2 * v.g.NumEdges()
}

// covering returns a view with all that so many hops read for some distinct nodes, and the rows of those.
func (v view) covering(nodes []int, hops int) (view, []int) {
	if v.network == nil {
		return v, nodes
	}
	return v.narrowed(nodes, hops, 0, nil), table.AllRows(len(nodes))
}

// weightOf returns the weight of u's i-th edge.
func weightOf(g *graph.Graph, u, i int) float64 {
	if g.Weighted() {
		return g.Weights(u)[i]
	}
	return 1
}

// An operator is the matrix D⁻ᵃ A D⁻ᵇ, where A is the adjacency matrix, plus I
// if it has self-loops, and D holds its row sums in the whole graph.
type operator struct {
	name      string
	selfLoops bool
	a, b      float64
}

// matrix returns the operator's entries between the view's rows.
func (v view) matrix(op operator) *neural.Sparse {
	left, right := make([]float64, len(v.nodes)), make([]float64, len(v.nodes))
	for i, u := range v.nodes {
		degree := v.degrees[u]
		if op.selfLoops {
			degree++
		}
		if degree > 0 {
			left[i], right[i] = math.Pow(degree, -op.a), math.Pow(degree, -op.b)
		}
	}
	rows, entries := v.size()
	m := neural.NewSparse(rows, entries+rows)
	for i := range v.nodes {
		add := func(j int32, weight float64) { m.Add(j, float32(left[i]*weight*right[j])) }
		if op.selfLoops {
			add(int32(i), 1)
		}
		if v.sampled == nil {
			for k, j := range v.g.Neighbors(i) {
				add(j, weightOf(v.g, i, k))
			}
		} else {
			columns, weights := v.sampled.Row(i)
			for k, j := range columns {
				add(j, float64(weights[k]))
			}
		}
		m.EndRow()
	}
	return m
}
