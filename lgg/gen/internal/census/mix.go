package census

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// mix swaps edges until each column's capped mixing is what was measured. In each round it caps its own edges as the
// original's were, and moves the column's target by what is lacking.
func (m *Model) mix(ctx context.Context, w *wiring, traits []trait) {
	const rounds, prior = 5, 0.3 // The prior is the standard deviation of an assortativity.
	if len(w.owner) == 0 {
		return
	}
	for _, t := range traits {
		w.likenesses = append(w.likenesses, w.traitLikeness(t))
	}
	byDegree := w.degreeLikeness()
	byDegree.target += 0.6 * m.Degrees.Assortativity // Its estimate takes up the effects of triangles and stars too.
	w.likenesses = append(w.likenesses, byDegree)
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		order := w.order()
		for i, t := range traits {
			wanted, deviation := t.noisyAssortativity(m.Mixing.Counts[i])
			wanted *= prior * prior / (prior*prior + deviation*deviation)
			own, _ := t.assortativity(asFloats(order.mixing(t, m.Mixing.Theta).values))
			l := &w.likenesses[i]
			l.target = min(max(-1, l.now+wanted-own), 1)
		}
		w.steer(ctx)
	}
}

func asFloats(counts []int) []float64 {
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = float64(count)
	}
	return values
}

// assortativity returns Newman's coefficient for the edges within each side and those across, and what one more edge
// across takes from it. It supposes that the ends of those across are spread as they would be among random nodes.
func (t trait) assortativity(edges []float64) (coefficient, perEdge float64) {
	within, across := edges[:t.sides.count], max(0, edges[t.sides.count])
	total := max(1, floats.Sum(within)+across)
	ends := t.sides.sums(t.Shares)
	for side, share := range ends {
		ends[side] = share * (1 - share)
	}
	floats.Scale(across/max(floats.Sum(ends), 1e-9), ends)
	floats.Add(ends, within)
	byChance := min(floats.Dot(ends, ends)/(total*total), 0.999)
	return min(max(-1, 1-across/total/(1-byChance)), 1), 1 / total / (1 - byChance)
}

// noisyAssortativity is assortativity for noisy counts, with about its standard deviation.
func (t trait) noisyAssortativity(edges noisy) (coefficient, deviation float64) {
	coefficient, perEdge := t.assortativity(edges.Values)
	return coefficient, perEdge * edges.Deviation
}

// steer makes the swaps that bring the likenesses nearer their targets, in sweeps, while those still gain.
func (w *wiring) steer(ctx context.Context) {
	const mostSweeps = 8
	last := math.Inf(1)
	for range mostSweeps {
		far, distance := w.farthest()
		if distance < tolerance || distance > 0.97*last || ctx.Err() != nil {
			return
		}
		last = distance
		if far.side != nil && far.now < far.target {
			w.sweepWithinSides(far.side)
		} else {
			w.sweep()
		}
	}
}

// try makes a swap if it gains, and reports whether there is more to gain.
func (w *wiring) try(s, t int32) bool {
	before, after := w.weigh(s, t)
	if after < before {
		w.swapWeighed(s, t)
	}
	return before > tolerance*tolerance/4
}

// sweep tries as many random swaps as there are stubs.
func (w *wiring) sweep() {
	for range w.owner {
		if !w.try(w.anyStub(), w.anyStub()) {
			return
		}
	}
}

// sweepWithinSides tries to join stubs of one side whose edges lead to others. Random swaps seldom find those.
func (w *wiring) sweepWithinSides(side []int32) {
	waiting := slices.Repeat([]int32{-1}, int(slices.Max(side))+1)
	for range w.owner {
		s := w.anyStub()
		own := side[w.owner[s]]
		if own == side[w.far[s]] {
			continue
		}
		if t := waiting[own]; t >= 0 && !w.try(s, t) {
			return
		}
		waiting[own] = s
	}
}
