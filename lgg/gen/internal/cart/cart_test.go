package cart_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// noisy returns rows of an ordered feature and one of six levels. Each row is a class, whose target is a function of
// the two codes plus noise.
func noisy(n int, seed uint64, signal func(ordered, level uint8) float64) (d cart.Data, rows []int32) {
	rng := random.Seed(seed).Rand()
	d = cart.Data{Features: []cart.Feature{{Ordered: true}, {}}, Least: 5, Enough: func([]int32) bool { return true }}
	for row := range int32(n) {
		ordered, level := uint8(10*rng.IntN(20)), uint8(rng.IntN(6))
		d.Features[0].Codes = append(d.Features[0].Codes, ordered)
		d.Features[1].Codes = append(d.Features[1].Codes, level)
		d.Classes = append(d.Classes, row)
		d.Targets = append(d.Targets, []float64{signal(ordered, level) + rng.NormFloat64()})
	}
	return d, slices.Clone(d.Classes)
}

func sumOfSquares(d cart.Data, side func(row int) bool) (sum float64) {
	sums, counts := map[bool]float64{}, map[bool]float64{}
	for row, target := range d.Targets {
		sums[side(row)] += target[0]
		counts[side(row)]++
	}
	for row, target := range d.Targets {
		sum += math.Pow(target[0]-sums[side(row)]/counts[side(row)], 2)
	}
	return sum
}

func TestTheFirstSplitIsTheBestOfAll(t *testing.T) {
	for i, signal := range []func(ordered, level uint8) float64{
		func(ordered, _ uint8) float64 { return float64(ordered) / 50 },
		func(_, level uint8) float64 { return float64(level * level % 5) },
	} {
		d, rows := noisy(300, uint64(i), signal)
		best := math.Inf(1)
		for n := range 200 {
			byCut := sumOfSquares(d, func(row int) bool { return int(d.Features[0].Codes[row]) <= n })
			bySet := sumOfSquares(d, func(row int) bool { return n>>d.Features[1].Codes[row]&1 == 1 })
			best = min(best, byCut, bySet)
		}
		root := d.Grow(t.Context(), rows)[:1]
		root[0].Children = [2]int{^0, ^1}
		leaves := root.Leaves(d.Features, len(rows))
		check.Near(t, "the sum of squares", sumOfSquares(d, func(row int) bool { return leaves[row] == 0 }), best, 1e-9)
	}
}

func TestEveryLeafHasEnough(t *testing.T) {
	d, rows := noisy(2000, 1, func(ordered, level uint8) float64 { return float64(ordered) * float64(level) })
	d.Enough = func(rows []int32) bool { return len(rows) >= 60 }
	tree := d.Grow(t.Context(), rows)
	sizes := make([]int, len(tree)+1)
	for _, leaf := range tree.Leaves(d.Features, len(rows)) {
		sizes[leaf]++
	}
	check.Equal(t, "many leaves of 60", len(sizes) > 15 && slices.Min(sizes) >= 60, true)
	check.Equal(t, "valid", []bool{tree.Valid(2), tree.Valid(1)}, []bool{true, false})
	tree[1].Children[0] = 0
	check.Equal(t, "a circle is valid", tree.Valid(2), false)
}

// About one in twenty trees of noise has a split, so under other seeds this would fail less than once in 10,000 times.
func TestNoiseIsSeldomSplit(t *testing.T) {
	split := 0
	for seed := range uint64(50) {
		d, rows := noisy(300, seed, func(_, _ uint8) float64 { return 0 })
		split += min(1, len(d.Grow(t.Context(), rows)))
	}
	check.Equal(t, "at most 10 of 50", split <= 10, true)
}
