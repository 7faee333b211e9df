package dp_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestSelectRunsAtTheEpsilonThatItsShareBuys(t *testing.T) {
	const draws = 4000
	guarantee := dp.Guarantee{Unit: dp.Node, Epsilon: 2, Delta: 1e-6}
	rho := dp.Concentrated.Curve(guarantee).Rho
	for accountant, epsilon := range []float64{dp.Pure: 2.0 / draws, dp.Concentrated: math.Sqrt(8 * rho / draws)} {
		budget, step := dp.NewBudget(guarantee, dp.Accountant(accountant), seeded()), int64(2/epsilon)
		costs := []*big.Rat{big.NewRat(0, 1), big.NewRat(step, 1), big.NewRat(2*step, 1)}
		law := check.NormalizedLaw(0, 2, func(i int) float64 { return math.Exp(-epsilon * float64(int64(i)*step) / 2) })
		choose := func() (int, error) { return budget.Fraction("a choice", 1, draws).Select(costs, 1) }
		check.Law(t, "the choice", draws, law, func() int { return check.Must(choose()) })
		check.Is(t, check.Err(choose()), dp.ErrOverspent)
	}
}

// Of two outcomes, one gains a point and the other loses one, which is the worst that neighbours can do.
func TestTheExponentialMechanismCostsAnEighthOfEpsilonSquared(t *testing.T) {
	const epsilon = 0.7
	worst := 0.0
	for gap := -20.0; gap <= 20; gap += 0.25 {
		p, q := check.Sigmoid(epsilon*gap/2), check.Sigmoid(epsilon*(gap+2)/2)
		for _, alpha := range []float64{1.01, 1.5, 2, 8, 32} {
			moment := math.Pow(p, alpha)*math.Pow(q, 1-alpha) + math.Pow(1-p, alpha)*math.Pow(1-q, 1-alpha)
			worst = max(worst, math.Log(moment)/(alpha-1)/alpha)
		}
	}
	check.Near(t, "the share of ε²/8 that is reached", worst/(epsilon*epsilon/8), 0.99, 0.01)
}

func TestCommonCountsAreThoseOfTheCategories(t *testing.T) {
	guarantee, counts := dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 1e-6}, map[string]int{}
	var ordered []int
	for i := range 26 {
		counts[string(rune('a'+i))], ordered = 12+i, append(ordered, 12+i)
	}
	want, threshold, err := dp.NewBudget(guarantee, dp.Concentrated, seeded()).Categories(counts)
	check.OK(t, err)
	var got []string
	for i, count := range check.Must(dp.NewBudget(guarantee, dp.Concentrated, seeded()).CommonCounts(ordered)) {
		if count != 0 {
			got = append(got, string(rune('a'+i)))
			check.Equal(t, "it reaches the threshold", count >= threshold, true)
		}
	}
	check.Equal(t, "the common values", got, want)
	check.Fails(t, check.Err(dp.NewBudget(edgeDP(1), dp.Pure, seeded()).CommonCounts(ordered)), "needs a δ")
}
