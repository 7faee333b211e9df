package private

// Neighbours: Edge.
//
// An edge raises the degrees of two nodes by 1, so each degree gets noise of scale 2/ε. The rest reads only those.

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// DGG is degree-based graph generation: it adds noise to each node's degree, and draws a [gen.GroupModel], which is
// BTER, with those degrees. A block of s nodes has the density ln(s + 1)/ln(largest degree + 1), as in PGB, so the
// clustering is assumed and not measured. PGB's code takes each node's excess degree from another node's
// noisy degree, which raises its clustering; ours follows BTER.
//
// The paper protects one node's report, with noise of scale 1/ε. An edge is in two reports,
// so ours has twice that. Time O(n log n + m).
//
// Reference: Qin, Yu, Yang, Khalil, Xiao and Ren, CCS 2017; Liu et al., PGB, arXiv 2408.02928.
type DGG struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε for each edge (required)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	KeepIDs bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// Name returns "dgg".
func (DGG) Name() string { return "dgg" }

// Guarantee returns pure edge DP.
func (m DGG) Guarantee() (dp.Guarantee, error) { return gaussianGuarantee(m.Epsilon, m.Rank) }

// Protection implements [gen.Protector].
func (m DGG) Protection() (string, error) { return EdgesOnly(m.Guarantee()) }

// Traceable implements [gen.Perturber].
func (m DGG) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator] by [Fit].
func (m DGG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, m, g, src)
}

// Select implements [Selector].
func (m DGG) Select(g *graph.Graph) (*graph.Graph, error) { return PublicPart(g, m.Public) }

// Draw implements [Mechanism].
func (m DGG) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	return rewiring{dggEdges, m.Epsilon, m.Rank, m.KeepIDs}.draw(ctx, m, g, src)
}

func dggEdges(ctx context.Context, g *graph.Graph, budget *dp.Budget) ([]graph.Edge, error) {
	n := g.NumNodes()
	degrees, err := noisyReports(g, make([]int32, n), 1, budget) // To one group, a node reports its degree.
	if err != nil {
		return nil, err
	}
	counts := make([]int, n)
	for v, degree := range degrees {
		degrees[v] = min(max(0, degree), n-1)
		counts[degrees[v]]++
	}
	var model gen.GroupModel
	largest := slices.Max(degrees)
	for degree, count := range counts {
		if count > 0 {
			density := min(1, math.Log(float64(degree+2))/math.Log(float64(largest+1)))
			model.Degrees = append(model.Degrees, degree)
			model.Counts = append(model.Counts, count)
			model.Clustering = append(model.Clustering, density*density*density)
		}
	}
	sample, err := model.Sample(ctx, n, ordinary(budget.Source()))
	if err != nil {
		return nil, err
	}
	// The sample's nodes are shuffled. Each stands for the node that has its rank by noisy degree.
	ranked := ascending(n, func(v int) int { return degrees[v] })
	node := make([]int32, n)
	for rank, v := range ascending(n, sample.Degree) {
		node[v] = int32(ranked[rank])
	}
	return renumberedEdges(sample, node), nil
}

// ascending returns n nodes in order of their degrees.
func ascending(n int, degree func(v int) int) []int {
	nodes := table.AllRows(n)
	slices.SortStableFunc(nodes, func(u, v int) int { return degree(u) - degree(v) })
	return nodes
}
