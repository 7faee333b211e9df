package noise

import (
	"math"
	"math/big"
	"math/bits"
)

// Geometric returns k ≥ 0 with probability proportional to e^(−k/scale), for
// scale > 0, in constant expected time.
func (s *Source) Geometric(scale *big.Rat) *big.Int {
	requirePositive("a scale", scale.Sign())
	// With scale = b/a, draw the remainder u and quotient v of a geometric of scale b, and divide by a.
	b := scale.Num()
	a := scale.Denom()
	if !b.IsUint64() || !a.IsUint64() {
		u := s.Below(b)
		for !s.expOf(func() bool { return s.chance(u, b) }) {
			u = s.Below(b)
		}
		return assemble(u, s.unitGeometric(), b, a)
	}
	size := b.Uint64()
	u, v := s.geometricParts(size)
	high, low := bits.Mul64(v, size)
	if sum, carry := bits.Add64(low, u, 0); high == 0 && carry == 0 {
		return new(big.Int).SetUint64(sum / a.Uint64())
	}
	return assemble(new(big.Int).SetUint64(u), v, b, a)
}

// geometricParts returns the remainder and the quotient, by a whole scale, of a geometric of that scale.
func (s *Source) geometricParts(scale uint64) (remainder, quotient uint64) {
	for {
		remainder = s.rng.Uint64N(scale)
		if s.expOf(func() bool { return s.rng.Uint64N(scale) < remainder }) {
			return remainder, s.unitGeometric()
		}
	}
}

func (s *Source) unitGeometric() (v uint64) {
	for s.expOf(always) {
		v++
	}
	return v
}

// assemble returns ⌊(u + v·b)/a⌋.
func assemble(u *big.Int, v uint64, b, a *big.Int) *big.Int {
	k := new(big.Int).SetUint64(v)
	return k.Quo(k.Add(k.Mul(k, b), u), a)
}

// Laplace returns the integer z with probability proportional to e^(−|z|/scale),
// or 0 if scale is 0. Added to an integer that neighbours change by at most Δ,
// a scale of Δ/ε gives ε-DP.
func (s *Source) Laplace(scale *big.Rat) *big.Int {
	if scale.Sign() == 0 {
		return new(big.Int)
	}
	for {
		z := s.Geometric(scale)
		if s.rng.Uint64()&1 == 0 {
			return z
		}
		if z.Sign() != 0 { // Zero would otherwise come twice as often as it should.
			return z.Neg(z)
		}
	}
}

// Perturb returns count plus [Source.Laplace] noise of scale sensitivity/ε. The
// sum is exact, and only then becomes a float64.
func (s *Source) Perturb(count, sensitivity int, epsilon float64) float64 {
	scale := big.NewRat(int64(sensitivity), 1)
	z := s.Laplace(scale.Quo(scale, Decimal(epsilon)))
	noisy, _ := z.Add(z, big.NewInt(int64(count))).Float64()
	return noisy
}

// LaplaceMargin returns a margin that [Source.Laplace] noise exceeds, in a given
// direction, with probability at most tail, for 0 < tail ≤ ½. But for rounding
// it is the least such.
func LaplaceMargin(scale *big.Rat, tail float64) *big.Int {
	if scale.Sign() == 0 {
		return new(big.Int)
	}
	// P(z > m) = q^(m+1)/(1+q), where q = e^(−1/scale).
	s, _ := scale.Float64()
	multiple := -(math.Log(tail) + math.Log1p(math.Exp(-1/s))) * (1 + 1e-12)
	margin := new(big.Rat).SetFloat64(max(0, multiple))
	margin.Mul(margin, scale)
	return new(big.Int).Quo(margin.Num(), margin.Denom())
}
