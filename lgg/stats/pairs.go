package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// lists hold a list for each node, or each pair, in compressed sparse row (CSR) form.
type lists[T any] struct {
	offsets []int // List v is items[offsets[v]:offsets[v+1]].
	items   []T
}

// newLists makes room for lists whose lengths are at sizes[1:], and keeps that slice.
func newLists[T any](sizes []int) lists[T] {
	for v := 1; v < len(sizes); v++ {
		sizes[v] += sizes[v-1]
	}
	return lists[T]{sizes, make([]T, sizes[len(sizes)-1])}
}

// starts returns a copy of the lists' starts, to fill them by.
func (l lists[T]) starts() []int { return slices.Clone(l.offsets) }

func (l lists[T]) count() int { return len(l.offsets) - 1 }

func (l lists[T]) at(v int) []T { return l.items[l.offsets[v]:l.offsets[v+1]] }

func (l lists[T]) size(v int) int { return l.offsets[v+1] - l.offsets[v] }

// pairs are a relation's distinct ordered pairs, self-loops included. A pair's number is its place in out.
type pairs struct {
	out, in lists[int32] // Each node's targets and sources, ascending.
	rows    []int32      // Of each pair.
}

// noPair is the number of a pair without a row.
const noPair = -1

// newPairs takes time O(n + m log d) for m edges and a largest degree of d.
func newPairs(n int, edges []graph.Edge) pairs {
	sizes := make([]int, n+1)
	for _, e := range edges {
		sizes[e.U+1]++
	}
	all := newLists[int32](sizes)
	next := all.starts()
	for _, e := range edges {
		all.items[next[e.U]] = e.V
		next[e.U]++
	}
	distinct := make([]int, n+1)
	parallel.Each(n, 256, func(b parallel.Block) {
		for u := b.Lo; u < b.Hi; u++ {
			targets := all.at(u)
			slices.Sort(targets)
			for i, v := range targets {
				if i == 0 || v != targets[i-1] {
					distinct[u+1]++
				}
			}
		}
	})
	out := newLists[int32](distinct)
	rows := make([]int32, len(out.items))
	parallel.Each(n, 256, func(b parallel.Block) {
		for u := b.Lo; u < b.Hi; u++ {
			pair, last := out.offsets[u]-1, int32(-1)
			for _, v := range all.at(u) {
				if v != last {
					pair++
					out.items[pair], last = v, v
				}
				rows[pair]++
			}
		}
	})
	return pairs{out, transposed(out), rows}
}

// transposed lists for each node, in ascending order, the nodes whose lists hold it.
func transposed(l lists[int32]) lists[int32] {
	sizes := make([]int, len(l.offsets))
	for _, v := range l.items {
		sizes[v+1]++
	}
	t := newLists[int32](sizes)
	next := t.starts()
	for u := range l.count() {
		for _, v := range l.at(u) {
			t.items[next[v]] = int32(u)
			next[v]++
		}
	}
	return t
}

// byDegree sorts n nodes from the lowest degree up, and gives each one's place. Time O(n), for degrees up to n.
func byDegree(n int, degree func(v int) int) (order, place []int32) {
	sizes := make([]int, n+2)
	for v := range n {
		sizes[degree(v)+1]++
	}
	ofDegree, place := newLists[int32](sizes), make([]int32, n)
	for v := range n {
		next := &ofDegree.offsets[degree(v)]
		ofDegree.items[*next], place[v] = int32(v), int32(*next)
		*next++
	}
	return ofDegree.items, place
}

// find returns the number of the pair from u to v, or noPair.
func (p pairs) find(u, v int) int {
	if i, found := slices.BinarySearch(p.out.at(u), int32(v)); found {
		return p.out.offsets[u] + i
	}
	return noPair
}

// loops returns 1 if v has a self-loop, and otherwise 0.
func (p pairs) loops(v int) int { return oneIf(p.find(v, v) != noPair) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
