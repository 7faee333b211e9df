package gen

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// BarabasiAlbert is growth by preferential attachment: each new node joins
// older ones with a probability proportional to their degree. It makes hubs,
// with a power-law tail of exponent 3, but no leaves, triangles or homophily.
//
// Reference: Barabási and Albert, Science 286, 1999.
type BarabasiAlbert struct{}

// Name returns "ba".
func (BarabasiAlbert) Name() string { return "ba" }

// Fit returns an [AttachmentModel] with m/n links, rounded and at least 1.
func (BarabasiAlbert) Fit(_ context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if g.NumNodes() == 0 {
		return nil, errNoNodes
	}
	return AttachmentModel{Links: edgesPerNode(g), Attributes: FitAttributes(g, src)}, nil
}

// An AttachmentModel is a preferential-attachment model, fitted by
// [BarabasiAlbert] or written by hand.
type AttachmentModel struct {
	Links      int         // That each new node makes.
	Attributes *Attributes // Optional.
}

// Sample grows a star of a links into a connected graph with exactly a(n−a)
// edges, where a is Links, or n−1 if that is less. Time O(na).
func (m AttachmentModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.Links < 1 {
		return nil, fmt.Errorf("each node must make at least one link, not %d", m.Links)
	}
	a := min(m.Links, n-1)
	if err := checkSize(n, float64(n)*float64(a), m.Attributes); err != nil {
		return nil, err
	}
	edges := make([]graph.Edge, 0, a*(n-a))
	for v := range a {
		edges = append(edges, graph.Edge{U: int32(a), V: int32(v)})
	}
	rng := src.For("edges").Rand()
	chosenBy := make([]int32, n)
	for u := int32(a + 1); int(u) < n; u++ {
		if u%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for older := len(edges); len(edges) < older+a; {
			end := rng.IntN(2 * older) // A node is at as many ends as its degree.
			v := edges[end/2].U
			if end%2 == 1 {
				v = edges[end/2].V
			}
			if chosenBy[v] != u {
				chosenBy[v] = u
				edges = append(edges, graph.Edge{U: u, V: v})
			}
		}
	}
	return sample{method: BarabasiAlbert{}.Name(), n: n, edges: edges}.finish(ctx, m.Attributes, src)
}
