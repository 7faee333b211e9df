package num

import (
	"slices"
	"sort"
)

// Sum returns the total of some counts.
func Sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// Pairs returns the number of pairs among n nodes.
func Pairs(n int) int { return n * (n - 1) / 2 }

// SameQuantile returns which of total items the i-th of n stands for: the one at the same quantile.
func SameQuantile(i, n, total int) int { return (2*i + 1) * total / (2 * n) }

// Apportion returns n indices into counts, in ascending order, each within one of its share. The counts must not all be
// 0.
func Apportion[T int32 | float64](counts []int, n int) []T {
	dealt, total, index, upTo := make([]T, n), Sum(counts), 0, counts[0]
	for i := range dealt {
		for (float64(i)+0.5)/float64(n)*float64(total) >= float64(upTo) {
			index++
			upTo += counts[index]
		}
		dealt[i] = T(index)
	}
	return dealt
}

// NormSub subtracts from noisy counts the one whole number that, with the results
// floored at 0, brings their sum nearest to what it was. It overwrites them.
func NormSub(counts []int) []int {
	if len(counts) == 0 {
		return counts
	}
	total := Sum(counts)
	excess := func(shift int) (sum int) {
		for _, count := range counts {
			sum += max(0, count-shift)
		}
		return sum - total
	}
	shift := sort.Search(max(0, slices.Max(counts)), func(shift int) bool { return excess(shift) <= 0 })
	if shift > 0 && excess(shift-1) < -excess(shift) {
		shift--
	}
	for i, count := range counts {
		counts[i] = max(0, count-shift)
	}
	return counts
}
