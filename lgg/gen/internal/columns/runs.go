package columns

// A model says which serial numbers are free without holding any that is taken. It lists runs of round length, and
// where those are short, only a random few of the free ones. So it tells no more of the real values than a sample does.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// A run is a first serial number, and how many follow from there.
type run [2]int64

func (r run) end() int64 { return r[0] + r[1] }

func capacity(runs []run) (total int64) {
	for _, r := range runs {
		total += r[1]
	}
	return total
}

// Made-up values should last for a sample so many times the original's size.
const ampleScale, leastScale = 100, 2

// Two numbers of ten to thirteen digits may be one phone number if their last nine are the same.
const phoneTail, longestPhone = 1e9, 1e13

// serials are the numbers that a form must avoid.
type serials struct {
	taken    []int64 // Ascending, as are the tails.
	tails    []int64 // If the form is digits alone, the last nine of those that are taken.
	reserved []run   // For other columns. They ascend and do not overlap.
}

// asNumerals returns the serials for a form that is digits alone.
func (s serials) asNumerals() serials {
	for _, x := range s.taken {
		if x < longestPhone {
			s.tails = append(s.tails, x%phoneTail)
		}
	}
	slices.Sort(s.tails)
	s.taken = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.taken, s.tails))))
	return s
}

func (s serials) with(runs []run) serials {
	s.reserved = slices.SortedFunc(slices.Values(slices.Concat(s.reserved, runs)), func(a, b run) int {
		return cmp.Compare(a[0], b[0])
	})
	return s
}

func (s serials) isFree(r run) bool {
	meets := func(numbers []int64, first int64) bool {
		at, _ := slices.BinarySearch(numbers, first)
		return at < len(numbers) && numbers[at]-first < r[1]
	}
	at := sort.Search(len(s.reserved), func(i int) bool { return s.reserved[i].end() > r[0] })
	if meets(s.taken, r[0]) || at < len(s.reserved) && s.reserved[at][0] < r.end() {
		return false
	}
	return r[0] < phoneTail || r[0] >= longestPhone || !meets(s.tails, r[0]%phoneTail)
}

// find returns free runs within a range, for a column of n values, or nil if the real ones leave no room.
// It looks first from a given start.
func (s serials) find(within run, start, n int64) []run {
	size := int64(10)
	for size*10 <= n {
		size *= 10
	}
	wanted := max(leastScale*n, min(ampleScale*n, within[1]/4)) // It leaves room for other columns.
	if long := s.stretch(within, start, size, wanted); long[1] >= leastScale*n {
		return []run{long}
	}
	for ; size >= 1; size /= 10 {
		runs := s.scatter(within, size, leastScale*n)
		if capacity(runs) >= leastScale*n || size == 1 && capacity(runs) >= n {
			return runs
		}
	}
	return nil
}

// blocksOf returns the first of the whole blocks of some size in a range, counted in blocks, and their number.
func blocksOf(within run, size int64) (first, count int64) {
	first = (within[0] + size - 1) / size
	return first, within.end()/size - first
}

// stretch returns the first run of whole blocks that has the wanted length, or else the longest that it met.
func (s serials) stretch(within run, start, size, wanted int64) (best run) {
	const mostProbes = 20_000
	first, count := blocksOf(within, size)
	var current run
	for i := int64(0); i < min(count, mostProbes) && best[1] < wanted; i++ {
		block := run{(first + (max(0, (start+size-1)/size-first)+i)%count) * size, size}
		switch {
		case !s.isFree(block):
		case current.end() == block[0] && current[1] > 0:
			current[1] += size
		default:
			current = block
		}
		if current[1] > best[1] {
			best = current
		}
	}
	return best
}

// scatter tries at most half as many blocks as there are, in an order that only the real values determine.
func (s serials) scatter(within run, size, wanted int64) (runs []run) {
	const mostTries = 20 // For each block that is wanted.
	seed := uint64(len(s.reserved))
	for _, x := range s.taken {
		seed = rand.NewPCG(seed, uint64(x)).Uint64()
	}
	rng, listed := rand.New(rand.NewPCG(seed, uint64(size))), map[int64]bool{}
	first, count := blocksOf(within, size)
	for tries := min(count/2, mostTries*(wanted/size+1)); tries > 0 && int64(len(runs))*size < wanted; tries-- {
		if block := (run{(first + rng.Int64N(count)) * size, size}); !listed[block[0]] && s.isFree(block) {
			runs, listed[block[0]] = append(runs, block), true
		}
	}
	return runs
}

// endless returns a run that has a number for each node of any graph.
func (s serials) endless() run {
	r := run{1e14, 1e10}
	for !s.isFree(r) { // Fewer numbers are taken than there are such runs.
		r[0] += r[1]
	}
	return r
}

// limitOf returns the bound of the narrowest usual type that holds a whole number: 32 bits, a float64, or 64 bits.
func limitOf(x int64) int64 {
	for _, limit := range []int64{math.MaxInt32, 1 << 53} {
		if x <= limit {
			return limit
		}
	}
	return 9e18
}

// roundAbove returns the first number above x that has one digit before its zeros, or x if that would overflow.
func roundAbove(x int64) int64 {
	unit := beyond([]int64{x}) / 10
	if x >= 9e18 {
		return x
	}
	return (x/unit + 1) * unit
}
