package census

// Triangles are made by swaps that join a node to a neighbour's neighbour, and that keep the likenesses. The three
// edges are then fixed, and later swaps give up only the others. So no swap need count what it breaks.

import (
	"context"
	"math"
	"slices"
)

// close makes triangles until the wiring's packing is what was measured, or it can make no more. It closes a batch of
// wedges, packs its own triangles as the original's were, and sizes the next batch by what the last one gained.
func (m *Model) close(ctx context.Context, w *wiring) error {
	const mostBatches = 10
	p := m.Triangles
	if p.Count.Values[0] < 2*p.Count.Deviation { // Noise alone could explain them.
		return ctx.Err()
	}
	wanted := p.Count.Values[0] * float64(w.nodes()) / m.Table.Size()
	gap := int(min(max(wanted/30, float64(p.Tau)), math.MaxInt32))
	c := &closer{wiring: w, fixed: make([]bool, len(w.owner)), shared: make([]int32, w.nodes())}
	closed, batch, last := 0, 0, 0.0
	for range mostBatches {
		packed, err := p.count(ctx, edgeOrder{w.nodes(), w.edges()}, gap, w.rng)
		if err != nil {
			return err
		}
		own := float64(packed.values[0] + gap/2)
		if own >= 0.97*wanted || closed > 0 && own <= last {
			break
		}
		perWedge := 3 * p.Rate * p.Rate * p.Rate
		if closed > 0 {
			perWedge = max(own-last, 1) / float64(batch)
		}
		size := int(math.Ceil(min((wanted-own)/perWedge, float64(max(closed, len(w.owner)/20)))))
		batch = c.closeWedges(ctx, size)
		if batch == 0 {
			break
		}
		closed, last = closed+batch, own
	}
	return ctx.Err()
}

type closer struct {
	*wiring
	fixed []bool // Of each stub.
	// shared counts, for each node that has been reached, its neighbours among those of the node that is closing.
	shared, reached []int32
}

// closeWedges closes so many, unless few tries succeed, and returns how many it did.
func (c *closer) closeWedges(ctx context.Context, wanted int) (closed int) {
	const patience, poll = 20, 1 << 10
	for try := 1; closed < wanted && try <= min(patience*wanted, len(c.owner)); try++ {
		if try%poll == 0 && ctx.Err() != nil {
			break
		}
		if s := c.anyStub(); !c.fixed[s] && c.closeAt(s) {
			closed++
		}
	}
	return closed
}

// closeAt turns a stub to the neighbour's neighbour with which it makes the most triangles, for the degree that it
// takes. Hubs are slow to search, so they are only the middles of wedges.
func (c *closer) closeAt(s int32) bool {
	a, hub := c.owner[s], max(200, 5*len(c.owner)/c.nodes())
	if len(c.neighbors(a)) > hub {
		return false
	}
	c.reachFrom(s)
	defer c.forget()
	best, most := int32(-1), 0.0
	for _, d := range c.reached {
		degree := len(c.neighbors(d))
		worth := float64(c.shared[d]) / math.Sqrt(float64(max(degree, len(c.neighbors(a)))))
		if worth <= most || degree > hub {
			continue
		}
		if t := c.freeStubOf(d); t >= 0 && c.keepsLikenesses(s, t) {
			best, most = t, worth
		}
	}
	if best < 0 || !c.keepsLikenesses(s, best) || !c.swapWeighed(s, best) {
		return false
	}
	c.fixTriangles(s, best)
	return true
}

// reachFrom counts the wedges from a stub's owner that do not use the stub, or a few hundred of them.
// Those on fixed edges count twice, since closing them uses up fewer of the free ones.
func (c *closer) reachFrom(s int32) {
	const firstSteps, secondSteps = 12, 24
	a := c.owner[s]
	for _, v := range c.neighbors(a) {
		c.shared[v] = math.MinInt32 // A neighbour is of no worth.
	}
	c.shared[a] = math.MinInt32
	c.reached = append(append(c.reached[:0], a), c.neighbors(a)...)
	c.someStubsOf(a, firstSteps, func(first int32) {
		if first == s {
			return
		}
		c.someStubsOf(c.far[first], secondSteps, func(second int32) {
			d := c.far[second]
			if c.shared[d] == 0 {
				c.reached = append(c.reached, d)
			}
			c.shared[d]++
			if c.fixed[first] && c.fixed[second] {
				c.shared[d]++
			}
		})
	})
}

// someStubsOf visits so many of v's stubs at most, from a random one on.
func (c *closer) someStubsOf(v int32, most int32, visit func(stub int32)) {
	degree := c.start[v+1] - c.start[v]
	at := c.rng.Int32N(degree)
	for range min(degree, most) {
		visit(c.start[v] + at)
		at = (at + 1) % degree
	}
}

func (c *closer) forget() {
	for _, v := range c.reached {
		c.shared[v] = 0
	}
}

// freeStubOf returns a stub of v that is not fixed, or -1 if it finds none.
func (c *closer) freeStubOf(v int32) (free int32) {
	free = -1
	c.someStubsOf(v, 16, func(stub int32) {
		if !c.fixed[stub] && c.shared[c.far[stub]] >= 0 {
			free = stub
		}
	})
	return free
}

func (c *closer) keepsLikenesses(s, t int32) bool {
	before, after := c.weigh(s, t)
	return after <= max(before, tolerance*tolerance)
}

// fixTriangles fixes the edge between two stubs, and the other edges of its triangles.
func (c *closer) fixTriangles(s, t int32) {
	a, d := c.owner[s], c.owner[t]
	c.fix(s)
	for stub := c.start[d]; stub < c.start[d+1]; stub++ {
		if c.shared[c.far[stub]] >= 0 { // It is no neighbour of a.
			continue
		}
		if place := slices.Index(c.neighbors(a), c.far[stub]); place >= 0 {
			c.fix(stub)
			c.fix(c.start[a] + int32(place))
		}
	}
}

func (c *closer) fix(s int32) { c.fixed[s], c.fixed[c.mate[s]] = true, true }
