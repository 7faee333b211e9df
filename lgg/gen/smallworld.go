package gen

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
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
}

// Name returns "sw".
func (SmallWorld) Name() string { return "sw" }

// Fit returns a [RingModel] whose degree k is the even number nearest the mean
// degree, and at least 2. The ring's clustering, C₀ = 3(k−2)/(4(k−1)), falls to
// about C₀(1−p)³ on rewiring, so p is chosen to meet g's average clustering.
// A ring of degree 2 has no clustering to keep, and is rewired wholly.
func (s SmallWorld) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if g.NumNodes() == 0 {
		return nil, errNoNodes
	}
	m := RingModel{Degree: 2 * edgesPerNode(g), Rewire: 1, Attributes: FitAttributes(g, src)}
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
	return m, m.check()
}

// edgesPerNode returns m/n rounded, and at least 1.
func edgesPerNode(g *graph.Graph) int {
	return max(1, int(math.Round(float64(g.NumEdges())/float64(g.NumNodes()))))
}

// A RingModel is a small-world model, fitted by [SmallWorld] or written by hand.
type RingModel struct {
	Degree     int         // Of every node before rewiring; even.
	Rewire     float64     // The probability that an edge's far end moves.
	Attributes *Attributes // Optional.
}

func (m RingModel) check() error {
	if m.Degree < 2 || m.Degree%2 != 0 {
		return fmt.Errorf("a ring's degree must be even and positive, not %d", m.Degree)
	}
	if !(0 <= m.Rewire && m.Rewire <= 1) {
		return fmt.Errorf("rewire must be between 0 and 1, not %v", m.Rewire)
	}
	return nil
}

// Sample draws a graph with exactly nk/2 edges, where k is the degree or the
// largest even number below n. Rewiring makes no loop or repeat. Time O(nk).
func (m RingModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	half := min(m.Degree, n-1) / 2
	if err := checkSize(n, float64(n)*float64(half), m.Attributes); err != nil {
		return nil, err
	}
	edges := make([]graph.Edge, n*half) // Edge u·half + j−1 starts as u to u+j.
	degrees := make([]int32, n)
	for u := range n {
		degrees[u] = int32(2 * half)
		for j := 1; j <= half; j++ {
			edges[u*half+j-1] = graph.Edge{U: int32(u), V: int32((u + j) % n)}
		}
	}
	onRing := func(u, v int32) bool { // Whether u's own edge to v is still there.
		j := (int(v-u) + n) % n
		return j <= half && edges[int(u)*half+j-1].V == v
	}
	rng := src.For("edges").Rand()
	var moving []int
	for i := range edges {
		if rng.Float64() < m.Rewire {
			moving = append(moving, i)
		}
	}
	rewired := newEdgeSet(len(moving))
	for step, i := range moving {
		if step%(1<<16) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for u := edges[i].U; int(degrees[u]) < n-1; {
			if v := rng.Int32N(int32(n)); v != u && !onRing(u, v) && !onRing(v, u) && rewired.add(graph.Edge{U: u, V: v}) {
				degrees[edges[i].V]--
				degrees[v]++
				edges[i].V = v
				break
			}
		}
	}
	return sample{method: SmallWorld{}.Name(), n: n, edges: edges}.finish(ctx, m.Attributes, src)
}
