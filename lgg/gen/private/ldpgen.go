package private

// Neighbours: Edge. Each of two rounds costs ε/2.
//
// In a round, every node reports its number of neighbours in each group. The first groups are random, and the second
// come from the first reports. An edge adds 1 to one count in the report of each of its ends, so every count
// gets noise of scale 2 over the round's ε. The rest reads only the reports.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// LDPGen has each node report noisy counts of its neighbours in two random groups, and clusters the reports by k-means.
// The nodes report again on those clusters, which are clustered once more. Edges are drawn between the last clusters,
// in proportion to what each node is estimated to have there.
//
// The paper protects one node's report. An edge is in two reports, so ours has twice the noise. The paper derives the
// number of clusters from the first reports; here it is an option, with the value that PrivGraph's authors gave it. The
// number of edges between two clusters is estimated before negative counts are floored, which would add many.
// Time O(m + n·groups²).
//
// Reference: Qin, Yu, Yang, Khalil, Xiao and Ren, CCS 2017.
type LDPGen struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Groups  int     `json:"groups,omitempty" help:"clusters of nodes, up to 50 (default 10)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	KeepIDs bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "ldpgen".
func (LDPGen) Name() string { return "ldpgen" }

// Guarantee returns pure edge DP.
func (m LDPGen) Guarantee() (dp.Guarantee, error) {
	if err := dp.CheckOption("groups", m.Groups, 50); err != nil {
		return dp.Guarantee{}, err
	}
	return gaussianGuarantee(m.Epsilon, m.Rank)
}

// Protection implements [gen.Protector].
func (m LDPGen) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Traceable implements [gen.Perturber].
func (m LDPGen) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator] by [Fit].
func (m LDPGen) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m LDPGen) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m LDPGen) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	return rewiring{m.edges, m.Epsilon, m.Rank, m.KeepIDs}.draw(ctx, m, g, src)
}

func (m LDPGen) edges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	k := cmp.Or(m.Groups, 10)
	rounds := budget.Split("a round", 2)
	rng := ordinary(budget.Source()).Rand()
	halves := make([]int32, g.NumNodes())
	for v := range halves {
		halves[v] = int32(v % 2) // The nodes are shuffled.
	}
	reports, err := noisyReports(g, halves, 2, rounds[0])
	if err != nil {
		return nil, err
	}
	asked := kMeans(ctx, reports, 2, k, rng)
	if reports, err = noisyReports(g, asked, k, rounds[1]); err != nil {
		return nil, err
	}
	clusters := kMeans(ctx, reports, k, k, rng)
	return joinClusters(ctx, clusters, regrouped(reports, asked, clusters, k), k, rng)
}

// noisyReports returns the noisy number of neighbours that the node v has in the group j, at index v·k + j.
func noisyReports(g *graph.Graph, groups []int32, k int, budget *dp.Budget) ([]int, error) {
	reports := make([]int, g.NumNodes()*k)
	for v := range g.NumNodes() {
		for _, u := range g.Neighbors(v) {
			reports[v*k+int(groups[u])]++
		}
	}
	return reports, budget.Perturb(reports, 2)
}

// regrouped turns reports on one partition into estimates for another. It
// shares each count among the new groups as the old group's nodes are shared.
func regrouped(reports []int, from, to []int32, k int) []float64 {
	sizes, overlaps := make([]float64, k), make([]float64, k*k)
	for v, i := range from {
		sizes[i]++
		overlaps[int(i)*k+int(to[v])]++
	}
	estimates := make([]float64, len(reports))
	for at, count := range reports {
		v, i := at/k, at%k
		for j, overlap := range overlaps[i*k:][:k] {
			estimates[v*k+j] += float64(count) * overlap / max(1, sizes[i])
		}
	}
	return estimates
}

// joinClusters gives two clusters the mean of the edges that each is estimated to have to the other.
// It draws their ends in proportion to the nodes' own estimates.
func joinClusters(
	ctx context.Context, clusters []int32, estimates []float64, k int, rng *rand.Rand,
) (edges []graph.Edge, err error) {
	members, totals := make([][]int32, k), make([]float64, k*k)
	for v, i := range clusters {
		members[i] = append(members[i], int32(v))
		for j, estimate := range estimates[v*k:][:k] {
			totals[int(i)*k+j] += estimate
		}
	}
	var counts []int
	for j := range k {
		for i := range j {
			counts = append(counts, rounded((totals[i*k+j]+totals[j*k+i])/2, len(members[i])*len(members[j])))
		}
		counts = append(counts, rounded(totals[j*k+j]/2, num.Pairs(len(members[j]))))
	}
	if err := limits.CheckSize(len(clusters), float64(num.Sum(counts)), 0); err != nil {
		return nil, err
	}
	// stubs lists the nodes of the cluster i, each about twice as often as it should have an edge to j.
	stubs := func(i, j, count int) []int32 {
		const steps = 64 // To an edge.
		weights := make([]int, len(members[i]))
		for at, v := range members[i] {
			weights[at] = 1 + rounded(steps*estimates[int(v)*k+j], steps*len(members[j]))
		}
		list := num.Apportion[int32](weights, 2*count)
		for at, member := range list {
			list[at] = members[i][member]
		}
		return list
	}
	for j := 0; j < k && ctx.Err() == nil; j++ {
		for i, count := range counts[num.Pairs(j+1):][:j+1] {
			if count > 0 {
				edges = uniformEdges(edges, stubs(i, j, count), stubs(j, i, count), count, rng)
			}
		}
	}
	return edges, ctx.Err()
}

// rounded returns the whole number from 0 to most that is nearest to x.
func rounded(x float64, most int) int { return int(math.Round(min(max(0, x), float64(most)))) }
