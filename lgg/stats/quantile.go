package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Quantile is [table.Quantile] for numbers in any order, which it changes. Expected time O(n).
func Quantile(numbers []float64, share float64) float64 {
	place := int(share * float64(len(numbers)-1))
	selectRanks(numbers, place, place+1)
	return table.Quantile(numbers, share)
}

// selectRanks moves to the places from first to last the numbers that sorting would, in expected time O(n).
// Bad pivots only make it sort more.
//
// Reference: Hoare, Communications of the ACM 4(7), 1961.
func selectRanks(numbers []float64, first, last int) {
	low, high := 0, len(numbers)-1
	for rounds := 0; high-low > 16 && rounds < 64; rounds++ {
		pivot, i, j := numbers[(low+high)/2], low, high
		for i <= j {
			for numbers[i] < pivot {
				i++
			}
			for numbers[j] > pivot {
				j--
			}
			if i <= j {
				numbers[i], numbers[j] = numbers[j], numbers[i]
				i, j = i+1, j-1
			}
		}
		if j < first {
			low = i
		}
		if i > last {
			high = j
		}
	}
	slices.Sort(numbers[low:max(low, high+1)])
}
