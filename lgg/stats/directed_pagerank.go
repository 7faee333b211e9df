package stats

import (
	"context"
	"math"
	"slices"
	"sort"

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
// A node that no cycle leads to is settled in one step at the start, and one that leads to no cycle at the end.
// The walk numbers the others by in-degree, so that the processor can foresee the end of each list, and hubs share
// its cache.
type walk struct {
	pairs  pairs
	last   []int32   // The nodes that wait for the end, each after its targets.
	scores []float64 // Every node's x, as far as it comes from the settled nodes.

	nodes   []int32      // The others, which all below is about.
	in      lists[int32] // Among them.
	base    []float64    // Their scores.
	share   []float64    // The part of its x that each sends along each of its pairs.
	x, sent []float64
}

const (
	damping = 0.85

	walkStages   = 64
	walkBlock    = 256
	walkCycle    = 6   // The sweeps from one extrapolation to the next.
	extrapolated = 120 // The sweeps after which there is none, since sweeps alone are sure to converge.
)

// settle passes on the scores of the nodes that no cycle leads to, and counts each node's other sources.
func settle(p pairs) (scores []float64, waiting []int32) {
	n := p.out.count()
	scores, waiting = slices.Repeat([]float64{1}, n), make([]int32, n)
	ready := make([]int32, 0, n)
	for v := range waiting {
		waiting[v] = int32(p.in.size(v))
		if waiting[v] == 0 {
			ready = append(ready, int32(v))
		}
	}
	for i := 0; i < len(ready); i++ {
		targets := p.out.at(int(ready[i]))
		sent := damping * scores[ready[i]] / float64(max(1, len(targets)))
		for _, v := range targets {
			scores[v] += sent
			waiting[v]--
			if waiting[v] == 0 {
				ready = append(ready, v)
			}
		}
	}
	return scores, waiting
}

// postpone returns the waiting nodes that lead to no cycle, each after its targets, and stops their waiting.
func postpone(p pairs, waiting []int32) (last []int32) {
	targets := make([]int32, len(waiting))
	for v := range targets {
		targets[v] = int32(p.out.size(v))
		if targets[v] == 0 && waiting[v] > 0 {
			last = append(last, int32(v))
		}
	}
	for i := 0; i < len(last); i++ {
		waiting[last[i]] = 0
		for _, u := range p.in.at(int(last[i])) {
			targets[u]--
			if targets[u] == 0 && waiting[u] > 0 {
				last = append(last, u)
			}
		}
	}
	return last
}

func newWalk(p pairs) *walk {
	scores, waiting := settle(p)
	last := postpone(p, waiting)
	order, number := byDegree(len(waiting), func(v int) int { return int(waiting[v]) })
	settled := sort.Search(len(order), func(i int) bool { return waiting[order[i]] > 0 })
	n := len(order) - settled
	w := &walk{pairs: p, scores: scores, last: last, nodes: order[settled:]}
	w.base, w.share = make([]float64, n), make([]float64, n)
	sizes := make([]int, n+1)
	for i, v := range w.nodes {
		w.base[i], w.share[i] = scores[v], damping/float64(max(1, p.out.size(int(v))))
		sizes[i+1] = int(waiting[v])
	}
	w.in, w.x = newLists[int32](sizes), slices.Clone(w.base)
	w.sent = floats.MulTo(make([]float64, n), w.share, w.x)
	parallel.Each(n, 1024, func(b parallel.Block) {
		for i := b.Lo; i < b.Hi; i++ {
			sources, all := w.in.at(i), p.in.at(int(w.nodes[i]))
			for count, j := 0, 0; count < len(sources); j++ { // A settled source is written over.
				sources[count] = number[all[j]] - int32(settled)
				count += oneIf(sources[count] >= 0)
			}
		}
	})
	return w
}

func (w *walk) solve(ctx context.Context) ([]float64, error) {
	changes, elsewhere := make([][]float64, walkCycle), floats.Sum(w.scores)-floats.Sum(w.base)
	for sweep := 0; ctx.Err() == nil; sweep++ {
		i := sweep % walkCycle
		changes[i] = grown(changes[i], len(w.x))
		// The error of x is at most 0.85/0.15 times the change, and scaling can double it.
		if change := w.sweep(changes[i]); change <= 8e-12*(elsewhere+floats.Sum(w.x)) {
			return w.finish(), nil
		}
		if i == walkCycle-1 && sweep < extrapolated {
			w.extrapolate(changes)
		}
	}
	return nil, ctx.Err()
}

// finish returns every node's PageRank.
func (w *walk) finish() []float64 {
	for i, v := range w.nodes {
		w.scores[v] = w.x[i]
	}
	for _, v := range slices.Backward(w.last) {
		w.scores[v] = 1
		for _, u := range w.pairs.in.at(int(v)) {
			w.scores[v] += damping * w.scores[u] / float64(w.pairs.out.size(int(u)))
		}
	}
	floats.Scale(1/floats.Sum(w.scores), w.scores)
	return w.scores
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
		x, odd := w.base[lo+i], 0.0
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
