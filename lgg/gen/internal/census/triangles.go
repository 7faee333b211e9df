package census

// Triangles are made by swaps that join a node to a neighbour's neighbour, and that keep the likenesses. The three
// edges are then fixed, and later swaps give up only the others. So no swap need count what it breaks.

import (
	"context"
	"math"
)

// close makes triangles until the wiring's packing is what was measured, or it can make no more. It closes a batch of
// wedges, packs its own triangles as the original's were, and sizes the next batch by what the last one gained.
func (m *Model) close(ctx context.Context, w *wiring) error {
	const mostBatches = 10
	p := m.Triangles
	scale := float64(w.nodes()) / m.Table.Size()
	wanted := (p.Count.Values[0] - p.Count.Deviation/2) * scale // So that noise alone seldom makes any.
	gap := int(min(max(wanted/100, float64(p.Tau)), math.MaxInt32))
	c := closer{wiring: w, fixed: make([]bool, len(w.owner)), markedBy: make([]int32, w.nodes())}
	closed, batch, last := 0, 0, 0.0
	for range mostBatches {
		packed, err := p.count(ctx, edgeOrder{w.nodes(), w.edges()}, gap, w.rng)
		if err != nil {
			return err
		}
		own := float64(packed.values[0] + gap/2)
		if own >= 0.97*wanted {
			break
		}
		perWedge := 3 * math.Pow(p.Rate, 3)
		if closed > 0 {
			perWedge = max(own-last, 1) / float64(batch)
		}
		size := int(math.Ceil(min((wanted-own)/perWedge, float64(max(closed, len(w.owner)/20)))))
		if batch = c.closeWedges(ctx, size); batch == 0 {
			break
		}
		closed, last = closed+batch, own
	}
	return ctx.Err()
}

type closer struct {
	*wiring
	fixed    []bool  // Of each stub.
	markedBy []int32 // For each node, 1 + the last node that marked it as a neighbour.
}

// closeWedges closes so many, unless few tries succeed, and returns how many it did.
func (c closer) closeWedges(ctx context.Context, wanted int) (closed int) {
	const patience, poll = 20, 1 << 12
	for try := 1; closed < wanted && try <= min(patience*wanted, 2*len(c.owner)); try++ {
		if try%poll == 0 && ctx.Err() != nil {
			break
		}
		if s := c.anyStub(); !c.fixed[s] && c.closeAt(s) {
			closed++
		}
	}
	return closed
}

// closeAt turns a stub to the best of a few of its owner's neighbours' neighbours: the one with which it makes the most
// triangles, for the degree that it takes.
func (c closer) closeAt(s int32) bool {
	const walks, hub = 6, 256
	a := c.owner[s]
	if len(c.neighbors(a)) < 2 {
		return false
	}
	c.mark(a, s)
	best, most := int32(-1), 0.0
	for range walks {
		t := c.freeStubOf(c.far[c.stubOf(c.far[c.stubOf(a)])])
		if t < 0 || c.owner[t] == a || c.markedBy[c.owner[t]] == a+1 || len(c.neighbors(c.owner[t])) > hub*hub {
			continue
		}
		if before, after := c.weigh(s, t); after > max(before, tolerance*tolerance) {
			continue
		}
		if shared := c.shared(a, t); shared > most {
			best, most = t, shared
		}
	}
	if best < 0 {
		return false
	}
	c.weigh(s, best)
	if !c.swapWeighed(s, best) {
		return false
	}
	c.fixTriangles(s, best)
	return true
}

func (c closer) stubOf(v int32) int32 { return c.start[v] + c.rng.Int32N(c.start[v+1]-c.start[v]) }

// freeStubOf returns a stub of v that is not fixed, or -1 if it finds none.
func (c closer) freeStubOf(v int32) int32 {
	for range 4 {
		if s := c.stubOf(v); !c.fixed[s] {
			return s
		}
	}
	return -1
}

// mark marks a's neighbours, but for the one that it would give up.
func (c closer) mark(a, without int32) {
	for _, v := range c.neighbors(a) {
		c.markedBy[v] = a + 1
	}
	c.markedBy[c.far[without]] = 0
}

// shared counts the marked neighbours that a stub's owner would keep, over the root of its degree.
func (c closer) shared(a, t int32) float64 {
	shared, neighbors := 0, c.neighbors(c.owner[t])
	for _, v := range neighbors {
		if c.markedBy[v] == a+1 && v != c.far[t] {
			shared++
		}
	}
	return float64(shared) / math.Sqrt(float64(len(neighbors)))
}

// fixTriangles fixes the edge between two stubs, and the other edges of its triangles.
func (c closer) fixTriangles(s, t int32) {
	a, d := c.owner[s], c.owner[t]
	c.fix(s)
	for stub := c.start[d]; stub < c.start[d+1]; stub++ {
		if c.markedBy[c.far[stub]] == a+1 {
			c.fix(stub)
			c.markedBy[c.far[stub]] = -1
		}
	}
	for stub := c.start[a]; stub < c.start[a+1]; stub++ {
		if c.markedBy[c.far[stub]] == -1 {
			c.fix(stub)
			c.markedBy[c.far[stub]] = 0
		}
	}
}

func (c closer) fix(s int32) { c.fixed[s], c.fixed[c.mate[s]] = true, true }
