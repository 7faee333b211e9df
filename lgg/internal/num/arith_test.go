package num_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

func TestNormSubKeepsTheSum(t *testing.T) {
	check.Equal(t, "counts", [][]int{num.NormSub([]int{9, -3, 4, 1, -2}), num.NormSub([]int{-1, 2, -5}),
		num.NormSub([]int{3, 0})}, [][]int{{7, 0, 2, 0, 0}, {0, 0, 0}, {3, 0}})
}

func TestDealKeepsTheSharesAndSkipsEmptyCounts(t *testing.T) {
	check.Equal(t, "indices", num.Apportion[int32]([]int{0, 30, 0, 10}, 8), []int32{1, 1, 1, 1, 1, 1, 3, 3})
}
