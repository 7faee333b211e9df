// Package mosaic is lgg's own generator. It cuts a graph into tiles of at least
// MinGroup nodes, keeps only totals over tiles, classes and bands of degree, and
// builds a fresh graph that meets them: first its edges, then its labels, then its features.
//
// Start with [Mosaic], which has no formal privacy guarantee. [Private] has edge DP.
package mosaic

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// defaultMinGroup is the smallest group when none is given.
const defaultMinGroup = 20

// Mosaic is the plain method. Its stand-ins keep degrees, triangles, communities,
// components, the mixing of classes, each feature's distribution, and how features
// go with classes, neighbours and each other. They keep a node table too. It ignores edge weights.
//
// It copies no node, but it adds no noise either, and has no formal guarantee.
type Mosaic struct {
	MinGroup int    `json:"min_group,omitempty" help:"the fewest nodes in a tile, a class or a band of degrees; more is safer and coarser (default 20)"`
	Order    string `json:"order,omitempty" help:"columns whose values must be in order in each row, as joined<=last_seen; a ; parts two rules"`
}

// Name returns "mosaic".
func (Mosaic) Name() string { return "mosaic" }

// Fit returns a [*Model]. A graph of fewer than MinGroup nodes is refused, unless it is public.
//
// Time O(m^1.5 + nF) for F features.
func (o Mosaic) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	k, err := minGroup(o.MinGroup)
	if err != nil {
		return nil, err
	}
	if g.NumNodes() == 0 {
		return nil, limits.ErrNoNodes
	}
	if g.NumNodes() < k && !g.Public() {
		return nil, fmt.Errorf("the graph has %s, too few for one group of min_group = %d", prose.Count(g.NumNodes(), "node"), k)
	}
	table, err := columns.Options{MinGroup: k, Order: o.Order}.Fit(ctx, g)
	if err != nil {
		return nil, err
	}
	g = columns.WithoutTheirFeatures(g)
	ctx, task := progress.Start(ctx, "Fitting Mosaic", 3)
	defer task.End()
	c := contents{Origin: graph.Origin{Method: o.Name(), Guarantee: gen.NoGuarantee, Seeded: true}, MinGroup: k, Table: table}
	at := c.fitKinds(ctx, g)

	task.Report(0, "tiles")
	tiles, err := cut(ctx, g, at.kind, k, src.For("tiles"))
	if err != nil {
		return nil, err
	}
	at.tile = tiles.of(g.NumNodes())

	task.Report(1, "totals")
	if err := c.count(ctx, g, tiles, at, src.For("sources")); err != nil {
		return nil, err
	}

	task.Report(2, "features")
	if c.Features, err = fitFeatures(ctx, g, at, k, src.For("features")); err != nil {
		return nil, err
	}
	return &Model{kept: c}, ctx.Err()
}

func minGroup(option int) (int, error) {
	if option < 0 || option > graph.MaxNodes {
		return 0, fmt.Errorf("min_group must be from 1 to %d, and is %d", graph.MaxNodes, option)
	}
	return cmp.Or(option, defaultMinGroup), nil
}

// places say which tile and which kind each node is of. They are all that the features know of the other steps.
type places struct{ tile, kind []int32 }

// stopped reports, at every 1024th step, whether ctx has ended.
func stopped(ctx context.Context, step int) bool { return step%1024 == 0 && ctx.Err() != nil }
