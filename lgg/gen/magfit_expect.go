package gen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// expect moves each node's beliefs up the gradient. It takes the nodes in batches,
// each of which sees the last one's moves, or they would all overshoot together.
func (f *magFit) expect(ctx context.Context, order []int32) error {
	const batches, nodesAtOnce = 64, 128
	size := parallel.Count(len(order), batches)
	moved, changes := make([]float64, size*f.depth), make([]float64, parallel.Count(size, nodesAtOnce)*len(f.joint))
	for batch := range slices.Chunk(order, size) {
		c := f.crowd()
		clear(changes)
		err := parallel.For(ctx, len(batch), nodesAtOnce, func(b parallel.Block) {
			v, change := view{}, changes[b.Index*len(f.joint):]
			for i := b.Lo; i < b.Hi; i++ {
				u, next := int(batch[i]), moved[i*f.depth:][:f.depth]
				f.believe(next, u, &v, c)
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
type crowd struct {
	logTheta [mostBits][3]float64
	average  [mostBits][2]line           // The expected entry, and square, against an average partner.
	bias     [mostBits]float64           // With pull, the slope of the prior and of the penalty:
	pull     [mostBits][mostBits]float64 // bias_l + Σ_k pull_lk·φ_uk.
}

func (f *magFit) crowd() *crowd {
	c := &crowd{}
	for l, t := range f.theta {
		c.logTheta[l] = [3]float64{math.Log(t[0]), math.Log(t[1]), math.Log(t[2])}
		c.average[l] = [2]line{against(t, f.mu(l)), against(squares(t), f.mu(l))}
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

// believe stores u's next beliefs in phi: each a capped step towards where the gradient is zero.
func (f *magFit) believe(phi []float64, u int, v *view, c *crowd) {
	const rate, longest = 0.5, 0.15
	copy(phi, f.beliefs(u))
	degree, others := f.look(v, u, 0), float64(f.g.NumNodes()-1)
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
		phi[l] = min(max(p, leastBelief), 1-leastBelief)
		first *= c.average[l][0].at(phi[l])
		second *= c.average[l][1].at(phi[l])
	}
}
