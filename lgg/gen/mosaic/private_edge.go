package mosaic

// Neighbours: Edge. The nodes are public, and so are all the labels, features and columns that it is shown.
//
// The kinds, the tiles and the whole model of the features are fitted to the graph with its
// edges taken out, so they cost nothing. The edges are read four times, and the costs add up to ε:
//
//   - 50%: the edges between each two tiles, and inside each. An edge is in one of these
//     counts, so their L1 sensitivity is 1. Every count gets noise, also those that are 0.
//   - 30%: for each of a fixed list of degrees, how many nodes have that many edges or more. An edge raises
//     two degrees by 1, and each passes at most one degree of the list, so the sensitivity is 2.
//   - 5%: the sum over all nodes of the degree beyond the start of the top band, which is
//     chosen from the noisy counts. Each of an edge's two ends adds at most 1, so it is 2 again.
//   - 15%: the triangles, by [dp.Ladder].
//
// All the rest is computed from those answers.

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
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Shares of ε in per cent, of which the triangles have the rest, and L1 sensitivities.
const (
	pairShare, degreeShare, hubShare   = 50, 30, 5
	pairSensitivity, degreeSensitivity = 1, 2
)

// drawEdges is [Private.Draw] for the unit edge. It returns a [*Model].
func (o Private) drawEdges(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	origin, err := private.Origin(o, private.Attributes(g))
	if err != nil {
		return nil, err
	}
	c := parameters{Origin: origin}
	c.MinGroup, _ = minGroup(o.MinGroup) // The origin has checked both.
	guarantee, _ := o.Guarantee()
	tiles, err := c.fitPublic(ctx, g, o.Epsilon, random.Seed(src.Rand().Uint64()))
	if err != nil {
		return nil, err
	}
	if err := c.measure(ctx, g, tiles, dp.NewBudget(guarantee, dp.Pure, src)); err != nil {
		return nil, err
	}
	return &Model{params: c}, ctx.Err()
}

// measure spends the budget on all that the model knows of the edges.
func (c *parameters) measure(ctx context.Context, g *graph.Graph, tiles []int32, budget *dp.Budget) error {
	n := g.NumNodes()
	pairs := pairCounts(g, tiles, len(c.Tiles))
	if err := budget.Take("the edges between tiles", pairShare).Perturb(pairs, pairSensitivity); err != nil {
		return err
	}
	c.setEdges(pairs)

	forDegrees := budget.Take("the degrees", degreeShare)
	degrees, err := noisyDegreeCounts(g, forDegrees)
	if err != nil {
		return err
	}
	c.setBands(degrees, degreeSensitivity/forDegrees.Epsilon(), n)

	beyond, err := noisyDegreesBeyond(g, c.Bands[len(c.Bands)-1].From, budget.Take("the hubs", hubShare))
	if err != nil {
		return err
	}
	c.setHubs(beyond, n)

	triangles, err := budget.Rest("the triangles").Answer(ctx, g, dp.Triangles(), dp.Ladder{})
	if err != nil {
		return err
	}
	c.shareTriangles(triangles.Float(), n)
	return nil
}

func noisyDegreeCounts(g *graph.Graph, budget *dp.Budget) ([]int, error) {
	counts := degreeCounts(g)
	return counts, budget.Perturb(counts, degreeSensitivity)
}

func noisyDegreesBeyond(g *graph.Graph, from int, budget *dp.Budget) (int, error) {
	sum := []int{degreesBeyond(g, from)}
	err := budget.Perturb(sum, degreeSensitivity)
	return sum[0], err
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

// degreeCounts returns, for each start of a band but 0, how many nodes have that degree or more.
func degreeCounts(g *graph.Graph) []int {
	starts := bandStarts(g.NumNodes() - 1)[1:]
	counts := make([]int, len(starts))
	for v := range g.NumNodes() {
		for i := 0; i < len(starts) && starts[i] <= g.Degree(v); i++ {
			counts[i]++
		}
	}
	return counts
}

func degreesBeyond(g *graph.Graph, from int) (sum int) {
	for v := range g.NumNodes() {
		sum += max(0, g.Degree(v)-from)
	}
	return sum
}
