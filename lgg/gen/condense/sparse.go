package condense

import (
	"cmp"
	"context"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// SparseGCond is [GCond] over a list of candidate pairs, half of them near in X′ and half
// random, which is drawn again every 50 epochs. Other pairs have the weight 0. Time and
// memory are linear in n′, which by default is the original's size.
type SparseGCond struct {
	GCond
	Candidates int `json:"candidates,omitempty" help:"nodes that each may be joined to (default 16, at most 64)"`
}

// Name returns "gcond-sparse".
func (SparseGCond) Name() string { return "gcond-sparse" }

// ForNodes conditions the method on a size, unless it has one.
func (c SparseGCond) ForNodes(n int) gen.Generator {
	c.Nodes = cmp.Or(c.Nodes, n)
	return c
}

// Fit implements [gen.Generator].
func (c SparseGCond) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return fit(ctx, c.Name(), c.GCond, cmp.Or(c.Candidates, defaultCandidates), g, src)
}

// Load implements [gen.Loader].
func (c SparseGCond) Load(_ context.Context, path string) (gen.Model, error) {
	return load(c.Name(), path)
}

// SparseSimGC is [SimGC] over a list of candidate pairs, as [SparseGCond] has, which is drawn again every 50 steps.
type SparseSimGC struct {
	SimGC
	Candidates int `json:"candidates,omitempty" help:"nodes that each may be joined to (default 16, at most 64)"`
}

// Name returns "simgc-sparse".
func (SparseSimGC) Name() string { return "simgc-sparse" }

// ForNodes conditions the method on a size, unless it has one.
func (c SparseSimGC) ForNodes(n int) gen.Generator {
	c.Nodes = cmp.Or(c.Nodes, n)
	return c
}

// Fit implements [gen.Generator].
func (c SparseSimGC) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return fit(ctx, c.Name(), c.SimGC, cmp.Or(c.Candidates, defaultCandidates), g, src)
}

// Load implements [gen.Loader].
func (c SparseSimGC) Load(_ context.Context, path string) (gen.Model, error) {
	return load(c.Name(), path)
}
