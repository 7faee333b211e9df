package private

// Neighbours: Edge. Each of three phases costs ε/3.
//
// Phases 1 and 3 split the nodes without looking at the edges, or by what is already
// private. An edge lies either between two parts, and moves one count by 1, or inside one,
// and moves degrees by 2 in all. Every cell gets noise, the empty ones too. In phase 2 each
// node moves once, by the exponential mechanism at ε/6 among all communities, and an edge
// enters the choices of its two ends.

import (
	"context"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// PrivGraph finds communities privately, and rebuilds the graph from noisy degrees
// inside them and noisy counts of the edges between them.
//
// It starts from random groups of 20 nodes, as published, or of n/4000 if that is more, since
// each pair of groups needs noise. Time O(m + groups² + n·communities + nd).
//
// Reference: Yuan, Zhang, Du, Chen, Cheng and Sun, USENIX Security 2023.
type PrivGraph struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	KeepIDs bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "privgraph".
func (PrivGraph) Name() string { return "privgraph" }

// Guarantee returns pure edge DP.
func (m PrivGraph) Guarantee() (dp.Guarantee, error) {
	return gaussianGuarantee(m.Epsilon, m.Rank)
}

// Protection implements [gen.Protector].
func (m PrivGraph) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Traceable implements [gen.Perturber].
func (m PrivGraph) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator] by [Fit].
func (m PrivGraph) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m PrivGraph) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m PrivGraph) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	return rewiring{privGraphEdges, m.Epsilon, m.Rank, m.KeepIDs}.draw(ctx, m, g, src)
}

func privGraphEdges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	phases := budget.Split("a phase", 3)
	communities, err := firstCommunities(ctx, g, phases[0])
	if err != nil {
		return nil, err
	}
	if err := adjustCommunities(ctx, g, communities, phases[1]); err != nil {
		return nil, err
	}
	degrees, between, err := noisyCounts(g, communities, false, phases[2])
	if err != nil {
		return nil, err
	}
	return reconstruct(ctx, communities, degrees, between, ordinary(budget.Source()).Rand())
}

// firstCommunities is phase 1: Louvain on noisy counts among groups of consecutive nodes, which are shuffled.
func firstCommunities(ctx context.Context, g *graph.Graph, budget *dp.Budget) (stats.Partition, error) {
	size := max(20, parallel.Count(g.NumNodes(), 4000))
	groups := stats.Partition{Of: make([]int32, g.NumNodes()), Sizes: make([]int, parallel.Count(g.NumNodes(), size))}
	for v := range groups.Of {
		groups.Of[v] = int32(v / size)
	}
	inside, between, err := noisyCounts(g, groups, true, budget)
	if err != nil {
		return groups, err
	}
	var links []graph.Edge
	var weights []float64
	for b := range groups.Sizes {
		for a, count := range between[num.Pairs(b):][:b] {
			if count > 0 {
				links = append(links, graph.Edge{U: int32(a), V: int32(b)})
				weights = append(weights, float64(count))
			}
		}
	}
	coarse, err := graph.NewWeighted(len(groups.Sizes), links, weights)
	if err != nil {
		return groups, err
	}
	found, err := stats.WeightedCommunities(ctx, coarse, num.NormSub(inside), ordinary(budget.Source()))
	if err != nil {
		return groups, err
	}
	for v, group := range groups.Of {
		groups.Of[v] = found.Of[group]
	}
	return stats.Partition{Of: groups.Of, Sizes: found.Sizes}, nil // Only the number of sizes matters.
}

// noisyCounts returns the degrees inside parts, for each node or summed for each part, and the edges
// between parts a < b at index b(b−1)/2 + a. Only the second list has been through [num.NormSub].
func noisyCounts(g *graph.Graph, p stats.Partition, summed bool, budget *dp.Budget) (inside, between []int, err error) {
	inside = make([]int, g.NumNodes())
	between = make([]int, num.Pairs(len(p.Sizes)))
	if summed {
		inside = inside[:len(p.Sizes)]
	}
	for e := range g.Edges() {
		switch a, b := int(p.Of[e.U]), int(p.Of[e.V]); {
		case a != b:
			between[num.Pairs(max(a, b))+min(a, b)]++
		case summed:
			inside[a] += 2
		default:
			inside[e.U]++
			inside[e.V]++
		}
	}
	kinds := budget.Disjoint("the edges between parts, or inside them", 2)
	if err := kinds[0].Perturb(between, 1); err != nil {
		return nil, nil, err
	}
	if err := kinds[1].Perturb(inside, 2); err != nil {
		return nil, nil, err
	}
	return inside, num.NormSub(between), nil
}

// adjustCommunities is phase 2. It draws a uniform community until one passes, with chance e^(−ε/4)
// for each neighbour fewer than the best has, where ε is the phase's.
func adjustCommunities(ctx context.Context, g *graph.Graph, p stats.Partition, budget *dp.Budget) error {
	epsilon, err := budget.Spend()
	if err != nil {
		return err
	}
	src := budget.Source()
	rate := epsilon.Quo(epsilon, big.NewRat(4, 1))
	x := new(big.Rat)
	neighbors := make([]int64, len(p.Sizes))
	for _, v := range src.Rand().Perm(g.NumNodes()) {
		best := int64(0)
		for _, u := range g.Neighbors(v) {
			neighbors[p.Of[u]]++
			best = max(best, neighbors[p.Of[u]])
		}
		for passed := false; !passed && ctx.Err() == nil; {
			p.Of[v] = src.Rand().Int32N(int32(len(neighbors)))
			passed = src.BernoulliExp(x.Mul(x.SetInt64(best-neighbors[p.Of[v]]), rate))
		}
		for _, u := range g.Neighbors(v) {
			neighbors[p.Of[u]] = 0
		}
	}
	return ctx.Err()
}
