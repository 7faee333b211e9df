package check

import (
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// Law reports if the integers that draw returns do not follow the given
// probabilities, by Pearson's χ² test. Outcomes that are unlisted, or expected
// under 20 times, are pooled. A right sampler fails for one seed in a million.
func Law(tb testing.TB, what string, draws int, law map[int]float64, draw func() int) {
	tb.Helper()
	seen := map[int]float64{}
	for range draws {
		seen[draw()]++
	}
	statistic, cells, restSeen, restExpected := 0.0, 0.0, float64(draws), float64(draws)
	for outcome, p := range law {
		if expected := p * float64(draws); expected >= 20 {
			statistic += (seen[outcome] - expected) * (seen[outcome] - expected) / expected
			cells, restSeen, restExpected = cells+1, restSeen-seen[outcome], restExpected-expected
		}
	}
	statistic += (restSeen - restExpected) * (restSeen - restExpected) / max(restExpected, 5)
	if chance := (distuv.ChiSquared{K: max(1, cells)}).Survival(statistic); !(chance > 1e-6) {
		tb.Errorf("%s: χ² = %.1f over %v outcomes, which has a chance of %.2g", what, statistic, cells, chance)
	}
}

// NormalizedLaw returns the law proportional to weight on the integers from low to high.
func NormalizedLaw(low, high int, weight func(int) float64) map[int]float64 {
	law, total := map[int]float64{}, 0.0
	for k := low; k <= high; k++ {
		law[k] = weight(k)
		total += law[k]
	}
	for k := range law {
		law[k] /= total
	}
	return law
}
