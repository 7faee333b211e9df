package num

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
		for i, got := range Isotonic(values, weights) {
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

func TestBlocksKeepAStraightLine(t *testing.T) {
	got := DegreeBlocks{1, 3, 6, 7}.Histogram([]float64{10, 20 + 30, 40 + 50 + 60, 60})
	check.Near(t, "histogram", got, []float64{10, 10, 10, 10, 10, 10}, 1e-9)
}

func TestBlocksPartitionTheDegrees(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		theta := rapid.IntRange(1, 2000).Draw(t, "theta")
		ends := NewDegreeBlocks(theta, math.Pow(10, rapid.Float64Range(-6, 15).Draw(t, "signal")))
		check.Equal(t, "rising", slices.IsSorted(ends) && len(slices.Compact(slices.Clone(ends))) == len(ends) &&
			ends[0] > 0, true)
		check.Equal(t, "θ stands alone", ends[len(ends)-2:], DegreeBlocks{theta, theta + 1})
	})
}
