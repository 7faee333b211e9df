package mosaic

import (
	"cmp"
	"context"
	"errors"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Private is Mosaic with differential privacy, for each edge or for each node.
//
// For edges (private_edge.go), it uses only the labels, features and columns that are public, and models those
// without noise. Its tiles are groups of one class with similar features, as many as ε can fill. It keeps their
// edges, the degrees and the number of triangles, all with noise. Communities that
// the features do not show are lost, and so are small components and the average clustering.
//
// For nodes (private_node.go), one guarantee covers each node's row of the node table and all of its edges.
type Private struct {
	Epsilon  float64 `json:"epsilon,omitempty" help:"ε for each edge, or for each node (required)"`
	MinGroup int     `json:"min_group,omitempty" help:"the fewest nodes in a tile or a class (default 20)"`
	Public   string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`

	Unit  dp.Unit `json:"unit,omitempty" help:"what is hidden: any one edge, or any one node with its row and its edges (default edge)"`
	Delta float64 `json:"delta,omitempty" help:"for the unit node, δ, which should be well under one over the number of nodes (default 1e-7)"`
}

// Name returns "mosaic-dp".
func (Private) Name() string { return "mosaic-dp" }

// Guarantee returns pure edge DP, or node DP with a δ.
func (o Private) Guarantee() (dp.Guarantee, error) {
	guarantee := dp.Guarantee{Unit: cmp.Or(o.Unit, dp.Edge), Epsilon: o.Epsilon, Delta: o.Delta}
	switch {
	case o.Epsilon == 0:
		return guarantee, limits.ErrNoEpsilon
	case o.Unit == dp.Node:
		guarantee.Delta = cmp.Or(o.Delta, 1e-7)
		return guarantee, errors.Join(guarantee.Check(), o.checkForNodes())
	case o.Delta != 0:
		return guarantee, errors.New("the option delta is for the unit node (--unit node); that for edges has no δ")
	}
	_, err := minGroup(o.MinGroup)
	return guarantee, errors.Join(guarantee.Check(), err)
}

// Protection implements [gen.Protector].
func (o Private) Protection() (string, error) {
	if o.Unit == dp.Node {
		return wholeNodes(o.Guarantee())
	}
	return private.EdgesOnly(o.Guarantee())
}

// Fit implements [gen.Generator] by [private.Fit].
func (o Private) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return private.Fit(ctx, o, g, src)
}

// Select implements [private.Selector].
func (o Private) Select(g *graph.Graph) (*graph.Graph, error) { return private.PublicPart(g, o.Public) }

// Draw implements [private.Mechanism]. Its model is as safe to share as its samples.
func (o Private) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	if o.Unit == dp.Node {
		return o.drawNodes(ctx, g, src)
	}
	return o.drawEdges(ctx, g, src)
}
