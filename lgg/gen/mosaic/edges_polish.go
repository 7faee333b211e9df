package mosaic

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/random"
)

// tolerance is the residual that counts as none. That of the paths is the error of their estimate.
var tolerance = residuals{
	inTriangles: 0.003, inClustering: 0.003, inAssortativity: 0.003, inPaths: 0.015, inDiameter: 0.15,
}

// weight is what a residual beyond that costs, where the targets pull against each other.
var weight = residuals{inTriangles: 1, inClustering: 1, inAssortativity: 0.25, inPaths: 0.5, inDiameter: 0.1}

// excess returns the weighted residuals beyond half their tolerance.
func (r residuals) excess() (excess residuals) {
	for target, x := range r {
		excess[target] = weight[target] * max(0, math.Abs(x)-tolerance[target]/2)
	}
	return excess
}

func (r residuals) loss() (loss float64) {
	for _, x := range r.excess() {
		loss += x * x
	}
	return loss
}

func (r residuals) tolerable() bool {
	for target, x := range r {
		if math.Abs(x) > tolerance[target] {
			return false
		}
	}
	return true
}

// farOff reports whether the triangles or the clustering are worth working overtime for.
func (r residuals) farOff() bool {
	return max(math.Abs(r[inTriangles]), math.Abs(r[inClustering])) > 0.025
}

// polish rewires the graph towards the targets in rounds, and connects it and measures its paths before each.
// Effort is counted in neighbours looked at, for each edge. The receiver is a copy, which shares the edges.
func (g mutableGraph) polish(ctx context.Context, wanted targets, src random.Source) error {
	const effort, overtime, ofRound, ofMeasuring, ofRepair, mostRounds = 1000, 3000, 300, 40, 20, 16
	g.rng = src.Rand()
	if err := g.setObjective(ctx, wanted); err != nil || g.linked == 0 {
		return err
	}
	edges := min(max(g.wired, 100_000), 100*g.wired)
	edges = edges * 80_000 / (80_000 + min(g.linked, 160_000)) // A look takes longer as the graph outgrows the cache.
	left := effort * edges
	for round := 0; round < mostRounds && (left > 0 || left > -overtime*edges && g.now.farOff()); round++ {
		g.connect(ctx)
		if wanted.PathLength != nil {
			if err := g.measurePaths(ctx, wanted, src.For("sources")); err != nil {
				return err
			}
		}
		if g.now.tolerable() {
			break
		}
		spent, stuck := g.rewire(ctx, ofRound*edges)
		if stuck {
			break
		}
		left -= spent + ofMeasuring*min(edges, g.wired)
	}
	clear(g.now[inPaths:])
	clear(g.unit[inPaths:])
	for range 2 { // Connecting costs a few triangles.
		g.connect(ctx)
		g.rewire(ctx, ofRepair*edges)
	}
	return ctx.Err()
}

// rewire makes the swaps that lower the loss, until the residuals are tolerable,
// it has done so much work, or it is stuck. It returns the work done.
func (g *mutableGraph) rewire(ctx context.Context, most int) (spent int, stuck bool) {
	const costOfDraw = 40
	nextLook, before := most/4, g.now.loss()
	for step := 1; spent < most && !g.now.tolerable() && !stopped(ctx, step); step++ {
		if spent > nextLook {
			if g.now.loss() > 0.97*before {
				return spent, true
			}
			nextLook, before = spent+most/4, g.now.loss()
		}
		excess, target := g.now.excess(), 0 // A target is drawn in proportion to its excess.
		x := g.rng.Float64() * (excess[0] + excess[1] + excess[2] + excess[3] + excess[4])
		for ; target < len(excess)-1 && x >= excess[target]; target++ {
			x -= excess[target]
		}
		a := int32(g.rng.IntN(g.linked))
		if target == inClustering || target == inDiameter { // Those two lie mostly at low degrees.
			a = max(a, int32(g.rng.IntN(g.linked)))
		} else {
			a = g.walk(a, 1)
		}
		local := target == inTriangles || target == inClustering
		s, ok := g.propose(a, local && g.now[target] < 0)
		spent += costOfDraw
		if !ok || !local && g.degreeEffect(s)[target]*g.now[target] >= 0 || !g.allows(s) {
			continue
		}
		spent += len(g.adj[s.a]) + 2*len(g.adj[s.b]) + len(g.adj[s.c]) + 2*len(g.adj[s.d])
		if then := g.now.plus(g.effect(s)); then.loss() < g.now.loss() {
			g.apply(s)
			g.now = then
		}
	}
	return spent, false
}

// propose returns a random swap at a that keeps the edges between blocks. If closing is set, it closes a triangle.
func (g *mutableGraph) propose(a int32, closing bool) (s swap, ok bool) {
	adj, rng := g.adj[a], g.rng
	if len(adj) == 0 {
		return s, false
	}
	s = swap{a: a, b: pick(adj, rng)}
	if closing {
		via := s.b
		s.d = pick(g.adj[via], rng)
		for i, at := 0, rng.IntN(len(adj)); i < min(len(adj), 48) && !ok; i, at = i+1, at+1 {
			if at == len(adj) {
				at = 0
			}
			s.b = adj[at]
			ok = s.b != via && g.block[s.b] == g.block[s.d]
		}
		if !ok {
			return s, false
		}
	} else {
		s.d = g.peer(s.b)
	}
	s.c = g.walk(s.d, 1)
	leaves := func(u, v int32) bool { return len(g.adj[u])+len(g.adj[v]) == 2 }
	stray := g.strays > 0 && (g.nodes[a].stray || g.nodes[s.d].stray)
	return s, !stray && s.c != s.d && !leaves(s.a, s.d) && !leaves(s.c, s.b)
}
