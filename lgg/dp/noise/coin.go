package noise

import (
	"math"
	"math/big"
	"sort"
)

// A Coin fails with a fixed chance q, which is a float64 and so known exactly.
// [Source.Failures] tosses it many times in one step.
type Coin struct{ q, perLog float64 }

// slack is the relative error allowed in a chance that was computed in floating point.
const slack = 1e-12

// CoinAtLeast returns a coin whose chance of success is p or barely more, and never 0.
func CoinAtLeast(p float64) Coin { return coinFailing(math.Nextafter(1-p*(1+slack), 0)) }

// coinAtMost returns a coin whose chance of success is p or barely less, for p ≥ 10⁻¹⁵.
func coinAtMost(p float64) Coin { return coinFailing(math.Nextafter(1-p*(1-slack), 1)) }

func coinFailing(q float64) Coin {
	if !(q < 1) {
		panic("noise: a coin must be able to succeed")
	}
	q = max(q, 0x1p-1000)
	return Coin{q, 1 / math.Log(q)}
}

// Chance returns the chance of success.
func (c Coin) Chance() float64 { return 1 - c.q }

// Opposite returns the coin that succeeds when c fails.
func (c Coin) Opposite() Coin { return coinFailing(min(1-c.q, 1-0x1p-53)) }

// Failures returns how many tosses fail before the first success, or limit if that many do.
//
// That is the largest k with u < q^k, for a uniform number u. A logarithm of u's first
// 53 bits almost always settles it, by a margin hundreds of times its rounding error.
// Otherwise more bits are drawn and compared with bounds on q^k. Constant expected time.
func (s *Source) Failures(c Coin, limit int) int {
	head := s.rng.Uint64() >> 11
	low, high := 0.0, math.Inf(1)
	if head > 0 {
		k := math.Log(float64(head)*0x1p-53) * c.perLog
		low = max(0, k*(1-1e-13)+1.001*c.perLog/float64(head))
		high = k * (1 + 1e-13)
	}
	if low >= float64(limit) {
		return limit
	}
	if high < float64(int(low)+1) {
		return int(low)
	}
	return s.settle(c, head, int(low), int(min(high, float64(limit))))
}

// settle returns the largest k from low to high with u < q^k, given u's first 53 bits.
func (s *Source) settle(c Coin, head uint64, low, high int) int {
	u := uniform{new(big.Int).SetUint64(head), 53}
	return low + sort.Search(high-low, func(i int) bool { return !u.below(s, big.NewRat(1, 1), c.q, int64(low+i+1)) })
}

// LaplaceCoin returns the coin with which [Source.Difference] gives noise of the given scale, or barely more.
func LaplaceCoin(scale float64) Coin { return coinAtMost(-math.Expm1(-1 / scale)) }

// Difference returns the integer z with probability proportional to q^|z|. It is a
// faster [Source.Laplace], for millions of draws at a scale under 10¹⁴.
func (s *Source) Difference(c Coin) int {
	up := s.Failures(c, 1<<61)
	return up - s.Failures(c, 1<<61)
}
