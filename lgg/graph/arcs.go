package graph

import (
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// arcs are both directions of each edge, sorted into buckets of 2^shift sources.
// Writing an arc straight into its node's list would miss the cache each time,
// whereas a bucket is sorted within it.
//
// An arc's key is its source, less the bucket's first node, above its target.
type arcs struct {
	n                 int
	shift, targetBits uint
	starts            []int    // Bucket b is [starts[b], starts[b+1]).
	low               []int32  // The keys' low bits.
	high              []uint16 // The rest, or nil if there are none: below about a million nodes.
}

const (
	arcsInBucket = 1 << 14 // So that sorting one stays in the second-level cache,
	mostBuckets  = 1 << 9  // unless there would be too many to fill at once.
	lowBits      = 31
)

// bucketArcs drops self-loops and keeps repeated edges.
func bucketArcs(n int, edges []Edge) arcs {
	shift := uint(min(16, bits.Len(uint(n/min(mostBuckets, 1+2*len(edges)/arcsInBucket)))))
	buckets := n>>shift + 1
	chunk := max(1<<16, len(edges)/256)
	next := make([][]int, parallel.Count(len(edges), chunk)) // Where each chunk of edges writes in each bucket.
	parallel.Each(len(edges), chunk, func(b parallel.Block) {
		next[b.Index] = countArcs(edges[b.Lo:b.Hi], shift, buckets)
	})
	a := arcs{n: n, shift: shift, targetBits: uint(bits.Len(uint(n))), starts: make([]int, buckets+1)}
	total := 0
	for bucket := range buckets {
		for _, at := range next {
			at[bucket], total = total, total+at[bucket]
		}
		a.starts[bucket+1] = total
	}
	a.low = make([]int32, total)
	if a.shift+a.targetBits > lowBits {
		a.high = make([]uint16, total)
	}
	parallel.Each(len(edges), chunk, func(b parallel.Block) { a.place(edges[b.Lo:b.Hi], next[b.Index]) })
	return a
}

func countArcs(edges []Edge, shift uint, buckets int) []int {
	counts := make([]int, buckets)
	for _, e := range edges {
		if e.U != e.V {
			counts[e.U>>(shift&31)]++
			counts[e.V>>(shift&31)]++
		}
	}
	return counts
}

// place writes each arc at the next place in its bucket.
func (a *arcs) place(edges []Edge, next []int) {
	low, high := a.low, a.high
	shift := a.shift & 31
	mask := int32(1)<<a.shift - 1
	above := int64(1) << a.targetBits
	put := func(u, v int32) {
		key := int64(u&mask)*above | int64(v)
		i := next[u>>shift]
		next[u>>shift] = i + 1
		low[i] = int32(key & (1<<lowBits - 1))
		if high != nil {
			high[i] = uint16(key >> lowBits)
		}
	}
	for _, e := range edges {
		if e.U != e.V {
			put(e.U, e.V)
			put(e.V, e.U)
		}
	}
}

// sort turns the arcs, in place, into ascending lists of distinct neighbours.
func (a arcs) sort() (offsets []int, neighbors []int32) {
	offsets = make([]int, a.n+1)
	scratch := make([]sortBuffers, parallel.Workers())
	kept := make([]int, len(a.starts)-1)
	parallel.Each(len(kept), 1, func(b parallel.Block) {
		first := b.Index << a.shift
		kept[b.Index] = a.sortBucket(b.Index, offsets[first+1:min(a.n, first+1<<a.shift)+1], &scratch[b.Worker])
	})
	for v := range a.n {
		offsets[v+1] += offsets[v]
	}
	for bucket, size := range kept { // Close the gaps that repeats left.
		if from, to := a.starts[bucket], offsets[bucket<<a.shift]; from != to {
			copy(a.low[to:], a.low[from:from+size])
		}
	}
	neighbors = a.low[:offsets[a.n]]
	if len(neighbors) < cap(neighbors)*3/4 {
		neighbors = slices.Clone(neighbors)
	}
	return offsets, neighbors
}

// sortBuffers are one worker's scratch space.
type sortBuffers struct {
	narrow []int32
	wide   []int64
}

// sortBucket leaves a bucket's lists at its start, fills in their lengths, and returns the sum of those.
func (a arcs) sortBucket(bucket int, degrees []int, s *sortBuffers) int {
	low := a.low[a.starts[bucket]:a.starts[bucket+1]]
	width := int(a.shift + a.targetBits)
	if len(low) == 0 {
		return 0
	}
	if a.high == nil {
		s.narrow = slices.Grow(s.narrow[:0], len(low))
		return unpack(low, degrees, radixSort(low, s.narrow[:len(low)], width), a.targetBits)
	}
	s.wide = slices.Grow(s.wide[:0], 2*len(low))
	keys, spare := s.wide[:len(low)], s.wide[len(low):2*len(low)]
	for i, high := range a.high[a.starts[bucket]:][:len(low)] {
		keys[i] = int64(high)<<lowBits | int64(low[i])
	}
	return unpack(low, degrees, radixSort(keys, spare, width), a.targetBits)
}

// unpack writes the targets of the distinct sorted keys, counts them by source, and returns their number.
func unpack[K int32 | int64](targets []int32, degrees []int, keys []K, targetBits uint) (kept int) {
	ends := degrees // Each list's end is written first, and then turned into its length.
	mask := K(1)<<targetBits - 1
	last := K(-1)
	for _, key := range keys {
		if key != last {
			last = key
			targets[kept] = int32(key & mask)
			kept++
			ends[key>>(targetBits&31)] = kept
		}
	}
	start := 0
	for v, end := range ends {
		end = max(end, start)
		degrees[v] = end - start
		start = end
	}
	return kept
}

// digitBits is the most that one pass of the radix sort takes, so that its counts stay in the first-level cache.
const digitBits = 11

// radixSort orders keys of so many bits, least digit first, by moving them to and from
// spare, which is as long. It returns whichever of the two ends up with them.
func radixSort[K int32 | int64](keys, spare []K, width int) []K {
	passes := parallel.Count(width, digitBits)
	step := parallel.Count(width, passes)
	var tables [2][1 << digitBits]int
	counts, next := tables[0][:1<<step], tables[1][:1<<step]
	mask := 1<<step - 1
	for _, key := range keys {
		counts[int(key)&mask]++
	}
	for pass := range passes {
		before := 0
		for digit, count := range counts {
			counts[digit], before = before, before+count
		}
		clear(next)
		sortByDigit(spare, keys, uint(pass*step), uint(step), &tables[pass%2], &tables[1-pass%2])
		keys, spare = spare, keys
		counts, next = next, counts
	}
	return keys
}

// sortByDigit moves each key to the place that its digit has come to, and counts the digit above.
func sortByDigit[K int32 | int64](into, keys []K, shift, step uint, places, next *[1 << digitBits]int) {
	mask := (1<<step - 1) & (1<<digitBits - 1)
	for _, key := range keys {
		digits := int(key) >> (shift & 63)
		at := places[digits&mask]
		into[at] = key
		places[digits&mask] = at + 1
		next[digits>>(step&63)&mask]++
	}
}
