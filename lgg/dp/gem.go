package dp

// The generalised exponential mechanism chooses among candidates whose costs qᵢ
// have different sensitivities Δᵢ. It runs the ordinary one on the normalised scores
//
//	sᵢ = max over j of ((qᵢ + tΔᵢ) − (qⱼ + tΔⱼ)) / (Δᵢ + Δⱼ),
//
// each of which has sensitivity 1. t = 2·ln(10K)/ε for K candidates is public.
//
// Reference: Raskhodnikova and Smith, FOCS 2016.

import (
	"context"
	"math"
	"math/big"
)

// A candidate is a secret integer, fixed in advance, that may be costly to find.
type candidate interface {
	// Bounds hold the integer. They only close in, and meet after enough calls of Tighten.
	Bounds() (low, high int)
	Tighten(context.Context) error
	Sensitivity() int
}

// A known candidate is one whose integer is at hand.
type known struct{ value, sensitivity int }

func (k known) Bounds() (low, high int)     { return k.value, k.value }
func (known) Tighten(context.Context) error { return nil }
func (k known) Sensitivity() int            { return k.sensitivity }

func gap(c candidate) int {
	low, high := c.Bounds()
	return high - low
}

// gem spends the budget, and returns the index of a candidate whose cost, a public penalty less its integer, is low.
//
// It proposes i uniformly and accepts it with probability e^(−ε·sᵢ/2). That coin
// is a product of coins, one for each rise in the lower bound on sᵢ, so a poor
// candidate is turned down before its integer is known, and the law is unchanged.
func (b *Budget) gem(ctx context.Context, candidates []candidate, penalty func(i int) float64) (int, error) {
	epsilon, err := b.Spend()
	if err != nil {
		return 0, err
	}
	t := 2 * math.Log(10*float64(len(candidates))) / approximately(epsilon)
	offsets := make([]*big.Rat, len(candidates))
	for i, c := range candidates {
		offsets[i] = new(big.Rat).SetFloat64(penalty(i) + t*float64(c.Sensitivity()))
	}
	rate := new(big.Rat).Quo(epsilon, fraction(2, 1))
	for {
		i := b.src.Rand().IntN(len(candidates))
		paid := new(big.Rat)
		for {
			low, high, rival := gemScore(candidates, offsets, i)
			rise := new(big.Rat).Sub(low, paid)
			paid = low
			if !b.src.BernoulliExp(rise.Mul(rise, rate)) {
				break
			}
			if low.Cmp(high) == 0 {
				return i, nil
			}
			wider := candidates[i]
			if gap(rival) > gap(wider) {
				wider = rival
			}
			if err := wider.Tighten(ctx); err != nil {
				return 0, err
			}
		}
	}
}

// gemScore bounds sᵢ, and returns the rival that sets the upper bound.
func gemScore(candidates []candidate, offsets []*big.Rat, i int) (low, high *big.Rat, rival candidate) {
	low, high, rival = new(big.Rat), new(big.Rat), candidates[i]
	ownLow, ownHigh := rival.Bounds()
	for j, other := range candidates {
		if j == i {
			continue
		}
		behind := func(lead int) *big.Rat {
			s := fraction(lead, 1)
			s.Sub(s.Add(s, offsets[i]), offsets[j])
			return s.Quo(s, fraction(candidates[i].Sensitivity()+other.Sensitivity(), 1))
		}
		otherLow, otherHigh := other.Bounds()
		most := behind(otherHigh - ownLow)
		if most.Cmp(high) > 0 {
			high, rival = most, other
		}
		if most.Cmp(low) <= 0 {
			continue
		}
		if least := behind(otherLow - ownHigh); least.Cmp(low) > 0 {
			low = least
		}
	}
	return low, high, rival
}

// doublings returns least, twice that, and so on up to most.
func doublings(least, most int) []int {
	var values []int
	for value := least; value <= most; value *= 2 {
		values = append(values, value)
	}
	return values
}
