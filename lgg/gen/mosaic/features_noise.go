package mosaic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

// smoothNoise gives each node standard normal numbers that are correlated across edges: a node takes
// the given share of each column's variance from its neighbours' white noise. It overwrites white.
func smoothNoise(
	ctx context.Context, g *graph.Graph, white graph.Matrix, shares []float64, rng *rand.Rand,
	store func(v int, noise []float32),
) {
	for i := 0; i < len(white.Data) && !stopped(ctx, i); i++ {
		white.Data[i] = float32(rng.NormFloat64())
	}
	own, theirs := make([]float32, len(shares)), make([]float32, len(shares))
	for k, share := range shares {
		own[k], theirs[k] = float32(math.Sqrt(1-share)), float32(math.Sqrt(share))
	}
	row, alike := make([]float32, white.Cols), slices.Max(shares) > 0
	for v := 0; v < white.Rows && !stopped(ctx, v); v++ {
		if !alike || g.Degree(v) == 0 {
			store(v, white.Row(v))
			continue
		}
		clear(row)
		weight := float32(1 / math.Sqrt(float64(g.Degree(v))))
		for _, u := range g.Neighbors(v) {
			addScaled(row, weight, white.Row(int(u)))
		}
		for k, x := range white.Row(v) {
			row[k] = own[k]*x + theirs[k]*row[k]
		}
		store(v, row)
	}
}

// An overlap gives the correlation of [smoothNoise] across an edge: direct·√(s(1−s)) + shared·s for the share s.
type overlap struct{ direct, shared float64 }

func measureOverlap(g *graph.Graph, rng *rand.Rand) (o overlap) {
	edges := pairs.Edges(g, 2000, rng)
	for _, e := range edges {
		u, v := int(e.U), int(e.V)
		if g.Degree(u) > g.Degree(v) {
			u, v = v, u
		}
		a, b := 1/math.Sqrt(float64(g.Degree(u))), 1/math.Sqrt(float64(g.Degree(v)))
		o.direct += (a + b) / float64(len(edges))
		for _, x := range g.Neighbors(u) {
			if g.HasEdge(v, int(x)) {
				o.shared += a * b / float64(len(edges))
			}
		}
	}
	return o
}

// shareFor returns the least share that gives the correlation, or else the one that comes closest.
func (o overlap) shareFor(correlation float64) (share float64) {
	for reached, root := 0.0, 0.01; reached < correlation && root < 0.95; root += 0.01 {
		s := root * root
		next := o.direct*math.Sqrt(s*(1-s)) + o.shared*s
		if next <= reached {
			break
		}
		share, reached = s, next
	}
	return share
}
