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

// joinedLength returns the ticks that the bursts of two rows would cover if the rows had one time.
func (b *bursts) joinedLength(earlier, later int32) int64 {
	var before, after int64
	for _, row := range [2]int32{earlier, later} {
		before = max(before, b.ticks[row]-b.ticks[b.firsts[b.of[row]]])
		after = max(after, b.ticks[b.lasts[b.of[row]]]-b.ticks[row])
	}
	return before + after
}

// spread moves some groups of rows, each as a whole and without changing their order, so that the calendar has its
// shares of the rows. A group has the number of one of its rows.
func (b *bursts) spread(days *slots, of []int32, rng *rand.Rand) {
	type group struct {
		middle     float64
		draw       uint32 // It breaks ties.
		row, count int32
	}
	sums, counts := make([]float64, len(of)), make([]int32, len(of))
	firsts, lasts := slices.Clone(b.ticks), slices.Clone(b.ticks)
	for row, head := range of {
		sums[head] += float64(b.ticks[row] - b.ticks[head])
		counts[head]++
		firsts[head], lasts[head] = min(firsts[head], b.ticks[row]), max(lasts[head], b.ticks[row])
	}
	var groups []group
	for head, count := range counts {
		if count > 0 {
			sums[head] /= float64(count)
			groups = append(groups, group{float64(b.ticks[head]) + sums[head], rng.Uint32(), int32(head), count})
		}
	}
	slices.SortFunc(groups, func(a, b group) int {
		if a.middle != b.middle {
			return cmp.Compare(a.middle, b.middle)
		}
		return cmp.Compare(a.draw, b.draw)
	})
	shifts, before := make([]int64, len(of)), 0.0
	for _, g := range groups {
		middle := days.at((before + float64(g.count)*rng.Float64()) / float64(len(of)))
		shifts[g.row] = days.inside(middle-b.ticks[g.row]-int64(sums[g.row]), firsts[g.row], lasts[g.row])
		before += float64(g.count)
	}
	for row, head := range of {
		b.ticks[row] += shifts[head]
	}
}
