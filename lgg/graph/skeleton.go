package graph

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A skeleton is a graph's edges, in compressed sparse row (CSR) form.
type skeleton struct {
	offsets   []int     // The neighbours of v are neighbors[offsets[v]:offsets[v+1]].
	neighbors []int32   // Ascending for each node.
	weights   []float64 // Parallel to neighbors, or nil.
}

// New returns the graph with n nodes and the given edges. Self-loops are
// dropped, and an edge given more than once, in either direction, counts once.
//
// Time O(n + m), on every core. Beyond about a million nodes it needs half as much
// memory again as it returns.
func New(n int, edges []Edge) (*Graph, error) { return NewWeighted(n, edges, nil) }

// NewWeighted is [New] with a finite weight for each edge, or with none if
// weights is nil. An edge given more than once keeps its largest weight.
func NewWeighted(n int, edges []Edge, weights []float64) (*Graph, error) {
	if err := checkEdges(n, edges, weights); err != nil {
		return nil, err
	}
	return &Graph{skeleton: newSkeleton(n, edges, weights)}, nil
}

// Union returns the graph with the edges of both g and h, and no weights or node data.
// They must have as many nodes as each other and no edge in common. Time O(n + m).
func Union(g, h *Graph) (*Graph, error) {
	n := g.NumNodes()
	if h.NumNodes() != n {
		return nil, fmt.Errorf("the graphs have %d and %d nodes", n, h.NumNodes())
	}
	both := &Graph{}
	both.offsets = make([]int, n+1)
	both.neighbors = make([]int32, len(g.neighbors)+len(h.neighbors))
	both.provenance.NodeSource = cmp.Or(g.NodeSource(), h.NodeSource())
	for v := range n {
		both.offsets[v+1] = g.offsets[v+1] + h.offsets[v+1]
	}
	var shared atomic.Bool
	parallel.Each(n, 2048, func(b parallel.Block) {
		for v := b.Lo; v < b.Hi; v++ {
			into, rest := both.Neighbors(v), g.Neighbors(v)
			for _, w := range h.Neighbors(v) {
				before := 0
				for ; before < len(rest) && rest[before] < w; before++ {
					into[before] = rest[before]
				}
				if before < len(rest) && rest[before] == w {
					shared.Store(true)
				}
				into[before] = w
				into, rest = into[before+1:], rest[before:]
			}
			copy(into, rest)
		}
	})
	if shared.Load() {
		return nil, errors.New("the graphs have an edge in common")
	}
	return both, nil
}

// newSkeleton takes edges that have passed checkEdges.
func newSkeleton(n int, edges []Edge, weights []float64) (s skeleton) {
	s.offsets, s.neighbors = bucketArcs(n, edges).sort()
	if weights == nil {
		return s
	}
	return s.weighted(edges, weights, math.Inf(-1), math.Max)
}

// weighted gives each of the skeleton's edges what its repeats' weights merge to, from a starting value.
func (s skeleton) weighted(edges []Edge, weights []float64, start float64, merge func(a, b float64) float64) skeleton {
	s.weights = slices.Repeat([]float64{start}, len(s.neighbors))
	raise := func(u, v int32, weight float64) {
		i, _ := slices.BinarySearch(s.neighbors[s.offsets[u]:s.offsets[u+1]], v)
		at := s.offsets[u] + i
		s.weights[at] = merge(s.weights[at], weight)
	}
	for i, e := range edges {
		if e.U != e.V {
			raise(e.U, e.V, weights[i])
			raise(e.V, e.U, weights[i])
		}
	}
	return s
}

func checkEdges(n int, edges []Edge, weights []float64) error {
	if n < 0 || n > MaxNodes {
		return fmt.Errorf("a graph has from 0 to %d nodes, not %d", MaxNodes, n)
	}
	if weights != nil && len(weights) != len(edges) {
		return fmt.Errorf("there are %d weights for %d edges", len(weights), len(edges))
	}
	var found atomic.Bool
	parallel.Each(len(edges), 1<<16, func(b parallel.Block) {
		largest := uint32(0)
		for _, e := range edges[b.Lo:b.Hi] {
			largest = max(largest, uint32(e.U), uint32(e.V))
		}
		if largest >= uint32(n) {
			found.Store(true)
		}
	})
	if found.Load() {
		i := slices.IndexFunc(edges, func(e Edge) bool { return max(uint32(e.U), uint32(e.V)) >= uint32(n) })
		return fmt.Errorf("edge %d joins nodes %d and %d, but the nodes are 0 to %d", i, edges[i].U, edges[i].V, n-1)
	}
	for i, w := range weights {
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return fmt.Errorf("edge %d has weight %v; weights must be finite", i, w)
		}
	}
	return nil
}

func (s *skeleton) subset(nodes []int) skeleton {
	n := max(0, len(s.offsets)-1)
	renumbered := slices.Repeat([]int32{-1}, n)
	var edges []Edge
	if len(nodes) >= n {
		edges = make([]Edge, 0, len(s.neighbors)/2)
	}
	weights := s.weights[:0:0] // It is nil just if they are.
	for to, from := range nodes {
		if from < 0 {
			continue
		}
		renumbered[from] = int32(to)
		start := s.offsets[from]
		for i, neighbor := range s.neighbors[start:s.offsets[from+1]] {
			if earlier := renumbered[neighbor]; earlier >= 0 {
				edges = append(edges, Edge{earlier, int32(to)})
				if weights != nil {
					weights = append(weights, s.weights[start+i])
				}
			}
		}
	}
	return newSkeleton(len(nodes), edges, weights)
}

// arrays are hashed by the digest, so the list may never change.
func (s *skeleton) arrays() []array {
	return []array{plain(&s.offsets), plain(&s.neighbors), plain(&s.weights)}
}
