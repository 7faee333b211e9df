package noise

import "math/big"

// Cauchy returns the integer nearest to scale times a standard Cauchy variable,
// for scale > 0. Half of all draws lie within ±scale; they have no mean.
//
// The slope x/y of a uniform point in the quarter disc is the size of a Cauchy
// variable. The point's bits are revealed until it is known to be outside the
// disc, or inside with only one integer that it can round to.
func (s *Source) Cauchy(scale *big.Rat) *big.Int {
	requirePositive("a scale", scale.Sign())
	x := new(big.Int)
	y := new(big.Int)
	bits := uint(0)
	for {
		// The point lies in the square from (x, y) to (x+1, y+1), in units of 2^−bits.
		s.extend(x, 32)
		s.extend(y, 32)
		bits += 32
		right, top := new(big.Int).Add(x, one), new(big.Int).Add(y, one)
		radiusSquared := new(big.Int).Lsh(one, 2*bits)
		switch {
		case sumOfSquares(x, y).Cmp(radiusSquared) >= 0:
			x, y, bits = new(big.Int), new(big.Int), 0
		case sumOfSquares(right, top).Cmp(radiusSquared) <= 0 && y.Sign() > 0:
			z := nearest(scale, x, top)
			if z.Cmp(nearest(scale, right, y)) != 0 {
				continue
			}
			if s.rng.Uint64()&1 == 0 { // Zero is not drawn again: each sign holds half of its interval.
				z.Neg(z)
			}
			return z
		}
	}
}

func sumOfSquares(x, y *big.Int) *big.Int {
	sum := new(big.Int).Mul(x, x)
	return sum.Add(sum, new(big.Int).Mul(y, y))
}

// nearest returns ⌊scale·x/y + ½⌋.
func nearest(scale *big.Rat, x, y *big.Int) *big.Int {
	num, den := new(big.Int).Mul(scale.Num(), x), new(big.Int).Mul(scale.Denom(), y)
	num.Add(num.Lsh(num, 1), den)
	return num.Quo(num, den.Lsh(den, 1))
}
