package gen

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// entryCounts hold a number for each entry of each initiator.
type entryCounts [maxBits][3]float64

// add shares out weights among a bit's entries, given a node's belief p and, as for [slope], its partners'.
func (c *entryCounts) add(l int, p float64, weights line, scale [3]float64) {
	c[l][0] += scale[0] * (1 - p) * (weights.a - weights.b)
	c[l][1] += scale[1] * ((1-p)*weights.b + p*(weights.a-weights.b))
	c[l][2] += scale[2] * p * weights.b
}

// derivatives returns the two parts of the bound's derivative by the logarithm of
// each entry: what the edges add, and what all pairs take away.
func (f *magFit) derivatives(ctx context.Context) (edges, pairs entryCounts, err error) {
	const nodesAtOnce = 512
	n := f.g.NumNodes()
	mu := make([]float64, f.depth)
	for l := range mu {
		mu[l] = f.mu(l)
	}
	parts := make([][2]entryCounts, parallel.Count(n, nodesAtOnce))
	err = parallel.For(ctx, n, nodesAtOnce, func(b parallel.Block) {
		var v partnerSums
		flush := func(into *entryCounts, u int) {
			for l, p := range f.beliefs(u) {
				into.add(l, p, v.shares[l][0], f.theta[l])
				into.add(l, p, line{2 * v.shares[l][1].a, 2 * v.shares[l][1].b}, squares(f.theta[l]))
				v.shares[l] = [2]line{}
			}
		}
		for u := b.Lo; u < b.Hi; u++ {
			degree := f.sumNeighbors(&v, u, int32(u))
			for l, p := range f.beliefs(u) {
				parts[b.Index][0].add(l, p, line{degree, v.ones[l]}, [3]float64{1, 1, 1})
			}
			flush(&parts[b.Index][0], u)
			v.add(mu, float64(n-1)/2)
			flush(&parts[b.Index][1], u)
		}
	})
	for _, part := range parts {
		for l := range f.depth {
			for i := range 3 {
				edges[l][i] += part[0][l][i]
				pairs[l][i] += part[1][l][i]
			}
		}
	}
	return edges, pairs, err
}

// mStep moves the logarithm of each entry up the gradient, by a capped step. All bits
// share one scale, which they would overshoot together, so that moves on its own.
func (f *magFit) mStep(ctx context.Context) error {
	const rate, longest = 0.3, 0.05
	edges, pairs, err := f.derivatives(ctx)
	if err != nil {
		return err
	}
	scale := (edges[0][0] + edges[0][1] + edges[0][2]) / (pairs[0][0] + pairs[0][1] + pairs[0][2])
	for l := range f.theta {
		for i := range 3 {
			f.theta[l][i] *= math.Exp(min(max(rate*math.Log(edges[l][i]/pairs[l][i]/scale), -longest), longest))
		}
	}
	f.rebalance(math.Sqrt(scale))
	return nil
}
