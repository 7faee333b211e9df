package census

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A likeness is the assortativity of a wiring in one respect, which swaps keep up to date, and its target. It is the
// correlation of a rank across the edges or, if there are no ranks, Newman's coefficient for the sides.
type likeness struct {
	rank []float32 // Of each node. Over the stubs, its mean is 0 and its variance is 1.
	side []int32

	perEdge     float64 // What an edge adds to the assortativity, for each unit of its ends' likeness.
	now, target float64
	change      float64 // That of the swap that is being weighed.
}

func (l *likeness) of(u, v int32) float64 {
	switch {
	case l.rank != nil:
		return float64(l.rank[u] * l.rank[v])
	case l.side[u] == l.side[v]:
		return 1
	}
	return 0
}

// degrees returns the nodes' degrees, as weights.
func (w *wiring) degrees() []float64 {
	degrees := make([]float64, w.nodes())
	for v := range degrees {
		degrees[v] = float64(w.start[v+1] - w.start[v])
	}
	return degrees
}

// traitLikeness returns the likeness of a trait, with the target of staying as it is.
func (w *wiring) traitLikeness(t trait) likeness {
	if t.Ordered {
		ranks := make([]float64, w.nodes())
		for v, cell := range t.cell {
			ranks[v] = t.rank[cell]
		}
		return w.rankLikeness(ranks)
	}
	l := likeness{side: make([]int32, w.nodes())}
	shares := make([]float64, t.sides.count)
	for v, degree := range w.degrees() {
		l.side[v] = t.side(int32(v))
		shares[l.side[v]] += degree / float64(len(w.owner))
	}
	byChance := floats.Dot(shares, shares)
	l.perEdge = 2 / float64(len(w.owner)) / max(1-byChance, 1e-6)
	l.now = -byChance / max(1-byChance, 1e-6)
	return w.measured(l)
}

// degreeLikeness ranks the degrees among the stubs.
func (w *wiring) degreeLikeness() likeness {
	degrees := w.degrees()
	stubs := make([]float64, int(floats.Max(degrees))+1)
	for _, degree := range degrees {
		stubs[int(degree)] += degree
	}
	upTo := num.Cumulative(stubs)
	ranks := make([]float64, len(degrees))
	for v, degree := range degrees {
		ranks[v] = upTo[int(degree)] - stubs[int(degree)]/2
	}
	return w.rankLikeness(ranks)
}

func (w *wiring) rankLikeness(ranks []float64) likeness {
	l := likeness{rank: make([]float32, len(ranks)), perEdge: 2 / float64(len(w.owner))}
	mean, deviation := stat.PopMeanStdDev(ranks, w.degrees())
	for v, rank := range ranks {
		if deviation > 1e-9 {
			l.rank[v] = float32((rank - mean) / deviation)
		}
	}
	return w.measured(l)
}

func (w *wiring) measured(l likeness) likeness {
	for s, v := range w.owner {
		l.now += l.perEdge / 2 * l.of(v, w.far[s])
	}
	l.target = l.now
	return l
}

// tolerance is how far from their targets, in Euclidean distance, the likenesses may stay.
const tolerance = 0.004

// weigh returns the likenesses' squared distance from their targets, before and after a swap.
func (w *wiring) weigh(s, t int32) (before, after float64) {
	a, b, c, d := w.owner[s], w.far[s], w.owner[t], w.far[t]
	for i := range w.likenesses {
		l := &w.likenesses[i]
		l.change = l.perEdge * (l.of(a, c) + l.of(b, d) - l.of(a, b) - l.of(c, d))
		gap := l.now - l.target
		before += gap * gap
		after += (gap + l.change) * (gap + l.change)
	}
	return before, after
}

// swapWeighed is swap for the stubs that were last weighed.
func (w *wiring) swapWeighed(s, t int32) bool {
	if !w.swap(s, t) {
		return false
	}
	for i := range w.likenesses {
		w.likenesses[i].now += w.likenesses[i].change
	}
	return true
}

// farthest returns the likeness that is farthest from its target, and the distance of all together.
func (w *wiring) farthest() (far *likeness, distance float64) {
	far = &w.likenesses[0]
	for i, l := range w.likenesses {
		distance = math.Hypot(distance, l.now-l.target)
		if math.Abs(l.now-l.target) > math.Abs(far.now-far.target) {
			far = &w.likenesses[i]
		}
	}
	return far, distance
}
