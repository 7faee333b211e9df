package gen

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// newMagFit starts three bits, or a quarter of many, as communities and the rest as
// cores, much as the authors' program does. A core's beliefs start at random. From
// there EM seldom finds a community, so those start from a spectral cut.
func (m MAG) newMagFit(ctx context.Context, g *graph.Graph, src random.Source) (*magFit, error) {
	n := g.NumNodes()
	rng := src.For("beliefs").Rand()
	f := &magFit{g: g, depth: cmp.Or(m.Bits, min(levels(n), 20)), penalty: cmp.Or(m.Penalty, 2) * edgesPerNode(g)}
	bytes := float64((9*f.depth + 32) * n)
	if err := sys.CheckMemory(fmt.Sprintf("fitting %d bits of %d nodes", f.depth, n), bytes); err != nil {
		return nil, err
	}
	f.phi, f.joint = make([]float64, n*f.depth), make([]float64, f.depth*f.depth)
	cells := make([]int, n)
	communities := min(f.depth-1, max(3, f.depth/4))
	for l := range communities {
		if err := spectralCut(ctx, g, cells, l, rng); err != nil {
			return nil, err
		}
		f.theta = append(f.theta, cutDensities(g, cells, l))
	}
	for len(f.theta) < f.depth {
		f.theta = append(f.theta, [3]float64{0.2, 0.4, 0.8})
	}
	for u, cell := range cells {
		phi := f.beliefs(u)
		for l := range phi {
			phi[l] = 0.1 + 0.6*rng.Float64()
			if l < communities {
				phi[l] = 0.1 + 0.8*float64(cell>>l&1)
			}
		}
		f.addToJoint(f.joint, phi, 1)
	}
	f.rebalance(f.edgeShortfall())
	return f, nil
}

// spectralCut sets bit l of the nodes' cells, by the sign of the leading eigenvector of a
// random walk. Centring it in each cell keeps it from repeating any function of the
// earlier bits. Adding the mean degree to each degree keeps it from localising on a chain.
//
// Reference for that regularisation: Qin and Rohe, NeurIPS 2013.
func spectralCut(ctx context.Context, g *graph.Graph, cells []int, l int, rng *rand.Rand) error {
	const steps = 40
	weight := func(v int) float64 { return float64(g.Degree(v)) + 2*edgesPerNode(g) }
	x, next := make([]float64, len(cells)), make([]float64, len(cells))
	for v := range x {
		x[v] = rng.NormFloat64()
	}
	for range steps {
		err := parallel.For(ctx, len(x), 2048, func(b parallel.Block) {
			for u := b.Lo; u < b.Hi; u++ {
				total := 0.0
				for _, v := range g.Neighbors(u) {
					total += x[v]
				}
				next[u] = total / weight(u)
			}
		})
		if err != nil {
			return err
		}
		sums, weights := make([]float64, 1<<l), make([]float64, 1<<l)
		for v, cell := range cells {
			sums[cell] += weight(v) * next[v]
			weights[cell] += weight(v)
		}
		for v, cell := range cells {
			x[v] = next[v] - sums[cell]/weights[cell]
		}
		floats.Scale(1/max(floats.Norm(x, math.Inf(1)), 1e-100), x)
	}
	for v := range cells {
		cells[v] |= boolToInt(x[v] > 0) << l
	}
	return nil
}

// cutDensities returns the smoothed edge densities where bit l is 0 at both ends, at one and at neither.
func cutDensities(g *graph.Graph, cells []int, l int) [3]float64 {
	arcs := [3]float64{1, 2, 1}
	sizes := [2]float64{1, 1}
	for u, cell := range cells {
		sizes[cell>>l&1]++
		for _, v := range g.Neighbors(u) {
			arcs[cell>>l&1+cells[v]>>l&1]++
		}
	}
	n0, n1 := sizes[0], sizes[1]
	return [3]float64{arcs[0] / (n0 * n0), arcs[1] / (2 * n0 * n1), arcs[2] / (n1 * n1)}
}
