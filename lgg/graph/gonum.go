package graph

import (
	"slices"
	"strconv"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

// Gonum copies the nodes, edges and weights into a gonum graph, with node v
// under the id v. Unweighted edges weigh 1.
func (g *Graph) Gonum() *simple.WeightedUndirectedGraph {
	h := simple.NewWeightedUndirectedGraph(0, 0)
	for v := range g.NumNodes() {
		h.AddNode(simple.Node(v))
	}
	for e, weight := range g.Edges() {
		h.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(e.U), T: simple.Node(e.V), W: weight})
	}
	return h
}

// FromGonum copies a gonum graph, ignoring directions and keeping weights.
// Nodes are numbered in the order of their gonum ids, which [Graph.ID] gives back.
// gonum adds a node when an edge names it, so the nodes count as [FromEdges].
func FromGonum(from gonum.Graph) (*Graph, error) {
	var ids []int64
	for nodes := from.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	weighted, _ := from.(gonum.Weighted)
	names := make([]string, len(ids))
	var edges []Edge
	var weights []float64
	for u, id := range ids {
		names[u] = strconv.FormatInt(id, 10)
		for neighbors := from.From(id); neighbors.Next(); {
			v, _ := slices.BinarySearch(ids, neighbors.Node().ID())
			edges = append(edges, Edge{int32(u), int32(v)})
			if weighted != nil {
				weight, _ := weighted.Weight(id, ids[v])
				weights = append(weights, weight)
			}
		}
	}
	g, err := NewWeighted(len(ids), edges, weights)
	if err != nil {
		return nil, err
	}
	return g.WithNodeSource(FromEdges).WithIDs(names)
}
