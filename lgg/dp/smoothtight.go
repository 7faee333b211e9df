package dp

// Neighbours: Edge.
//
// S and β = ε/6 are as in smooth.go, but the scale is S/(0.98ε). Between Cauchy
// laws with centres μ, μ′ and scales s, s′, the largest log ratio ℓ of densities has
//
//	cosh ℓ = 1 + ((μ − μ′)² + (s − s′)²) / (2ss′).
//
// Here |μ − μ′| ≤ min(S, S′) and s/s′ is within e^±β, so
// cosh ℓ ≤ cosh(ε/6) + (0.98ε)²/2. That is at most cosh ε for every ε, term by term
// of the series, because 1/36 + 0.98² < 1. This holds for one number only.

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// SmoothTight is [Smooth] with 5.9 times less noise for the same guarantee, by an
// exact account of what Cauchy noise costs. Its median error is often the least
// of all, but one answer in 16 is more than ten times further off.
type SmoothTight struct{}

// Name returns "smooth-tight".
func (SmoothTight) Name() string { return "smooth-tight" }

// Guarantee returns pure edge DP.
func (SmoothTight) Guarantee(q Query, epsilon float64) (Guarantee, error) {
	return Smooth{}.Guarantee(q, epsilon)
}

// CheckNodeBlind implements [NodeBlind], as [Smooth] does.
func (SmoothTight) CheckNodeBlind(_ Query, epsilon float64) error { return checkBlindEpsilon(epsilon) }

// Prepare finds the count and its local sensitivities.
func (SmoothTight) Prepare(ctx context.Context, g *graph.Graph, q Query, src *noise.Source) (Draw, error) {
	return prepareSmooth(ctx, g, q, tightMultiple, src)
}

var tightMultiple = fraction(100, 98)
