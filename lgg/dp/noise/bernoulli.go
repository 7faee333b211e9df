package noise

import "math/big"

// chance returns true with probability num/den, or always if that exceeds 1.
func (s *Source) chance(num, den *big.Int) bool {
	if num.IsUint64() && den.IsUint64() {
		return s.rng.Uint64N(den.Uint64()) < num.Uint64()
	}
	return s.Below(den).Cmp(num) < 0
}

// BernoulliExp returns true with probability e^−x, for x ≥ 0, in constant expected time.
func (s *Source) BernoulliExp(x *big.Rat) bool {
	if x.Sign() < 0 {
		panic("noise: a probability exceeds 1")
	}
	whole, fraction := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	for ; whole.Sign() > 0; whole.Sub(whole, one) {
		if !s.expOf(always) {
			return false
		}
	}
	return s.expOf(func() bool { return s.chance(fraction, x.Denom()) })
}

var one = big.NewInt(1)

func always() bool { return true }

// expOf turns a coin that lands true with probability x into one with e^−x. Step
// k passes with probability x/k, so the chance of stopping at an odd step is
// 1 − x + x²/2 − ….
func (s *Source) expOf(coin func() bool) bool {
	k := uint64(1)
	for s.rng.Uint64N(k) == 0 && coin() {
		k++
	}
	return k%2 == 1
}

// BernoulliPower returns true with probability c·r^k, for c ≥ 0, r > 0 and k ≥ 0.
// It panics if that exceeds 1. The power may have millions of digits, so it is
// bounded from both sides, ever more tightly, until a uniform number that is
// revealed as slowly falls clear of the bounds. Expected time O(log k).
func (s *Source) BernoulliPower(c *big.Rat, r float64, k int64) bool {
	return (&uniform{digits: new(big.Int)}).below(s, c, r, k)
}

// A uniform number in [0, 1) is known so far to lie in [digits, digits+1)/2^bits.
type uniform struct {
	digits *big.Int
	bits   int
}

// below reports whether u < c·r^k, and draws as many more bits as that takes.
func (u *uniform) below(s *Source, c *big.Rat, r float64, k int64) bool {
	for bits := max(64, u.bits); ; bits *= 2 {
		s.extend(u.digits, bits-u.bits)
		u.bits = bits
		low, high := power(c, r, k, bits+64, big.ToZero), power(c, r, k, bits+64, big.AwayFromZero)
		if low.Cmp(big.NewFloat(1)) > 0 {
			panic("noise: a probability exceeds 1")
		}
		if new(big.Float).SetInt(new(big.Int).Add(u.digits, one)).Cmp(low.SetMantExp(low, bits)) <= 0 {
			return true
		}
		if new(big.Float).SetInt(u.digits).Cmp(high.SetMantExp(high, bits)) >= 0 {
			return false
		}
	}
}

// power returns c·r^k with every step rounded the same way.
func power(c *big.Rat, r float64, k int64, precision int, mode big.RoundingMode) *big.Float {
	product := new(big.Float).SetPrec(uint(precision)).SetMode(mode).SetRat(c)
	square := new(big.Float).SetPrec(uint(precision)).SetMode(mode).SetFloat64(r)
	for ; k > 0; k /= 2 {
		if k%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	return product
}
