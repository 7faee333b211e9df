package num

import (
	"slices"
	"sort"
)

// Midranks returns each value's place from 1, where ties share the mean of theirs. Time O(n log n).
func Midranks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, x := range values {
		below := sort.SearchFloat64s(sorted, x)
		notAbove := sort.Search(len(sorted), func(j int) bool { return sorted[j] > x })
		ranks[i] = float64(below+notAbove+1) / 2
	}
	return ranks
}
