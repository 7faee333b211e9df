package mosaic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/random"
)

// tolerance is the error in each aim that counts as none. The paths' is that of their estimate.
var tolerance = errs{inTriangles: 0.003, inClustering: 0.003, inAssortativity: 0.003, inPaths: 0.015, inDiameter: 0.15}

// weight is what an error beyond that costs, where the aims pull against each other.
var weight = errs{inTriangles: 1, inClustering: 1, inAssortativity: 0.25, inPaths: 0.5, inDiameter: 0.1}

// excess returns the weighted errors beyond half their tolerance.
func (e errs) excess() (excess errs) {
	for aim, x := range e {
		excess[aim] = weight[aim] * max(0, math.Abs(x)-tolerance[aim]/2)
	}
	return excess
}

func (e errs) loss() (loss float64) {
	for _, x := range e.excess() {
		loss += x * x
	}
	return loss
}

func (e errs) tolerable() bool {
	for aim, x := range e {
		if math.Abs(x) > tolerance[aim] {
			return false
		}
	}
	return true
}

// farOff reports whether the triangles or the clustering are worth working overtime for.
func (e errs) farOff() bool { return max(math.Abs(e[inTriangles]), math.Abs(e[inClustering])) > 0.025 }

// finish polishes the web in rounds, joining its pieces and measuring its paths before each.
// Its effort is counted in neighbours looked at, for each edge.
func (w *web) finish(ctx context.Context, bundles []bundle, a aims, src random.Source) error {
	const effort, overtime, ofRound, ofMeasuring, ofRepair, mostRounds = 1000, 3000, 300, 40, 20, 16
	if err := w.aimAt(ctx, a, bundles); err != nil || w.linked == 0 {
		return err
	}
	rng, edges := src.Rand(), min(max(w.edges, 100_000), 100*w.edges)
	edges = edges * 80_000 / (80_000 + min(w.linked, 160_000)) // A look takes longer as the web outgrows the processor's cache.
	for round, left := 0, effort*edges; round < mostRounds && (left > 0 || left > -overtime*edges && w.now.farOff()); round++ {
		if w.connect(ctx, rng); a.PathLength != nil {
			if err := w.measurePaths(ctx, a, src.For("sources")); err != nil {
				return err
			}
		}
		if w.now.tolerable() {
			break
		}
		spent, stuck := w.polish(ctx, ofRound*edges, rng)
		if left -= spent + ofMeasuring*min(edges, w.edges); stuck {
			break
		}
	}
	w.now[inPaths], w.unit[inPaths], w.now[inDiameter], w.unit[inDiameter] = 0, 0, 0, 0
	for range 2 { // Joining pieces costs a few triangles.
		w.connect(ctx, rng)
		w.polish(ctx, ofRepair*edges, rng)
	}
	return ctx.Err()
}

// polish makes the swaps within blocks that lessen the errors, until those are tolerable,
// it has done so much work, or it is stuck. It returns the work done.
func (w *web) polish(ctx context.Context, most int, rng *rand.Rand) (spent int, stuck bool) {
	const costOfDraw = 40
	nextLook, before := most/4, w.now.loss()
	for step := 1; spent < most && !w.now.tolerable() && !stopped(ctx, step); step++ {
		if spent > nextLook {
			if w.now.loss() > 0.97*before {
				return spent, true
			}
			nextLook, before = spent+most/4, w.now.loss()
		}
		excess, aim := w.now.excess(), 0
		for x := rng.Float64() * (excess[0] + excess[1] + excess[2] + excess[3] + excess[4]); aim < len(excess)-1 && x >= excess[aim]; aim++ {
			x -= excess[aim]
		}
		a := int32(rng.IntN(w.linked))
		if aim == inClustering || aim == inDiameter { // Those two lie mostly at low degrees.
			a = max(a, int32(rng.IntN(w.linked)))
		} else {
			a = w.walk(a, 1, rng)
		}
		local := aim == inTriangles || aim == inClustering
		s, ok := w.propose(a, local && w.now[aim] < 0, rng)
		if spent += costOfDraw; !ok || !local && w.byDegrees(s)[aim]*w.now[aim] >= 0 || !w.allows(s) {
			continue
		}
		spent += len(w.near[s.a]) + 2*len(w.near[s.b]) + len(w.near[s.c]) + 2*len(w.near[s.d])
		if then := w.now.plus(w.effect(s)); then.loss() < w.now.loss() {
			w.apply(s)
			w.now = then
		}
	}
	return spent, false
}

// propose returns a swap at a: one that closes a triangle there, or else any.
func (w *web) propose(a int32, closing bool, rng *rand.Rand) (s swap, ok bool) {
	near := w.near[a]
	if len(near) == 0 {
		return s, false
	}
	s = swap{a: a, b: pick(near, rng)}
	if closing {
		via := s.b
		s.d = pick(w.near[via], rng)
		for i, at := 0, rng.IntN(len(near)); i < min(len(near), 48) && !ok; i, at = i+1, at+1 {
			if at == len(near) {
				at = 0
			}
			s.b = near[at]
			ok = s.b != via && w.block[s.b] == w.block[s.d]
		}
		if !ok {
			return s, false
		}
	} else {
		s.d = pick(w.blocks[w.block[s.b]], rng)
	}
	s.c = w.walk(s.d, 1, rng)
	leaves := func(u, v int32) bool { return len(w.near[u])+len(w.near[v]) == 2 }
	return s, s.c != s.d && !leaves(s.a, s.d) && !leaves(s.c, s.b)
}
