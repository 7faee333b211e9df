package noise

import (
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

func gaussianLaw(variance float64) map[int]float64 {
	return check.NormalizedLaw(-1000, 1000, func(z int) float64 { return math.Exp(-float64(z*z) / (2 * variance)) })
}

func TestGaussianFollowsItsLaw(t *testing.T) {
	src := Seeded(random.Seed(1))
	check.Near(t, "the chance of 0 at σ = 1", gaussianLaw(1)[0], 0.398942, 1e-6)
	for _, variance := range []float64{0.05, 0.3, 1, 30.25, 2000} {
		check.Law(t, "Gaussian", 200_000, gaussianLaw(variance), func() int {
			return src.Gaussian(NewNormal(variance))
		})
	}
	widest := NewNormal(MaxVariance)
	uniform := check.NormalizedLaw(0, 15, func(int) float64 { return 1 })
	check.Law(t, "the widest's quantiles", 40_000, uniform, func() int {
		return int(16 * distuv.UnitNormal.CDF(float64(src.Gaussian(widest))/widest.Deviation()))
	})
	check.Law(t, "its last bits", 40_000, uniform, func() int { return src.Gaussian(widest) & 15 })
}

// Floating point leaves about two proposals in a billion to exact arithmetic, so that is tried by itself.
func TestTheExactStepAgreesWithFloatingPointAndSplitsTheLastBit(t *testing.T) {
	src := Seeded(random.Seed(1))
	law := NewNormal(30.25)
	for _, size := range []int{0, 5, 9, 30} {
		distance := float64(size) - 30.25/6
		edge := math.Exp(-distance*distance/(2*30.25)) * 0x1p53
		below, above := uint64(edge*(1-1e-9))-1, uint64(edge*(1+1e-9))+1
		got := []bool{src.settleGaussian(law, size, below), src.settleGaussian(law, size, above)}
		check.Equal(t, "accepted below the edge, and above it", got, []bool{true, false})
	}
	const x = 37 // e^−37 lies within the first step of 53 bits.
	inside := math.Exp(-x) * 0x1p53
	check.Law(t, "within the last bit", 1500, map[int]float64{0: 1 - inside, 1: inside}, func() int {
		return map[bool]int{true: 1}[(&uniform{new(big.Int), 53}).belowExp(src, big.NewRat(x, 1))]
	})
}

func TestTheGaussianMarginIsPassedNoMoreOftenThanItSays(t *testing.T) {
	for _, deviation := range []float64{0.1, 0.5, 1, 2.3, 9, 60} {
		for _, tail := range []float64{0.25, 0.025, 1e-4, 1e-12} {
			margin := int(NewNormal(deviation * deviation).Margin(tail))
			beyond := func(margin int) (chance float64) {
				for z, p := range gaussianLaw(deviation * deviation) {
					if z > margin {
						chance += p
					}
				}
				return chance
			}
			if beyond(margin) > tail || beyond(margin-2) <= tail {
				t.Errorf("σ = %v: the margin %d for %v is passed with chance %v", deviation, margin, tail,
					beyond(margin))
			}
		}
	}
}

func BenchmarkGaussian(b *testing.B) {
	src := Seeded(random.Seed(1))
	law := NewNormal(0x1p64)
	b.ReportAllocs()
	for b.Loop() {
		src.Gaussian(law)
	}
}
