package gen

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// BarabasiAlbert is growth by preferential attachment: each new node joins
// older ones with a probability proportional to their degree. It makes hubs,
// with a power-law tail of exponent 3, but no leaves, triangles or homophily.
//
// Reference: Barabási and Albert, Science 286, 1999.
type BarabasiAlbert struct{ Gaussians }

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

// An AttachmentModel is a preferential-attachment model, fitted by
// [BarabasiAlbert] or written by hand.
type AttachmentModel struct {
	Links      int         `json:"links" help:"edges that each new node makes"`
	Attributes *Attributes // Optional.
}

// Sample grows a star of a links into a connected graph with exactly a(n−a)
// edges, where a is Links, or n−1 if that is less. Time O(na).
func (m AttachmentModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.Links < 1 {
		return nil, fmt.Errorf("each node must make at least one link, not %d", m.Links)
	}
	a := min(m.Links, n-1)
	if err := CheckSize(n, float64(n-a)*float64(a), m.Attributes.numFeatures()); err != nil {
		return nil, err
	}
	edges := make([]graph.Edge, a*(n-a))
	for v := range a {
		edges[v] = graph.Edge{U: int32(a), V: int32(v)}
	}
	rng, chosenBy := src.For("edges").Rand(), make([]int32, n)
	// A node is at as many ends of edges as its degree, so a uniform end picks a target.
	ends := make([]int, a)
	nodeAt := func(end int) int32 { return [2]int32{edges[end>>1].U, edges[end>>1].V}[end&1] }
	for u, older := int32(a+1), a; int(u) < n; u, older = u+1, older+a {
		if u%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i := range ends {
			ends[i] = rng.IntN(2 * older)
		}
		links := edges[older : older+a]
		for i, end := range ends { // In a loop of its own, so that the loads overlap.
			links[i] = graph.Edge{U: u, V: nodeAt(end)}
		}
		for i := range links {
			for chosenBy[links[i].V] == u {
				links[i].V = nodeAt(rng.IntN(2 * older))
			}
			chosenBy[links[i].V] = u
		}
	}
	return Draft{Method: BarabasiAlbert{}.Name(), Nodes: n, Edges: edges, Attributes: m.Attributes}.Finish(ctx, src)
}
