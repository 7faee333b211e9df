package noise_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

const draws = 100_000

func seeded() *noise.Source { return noise.Seeded(random.Seed(1)) }

func rat(text string) *big.Rat {
	x, _ := new(big.Rat).SetString(text)
	return x
}

func TestLaplaceFollowsItsLaw(t *testing.T) {
	// The third overflows 64 bits only as it draws, and the fourth from the start.
	for _, text := range []string{
		"1/3", "10/3", "18446744073709551557/9223372036854775807", "2.50000000000000000000000000001",
	} {
		scale := rat(text)
		src := seeded()
		s, _ := scale.Float64()
		law := check.NormalizedLaw(-200, 200, func(z int) float64 { return math.Exp(-math.Abs(float64(z)) / s) })
		check.Law(t, "scale "+text, draws, law, func() int { return int(src.Laplace(scale).Int64()) })
	}
	check.Equal(t, "scale 0", seeded().Laplace(new(big.Rat)).Sign(), 0)
	src := seeded()
	law := check.NormalizedLaw(-300, 300, func(z int) float64 { return math.Exp(-math.Abs(float64(z-7)) * 0.4 / 3) })
	check.Law(t, "Perturb", draws, law, func() int { return int(src.Perturb(7, 3, 0.4)) })
}

func TestHugeNoiseIsRandomInItsHighAndLowDigits(t *testing.T) {
	unit := new(big.Int).Lsh(big.NewInt(1), 120)
	src := seeded()
	scale := new(big.Rat).SetInt(unit)
	uniform := check.NormalizedLaw(0, 15, func(int) float64 { return 1 })
	check.Law(t, "high", draws/4, check.NormalizedLaw(0, 50, func(k int) float64 {
		return math.Exp(-float64(k))
	}), func() int {
		return int(new(big.Int).Quo(src.Geometric(scale), unit).Int64())
	})
	for name, draw := range map[string]func(*big.Rat) *big.Int{"Laplace": seeded().Laplace, "Cauchy": seeded().Cauchy} {
		check.Law(t, name+", low", draws/10, uniform, func() int {
			return int(new(big.Int).Mod(draw(scale), big.NewInt(16)).Int64())
		})
	}
}

func TestCauchyFollowsItsLaw(t *testing.T) {
	for _, s := range []float64{0.3, 4.5} {
		law := map[int]float64{}
		src := seeded()
		scale := noise.Decimal(s)
		for z := -100; z <= 100; z++ {
			law[z] = (math.Atan((float64(z)+0.5)/s) - math.Atan((float64(z)-0.5)/s)) / math.Pi
		}
		check.Law(t, fmt.Sprint("scale ", s), draws, law, func() int { return int(src.Cauchy(scale).Int64()) })
	}
}

func TestCoinsHaveTheirChances(t *testing.T) {
	src := seeded()
	coin := func(what string, p float64, toss func() bool) {
		check.Law(t, what, draws/2, map[int]float64{0: 1 - p, 1: p}, func() int {
			return map[bool]int{true: 1}[toss()]
		})
	}
	for _, text := range []string{"0", "1/3", "0.70000000000000000000000001", "1", "5/2"} {
		x := rat(text)
		f, _ := x.Float64()
		coin("p = "+text, min(1, f), func() bool { return src.Bernoulli(x) })
		coin("exp of -"+text, math.Exp(-f), func() bool { return src.BernoulliExp(x) })
	}
	coin("3·0.9^20", 3*math.Pow(0.9, 20), func() bool { return src.BernoulliPower(rat("3"), 0.9, 20) })
	coin("4·0.5^2", 1, func() bool { return src.BernoulliPower(rat("4"), 0.5, 2) })
	coin("a millionth power", 2*math.Pow(1-1e-6, 1e6), func() bool { return src.BernoulliPower(rat("2"), 1-1e-6, 1e6) })
}

func TestChooseIsTheExponentialMechanism(t *testing.T) {
	costs := []float64{5, -1.5, 0, 12, 5}
	src := seeded()
	var exact []*big.Rat
	for _, cost := range costs {
		exact = append(exact, noise.Decimal(cost))
	}
	law := check.NormalizedLaw(0, 4, func(i int) float64 { return math.Exp(-1.2 * costs[i] / (2 * 3)) })
	check.Law(t, "choices", draws, law, func() int { return src.Choose(exact, 3, rat("1.2")) })
}

func TestLaplaceMarginIsTheLeastThatHolds(t *testing.T) {
	for _, s := range []float64{0.1, 1, 2.5, 40, 1234.5} {
		beyond := func(m int64) float64 { return math.Exp(-float64(m+1)/s) / (1 + math.Exp(-1/s)) }
		if m := noise.LaplaceMargin(noise.Decimal(s), 0.025).Int64(); beyond(m) > 0.025 || beyond(m-1) <= 0.025 {
			t.Errorf("scale %v: the margin %d is passed with chance %v", s, m, beyond(m))
		}
	}
}

func TestAKeyFixesItsStreamAndNoOther(t *testing.T) {
	check.Equal(t, "keyed twice", noise.Keyed([32]byte{1}).Key(), noise.Keyed([32]byte{1}).Key())
	check.Equal(t, "seeded twice", seeded().Key(), seeded().Key())
	parent := seeded()
	keys := map[[32]byte]bool{}
	for _, src := range []*noise.Source{
		noise.Keyed([32]byte{1}), noise.Keyed([32]byte{31: 1}), parent.Fork(), parent.Fork(),
	} {
		keys[src.Key()] = true
	}
	check.Equal(t, "distinct streams", len(keys), 4)
}

func TestDecimalIsWhatWasTyped(t *testing.T) {
	check.Equal(t, "decimals", fmt.Sprint(noise.Decimal(0.1), noise.Decimal(1e-6), noise.Decimal(2.5e6)),
		"1/10 1/1000000 2500000/1")
}

func TestImpossibleParametersPanic(t *testing.T) {
	for name, draw := range map[string]func(){
		"NaN":            func() { seeded().Perturb(0, 1, math.NaN()) },
		"negative ε":     func() { seeded().Perturb(0, 1, -1) },
		"no scale":       func() { seeded().Cauchy(new(big.Rat)) },
		"e^1":            func() { seeded().BernoulliExp(rat("-1")) },
		"a chance of 2":  func() { seeded().BernoulliPower(rat("4"), 0.5, 1) },
		"an empty range": func() { seeded().Below(big.NewInt(-3)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() { check.Equal(t, "panicked", recover() != nil, true) }()
			draw()
		})
	}
}
