package graph

import (
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// arcs are both directions of each edge, dealt into buckets of 2^shift sources.
// Writing an arc straight into its node's list would miss the cache each time,
// whereas a bucket is sorted within it.
type arcs struct {
	n       int
	shift   uint
	starts  []int    // Bucket b is [starts[b], starts[b+1]).
	sources []uint16 // Less the bucket's first node.
	targets []int32
}

const (
	arcsInBucket = 1 << 14 // So that sorting one stays in the second-level cache,
	mostBuckets  = 1 << 9  // unless there would be too many to fill at once.
	digitBits    = 11      // At most, in a pass of the radix sort.
)

// dealArcs drops loops and keeps repeats.
func dealArcs(n int, edges []Edge) arcs {
	shift := uint(min(16, bits.Len(uint(n/min(mostBuckets, 1+2*len(edges)/arcsInBucket)))))
	buckets, chunk := n>>shift+1, max(1<<16, len(edges)/256)
	next := make([][]int, parallel.Count(len(edges), chunk)) // Where each chunk of edges writes in each bucket.
	parallel.Each(len(edges), chunk, func(b parallel.Block) {
		counts := make([]int, buckets)
		for _, e := range edges[b.Lo:b.Hi] {
			if e.U != e.V {
				counts[e.U>>shift]++
				counts[e.V>>shift]++
			}
		}
		next[b.Index] = counts
	})
	starts, total := make([]int, buckets+1), 0
	for bucket := range buckets {
		for _, at := range next {
			at[bucket], total = total, total+at[bucket]
		}
		starts[bucket+1] = total
	}
	sources, targets := make([]uint16, total), make([]int32, total)
	parallel.Each(len(edges), chunk, func(b parallel.Block) {
		at, mask := next[b.Index], int32(1)<<shift-1
		for _, e := range edges[b.Lo:b.Hi] {
			if e.U != e.V {
				i := at[e.U>>shift]
				sources[i], targets[i], at[e.U>>shift] = uint16(e.U&mask), e.V, i+1
				j := at[e.V>>shift]
				sources[j], targets[j], at[e.V>>shift] = uint16(e.V&mask), e.U, j+1
			}
		}
	})
	return arcs{n, shift, starts, sources, targets}
}

// sort turns the arcs, in place, into ascending lists of distinct neighbours.
func (a arcs) sort() (offsets []int, neighbors []int32) {
	offsets = make([]int, a.n+1)
	sorters, kept := make([]arcSorter, parallel.Workers()), make([]int, len(a.starts)-1)
	parallel.Each(len(kept), 1, func(b parallel.Block) {
		lo, hi, first := a.starts[b.Index], a.starts[b.Index+1], b.Index<<a.shift
		degrees := offsets[first+1 : min(a.n, first+1<<a.shift)+1]
		kept[b.Index] = sorters[b.Worker].sort(a.sources[lo:hi], a.targets[lo:hi], degrees, bits.Len(uint(a.n)))
	})
	for v := range a.n {
		offsets[v+1] += offsets[v]
	}
	for bucket, size := range kept { // Close the gaps that repeats left.
		if from, to := a.starts[bucket], offsets[bucket<<a.shift]; from != to {
			copy(a.targets[to:], a.targets[from:from+size])
		}
	}
	if neighbors = a.targets[:offsets[a.n]]; len(neighbors) < cap(neighbors)*3/4 {
		neighbors = slices.Clone(neighbors)
	}
	return offsets, neighbors
}

// An arcSorter is one worker's scratch space.
type arcSorter struct {
	keys, spare []uint64 // The source above the target.
	counts      []int
}

// sort orders one bucket's targets by source and then by value, least digit
// first. It drops repeats, fills in the degrees, and returns their sum.
func (s *arcSorter) sort(sources []uint16, targets []int32, degrees []int, targetBits int) (kept int) {
	if len(targets) == 0 {
		return 0
	}
	passes := parallel.Count(targetBits, digitBits)
	width := parallel.Count(targetBits, passes)
	s.keys, s.spare = slices.Grow(s.keys[:0], len(targets)), slices.Grow(s.spare[:0], len(targets))
	s.counts = slices.Grow(s.counts[:0], 1<<width)
	keys, spare := s.keys[:len(targets)], s.spare[:len(targets)]
	for i, target := range targets {
		keys[i] = uint64(sources[i])<<33 | uint64(target)
		degrees[sources[i]]++
	}
	for pass := range passes {
		sortByDigit(spare, keys, uint(pass*width), s.counts[:1<<width])
		keys, spare = spare, keys
	}
	ends := degrees
	accumulate(ends)
	for _, key := range keys {
		at := &ends[key>>33]
		targets[*at] = int32(key)
		*at++
	}
	start := 0
	for v, end := range ends {
		before, last := kept, int32(-1)
		for _, target := range targets[start:end] {
			if target != last {
				targets[kept], last = target, target
				kept++
			}
		}
		degrees[v], start = kept-before, end
	}
	return kept
}

// sortByDigit is a stable counting sort. The number of counts is the radix, a power of two.
func sortByDigit(into, keys []uint64, shift uint, counts []int) {
	clear(counts)
	mask := uint64(len(counts) - 1)
	for _, key := range keys {
		counts[key>>(shift&63)&mask]++
	}
	accumulate(counts)
	for _, key := range keys {
		at := &counts[key>>(shift&63)&mask]
		into[*at] = key
		*at++
	}
}

// accumulate replaces each count by the sum of those before it.
func accumulate(counts []int) {
	sum := 0
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
}
