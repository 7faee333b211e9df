package dp

// Neighbours: Edge.
//
// Package local gives widths Iₜ: I₀ bounds what one edge does to this graph's
// count, and a neighbour's Iₜ is at most this graph's Iₜ₊₁. So S = max Iₜ·e^(−βt)
// bounds the change, and itself changes by a factor of at most e^β. With β = ε/6
// and Cauchy noise of scale 6S/ε, the change of scale and the shift each cost at
// most ε/6. S is secret, so no interval comes with the answer.

import (
	"context"
	"math"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/dp/internal/local"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// Smooth releases a subgraph count under edge DP, with Cauchy noise scaled to the
// smooth sensitivity: exact for triangles and stars, and a smooth upper bound for
// k-triangles and cliques. Cauchy noise has no mean, so judge it by its median.
//
// References: Nissim, Raskhodnikova and Smith, STOC 2007; Karwa, Raskhodnikova,
// Smith and Yaroslavtsev, PVLDB 4(11), 2011.
type Smooth struct{}

// Name returns "smooth".
func (Smooth) Name() string { return "smooth" }

// Guarantee returns pure edge DP.
func (Smooth) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	return Guarantee{Unit: Edge, Epsilon: epsilon}, q.Among(triangles, stars, kTriangles, cliques)
}

// CheckNodeBlind implements [NodeBlind]. The widths are then those among infinitely many isolated nodes.
func (Smooth) CheckNodeBlind(_ Query, epsilon float64) error { return checkBlindEpsilon(epsilon) }

// Prepare finds the count and its local sensitivities.
func (Smooth) Prepare(ctx context.Context, g *graph.Graph, q Query, src *noise.Source) (Draw, error) {
	return prepareSmooth(ctx, g, q, fraction(6, 1), src)
}

// prepareSmooth takes the scale of the noise as a multiple of S/ε.
func prepareSmooth(ctx context.Context, g *graph.Graph, q Query, multiple *big.Rat, src *noise.Source) (Draw, error) {
	count, widths, err := countWithWidths(ctx, g, q)
	return func(epsilon float64) (Value, error) {
		spent, err := pureBudget(epsilon, src).Spend()
		if err != nil || widths.Constant() {
			return Value{Count: new(big.Int)}, err
		}
		return Value{Count: plus(count, src.Cauchy(smoothScale(widths, multiple, spent)))}, nil
	}, err
}

func smoothScale(widths *local.Widths, multiple, epsilon *big.Rat) *big.Rat {
	scale := smoothBound(widths.LogPeak(approximately(epsilon)/6 - roundingRoom))
	return scale.Quo(scale.Mul(scale, multiple), epsilon)
}

// smoothBound returns a little more than e^log, and at least 1, so that the noise never vanishes. The
// logarithm is found in float64. To lower β and raise S by roundingRoom keeps both properties of a smooth bound.
func smoothBound(log float64) *big.Rat {
	return new(big.Rat).SetFloat64(math.Exp(max(0, log) + roundingRoom))
}

func countWithWidths(ctx context.Context, g *graph.Graph, q Query) (count *big.Int, widths *local.Widths, err error) {
	switch {
	case q.Name == stars:
		widths = local.Stars(g, q.K)
	case q.Name == kTriangles:
		widths, _, err = local.KTriangles(ctx, g, q.K)
	case q.cliqueSize() == 3:
		widths, err = local.Triangles(ctx, g)
	default:
		widths, err = local.Cliques(ctx, g, q.K)
	}
	if err != nil {
		return nil, nil, err
	}
	count, err = q.count(ctx, g)
	return count, widths, err
}
