package lp

import (
	"context"
	"math"
	"slices"
)

// Crossing returns a number in [J, J + ¼], where J is the least x ≥ 0 with
// Del(e^(βx)/2) ≤ x, and Del is as in [Copies.Deletions].
//
// Del falls as its limit rises, and one participant raises it by between 0 and 1.
// So that participant raises J by between 0 and 1.
func (c *Copies) Crossing(ctx context.Context, beta float64) (float64, error) {
	const width = (1 - slack) / 4
	if c.Count() == 0 {
		return 0, nil
	}
	low, high := 0.0, math.Log(2*float64(slices.Max(c.load)))/beta // Nothing is overloaded at high.
	for high-low > width {
		// Few copies are constrained near the top, so go down by steps until J is passed.
		x := max((low+high)/2, high-math.Ln2/2/beta)
		least, most, err := c.Deletions(ctx, math.Exp(beta*x)/2, func(least, most float64) bool {
			return most <= x || least >= x || most-least <= width
		})
		if err != nil {
			return 0, err
		}
		low = max(low, min(x, least))
		high = min(high, max(x, most))
	}
	return high + slack/8, nil
}

// Deletions bounds Del(limit) ever more tightly until enough accepts the bounds.
//
// Del is the least total of fractional deletions zₚ in [0, 1] after which no load
// exceeds the limit, when a copy weighs max(0, 1 − Σzₚ) over its participants.
// Deleting a new participant whole removes all that it brought, at a cost of 1.
func (c *Copies) Deletions(
	ctx context.Context, limit float64, enough func(low, high float64) bool,
) (low, high float64, err error) {
	d := deletion{core: c.core(limit), limit: limit}
	d.w, d.u = make([]float64, d.Count()), make([]float64, d.Count())
	d.participants = make([]participant, len(d.load))
	for high = float64(d.overloaded); !enough(low, high); {
		for range stepsPerCheck {
			if err := ctx.Err(); err != nil {
				return 0, 0, err
			}
			d.step()
		}
		low = max(low, d.lowerBound())
		high = min(high, d.upperBound())
	}
	return low, high, nil
}

// A deletion is an iterate of: minimise Σz with w + Σz ≥ 1 on each copy (dual u)
// and Σw ≤ limit at each overloaded participant (dual λ). Any participant may be
// deleted, overloaded or not: one of light load may lie in many hubs' copies.
type deletion struct {
	core
	limit        float64
	w, u         []float64 // For each copy.
	participants []participant
}

type participant struct {
	z, ahead, lambda float64 // ahead is z extrapolated by its last step.
	sumW, sumU       float64 // Over its copies.
}

func (d *deletion) step() {
	balance := d.limit / 3 // The duals are about 1/limit, and the primals about 1.
	for i := range d.participants {
		p := &d.participants[i]
		z := unit(p.z - balance*(1-p.sumU)/float64(d.load[i]))
		p.ahead = 2*z - p.z
		p.z = z
		p.sumW, p.sumU = 0, 0
	}
	primal := balance / float64(d.size+1)
	dual := 1 / (balance * float64(d.size+1))
	for t, old := range d.w {
		members := d.of(t)
		price, deleted := 0.0, 0.0
		for _, i := range members {
			price += d.participants[i].lambda
			deleted += d.participants[i].ahead
		}
		w := unit(old - primal*(price-d.u[t]))
		ahead := 2*w - old
		u := positive(d.u[t] + dual*(1-ahead-deleted))
		d.w[t], d.u[t] = w, u
		for _, i := range members {
			d.participants[i].sumW += ahead
			d.participants[i].sumU += u
		}
	}
	for i := range d.overloaded {
		p := &d.participants[i]
		p.lambda = positive(p.lambda + (p.sumW-d.limit)/(balance*float64(d.load[i])))
	}
}

// lowerBound is the least that the Lagrangian takes over z and w in [0, 1].
func (d *deletion) lowerBound() float64 {
	var bound sum
	for _, p := range d.participants {
		bound.add(-d.limit*p.lambda - positive(p.sumU-1))
	}
	for t, u := range d.u {
		price := 0.0
		for _, i := range d.of(t) {
			price += d.participants[i].lambda
		}
		bound.add(min(u, price))
	}
	return bound.total
}

// upperBound is the cost of z, and of deleting a further 1 − limit/W of each
// participant whose load W is still too high.
func (d *deletion) upperBound() float64 {
	loads := make([]float64, len(d.participants))
	for t := range d.w {
		members, weight := d.of(t), 1.0
		for _, i := range members {
			weight -= d.participants[i].z
		}
		for _, i := range members {
			loads[i] += positive(weight)
		}
	}
	var bound sum
	for i, p := range d.participants {
		bound.add(p.z + 1 - d.limit/max(d.limit, loads[i]))
	}
	return bound.total
}
