package noise

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestFailuresAndTheirDifferenceFollowTheirLaws(t *testing.T) {
	src := Seeded(random.Seed(1))
	for _, p := range []float64{0.9, 0.3, 0.01} {
		coin := CoinAtLeast(p)
		law := map[int]float64{40: math.Pow(1-p, 40)}
		for k := range 40 {
			law[k] = p * math.Pow(1-p, float64(k))
		}
		check.Law(t, "failures", 100_000, law, func() int { return src.Failures(coin, 40) })
		check.Law(t, "failures, settled slowly", 5000, law, func() int {
			return src.settle(coin, src.rng.Uint64()>>11, 0, 40)
		})
	}
	laplace := check.NormalizedLaw(-200, 200, func(z int) float64 { return math.Exp(-math.Abs(float64(z)) / 2.5) })
	check.Law(t, "difference", 100_000, laplace, func() int { return src.Difference(LaplaceCoin(2.5)) })
}

func TestTheLogarithmAgreesWithExactComparison(t *testing.T) {
	for _, p := range []float64{0.999, 0.5, 1e-3, 1e-9, 1e-14, 0} {
		for seed := range uint64(200) {
			fast := Seeded(random.Seed(seed))
			slow := Seeded(random.Seed(seed))
			coin := CoinAtLeast(p)
			got := fast.Failures(coin, 1<<40)
			want := slow.settle(coin, slow.rng.Uint64()>>11, 0, 1<<40)
			check.Equal(t, "failures", got, want)
		}
	}
}

func TestCoinsRoundTheWayTheySay(t *testing.T) {
	for _, p := range []float64{1e-15, 1e-9, 0.1, 0.5, 0.75} {
		check.Equal(t, "order", coinAtMost(p).Chance() < p && p < CoinAtLeast(p).Chance(), true)
		check.Near(t, "gap", coinAtMost(p).Chance(), CoinAtLeast(p).Chance(), 1e-11)
	}
	check.Equal(t, "the least chance", CoinAtLeast(0).Chance(), 0x1p-53)
}

func TestAFamilyRepeatsEachStreamAndKeepsThemApart(t *testing.T) {
	family := Seeded(random.Seed(1)).Family()
	first := family(1).Key()
	check.Equal(t, "the same, and another", []bool{first == family(1).Key(), first == family(2).Key()},
		[]bool{true, false})
}
