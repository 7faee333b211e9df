package lp

import (
	"context"
	"math"
)

// A Packing closes in on Pack(τ): the most weight that the copies can have, each
// at most 1, with at most τ on the copies of any one participant.
//
// A new participant brings only copies that it is in, and those weigh at most τ,
// so it raises Pack(τ) by between 0 and τ.
type Packing struct {
	copies    *Copies
	tau, gap  float64
	low, high float64

	core   core
	weight []float64 // Of each copy in the core; nil before the first step and after the last.
	price  []float64 // Of each participant. It stays 0 unless that is overloaded.
	used   []float64 // Space for a sum at each participant.
}

// Pack is [Copies.PackWithin] a gap of τ/10.
func (c *Copies) Pack(tau float64) *Packing { return c.PackWithin(tau, tau/10) }

// PackWithin starts on Pack(τ), for τ ≥ 1, with the bounds that the loads alone give. It is solved once those are
// within the gap. A wider one takes fewer steps, and more noise.
func (c *Copies) PackWithin(tau, gap float64) *Packing {
	var excess, capped sum
	largest := 0.0
	for _, load := range c.load {
		excess.add(positive(float64(load) - tau))
		capped.add(min(float64(load), tau))
		largest = max(largest, float64(load)-tau)
	}
	count := float64(c.Count())
	high := min(count-largest, capped.total/float64(c.size))
	return &Packing{copies: c, tau: tau, gap: gap, low: positive(count - excess.total), high: high}
}

// Sensitivity returns the most that one participant changes the final
// value of [Packing.Bounds]: τ for the optimum, then the gap, and 1 for rounding down.
func (p *Packing) Sensitivity() int { return int(math.Ceil(p.tau+p.gap)) + 1 }

// Bounds returns integers that hold the packing's final value, and equal it once
// they meet. That value is the floor of a number within the gap below Pack(τ).
func (p *Packing) Bounds() (low, high int) {
	if p.solved() {
		return int(p.low), int(p.low)
	}
	return int(p.low), int(p.high + slack*p.gap)
}

func (p *Packing) solved() bool { return p.high-p.low <= (1-slack)*p.gap }

// Solve returns the packing's final value.
func (p *Packing) Solve(ctx context.Context) (int, error) {
	for !p.solved() {
		if err := p.Tighten(ctx); err != nil {
			return 0, err
		}
	}
	return int(p.low), nil
}

// Tighten takes a few steps, unless the packing is solved. It fails only if ctx ends.
func (p *Packing) Tighten(ctx context.Context) error {
	if p.solved() {
		return nil
	}
	if p.weight == nil {
		p.core = p.copies.core(p.tau)
		p.weight = make([]float64, p.core.Count())
		p.price, p.used = make([]float64, len(p.core.load)), make([]float64, len(p.core.load))
	}
	for range stepsPerCheck {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.step()
	}
	p.certify()
	if p.solved() {
		p.core, p.weight, p.price, p.used = core{}, nil, nil, nil
	}
	return nil
}

func (p *Packing) step() {
	size := p.core.size
	stride := 1 / float64(size)
	clear(p.used)
	for t, old := range p.weight {
		members, gain := p.core.members[t*size:(t+1)*size], 1.0
		for _, q := range members {
			gain -= p.price[q]
		}
		p.weight[t] = unit(old + stride*gain)
		if ahead := 2*p.weight[t] - old; ahead != 0 {
			for _, q := range members {
				p.used[q] += ahead
			}
		}
	}
	for q := range p.core.overloaded {
		p.price[q] = positive(p.price[q] + (p.used[q]-p.tau)/float64(p.core.load[q]))
	}
}

// certify scales the weights down until they fit, which gives a lower bound. Any
// prices give an upper one, by weak duality.
func (p *Packing) certify() {
	size := p.core.size
	clear(p.used)
	for i, q := range p.core.members {
		p.used[q] += p.weight[i/size]
	}
	free := float64(p.copies.Count() - p.core.Count())
	low, high := sum{total: free}, sum{total: free}
	for t, weight := range p.weight {
		fullest, gain := p.tau, 1.0
		for _, q := range p.core.of(t) {
			fullest = max(fullest, p.used[q])
			gain -= p.price[q]
		}
		low.add(weight * p.tau / fullest)
		high.add(positive(gain))
	}
	for _, price := range p.price[:p.core.overloaded] {
		high.add(p.tau * price)
	}
	p.low = max(p.low, low.total)
	p.high = min(p.high, high.total)
}
