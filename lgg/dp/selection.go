package dp

// These steps serve a method that chooses what to measure next by what it has already published. Such choices
// cost nothing more, as long as the costs add up to no more than the budget: see Feldman and Zrnic, NeurIPS 2021,
// and, with δ, Whitehouse, Ramdas, Rogers and Wu, ICML 2023.

import "math/big"

// Fraction is [Budget.Take] for any share of the whole of b.
func (b *Budget) Fraction(step string, numerator, denominator int) *Budget {
	return b.part(step, fraction(numerator, denominator))
}

// Select is [Budget.Choose], but runs at twice the ε on a [Concentrated] budget. Between neighbours, the
// logarithms of the ratios of the exponential mechanism's chances lie in one interval of length ε. So it
// costs ρ = ε²/8, and not the ε²/2 of any pure step.
//
// Reference: Cesar and Rogers, ALT 2021.
func (b *Budget) Select(costs []*big.Rat, sensitivity int) (int, error) {
	epsilon, err := b.Spend()
	if err != nil {
		return 0, err
	}
	if b.accountant == Concentrated {
		epsilon.Add(epsilon, epsilon)
	}
	return b.src.Choose(costs, sensitivity, epsilon), nil
}

// CommonCounts is [Budget.Categories] for the counts of the values that are present, in the order of those values.
// It returns the noisy counts that reach the threshold, and 0 for the others. Only the former and their values
// may be published: how many others there are, and where, is secret.
func (b *Budget) CommonCounts(counts []int) ([]float64, error) {
	noisyCounts, threshold, err := b.againstThreshold(counts)
	for i, count := range noisyCounts {
		if count < threshold || counts[i] <= 0 {
			noisyCounts[i] = 0
		}
	}
	return noisyCounts, err
}
