package dp

// Neighbours: Node. It releases what ThetaCumulative does, and differs only in
// what it makes of the noisy counts.

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// ThetaConstrained is [ThetaCumulative] with the noisy cumulative histogram made
// to rise by isotonic regression. It has the same options.
//
// Reference: Day, Li and Lyu, SIGMOD 2016.
type ThetaConstrained ThetaCumulative

// Name returns "theta-constrained".
func (ThetaConstrained) Name() string { return "theta-constrained" }

// Guarantee returns pure node DP.
func (m ThetaConstrained) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	return ThetaCumulative(m).Guarantee(q, epsilon)
}

func (m ThetaConstrained) discount(e *Entry) { discountFixedTheta(e, m.Theta) }

// Prepare orders the edges for projection.
func (m ThetaConstrained) Prepare(_ context.Context, g *graph.Graph, _ Query, src *noise.Source) (Draw, error) {
	return ThetaCumulative(m).prepare(g, src, func(totals []float64) []float64 { return num.Differences(num.Isotonic(totals, nil)) }), nil
}
