package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Kronecker is the stochastic Kronecker graph. Each node has a position of L
// bits, and the probability of an edge is the product over the bits of an entry
// of one [Initiator]. It draws edges as R-MAT does, but KronFit finds the
// initiator by likelihood, over the ways to give the nodes their positions. It
// keeps skewed degrees and a core, and loses triangles and homophily.
//
// Reference: Leskovec, Chakrabarti, Kleinberg, Faloutsos and Ghahramani, JMLR 11, 2010.
type Kronecker struct {
	Steps int `json:"steps,omitempty" help:"steps of gradient ascent (default 200)"`
	Swaps int `json:"swaps,omitempty" help:"swaps of two nodes over which each gradient is averaged (default 25000, or 25 for each node if that is less)"`
	AttributeOptions
}

// Name returns "kronecker".
func (Kronecker) Name() string { return "kronecker" }

// Fit returns a [KroneckerModel] with g's number of edges and with A ≥ D. The maximum is
// local: where B² is far from A·D, as with communities, the fit falls short of that.
// Time O(m + Steps · Swaps · m/n), on one core.
func (k Kronecker) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if k.Steps < 0 || k.Swaps < 0 {
		return nil, fmt.Errorf("steps and swaps must be positive, not %d and %d", k.Steps, k.Swaps)
	}
	attributes, err := k.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	if g.NumEdges() == 0 {
		return KroneckerModel{Attributes: attributes}, nil
	}
	fit, err := k.kronFit(ctx, g, src)
	if err != nil {
		return nil, err
	}
	t := Initiator{max(fit.theta[0], fit.theta[2]), fit.theta[1], min(fit.theta[0], fit.theta[2])}
	return KroneckerModel{Initiator: t, EdgesPerNode: edgesPerNode(g), Attributes: attributes}, nil
}

// A KroneckerModel is a stochastic Kronecker graph, fitted by [Kronecker] or written by hand.
type KroneckerModel struct {
	Initiator
	// EdgesPerNode, if 0, is what the initiator implies: ((A+2B+D)^L − (A+D)^L)/2
	// edges among 2^L nodes, so that a larger graph is denser.
	EdgesPerNode float64     `json:"edges_per_node" help:"half the mean degree (default: what the initiator implies)"`
	Attributes   *Attributes // Optional.
}

// Sample draws distinct edges as [QuadrantModel.Sample] does. Of the 2^L ≥ n
// positions it uses the n of highest expected degree, which undoes the fit's
// padding with isolated nodes. Time O(m log n).
func (m KroneckerModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if err := errors.Join(m.check(), limits.CheckNodes(n)); err != nil {
		return nil, err
	}
	if !(m.EdgesPerNode >= 0) || m.EdgesPerNode > 0 && m.B == 0 {
		return nil, errors.New("the edges per node must not be negative, and there can be none if b is 0")
	}
	t := Initiator{max(m.A, m.D), m.B, min(m.A, m.D)}
	depth := levels(n)
	cells := math.Pow(t.A+2*t.B+t.D, float64(depth)) - math.Pow(t.A+t.D, float64(depth))
	perNode := cmp.Or(m.EdgesPerNode, cells/float64(int(2)<<depth))
	if t.B == 0 {
		t.B = 1 // No edge is drawn, but the alias table needs a weight.
	}
	// Keep the positions with fewer one bits than ones, and the first spare of those with exactly that many.
	ones, spare := 0, n
	for ; spare > combin.Binomial(depth, ones); ones++ {
		spare -= combin.Binomial(depth, ones)
	}
	keep := func(row int) bool {
		if bits.OnesCount(uint(row)) != ones {
			return bits.OnesCount(uint(row)) < ones
		}
		spare--
		return spare >= 0
	}
	return recursiveModel{Kronecker{}.Name(), t, perNode, keep, m.Attributes}.sample(ctx, n, src)
}
