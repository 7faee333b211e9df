package gen

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// SmallWorld is Watts and Strogatz's model: a ring in which each node is joined
// to its nearest neighbours, with some edges rewired at random. It keeps
// clustering, and loses hubs and homophily.
//
// Reference: Watts and Strogatz, Nature 393, 1998.
type SmallWorld struct {
	// Rewire, if set, replaces the fitted probability. LGGBench's Table 4 implies 0.1.
	Rewire *float64 `json:"rewire,omitempty" help:"probability of rewiring an edge (default: fitted to the clustering)"`
	AttributeOptions
}

// Name returns "sw".
func (SmallWorld) Name() string { return "sw" }

// Fit returns a [RingModel] whose degree k is the even number nearest the mean
// degree, and at least 2. The ring's clustering, C₀ = 3(k−2)/(4(k−1)), falls to
// about C₀(1−p)³ on rewiring, so p is chosen to meet g's average clustering.
// A ring of degree 2 has no clustering to keep, and is rewired wholly.
func (s SmallWorld) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if s.Rewire != nil {
		if err := settings.CheckRange("rewire", *s.Rewire, 0, 1); err != nil {
			return nil, err
		}
	}
	attributes, err := s.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	m := RingModel{Degree: 2 * wholeEdgesPerNode(g), Rewire: 1, Attributes: attributes}
	if s.Rewire != nil {
		m.Rewire = *s.Rewire
	} else if k := float64(m.Degree); k > 2 {
		triangles, err := stats.CountTriangles(ctx, g)
		if err != nil {
			return nil, err
		}
		clustering, _ := triangles.AverageClustering().Float()
		m.Rewire = max(0, 1-math.Cbrt(clustering/(3*(k-2)/(4*(k-1)))))
	}
	return m, nil
}

// A RingModel is a Watts–Strogatz model, fitted by [SmallWorld] or written by hand.
type RingModel struct {
	Degree     int         `json:"degree" help:"neighbours of each node on the ring; even"`
	Rewire     float64     `json:"rewire" help:"probability that the far end of an edge moves"`
	Attributes *Attributes // Optional.
}

// Sample draws a graph with exactly nk/2 edges, where k is the degree or the
// largest even number below n. Rewiring makes no loop or repeat. Time O(nk).
func (m RingModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.Degree < 2 || m.Degree%2 != 0 {
		return nil, fmt.Errorf("a ring's degree must be even and positive, not %d", m.Degree)
	}
	if err := settings.CheckRange("rewire", m.Rewire, 0, 1); err != nil {
		return nil, err
	}
	half := min(m.Degree, n-1) / 2
	if err := m.Attributes.CheckSize(n, float64(n)*float64(half)); err != nil {
		return nil, err
	}
	r := ring{n, half, make([]graph.Edge, n*half)}
	const nodesAtOnce = 2048
	moves := make([][]move, parallel.Count(n, nodesAtOnce))
	err := parallel.For(ctx, n, nodesAtOnce, func(b parallel.Block) {
		moves[b.Index] = r.lattice(span{b.Lo, b.Hi}, m.Rewire, src.For("edges").At(b.Index))
	})
	if err != nil {
		return nil, err
	}
	if err := r.rewire(ctx, moves, src.For("redraw")); err != nil {
		return nil, err
	}
	return Draft{Method: SmallWorld{}.Name(), Nodes: n, Edges: r.edges, Attributes: m.Attributes}.Finish(ctx, src)
}

// A ring is a ring lattice, in which each node owns half its edges. Edge u·half + j−1 starts as u to u+j.
type ring struct {
	n, half int
	edges   []graph.Edge
}

// A move proposes a far end for one of a node's own edges.
type move struct{ node, nth, to int32 }

// lattice joins the nodes to those that follow them, and proposes a move for each edge with probability p.
func (r ring) lattice(nodes span, p float64, src random.Source) []move {
	for u := nodes.lo; u < nodes.hi; u++ {
		for j := range r.half {
			v := u + j + 1
			if v >= r.n {
				v -= r.n
			}
			r.edges[u*r.half+j] = graph.Edge{U: int32(u), V: int32(v)}
		}
	}
	rng := src.Rand()
	count := float64(nodes.size() * r.half)
	rate := -math.Log1p(-p)
	moves := make([]move, 0, int(p*count+4*math.Sqrt(p*count)))
	for at := math.Floor(rng.ExpFloat64() / rate); p > 0 && at < count; {
		moves = append(moves, move{int32(nodes.lo + int(at)/r.half), int32(int(at) % r.half), rng.Int32N(int32(r.n))})
		at += 1 + math.Floor(rng.ExpFloat64()/rate)
	}
	return moves
}

// rewire makes the moves in order, drawing again where one would make a loop or a
// repeat. The edges of a node that is joined to all others stay.
func (r ring) rewire(ctx context.Context, moves [][]move, src random.Source) error {
	count := 0
	for _, part := range moves {
		count += len(part)
	}
	rng := src.Rand()
	moved := newEdgeSet(count)
	degrees := slices.Repeat([]int32{int32(2 * r.half)}, r.n)
	for _, part := range moves {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for _, m := range part {
			u, v := m.node, m.to
			if int(degrees[u]) == r.n-1 {
				continue
			}
			for r.hasLatticeEdge(u, v) || r.hasLatticeEdge(v, u) || !moved.add(graph.Edge{U: u, V: v}) {
				v = rng.Int32N(int32(r.n))
			}
			e := &r.edges[int(u)*r.half+int(m.nth)]
			degrees[e.V]--
			degrees[v]++
			e.V = v
		}
	}
	return nil
}

// hasLatticeEdge reports whether u owns an edge to v that has not been rewired.
func (r ring) hasLatticeEdge(u, v int32) bool {
	j := int(v-u) - 1
	j += r.n & (j >> 63) // Round the ring, without a branch.
	return j < r.half && r.edges[int(u)*r.half+j].V == v
}
