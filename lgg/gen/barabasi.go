package gen

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// BarabasiAlbert is growth by preferential attachment: each new node joins
// older ones with a probability proportional to their degree. It makes hubs,
// with a power-law tail of exponent 3, but no leaves, triangles or homophily.
//
// Reference: Barabási and Albert, Science 286, 1999.
type BarabasiAlbert struct{ AttributeOptions }

// Name returns "ba".
func (BarabasiAlbert) Name() string { return "ba" }

// Fit returns an [AttachmentModel] with m/n links, rounded and at least 1.
func (b BarabasiAlbert) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	attributes, err := b.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	return AttachmentModel{Links: wholeEdgesPerNode(g), Attributes: attributes}, nil
}

// wholeEdgesPerNode returns m/n rounded, and at least 1.
func wholeEdgesPerNode(g *graph.Graph) int { return max(1, int(math.Round(edgesPerNode(g)))) }

// An AttachmentModel is a Barabási–Albert model, fitted by [BarabasiAlbert] or written by hand.
type AttachmentModel struct {
	Links      int         `json:"links" help:"edges that each new node makes"`
	Attributes *Attributes // Optional.
}

// Sample grows a star into a connected graph of exactly a(n−a) edges, where a = min(Links, n−1). Time O(na).
func (m AttachmentModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.Links < 1 {
		return nil, fmt.Errorf("each node must make at least one link, not %d", m.Links)
	}
	a := min(m.Links, n-1)
	if err := m.Attributes.CheckSize(n, float64(n-a)*float64(a)); err != nil {
		return nil, err
	}
	g := attachment{a, make([]graph.Edge, a*(n-a)), make([]int32, n)}
	for v := range a {
		g.edges[v] = graph.Edge{U: int32(a), V: int32(v)}
	}
	for settled := a + 1; settled < n; {
		batch := span{settled, min(n, settled+1+min(settled/8, maxBatchEdges/a))}
		if err := g.attach(ctx, batch, src.For("edges").At(settled)); err != nil {
			return nil, err
		}
		settled = batch.hi
	}
	return Draft{Method: BarabasiAlbert{}.Name(), Nodes: n, Edges: g.edges, Attributes: m.Attributes}.Finish(ctx, src)
}

// An attachment holds the edges in the order in which they are made. A node is as many
// of their endpoints as its degree, so a uniform endpoint is a preferential choice.
type attachment struct {
	links    int
	edges    []graph.Edge
	chosenBy []int32 // The last node that linked to each.
}

// maxBatchEdges keeps a batch's edges in the cache between its two steps.
const maxBatchEdges = 1 << 17

func (g *attachment) edgesBefore(node int) int { return (node - g.links) * g.links }

// nodeAt returns the node at an endpoint. An edge's first endpoint follows from its
// index, which saves a cache miss; the masks save a branch.
func (g *attachment) nodeAt(end int) int32 {
	edge := end >> 1
	second := -(end & 1)
	return int32((g.links+edge/g.links)&^second | int(g.edges[edge&second].V)&second)
}

// attach adds a batch of nodes, with the distribution that adding them one by one would have.
// Most ends are of edges older than the batch, and those are drawn on every core. Then,
// in order, it draws the ends that fell within the batch, and again for any repeat.
func (g *attachment) attach(ctx context.Context, batch span, src random.Source) error {
	const pending = -1
	older := 2 * g.edgesBefore(batch.lo)
	scratch := make([][]int, parallel.Workers())
	err := parallel.For(ctx, batch.size(), 1+2048/g.links, func(b parallel.Block) {
		rng := src.At(b.Index).Rand()
		nodes := span{batch.lo + b.Lo, batch.lo + b.Hi}
		edges := g.edges[g.edgesBefore(nodes.lo):g.edgesBefore(nodes.hi)]
		ends := slices.Grow(scratch[b.Worker], len(edges))[:len(edges)]
		scratch[b.Worker] = ends[:0]
		for u, i := nodes.lo, 0; u < nodes.hi; u++ {
			for choices, last := 2*g.edgesBefore(u), i+g.links; i < last; i++ {
				edges[i] = graph.Edge{U: int32(u), V: pending}
				ends[i] = rng.IntN(choices)
			}
		}
		for i, end := range ends { // In a loop of its own, so that the loads overlap.
			if end < older {
				edges[i].V = g.nodeAt(end)
			}
		}
	})
	rng := src.For("in order").Rand()
	for u := batch.lo; u < batch.hi && err == nil; u++ {
		ends := 2 * g.edgesBefore(u)
		links := g.edges[g.edgesBefore(u):][:g.links]
		for i, e := range links {
			if e.V == pending {
				e.V = g.nodeAt(older + rng.IntN(ends-older))
			}
			for g.chosenBy[e.V] == e.U {
				e.V = g.nodeAt(rng.IntN(ends))
			}
			links[i] = e
			g.chosenBy[e.V] = e.U
		}
	}
	return err
}
