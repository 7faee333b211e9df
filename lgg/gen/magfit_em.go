package gen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// eStep moves each node's beliefs up the gradient. It takes the nodes in batches,
// each of which sees the last one's moves, or they would all overshoot together.
func (f *magFit) eStep(ctx context.Context, order []int32) error {
	const batches, nodesAtOnce = 64, 128
	size := parallel.Count(len(order), batches)
	moved := make([]float64, size*f.depth)
	changes := make([]float64, parallel.Count(size, nodesAtOnce)*len(f.joint))
	for batch := range slices.Chunk(order, size) {
		c := f.meanField()
		clear(changes)
		err := parallel.For(ctx, len(batch), nodesAtOnce, func(b parallel.Block) {
			v := partnerSums{}
			change := changes[b.Index*len(f.joint):]
			for i := b.Lo; i < b.Hi; i++ {
				u := int(batch[i])
				next := moved[i*f.depth:][:f.depth]
				f.updateBeliefs(next, u, &v, c)
				f.addToJoint(change, f.beliefs(u), -1)
				f.addToJoint(change, next, 1)
			}
		})
		if err != nil {
			return err
		}
		for i, u := range batch {
			copy(f.beliefs(int(u)), moved[i*f.depth:])
		}
		for change := range slices.Chunk(changes, len(f.joint)) {
			floats.Add(f.joint, change)
		}
	}
	return nil
}

// A meanField is what the E-step needs to know of all the nodes.
type meanField struct {
	logTheta [maxBits][3]float64
	average  [maxBits][2]line          // The expected entry, and square, against an average partner.
	bias     [maxBits]float64          // With pull, the slope of the prior and of the penalty:
	pull     [maxBits][maxBits]float64 // bias_l + Σ_k pull_lk·φ_uk.
}

func (f *magFit) meanField() *meanField {
	c := &meanField{}
	for l, t := range f.theta {
		c.logTheta[l] = [3]float64{math.Log(t[0]), math.Log(t[1]), math.Log(t[2])}
		c.average[l] = [2]line{expectedEntry(t, f.mu(l)), expectedEntry(squares(t), f.mu(l))}
		c.bias[l] = logit(f.mu(l))
		for k := range l {
			both := f.joint[l*f.depth+k]
			onlyL, onlyK := f.mu(l)-both, f.mu(k)-both
			neither := 1 - both - onlyL - onlyK
			c.pull[l][k] = -f.penalty * math.Log(both*neither/(onlyL*onlyK))
			c.pull[k][l] = c.pull[l][k]
			c.bias[l] -= f.penalty * math.Log(onlyL*(1-f.mu(l))/(neither*f.mu(l)))
			c.bias[k] -= f.penalty * math.Log(onlyK*(1-f.mu(k))/(neither*f.mu(k)))
		}
	}
	return c
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

// updateBeliefs stores u's next beliefs in phi: each a capped step towards where the gradient is zero.
func (f *magFit) updateBeliefs(phi []float64, u int, v *partnerSums, c *meanField) {
	const rate, longest = 0.5, 0.15
	copy(phi, f.beliefs(u))
	degree := f.sumNeighbors(v, u, 0)
	others := float64(f.g.NumNodes() - 1)
	first, second := others, others/2 // Σ E[P] and Σ E[P²]/2 over all partners.
	for l, p := range phi {
		first *= c.average[l][0].at(p)
		second *= c.average[l][1].at(p)
	}
	for l, p := range phi {
		first /= c.average[l][0].at(p)
		second /= c.average[l][1].at(p)
		field := c.bias[l] + slope(c.logTheta[l], line{degree, v.ones[l]}) +
			slope(f.theta[l], v.shares[l][0]) + slope(squares(f.theta[l]), v.shares[l][1]) -
			first*c.average[l][0].b - second*c.average[l][1].b
		for k, q := range phi {
			field += c.pull[l][k] * q
		}
		p += min(max(rate*(1/(1+math.Exp(-field))-p), -longest), longest)
		phi[l] = min(max(p, minBelief), 1-minBelief)
		first *= c.average[l][0].at(phi[l])
		second *= c.average[l][1].at(phi[l])
	}
}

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
			floats.Add(edges[l][:], part[0][l][:])
			floats.Add(pairs[l][:], part[1][l][:])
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
