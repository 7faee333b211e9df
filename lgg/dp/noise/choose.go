package noise

import (
	"math/big"
	"slices"
)

// Choose is the exponential mechanism. It returns i with probability
// proportional to e^(−ε·costs[i]/(2Δ)), which is ε-DP if neighbours change no
// cost by more than the sensitivity Δ. Expected time O(len(costs)).
//
// Reference: McSherry and Talwar, FOCS 2007.
func (s *Source) Choose(costs []*big.Rat, sensitivity int, epsilon *big.Rat) int {
	least := slices.MinFunc(costs, (*big.Rat).Cmp)
	rate := new(big.Rat).Quo(epsilon, big.NewRat(2*int64(sensitivity), 1))
	excess := new(big.Rat)
	for {
		i := s.rng.IntN(len(costs))
		if s.BernoulliExp(excess.Mul(excess.Sub(costs[i], least), rate)) {
			return i
		}
	}
}
