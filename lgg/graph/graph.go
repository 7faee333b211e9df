// Package graph defines the one kind of graph that lgg works on: an immutable, simple and
// undirected skeleton, with optional weights, features, labels, split and node table.
// A typed graph also has the node sets and the relations of which that is the skeleton.
//
// Make a [Graph] with [New] or, if it is small, [Parse]; packages graphio and
// dataset read one from files. Nodes are the numbers from 0, and [Graph.ID] and
// [Graph.Nodes] lead to and from their original names. Methods that start with
// With return a changed copy.
package graph

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
)

// MaxNodes is the most nodes that a Graph can hold.
const MaxNodes = math.MaxInt32

// An Edge joins two nodes, in no particular direction unless it is a row of a directed [Relation].
type Edge struct{ U, V int32 }

// A Graph has the nodes 0 to NumNodes()-1, no self-loops and no repeated edges.
//
// It never changes: each With method returns a new Graph that shares the rest
// of its memory with the old one. Slices that a Graph is given or hands out are
// its own and must not be modified. It is safe for concurrent use.
type Graph struct {
	// Each group subsets and encodes itself.
	skeleton
	nodeData
	types
	provenance provenance
}

// NumNodes returns n, isolated nodes included.
func (g *Graph) NumNodes() int { return max(0, len(g.offsets)-1) }

// NumEdges returns m, counting each edge once.
func (g *Graph) NumEdges() int { return len(g.neighbors) / 2 }

// Degree returns the number of v's neighbours.
func (g *Graph) Degree(v int) int { return g.offsets[v+1] - g.offsets[v] }

// Neighbors returns v's neighbours in ascending order.
func (g *Graph) Neighbors(v int) []int32 {
	return g.neighbors[g.offsets[v]:g.offsets[v+1]:g.offsets[v+1]]
}

// Weighted reports whether edges have weights. Statistics ignore them; GNNs use them.
func (g *Graph) Weighted() bool { return g.weights != nil }

// Weights returns the weights of v's edges in the order of [Graph.Neighbors],
// or nil if the graph has none.
func (g *Graph) Weights(v int) []float64 {
	if g.weights == nil {
		return nil
	}
	return g.weights[g.offsets[v]:g.offsets[v+1]:g.offsets[v+1]]
}

// HasEdge reports whether u and v are neighbours, in time O(log degree).
func (g *Graph) HasEdge(u, v int) bool {
	_, found := slices.BinarySearch(g.Neighbors(u), int32(v))
	return found
}

// Edges yields each edge once, with U < V and in ascending order, and its
// weight, which is 1 if the graph has none.
func (g *Graph) Edges() iter.Seq2[Edge, float64] {
	return func(yield func(Edge, float64) bool) {
		for u := range g.NumNodes() {
			for i := g.offsets[u]; i < g.offsets[u+1]; i++ {
				edge, weight := Edge{int32(u), g.neighbors[i]}, 1.0
				if g.weights != nil {
					weight = g.weights[i]
				}
				if edge.U < edge.V && !yield(edge, weight) {
					return
				}
			}
		}
	}
}

// ID returns the name that v had in its file, or else its number.
func (g *Graph) ID(v int) string { return g.id(v) }

// IDs returns the original names of all nodes, or nil if they only have numbers.
func (g *Graph) IDs() []string { return g.ids }

// WithIDs names the nodes. The names must differ, which is checked only when the graph
// is written; nil removes them.
func (g *Graph) WithIDs(ids []string) (*Graph, error) {
	if ids != nil && len(ids) != g.NumNodes() {
		return nil, g.countError("ids", len(ids))
	}
	h := *g
	h.ids = ids
	h.table = g.table.Without(g.table.ID)
	return &h, nil
}

// String gives the graph's name and size.
func (g *Graph) String() string {
	if g.Typed() {
		parts := slices.Concat(namesOf(g.sets, NodeSet.String), namesOf(g.relations, Relation.String))
		return fmt.Sprintf("%s (%s)", g.Name(), strings.Join(parts, "; "))
	}
	return fmt.Sprintf("%s: %d nodes, %d edges, %d features, %d classes",
		g.Name(), g.NumNodes(), g.NumEdges(), g.features.Cols, len(g.labels.Classes))
}

func (g *Graph) countError(what string, count int) error {
	return fmt.Errorf("there are %d %s for %d nodes", count, what, g.NumNodes())
}
