package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// PageRank is [PageRank] along the directions of the distinct pairs, self-loops included. The walk jumps from a node
// without targets. In a two-mode relation, the targets' scores come after the sources'.
// The error is under 10⁻¹⁰ in total. Time O(n + pairs) a step, usually for about 50 steps.
func (r *Relation) PageRank(ctx context.Context) ([]float64, error) {
	if !r.of.Directed {
		return PageRank(ctx, r.simple())
	}
	return kept.Do(ctx, kept.Key{"directed PageRank", r.n, r.edges}, func(ctx context.Context) ([]float64, error) {
		return newWalk(r.pairs()).solve(ctx)
	})
}

// A walk solves x = 1 + 0.85·Px for the matrix P of one step along a pair. PageRank is x, scaled to a sum of 1.
//
// It numbers the nodes by in-degree, so that the processor can foresee the end of each list and hubs share its cache.
type walk struct {
	number  []int32 // Each node's here.
	in      lists[int32]
	share   []float64 // The part of its x that each node sends along each of its pairs.
	x, sent []float64
}

const (
	damping = 0.85

	walkStages   = 64
	walkBlock    = 256
	walkCycle    = 6   // The sweeps from one extrapolation to the next.
	extrapolated = 120 // The sweeps after which there is none, since sweeps alone are sure to converge.
)

func newWalk(p pairs) *walk {
	n := p.out.count()
	order, number := byDegree(n, p.in.size)
	w := &walk{number: number, share: make([]float64, n), x: slices.Repeat([]float64{1}, n)}
	sizes := make([]int, n+1)
	for v, i := range number {
		w.share[i], sizes[i+1] = damping/float64(max(1, p.out.size(v))), p.in.size(v)
	}
	w.in, w.sent = newLists[int32](sizes), slices.Clone(w.share)
	parallel.Each(n, 4096, func(b parallel.Block) {
		for i := b.Lo; i < b.Hi; i++ {
			sources := w.in.at(i)
			for j, u := range p.in.at(int(order[i])) {
				sources[j] = number[u]
			}
		}
	})
	return w
}

func (w *walk) solve(ctx context.Context) ([]float64, error) {
	changes := make([][]float64, walkCycle)
	for sweep := 0; ctx.Err() == nil; sweep++ {
		i := sweep % walkCycle
		changes[i] = grown(changes[i], len(w.x))
		// The error of x is at most 0.85/0.15 times the change, and scaling can double it.
		change, total := w.sweep(changes[i]), floats.Sum(w.x)
		if change <= 8e-12*total {
			for v, i := range w.number {
				w.sent[v] = w.x[i] / total
			}
			return w.sent, nil
		}
		if i == walkCycle-1 && sweep < extrapolated {
			w.extrapolate(changes)
		}
	}
	return nil, ctx.Err()
}

// sweep updates every x, notes the changes, and returns the sum of their sizes. Each stage of the nodes sees the new
// values of those before it, as in Gauss and Seidel's method. Within a stage the order cannot matter, so all cores
// share it.
func (w *walk) sweep(changes []float64) (change float64) {
	n := len(w.x)
	size := max(walkBlock, parallel.Count(n, walkStages))
	for first := 0; first < n; first += size {
		end := min(n, first+size)
		change += parallel.Sum(end-first, walkBlock, func(b parallel.Block) float64 {
			return w.update(first+b.Lo, first+b.Hi, changes)
		})
		floats.MulTo(w.sent[first:end], w.share[first:end], w.x[first:end])
	}
	return change
}

// update is [walk.sweep] for the nodes from lo up to hi.
func (w *walk) update(lo, hi int, changes []float64) (change float64) {
	sent, xs, ends := w.sent, w.x[lo:hi], w.in.offsets[lo+1:hi+1]
	sources, at := w.in.items, w.in.offsets[lo]
	for i, old := range xs {
		x, odd := 1.0, 0.0
		for end := ends[i]; at < end; at += 2 {
			x += sent[sources[at]]
			if at+1 < end {
				odd += sent[sources[at+1]]
			}
		}
		at, x = ends[i], x+odd
		xs[i], changes[lo+i] = x, x-old
		change += math.Abs(x - old)
	}
	return change
}

// extrapolate replaces x by the weighted mean of its last values whose mean change is least, unless the changes are
// too nearly dependent. This is reduced rank extrapolation.
func (w *walk) extrapolate(changes [][]float64) {
	k := len(changes)
	products := mat.NewSymDense(k, nil)
	parallel.Each(k*k, 1, func(b parallel.Block) {
		if i, j := b.Index/k, b.Index%k; i <= j {
			products.SetSym(i, j, floats.Dot(changes[i], changes[j]))
		}
	})
	var factor mat.Cholesky
	var weights mat.VecDense
	ones := mat.NewVecDense(k, slices.Repeat([]float64{1}, k))
	if !factor.Factorize(products) || factor.SolveVecTo(&weights, ones) != nil {
		return
	}
	total, earlier := mat.Sum(&weights), 0.0
	for i, change := range changes {
		floats.AddScaled(w.x, -earlier/total, change)
		earlier += weights.AtVec(i)
	}
	floats.MulTo(w.sent, w.share, w.x)
}
