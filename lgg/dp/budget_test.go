package dp_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/dp/renyi"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func seeded() *noise.Source { return noise.Seeded(random.Seed(1)) }

func TestHoweverABudgetIsCutItsStepsSpendNoMoreThanTheWhole(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		budgets := []*dp.Budget{dp.NewBudget(edgeDP(0.3), dp.Pure, seeded())}
		total := new(big.Rat)
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			b := budgets[rapid.IntRange(0, len(budgets)-1).Draw(t, "budget")]
			switch rapid.IntRange(0, 3).Draw(t, "action") {
			case 0:
				budgets = append(budgets, b.Take("some", rapid.IntRange(-10, 120).Draw(t, "percent")))
			case 1:
				budgets = append(budgets, b.Rest("the rest"))
			case 2:
				budgets = append(budgets, b.Split("a part", 3)...)
			}
			if rapid.Bool().Draw(t, "spend") {
				budgets = append(budgets, b)
			}
		}
		for _, b := range budgets {
			if epsilon, err := b.Spend(); err == nil {
				total.Add(total, epsilon)
			}
		}
		check.Equal(t, "within the whole", total.Cmp(big.NewRat(3, 10)) <= 0, true)
	})
}

func TestABudgetsPartsAreExactAndAreSpentOnce(t *testing.T) {
	whole := dp.NewBudget(edgeDP(0.3), dp.Pure, seeded())
	first := whole.Take("first", 10)
	tooMuch := whole.Take("too much", 91)
	thirds := whole.Split("a third", 3)
	var spent []string
	for _, b := range append(thirds[0].Disjoint("a cell", 2), first, thirds[1]) {
		spent = append(spent, check.Must(b.Spend()).String())
	}
	check.Equal(t, "ε", spent, []string{"9/100", "9/100", "3/100", "9/100"})
	for name, b := range map[string]*dp.Budget{
		"first": first, "too much": tooMuch, "the release": whole, "more": whole.Rest("more"),
	} {
		_, err := b.Laplace([]int{1}, 1)
		check.Equal(t, name, errors.Is(err, dp.ErrOverspent), true)
		check.Fails(t, err, name)
	}
	_, _, err := thirds[2].Gaussian([]int{1}, 1)
	check.Fails(t, err, "needs a δ")
}

func TestEachStepOfABudgetHasItsNoise(t *testing.T) {
	src := seeded()
	guarantee := dp.Guarantee{Unit: dp.Node, Epsilon: 2, Delta: 2e-6}
	quarter := func(a dp.Accountant) *dp.Budget { return dp.NewBudget(guarantee, a, src).Take("a step", 25) }
	rho := renyi.Rho(2, 1e-6) / 4
	check.Law(t, "Laplace", 20_000, laplaceLaw(7, 3/0.5), func() int {
		return int(check.Must(quarter(dp.Pure).Count(7, 3)))
	})

	const draws = 20_000
	inTurn := func(values []float64) func() int {
		return func() int {
			next := values[0]
			values = values[1:]
			return int(next)
		}
	}
	sevens := slices.Repeat([]int{7}, draws)
	values, _, err := quarter(dp.Concentrated).Gaussian(sevens, 3)
	check.OK(t, err)
	law := check.NormalizedLaw(-300, 300, func(z int) float64 { return math.Exp(-float64((z-7)*(z-7)) * rho / 9) })
	check.Law(t, "Gaussian", draws, law, inTurn(values))
	values = check.Must(quarter(dp.Concentrated).Laplace(sevens, 3))
	check.Law(t, "Laplace, for ρ = ε²/2", draws, laplaceLaw(7, 3/math.Sqrt(2*rho)), inTurn(values))
	check.OK(t, quarter(dp.Pure).Perturb(sevens, 3))
	for i, count := range sevens {
		values[i] = float64(count)
	}
	check.Law(t, "Laplace by a coin", draws, laplaceLaw(7, 3/0.5), inTurn(values))
}

func TestCategoriesPassTheirThreshold(t *testing.T) {
	counts := map[string]int{"sales": 400, "board": 2, "nobody": 0, "admin": 300}
	for accountant, want := range map[dp.Accountant]float64{dp.Pure: 15, dp.Concentrated: 25} {
		budget := dp.NewBudget(dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 1e-6}, accountant, seeded())
		common, threshold, err := budget.Categories(counts)
		check.OK(t, err)
		check.Equal(t, "those that pass, and the threshold", []any{common, threshold},
			[]any{[]string{"admin", "sales"}, want})
	}
	_, _, err := dp.NewBudget(edgeDP(1), dp.Pure, seeded()).Categories(counts)
	check.Fails(t, err, "needs a δ")
}

func TestAClassOfOneIsNamedNoMoreOftenThanDelta(t *testing.T) {
	with := testgraph.Parse("a b")
	trial := audit.Trial{A: with, B: check.Must(with.WithoutNode("b")), Runs: 4000}
	claim := dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 0.02}
	for _, accountant := range []dp.Accountant{dp.Pure, dp.Concentrated} {
		verdict := func(named func(members int, budget *dp.Budget) bool) audit.Verdict {
			return check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
				return indicator(named(g.NumNodes()-1, dp.NewBudget(claim, accountant, src)))
			}))
		}
		sound := verdict(func(members int, budget *dp.Budget) bool {
			common, _, err := budget.Categories(map[string]int{"whistleblower": members})
			return check.Must(common, err) != nil
		})
		twin := verdict(func(members int, budget *dp.Budget) bool { // It has the noise, and a threshold that ignores δ.
			return members > 0 && check.Must(budget.Count(members, 1)) >= 2
		})
		check.Equal(t, fmt.Sprint(sound, "\n", twin), []bool{sound.Refuted(), twin.Refuted()}, []bool{false, true})
	}
}

func TestAGuaranteeIsPutInWordsThatFitItsSize(t *testing.T) {
	for guarantee, words := range map[dp.Guarantee]string{
		edgeDP(0.1): "strong protection: a reader who gave even odds on any one link can become at most 53% sure",
		edgeDP(3):   "moderate protection: a reader who gave even odds on any one link can become at most 96% sure",
		edgeDP(10):  "weak protection: a reader who gave even odds on any one link can become at most 99.996% sure",
		edgeDP(11):  "protects nobody", {Unit: dp.Node, Epsilon: 1, Delta: 0.01}: "protects nobody",
	} {
		check.Says(t, guarantee.Meaning(), words)
	}
	check.Says(t, dp.Answer{Guarantee: edgeDP(50), Private: true, Value: dp.Value{Count: big.NewInt(1)}}.String(),
		"in name only")
}
