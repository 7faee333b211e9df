// Package mosaic is lgg's own generator: a degree-corrected stochastic block model that also matches triangles, path
// lengths, homophily and features. Start with [Mosaic], which has no formal privacy guarantee. [Private] has edge DP.
//
// A [Model] holds only totals over three sorts of group, each of at least MinGroup nodes:
//
//   - A tile is a small community, or a pool of small connected components (tiles.go).
//   - A kind is a class, or nodes without a label (labels.go, labels_guess.go).
//   - A band is a range of degrees (bands.go).
//
// [Mosaic.Fit] finds the groups and counts the totals (totals.go). [Model.Sample] then takes these steps:
//
//  1. It scales the model to n nodes, and draws their degrees (edges_plan.go, edges_degrees.go).
//  2. It pairs stubs, or half-edges, as the configuration model does (edges_stubs.go).
//  3. It chooses those edges afresh, so that they close triangles (edges_grow.go).
//  4. It places the edges left over, and builds the small components (edges_repair.go, edges_pools.go).
//  5. It swaps edges towards the statistics of the whole graph (edges_polish.go, edges_objective.go).
//  6. It swaps labels until the classes mix as they did (labels.go).
//  7. It draws features from a Gaussian copula (features.go).
//
// A model with edge DP knows no communities. In place of the first four steps, it wires a ring (edges_ring.go).
package mosaic

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Mosaic is the method without noise. Its synthetic graphs keep degrees, triangles, communities, components, the mixing
// of classes, a node table, and each feature's distribution and correlations. It ignores a plain graph's edge
// weights. Of a typed graph it also keeps the sets, links, directions, repeats, times and every table, in a
// [TypedModel].
//
// It copies no node, but has no formal guarantee.
type Mosaic struct {
	MinGroup int    `json:"min_group,omitempty" help:"the fewest nodes in a tile, a class or a band of degrees; more is safer and coarser (default 20)"`
	Order    string `json:"order,omitempty" help:"columns whose values must be in order in each row, as joined<=last_seen; a ; parts two rules"`
}

// Name returns "mosaic".
func (Mosaic) Name() string { return "mosaic" }

// KeepsTypes implements [gen.TypeKeeper].
func (Mosaic) KeepsTypes() {}

// Fit returns a [*Model], or for a typed graph a [*TypedModel]. A graph of fewer than MinGroup nodes is refused,
// unless it is public.
//
// Time O(m^1.5 + nF) for F features, and O(rows log rows) more for each column of a typed graph.
func (o Mosaic) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	k, err := minGroup(o.MinGroup)
	if err != nil {
		return nil, err
	}
	if g.NumNodes() == 0 {
		return nil, limits.ErrNoNodes
	}
	if g.NumNodes() < k && !g.Public() {
		nodes := prose.Count(g.NumNodes(), "node")
		return nil, fmt.Errorf("the graph has %s, too few for one group of min_group = %d", nodes, k)
	}
	if g.Typed() {
		return fitTyped(ctx, g, columns.Options{MinGroup: k, Order: o.Order}, src)
	}
	table, err := columns.Options{MinGroup: k, Order: o.Order}.Fit(ctx, g, given.Rows{})
	if err != nil {
		return nil, err
	}
	g = columns.WithoutTableFeatures(g)
	ctx, task := progress.Start(ctx, "Fitting Mosaic", 3)
	defer task.End()
	c := parameters{Origin: plainOrigin, MinGroup: k, Table: table}
	kindOf := c.fitKinds(ctx, g)
	classOf := c.guessKinds(ctx, g, kindOf, src.For("guesses"))

	task.Report(0, "tiles")
	tileOf, components, err := findTiles(ctx, g, classOf, k, src.For("tiles"))
	if err != nil {
		return nil, err
	}
	at := membership{tileOf, kindOf}

	task.Report(1, "totals")
	if err := c.fitTotals(ctx, g, at, components, src.For("sources")); err != nil {
		return nil, err
	}

	task.Report(2, "features")
	if c.Features, err = fitFeatures(ctx, g, at, k, src.For("features")); err != nil {
		return nil, err
	}
	return &Model{params: c}, ctx.Err()
}

var plainOrigin = graph.Origin{Method: Mosaic{}.Name(), Guarantee: gen.NoGuarantee, Seeded: true}

func minGroup(option int) (int, error) {
	if option < 0 || option > graph.MaxNodes {
		return 0, fmt.Errorf("min_group must be from 1 to %d, and is %d", graph.MaxNodes, option)
	}
	return cmp.Or(option, strata.DefaultMinGroup), nil
}

// A membership gives each node's tile and kind.
type membership struct{ tile, kind []int32 }

// stopped reports, at every 1024th step, whether ctx has ended.
func stopped(ctx context.Context, step int) bool { return step%1024 == 0 && ctx.Err() != nil }
