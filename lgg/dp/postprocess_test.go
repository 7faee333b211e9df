package dp

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestPostProcessingByHand(t *testing.T) {
	near := func(what string, got []float64, want ...float64) { t.Helper(); check.Near(t, what, got, want, 1e-9) }
	near("normalize", normalize([]float64{3, -2, 1, 0}), 0.75, 0, 0.25)
	near("normalize nothing", normalize([]float64{-1, 0}), 0.5, 0.5)
	near("monotone", monotone([]float64{-1, 5, -2, 9}, 8), 0, 3, 0, 5)
	near("a dip is evened out", extractHistogram([]float64{2, 6, 5, 4, 10, 11}), 2, 2, 2, 2, 2, 1)
	near("a falling tail", spreadTail([]float64{9, 9, 10, 8, 11}), 9, 9, 10, 8, 6, 4, 1)
	near("a flat tail", spreadTail([]float64{9, 9, 2, 4, 7}), 9, 9, 2, 4, 3, 3, 1)
	check.Equal(t, "groups", geometricGroups(10, 2), []int{1, 2, 4, 8, 10, 11})
	check.Equal(t, "unevenness", unevenness([]int{5, 1, 4, 0, 0, 1}, []int{1, 3, 6}).String(), "13/3")
}
