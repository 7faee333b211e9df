package graph

import (
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// New returns the graph with n nodes and the given edges. Self-loops are
// dropped, and an edge given more than once, in either direction, counts once.
//
// Time O(n + m log d) for largest degree d, space O(n + m).
func New(n int, edges []Edge) (*Graph, error) { return NewWeighted(n, edges, nil) }

// NewWeighted is [New] with a finite weight for each edge, or with none if
// weights is nil. An edge given more than once keeps its largest weight.
func NewWeighted(n int, edges []Edge, weights []float64) (*Graph, error) {
	if err := checkEdges(n, edges, weights); err != nil {
		return nil, err
	}
	g := &Graph{}
	g.setEdges(n, edges, weights)
	return g, nil
}

func (g *Graph) setEdges(n int, edges []Edge, weights []float64) {
	g.offsets, g.weights = make([]int, n+1), nil
	g.scatter(edges)
	g.sortAndMerge()
	if weights != nil {
		g.setWeights(edges, weights)
	}
}

func checkEdges(n int, edges []Edge, weights []float64) error {
	if n < 0 || n > MaxNodes {
		return fmt.Errorf("a graph has from 0 to %d nodes, not %d", MaxNodes, n)
	}
	if weights != nil && len(weights) != len(edges) {
		return fmt.Errorf("there are %d weights for %d edges", len(weights), len(edges))
	}
	for i, e := range edges {
		if uint32(e.U) >= uint32(n) || uint32(e.V) >= uint32(n) {
			return fmt.Errorf("edge %d joins nodes %d and %d, but the nodes are 0 to %d", i, e.U, e.V, n-1)
		}
	}
	for i, w := range weights {
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return fmt.Errorf("edge %d has weight %v; weights must be finite", i, w)
		}
	}
	return nil
}

// scatter lists each edge under both its ends, unsorted and with repeats.
func (g *Graph) scatter(edges []Edge) {
	for _, e := range edges {
		if e.U != e.V {
			g.offsets[e.U+1]++
			g.offsets[e.V+1]++
		}
	}
	for v := range g.NumNodes() {
		g.offsets[v+1] += g.offsets[v]
	}
	g.neighbors = make([]int32, g.offsets[g.NumNodes()])
	next := slices.Clone(g.offsets)
	for _, e := range edges {
		if e.U != e.V {
			g.neighbors[next[e.U]] = e.V
			next[e.U]++
			g.neighbors[next[e.V]] = e.U
			next[e.V]++
		}
	}
}

// sortAndMerge sorts each list of neighbours and closes the gaps that repeats leave.
func (g *Graph) sortAndMerge() {
	n := g.NumNodes()
	distinct := make([]int32, n)
	parallel.Each(n, 2048, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			list := g.Neighbors(v)
			slices.Sort(list)
			distinct[v] = int32(len(slices.Compact(list)))
		}
	})
	end := 0
	for v := range n {
		start := g.offsets[v]
		if start != end {
			copy(g.neighbors[end:], g.neighbors[start:start+int(distinct[v])])
		}
		g.offsets[v] = end
		end += int(distinct[v])
	}
	g.offsets[n] = end
	g.neighbors = g.neighbors[:end]
	if end < cap(g.neighbors)*3/4 {
		g.neighbors = slices.Clone(g.neighbors)
	}
}

func (g *Graph) setWeights(edges []Edge, weights []float64) {
	g.weights = make([]float64, len(g.neighbors))
	for i := range g.weights {
		g.weights[i] = math.Inf(-1)
	}
	raise := func(u, v int32, weight float64) {
		i, _ := slices.BinarySearch(g.Neighbors(int(u)), v)
		at := g.offsets[u] + i
		g.weights[at] = max(g.weights[at], weight)
	}
	for i, e := range edges {
		if e.U != e.V {
			raise(e.U, e.V, weights[i])
			raise(e.V, e.U, weights[i])
		}
	}
}
