package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

var noPairs = result.Undefined("no row joins two different nodes")

// arcs returns each node's targets and sources. An undirected relation has each pair both ways.
func (r *Relation) arcs() (out, in lists[int32]) {
	if r.of.Directed {
		return r.pairs().out, r.pairs().in
	}
	g, sizes := r.simple(), make([]int, r.n+1)
	for v := range r.n {
		sizes[v+1] = g.Degree(v)
	}
	out = newLists[int32](sizes)
	for v := range r.n {
		copy(out.at(v), g.Neighbors(v))
	}
	return out, out
}

// Reciprocity returns the share of the distinct ordered pairs whose reverse is also there, leaving out self-loops.
// It is 1 for an undirected relation. Time O(n + pairs).
func (r *Relation) Reciprocity() result.Value {
	reciprocated, all := r.reciprocated()
	return ratio(reciprocated, all, noPairs)
}

// reciprocated counts the ordered pairs of different nodes: those that have a reverse, and all.
// A pair and its reverse are one edge of the skeleton, so nothing need be looked up.
func (r *Relation) reciprocated() (reciprocated, all int) {
	edges := r.simple().NumEdges()
	if !r.of.Directed {
		return 2 * edges, 2 * edges
	}
	all = len(r.pairs().rows) - r.loopedNodes()
	return 2 * (all - edges), all
}

// loopedNodes counts the nodes that have a self-loop.
func (r *Relation) loopedNodes() int {
	p := r.pairs()
	return int(parallel.Sum(r.n, 4096, func(b parallel.Block) float64 {
		loops := 0
		for v := b.Lo; v < b.Hi; v++ {
			loops += p.loops(v)
		}
		return float64(loops)
	}))
}

// ratio returns part/whole, or the given value if whole is 0.
func ratio(part, whole int, otherwise result.Value) result.Value {
	if whole == 0 {
		return otherwise
	}
	return result.Number(float64(part) / float64(whole))
}

// degreeCorrelation returns Pearson's correlation between the nodes' out-degrees and their in-degrees.
func (r *Relation) degreeCorrelation() result.Value {
	out, in := r.OutDegrees(), r.InDegrees()
	if !varies(out) || !varies(in) {
		return result.Undefined("all nodes have the same out-degree, or the same in-degree")
	}
	return result.Number(stat.Correlation(out, in, nil))
}

// assortativity returns Pearson's correlation, over the distinct pairs of a directed relation, between the source's
// out-degree and the target's in-degree. Time O(n + pairs).
//
// Reference: Newman, Physical Review E 67(2), 2003.
func (r *Relation) assortativity() result.Value {
	p := r.pairs()
	out, outSquares := excessDegrees(p.out)
	in, inSquares := excessDegrees(p.in)
	if outSquares == 0 || inSquares == 0 {
		return result.Undefined("all sources, or all targets, have the same degree")
	}
	products := parallel.Sum(r.n, 4096, func(b parallel.Block) (sum float64) {
		for u := b.Lo; u < b.Hi; u++ {
			sum += out[u] * sumOver(p.out.at(u), in)
		}
		return sum
	})
	return result.Number(products / math.Sqrt(outSquares*inSquares))
}

// excessDegrees returns each degree less the mean degree at this end of a pair, and the sum of squares over pairs.
func excessDegrees(neighbors lists[int32]) (excess []float64, squares float64) {
	excess = make([]float64, neighbors.count())
	ends := 0
	for v := range excess {
		ends += neighbors.size(v) * neighbors.size(v)
	}
	mean := float64(ends) / float64(max(1, len(neighbors.items)))
	for v := range excess {
		degree := float64(neighbors.size(v))
		excess[v] = degree - mean
		squares += degree * excess[v] * excess[v]
	}
	return excess, squares
}
