package timeline

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// bursts are rows that move together, so that the gaps between them stay.
type bursts struct {
	ticks []int64
	gap   int64   // The longest that is short.
	of    []int32 // Each row's burst, which has the number of one of its rows.
	next  []int32 // The rows of a burst form a ring.
	sizes []int32
	// The earliest and the latest row of each burst.
	firsts, lasts []int32
}

func newBursts(rows int, gap int64) *bursts {
	b := &bursts{ticks: make([]int64, rows), gap: gap, of: make([]int32, rows), sizes: slices.Repeat([]int32{1}, rows)}
	for row := range b.of {
		b.of[row] = int32(row)
	}
	b.next, b.firsts, b.lasts = slices.Clone(b.of), slices.Clone(b.of), slices.Clone(b.of)
	return b
}

// join makes one burst of those of two rows.
func (b *bursts) join(earlier, later int32) {
	b.joinAt(earlier, later, b.ticks[later]-b.ticks[earlier])
}

// joinAt first moves the smaller of the two bursts, so that the rows have a gap. All joins take O(rows log rows).
func (b *bursts) joinAt(earlier, later int32, gap int64) {
	moved, kept := b.of[later], b.of[earlier]
	shift := b.ticks[earlier] + gap - b.ticks[later]
	if b.sizes[moved] > b.sizes[kept] {
		moved, kept, shift = kept, moved, -shift
	}
	for row := moved; b.of[row] != kept; row = b.next[row] {
		b.of[row] = kept
		b.ticks[row] += shift
	}
	b.next[moved], b.next[kept] = b.next[kept], b.next[moved]
	b.sizes[kept] += b.sizes[moved]
	if b.ticks[b.firsts[moved]] < b.ticks[b.firsts[kept]] {
		b.firsts[kept] = b.firsts[moved]
	}
	if b.ticks[b.lasts[moved]] > b.ticks[b.lasts[kept]] {
		b.lasts[kept] = b.lasts[moved]
	}
}

// joinWithin joins each row of some lists to the next, if the gap between them is no longer than a bound.
func (b *bursts) joinWithin(lists [][]int32, bound int64) {
	for _, rows := range lists {
		for i, row := range rows[1:] {
			if gap := b.ticks[row] - b.ticks[rows[i]]; b.of[row] != b.of[rows[i]] && max(gap, -gap) <= bound {
				b.join(rows[i], row)
			}
		}
	}
}

// joinedLength returns the ticks that the bursts of two rows would cover if the rows had one time.
func (b *bursts) joinedLength(earlier, later int32) int64 {
	var before, after int64
	for _, row := range [2]int32{earlier, later} {
		before = max(before, b.ticks[row]-b.ticks[b.firsts[b.of[row]]])
		after = max(after, b.ticks[b.lasts[b.of[row]]]-b.ticks[row])
	}
	return before + after
}

// spread moves some groups of rows, each as a whole and without changing their order, so that one calendar has its
// shares of the rows. They are in another so far, which may be the same. A group has the number of one of its rows.
//
// Only groups a stride apart get their exact rank, and those between keep their distances, so near ones stay near.
func (b *bursts) spread(from, to *slots, of []int32, stride int, rng *rand.Rand) {
	type group struct {
		share      float64
		row, count int32
	}
	offsets, counts := make([]float64, len(of)), make([]int32, len(of)) // Of each group's middle from its head.
	firsts, lasts := slices.Clone(b.ticks), slices.Clone(b.ticks)
	for row, head := range of {
		offsets[head] += float64(b.ticks[row] - b.ticks[head])
		counts[head]++
		firsts[head], lasts[head] = min(firsts[head], b.ticks[row]), max(lasts[head], b.ticks[row])
	}
	middleOf := func(head int32) int64 { return b.ticks[head] + int64(offsets[head]/float64(counts[head])) }
	var groups []group
	for head, count := range counts {
		if count > 0 {
			share := from.shareAt(middleOf(int32(head)), rng.Float64()) + 1e-12*rng.Float64()
			groups = append(groups, group{share, int32(head), count})
		}
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(a.share, b.share) })
	shifts := make([]int64, len(of))
	var done, low float64
	for start := 0; start < len(groups); {
		end, rows := start, 0.0
		for ; end < len(groups) && end-start < stride && rows < float64(len(of))/12; end++ {
			rows += float64(groups[end].count)
		}
		high := 1 + 1e-12
		if end < len(groups) {
			high = (groups[end-1].share + groups[end].share) / 2
		}
		for _, g := range groups[start:end] {
			middle := to.at((done + rows*(g.share-low)/max(high-low, 1e-300)) / float64(len(of)))
			shifts[g.row] = to.inside(middle-middleOf(g.row), firsts[g.row], lasts[g.row])
		}
		start, done, low = end, done+rows, high
	}
	for row, head := range of {
		b.ticks[row] += shifts[head]
	}
}
