package columns

// People round amounts. Those that k people share are points of a curve, and this describes the others.

import (
	"math"
	"slices"
)

// roundness says how often values are rounded on purpose, beyond the multiples that chance gives.
type roundness struct {
	Units []float64 `json:"units"` // Ascending, each a multiple of the last.
	// Shares has, for some equal parts of the sorted values, the share that is rounded to each unit or a larger.
	Shares [][]float64 `json:"shares"`
}

// units returns the fives and tens that are multiples of the curve's precision, and that its values can be.
func (c *curve) units() (units []float64) {
	most := max(-c.Values[0], c.Values[len(c.Values)-1])
	for power := -c.Decimals; most < 1e12*c.precision() && math.Pow10(power) < most; power++ {
		for _, unit := range []float64{5 * math.Pow10(power), math.Pow10(power + 1)} {
			if unit > c.precision() && isMultiple(unit, c.precision()) {
				units = append(units, unit)
			}
		}
	}
	return units
}

func isMultiple(x, unit float64) bool {
	times := x / unit
	return math.Abs(times-math.Round(times)) <= 1e-14*math.Abs(times)
}

// roundShares returns the share of some values that is rounded on purpose to each unit or a larger one.
// It is 0 unless k people have such multiples, and chance would give as many only four deviations out.
func (c *curve) roundShares(r ranked, units []float64) []float64 {
	shares, n, finer := make([]float64, len(units)), float64(len(r.values)), c.precision()
	for j, unit := range units {
		multiples := ranked{quorum: r.quorum}
		for i, x := range r.values {
			if isMultiple(x, unit) {
				multiples.values, multiples.rows = append(multiples.values, x), append(multiples.rows, r.rows[i])
			}
		}
		chance := finer / unit
		expected := chance * float64(len(r.values))
		excess := float64(len(multiples.values)) - expected
		if excess > 4*math.Sqrt(expected) && r.met(multiples.rows) {
			shares[j] = rounded(excess / (1 - chance) / n)
		}
		r, finer = multiples, unit
	}
	for j := len(shares) - 2; j >= 0; j-- {
		shares[j] = max(shares[j], shares[j+1])
	}
	return shares
}

// fitRoundness describes the values that are not tied, and returns nil if they are no rounder than chance.
func (c *curve) fitRoundness(r ranked) *roundness {
	n, round := len(r.values), &roundness{Units: c.units()}
	parts := make([]ranked, max(1, min(8, n/(25*r.k))))
	for lo, hi := range r.runs {
		part := &parts[lo*len(parts)/n]
		if !r.holds(lo, hi) {
			part.values, part.rows = append(part.values, r.values[lo:hi]...), append(part.rows, r.rows[lo:hi]...)
		}
	}
	used := false
	for _, part := range parts {
		part.quorum = r.quorum
		shares := c.roundShares(part, round.Units)
		round.Shares = append(round.Shares, shares)
		used = used || len(shares) > 0 && shares[0] > 0
	}
	if !used {
		return nil
	}
	return round
}

// apply rounds some of the values, evenly spread. This one is the i-th, at a share of the way through them.
func (r *roundness) apply(x float64, i int, share float64) float64 {
	if r == nil {
		return x
	}
	_, lot := math.Modf(float64(i) * math.Phi)
	for j, rounds := range slices.Backward(r.Shares[int(share*float64(len(r.Shares)))]) {
		if lot < rounds {
			return math.Round(x/r.Units[j]) * r.Units[j]
		}
	}
	return x
}

func (r *roundness) valid() bool {
	misfits := func(shares []float64) bool { return len(shares) != len(r.Units) }
	return r == nil ||
		len(r.Units) > 0 && slices.Min(r.Units) > 0 && len(r.Shares) > 0 && !slices.ContainsFunc(r.Shares, misfits)
}
