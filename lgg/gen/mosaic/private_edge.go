package mosaic

// Neighbours: Edge. The nodes are public, and so are all the labels, features and columns that it is shown.
//
// The kinds, the tiles and the whole model of the features are fitted to the graph with its edges taken out, so they
// cost nothing. If there are several tiles, a quarter of ε goes to the edges between each two, and inside each. An edge
// is in one of these counts, so their L1 sensitivity is 1. Every count gets noise, also those that are 0.
//
// What is left is divided among six measurements, each with its argument in its own file:
//
//   - 30%: the degrees (private_degrees.go).
//   - 20%: the average clustering (private_clustering.go).
//   - 12%: the assortativity (private_assortativity.go).
//   - 8%: how long walks stay near their start (private_routes.go).
//   - 4%: the connected components (private_components.go).
//   - 26%: the triangles, by [dp.Ladder].
//
// The shares are fixed, and a measurement's caps come only from public values and the noisy degrees. So the costs add
// up to ε. All the rest is computed from those answers.

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Shares of ε in per cent. Those after the first are of what it leaves, and the triangles have the rest.
const (
	pairShare = 25

	degreeShare      = 30
	clusteringShare  = 20
	correlationShare = 12
	routeShare       = 8
	componentShare   = 4
)

const pairSensitivity = 1

// drawEdges is [Private.Draw] for the unit edge. It returns a [*Model].
func (o Private) drawEdges(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	c, s, err := o.readEdges(ctx, g, src)
	if err != nil {
		return nil, err
	}
	if err := c.fitRing(ctx, s, random.Seed(src.Rand().Uint64())); err != nil {
		return nil, err
	}
	return &Model{params: c}, ctx.Err()
}

// readEdges is all of a release that sees g. It returns a model of what is public, and the noisy answers.
func (o Private) readEdges(ctx context.Context, g *graph.Graph, src *noise.Source) (c parameters, s survey, err error) {
	if c.Origin, err = private.Origin(o, private.Attributes(g)); err != nil {
		return c, s, err
	}
	c.MinGroup, _ = minGroup(o.MinGroup) // The origin has checked both.
	guarantee, _ := o.Guarantee()
	tiles, err := c.fitPublic(ctx, g, o.Epsilon, random.Seed(src.Rand().Uint64()))
	if err != nil {
		return c, s, err
	}
	s, err = takeSurvey(ctx, g, tiles, dp.NewBudget(guarantee, dp.Pure, src))
	return c, s, err
}

// takeSurvey spends the budget on all that the model knows of the edges.
func takeSurvey(ctx context.Context, g *graph.Graph, tileOf []int32, budget *dp.Budget) (s survey, err error) {
	s.pairs = []int{1} // A single tile has all the edges.
	if tiles := numGroups(tileOf); tiles > 1 {
		s.pairs = pairCounts(g, tileOf, tiles)
		if err := budget.Take("the edges between tiles", pairShare).Perturb(s.pairs, pairSensitivity); err != nil {
			return s, err
		}
	}
	budget = budget.Rest("the structure")
	if s.degrees, err = noisyDegrees(g, budget.Take("the degrees", degreeShare)); err != nil {
		return s, err
	}
	forClustering := budget.Take("the clustering", clusteringShare)
	s.load = chooseLoad(g.NumNodes(), forClustering.Epsilon())
	if s.clustering, err = noisyClustering(ctx, g, s.load, forClustering); err != nil {
		return s, err
	}
	forCorrelation := budget.Take("the assortativity", correlationShare)
	s.mixing = chooseMixing(s.degrees, forCorrelation.Epsilon())
	if s.correlation, err = s.mixing.measure(g, forCorrelation); err != nil {
		return s, err
	}
	forRoutes := budget.Take("the routes", routeShare)
	s.routes = chooseRoutes(num.Sum(s.degrees), forRoutes.Epsilon(), budget.Source().Rand().Uint64())
	if s.returns, err = s.routes.measure(ctx, g, forRoutes); err != nil {
		return s, err
	}
	if s.components, err = noisyComponents(g, budget.Take("the components", componentShare)); err != nil {
		return s, err
	}
	s.triangles, err = noisyTriangles(ctx, g, s.degrees, budget.Rest("the triangles"))
	return s, err
}

// readCount spends the budget on a count.
func readCount(count, sensitivity int, budget *dp.Budget) (reading, error) {
	noisy, err := budget.Count(count, sensitivity)
	return reading{noisy, math.Sqrt2 * float64(sensitivity) / budget.Epsilon()}, err
}

// noisyTriangles spends the budget on the triangles. The ladder's width is secret, so the deviation is a guess from the
// noisy degrees: that no pair shares more than a third of the second hub's neighbours.
func noisyTriangles(ctx context.Context, g *graph.Graph, degrees []int, budget *dp.Budget) (reading, error) {
	triangles, err := budget.Answer(ctx, g, dp.Triangles(), dp.Ladder{})
	if err != nil {
		return reading{}, err
	}
	rungs := 2 / budget.Epsilon()
	width := float64(degrees[min(1, len(degrees)-1)])/3 + rungs
	return reading{triangles.Float(), math.Sqrt2 * rungs * width}, nil
}

// fitPublic fits all that needs no edges, and returns each node's tile.
func (c *parameters) fitPublic(ctx context.Context, g *graph.Graph, eps float64, src random.Source) ([]int32, error) {
	n := g.NumNodes()
	nodes, err := private.Rewired(g, nil)
	if err != nil {
		return nil, err
	}
	if nodes, err = private.WithColumnsAsFeatures(nodes); err != nil {
		return nil, err
	}
	if c.Table, err = (columns.Options{MinGroup: c.MinGroup}).Fit(ctx, nodes, given.Rows{}); err != nil {
		return nil, err
	}
	at := membership{make([]int32, n), c.fitKinds(ctx, nodes)}
	// The pairs of so many tiles number about nε/30, so that on a sparse graph too most edges stand above the noise.
	tiles := min(math.Sqrt(float64(n)*eps)/4, mostTiles)
	size := max(c.MinGroup, int(math.Ceil(float64(n)/tiles)))
	for kind, members := range groupsOf(at.kind) {
		for _, group := range rows.BisectingKMeans(ctx, nodes.Features(), members, size, src.At(kind).Rand()) {
			for _, v := range group {
				at.tile[v] = int32(len(c.Tiles))
			}
			c.Tiles = append(c.Tiles, tile{Kinds: histogram{{Key: kind, Count: len(group)}}})
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	c.Features, err = fitFeatures(ctx, columns.WithoutTableFeatures(nodes), at, c.MinGroup, src.For("features"))
	return at.tile, err
}

// pairCounts returns the edges between the tiles r ≤ s, at s(s+1)/2 + r.
func pairCounts(g *graph.Graph, of []int32, tiles int) []int {
	counts := make([]int, tiles*(tiles+1)/2)
	for e := range g.Edges() {
		r, s := int(min(of[e.U], of[e.V])), int(max(of[e.U], of[e.V]))
		counts[s*(s+1)/2+r]++
	}
	return counts
}
