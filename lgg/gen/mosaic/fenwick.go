package mosaic

import "math/bits"

// A fenwick is a binary indexed tree: a row of bins whose counts change, and in which the bin
// of the i-th item is found, each in time O(log bins).
type fenwick struct {
	sums  []int
	total int
}

func newFenwick(counts []int) fenwick {
	f := fenwick{sums: make([]int, len(counts)+1)}
	for bin, count := range counts {
		f.add(bin, count)
	}
	return f
}

func (f *fenwick) add(bin, count int) {
	f.total += count
	for i := bin + 1; i < len(f.sums); i += i & -i {
		f.sums[i] += count
	}
}

// before returns the items in the bins before one.
func (f *fenwick) before(bin int) (items int) {
	for i := bin; i > 0; i -= i & -i {
		items += f.sums[i]
	}
	return items
}

func (f *fenwick) count(bin int) int { return f.before(bin+1) - f.before(bin) }

// find returns the bin of an item, which is below the total.
func (f *fenwick) find(item int) (bin int) {
	for step := 1 << bits.Len(uint(len(f.sums))); step > 0; step /= 2 {
		if next := bin + step; next < len(f.sums) && f.sums[next] <= item {
			bin, item = next, item-f.sums[next]
		}
	}
	return bin
}

// near returns the bin of the item that lies a share of all items after the start of a bin, or
// before it. The row is a circle, and must not be empty. The share is under 1.
func (f *fenwick) near(bin int, share float64, back bool) int {
	item := int(share * float64(f.total))
	if back {
		item = f.total - 1 - item
	}
	return f.find((f.before(bin) + item) % f.total)
}
