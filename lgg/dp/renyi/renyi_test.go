package renyi_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp/renyi"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// The values for ρ are OpenDP 0.16's, and those for sampled steps dp_accounting 0.7's.
func TestEpsilonAgreesWithOpenDPAndDPAccounting(t *testing.T) {
	training := []renyi.Sampled{{Rate: 0.125, Multiplier: 4, Steps: 80}}
	for _, c := range []struct {
		curve          renyi.Curve
		epsilon, order float64
	}{
		{renyi.Curve{Rho: 0.01}, 0.621693, 0},
		{renyi.Curve{Rho: 0.125}, 2.419093, 0},
		{renyi.Curve{Rho: 0.5}, 5.221534, 0},
		{renyi.Curve{Sampled: []renyi.Sampled{{Rate: 0.01, Multiplier: 1, Steps: 1000}}}, 2.436694, 8},
		{renyi.Curve{Sampled: training}, 1.390559, 16},
		{renyi.Curve{Sampled: training, Rho: 0.05}, 2.064614, 12},
	} {
		epsilon, order := c.curve.Epsilon(1e-6)
		check.Near(t, fmt.Sprintf("ε of %+v", c.curve), epsilon, c.epsilon, 1e-6)
		if c.order > 0 {
			check.Equal(t, "its order", order, c.order)
		}
	}
	withDelta, _ := renyi.Curve{Rho: 0.01, Delta: 1e-6}.Epsilon(2e-6)
	check.Near(t, "with a δ of its own", withDelta, 0.621693, 1e-6)
	spent, _ := renyi.Curve{Rho: 0.01, Delta: 1e-6}.Epsilon(1e-6)
	check.Equal(t, "with no δ left", spent, math.Inf(1))
}

func TestAFilterFixesTheBestWholeOrder(t *testing.T) {
	f := renyi.NewFilter(1, 1e-6)
	check.Equal(t, "order", f.Order, 22)
	check.Near(t, "bound and ρ", []float64{f.Bound, f.Bound / 22}, []float64{0.535831, 0.024356}, 1e-6)
	for _, epsilon := range []float64{1e-6, 0.01, 1, 4, 8, 16, 1e6} {
		f := renyi.NewFilter(epsilon, 1e-6)
		free := renyi.Rho(epsilon, 1e-6)
		if rho := f.Bound / float64(f.Order); !(0 < rho && rho <= free*(1+1e-8)) || epsilon <= 16 && rho < 0.98*free {
			t.Errorf("ε = %v: the filter admits ρ = %v, of %v", epsilon, rho, free)
		}
	}
}

// divergence is the Rényi divergence by its definition.
func divergence(p, q []float64, alpha float64) float64 {
	var logs []float64
	for i := range p {
		logs = append(logs, alpha*math.Log(p[i])+(1-alpha)*math.Log(q[i]))
	}
	return floats.LogSumExp(logs) / (alpha - 1)
}

func normalized(weights []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
}

func TestRandomisedResponseMeetsThePureCurve(t *testing.T) {
	for _, epsilon := range []float64{0.01, 1, 30} {
		for _, alpha := range []float64{1.5, 2, 22, 300} {
			yes, no := normalized([]float64{math.Exp(epsilon), 1}), normalized([]float64{1, math.Exp(epsilon)})
			got := renyi.Curve{Pure: []float64{epsilon}}.At(alpha)
			want := divergence(yes, no, alpha)
			check.Near(t, "the curve over the divergence", got/want, 1, 1e-8)
			check.Equal(t, "rounded up", got >= want, true)
		}
	}
	check.Near(t, "at a tiny ε, over αε²/2", renyi.Curve{Pure: []float64{1e-9}}.At(2)/1e-18, 1, 1e-8)
}

func TestTheExponentialMechanismStaysUnderItsCurveAlsoTwoStepsAway(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		epsilon, alpha := rapid.Float64Range(0.01, 5).Draw(t, "ε"), rapid.Float64Range(1.1, 40).Draw(t, "α")
		scores := rapid.SliceOfN(rapid.Float64Range(-3, 3), 2, 6).Draw(t, "scores")
		var laws [3][]float64
		for step := range laws {
			for i, score := range scores {
				laws[step] = append(laws[step], math.Exp(epsilon*score/2))
				scores[i] += float64(rapid.IntRange(-1, 1).Draw(t, "move"))
			}
			laws[step] = normalized(laws[step])
		}
		curve := renyi.Curve{Exponential: []float64{epsilon}}
		check.Equal(t, "one step", divergence(laws[0], laws[1], alpha) <= curve.At(alpha), true)
		check.Equal(t, "two steps", divergence(laws[0], laws[2], alpha) <= curve.TwiceAt(alpha), true)
	})
	// Its broken twin: the exponential mechanism's curve does not hold of any pure step.
	yes, no := normalized([]float64{math.Exp(0.1), 1}), normalized([]float64{1, math.Exp(0.1)})
	check.Equal(t, "randomised response", divergence(yes, no, 2) > renyi.Curve{Exponential: []float64{0.1}}.At(2), true)
}

func TestSampledStepsMatchTheDiscreteGaussianMixture(t *testing.T) {
	const rate, sigma = 0.2, 3.0
	// law is that of a noisy count of so many records, each of which is sampled.
	law := func(records int) (chances []float64) {
		weights := [][]float64{{1}, {1 - rate, rate},
			{(1 - rate) * (1 - rate), 2 * rate * (1 - rate), rate * rate}}[records]
		for z := -80.0; z <= 80; z++ {
			chance := 0.0
			for count, weight := range weights {
				chance += weight * math.Exp(-math.Pow(z-float64(count), 2)/(2*sigma*sigma))
			}
			chances = append(chances, chance)
		}
		return normalized(chances)
	}
	curve := renyi.Curve{Sampled: []renyi.Sampled{{Rate: rate, Multiplier: sigma, Steps: 1}}}
	for _, alpha := range []float64{2, 5, 16} {
		check.Near(t, "adding a record", curve.At(alpha), divergence(law(1), law(0), alpha), 1e-9)
		check.Equal(t, "removing one", divergence(law(0), law(1), alpha) <= curve.At(alpha), true)
		twice := divergence(law(2), law(0), alpha)
		check.Equal(t, "adding two", []bool{twice <= curve.TwiceAt(alpha), twice <= 2*curve.At(alpha)},
			[]bool{true, false})
	}
	whole := renyi.Curve{Sampled: []renyi.Sampled{{Rate: 1, Multiplier: 2, Steps: 3}}}
	check.Near(t, "with no sampling", whole.At(7), renyi.Curve{Rho: 3.0 / 8}.At(7), 1e-12)
	check.Near(t, "ρ two steps away", renyi.Curve{Rho: 0.1}.TwiceAt(5), 2, 1e-8)
}

func TestRhoLiesBetweenTheTextbookBoundAndTheExactGaussian(t *testing.T) {
	for _, epsilon := range []float64{1e-6, 0.01, 1, 10} {
		for _, delta := range []float64{1e-3, 1e-9} {
			rho := renyi.Rho(epsilon, delta)
			log := -math.Log(delta)
			mu := math.Sqrt(2 * rho)
			tail := func(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 }
			exact := tail(epsilon/mu-mu/2) - math.Exp(epsilon)*tail(epsilon/mu+mu/2) // Balle and Wang, ICML 2018.
			textbook := math.Pow(math.Sqrt(log+epsilon)-math.Sqrt(log), 2)
			check.Equal(t, "sound and tight", []bool{exact <= delta, rho >= textbook}, []bool{true, true})
			back, _ := renyi.Curve{Rho: rho}.Epsilon(delta)
			check.Equal(t, "and back", 0.999*epsilon < back && back <= epsilon, true)
		}
	}
}

func TestImpossibleCurvesAreRefused(t *testing.T) {
	check.OK(t, renyi.Curve{Rho: 1, Sampled: []renyi.Sampled{{Rate: 1, Multiplier: 1}}}.Check())
	for _, curve := range []renyi.Curve{
		{Rho: -1}, {Pure: []float64{math.NaN()}}, {Delta: 2},
		{Sampled: []renyi.Sampled{{Rate: 0.5}}}, {Sampled: []renyi.Sampled{{Rate: 2, Multiplier: 1}}},
	} {
		check.Fails(t, curve.Check(), "out of range")
	}
}
