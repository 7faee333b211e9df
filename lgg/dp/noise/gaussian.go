package noise

import (
	"math"
	"math/big"
)

// Gaussian returns the integer z with probability proportional to e^(−z²/(2·variance)).
// Added to integers that neighbours move by Δ in L2 distance, it gives zero-concentrated
// DP with ρ = Δ²/(2·variance). Constant expected time.
func (s *Source) Gaussian(variance *big.Rat) *big.Int {
	requirePositive("a variance", variance.Sign())
	root := new(big.Int).Quo(variance.Num(), variance.Denom())
	scale := new(big.Rat).SetInt(root.Add(root.Sqrt(root), one))
	center, twice := new(big.Rat).Quo(variance, scale), new(big.Rat).Add(variance, variance)
	for x := new(big.Rat); ; {
		z := s.Laplace(scale)
		x.Sub(x.Abs(x.SetInt(z)), center)
		if s.BernoulliExp(x.Quo(x.Mul(x, x), twice)) {
			return z
		}
	}
}

// Concentration returns a ρ at which zero-concentrated DP implies (ε, δ)-DP, for δ in (0, 1).
// Each order α > 1 gives one, by δ = e^((α−1)(αρ−ε))·(1−1/α)^α/(α−1), and it takes the best of many.
func Concentration(epsilon, delta float64) float64 {
	best := 0.0
	for excess := 1e-6; excess < 1e12; excess *= 1.01 {
		alpha := 1 + excess
		best = max(best, (epsilon+(math.Log(delta)+math.Log(excess)+alpha*math.Log1p(1/excess))/excess)/alpha)
	}
	return best * (1 - 1e-6)
}
