package private

// Neighbours: Edge.
//
// With d = 1, all of ε goes to [dp.CumulativeDegrees], whose n counts one edge moves by 2 in all. The
// rest reads only its answer. The argument for d = 2 is in dpdk_joint.go.

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// DPdK is DP-dK, which builds a graph from a noisy dK-distribution: for d = 1 the number of nodes of each degree, and
// for d = 2 the number of edges between each two degrees. Its nodes are new, and what is public goes to them at random.
//
// For d = 1 it adds the noise to the cumulative histogram, and not to the plain one, which would have to end at the
// secret largest degree or else invent hubs. It joins the nodes by Havel and Hakimi's method, as PGB does. That joins
// like degrees, which makes many triangles and long paths whatever the original has. Time O(n + m).
//
// For d = 2 the paper scales the noise to a smooth sensitivity, with a δ. Ours scales it to a noisy bound on the
// degrees, of at most 4,096, leaves out the nodes above that, and needs no δ. Each count gets noise of about four times
// the largest degree over ε, so little is left unless ε is well above that degree. Time O(n + m + bound²).
//
// Reference: Wang and Wu, Transactions on Data Privacy 6, 2013; Liu et al., PGB, arXiv 2408.02928.
type DPdK struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	D       int     `json:"d,omitempty" help:"1 to keep the degrees, or 2 to keep the edges between each two degrees (default 1)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "dpdk".
func (DPdK) Name() string { return "dpdk" }

// Guarantee returns pure edge DP.
func (m DPdK) Guarantee() (dp.Guarantee, error) {
	if err := dp.CheckOption("d", m.D, 2); err != nil {
		return dp.Guarantee{}, err
	}
	return gaussianGuarantee(m.Epsilon, m.Rank)
}

// Protection implements [gen.Protector].
func (m DPdK) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Fit implements [gen.Generator] by [Fit].
func (m DPdK) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m DPdK) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m DPdK) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	return rewiring{m.edges, m.Epsilon, m.Rank, false}.draw(ctx, m, g, src)
}

func (m DPdK) edges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	if m.D == 2 {
		return jointDegreeEdges(ctx, g, budget)
	}
	degrees, err := noisyDegreeSequence(ctx, g, dp.CumulativeDegrees{}, budget)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckSize(len(degrees), float64(num.Sum(degrees))/2, 0); err != nil {
		return nil, err
	}
	swap := func(u, v int) { degrees[u], degrees[v] = degrees[v], degrees[u] }
	budget.Source().Rand().Shuffle(len(degrees), swap)
	return havelHakimi(degrees), ctx.Err()
}

// noisyDegreeSequence spends the budget on the degree distribution, and returns n degrees from it, in ascending order.
func noisyDegreeSequence(ctx context.Context, g *graph.Graph, m dp.Mechanism, budget *dp.Budget) ([]int, error) {
	answer, err := budget.Answer(ctx, g, dp.Degrees(), m)
	if err != nil {
		return nil, err
	}
	counts := make([]int, len(answer.Shares))
	for degree, share := range answer.Shares {
		counts[degree] = int(math.Round(share * float64(g.NumNodes())))
	}
	degrees := make([]int, g.NumNodes())
	for v, degree := range num.Apportion[int32](counts, len(degrees)) {
		degrees[v] = int(degree)
	}
	return degrees, nil
}

// havelHakimi joins the node that lacks the most edges to those that lack the next most, until none is left. If any
// simple graph has these degrees, which are below their number, then so has the result. Otherwise some fall short.
func havelHakimi(degrees []int) (edges []graph.Edge) {
	lacking := make([][]int32, len(degrees)) // The nodes that lack each number of edges.
	for v, degree := range degrees {
		lacking[degree] = append(lacking[degree], int32(v))
	}
	take := func(count int) int32 {
		last := len(lacking[count]) - 1
		v := lacking[count][last]
		lacking[count] = lacking[count][:last]
		return v
	}
	type partner struct {
		node  int32
		lacks int
	}
	var partners []partner
	for most := len(lacking) - 1; most > 0; most-- {
		for len(lacking[most]) > 0 {
			u := take(most)
			partners = partners[:0]
			for count := most; count > 0; count-- {
				for len(partners) < most && len(lacking[count]) > 0 {
					partners = append(partners, partner{take(count), count - 1})
				}
			}
			for _, p := range partners {
				edges = append(edges, graph.Edge{U: u, V: p.node})
				lacking[p.lacks] = append(lacking[p.lacks], p.node)
			}
		}
	}
	return edges
}
