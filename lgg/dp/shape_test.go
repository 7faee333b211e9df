package dp

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestIsotonicIsTheMinimaxOfMeans(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-10, 10), 0, 12).Draw(t, "values")
		weights := rapid.SliceOfN(rapid.Float64Range(0.1, 10), len(values), len(values)).Draw(t, "weights")
		for i, got := range isotonic(values, weights) {
			want := math.Inf(-1)
			for from := range i + 1 {
				least := math.Inf(1)
				for to := i + 1; to <= len(values); to++ {
					least = min(least, stat.Mean(values[from:to], weights[from:to]))
				}
				want = max(want, least)
			}
			check.Near(t, "fit", got, want, 1e-9)
		}
	})
}

func TestPostProcessingByHand(t *testing.T) {
	near := func(what string, got []float64, want ...float64) { t.Helper(); check.Near(t, what, got, want, 1e-9) }
	near("normalize", normalize([]float64{3, -2, 1, 0}), 0.75, 0, 0.25)
	near("normalize nothing", normalize([]float64{-1, 0}), 0.5, 0.5)
	near("monotone", monotone([]float64{-1, 5, -2, 9}, 8), 0, 3, 0, 5)
	near("a dip is ironed out", ironOut([]float64{2, 6, 5, 4, 10, 11}), 2, 2, 2, 2, 2, 1)
	near("a falling tail", spreadTail([]float64{9, 9, 10, 8, 11}), 9, 9, 10, 8, 6, 4, 1)
	near("a flat tail", spreadTail([]float64{9, 9, 2, 4, 7}), 9, 9, 2, 4, 3, 3, 1)
	near("blocks of a straight line", DegreeBlocks{1, 3, 6, 7}.Histogram([]float64{10, 20 + 30, 40 + 50 + 60, 60}), 10, 10, 10, 10, 10, 10)
	check.Equal(t, "groups", geometricGroups(10, 2), []int{1, 2, 4, 8, 10, 11})
	check.Equal(t, "unevenness", unevenness([]int{5, 1, 4, 0, 0, 1}, []int{1, 3, 6}).String(), "13/3")
}

func TestBlocksPartitionTheDegrees(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		theta := rapid.IntRange(1, 2000).Draw(t, "theta")
		ends := NewDegreeBlocks(theta, math.Pow(10, rapid.Float64Range(-6, 15).Draw(t, "signal")))
		check.Equal(t, "rising", slices.IsSorted(ends) && len(slices.Compact(slices.Clone(ends))) == len(ends) && ends[0] > 0, true)
		check.Equal(t, "θ stands alone", ends[len(ends)-2:], DegreeBlocks{theta, theta + 1})
	})
}
