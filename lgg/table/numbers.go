package table

import (
	"math"
	"slices"
)

const microsecondsPerDay = 24 * 60 * 60 * 1e6

// Floats returns [Column.Number] for every row, and NaN where there is none.
func (c Column) Floats() []float64 {
	if c.HoldsWords() {
		return slices.Repeat([]float64{math.NaN()}, c.Len())
	}
	floats, unit := make([]float64, c.Len()), 1.0
	if c.Kind == Date {
		unit = microsecondsPerDay
	}
	copy(floats, c.Reals)
	for row, x := range c.Integers {
		floats[row] = float64(x) / unit
	}
	for row, isMissing := range c.Missing {
		if isMissing {
			floats[row] = math.NaN()
		}
	}
	return floats
}

// HoldsWords reports whether the column is a Category or Text.
func (c Column) HoldsWords() bool { return c.Kind == Category || c.Kind == Text }

// FromFloats returns a Real column without a name, in which NaN and the infinities are missing. It keeps the slice.
func FromFloats(values []float64) Column {
	c := Column{Kind: Real, Reals: values}
	for row, x := range values {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			if c.Missing == nil {
				c.Missing = make([]bool, len(values))
			}
			c.Missing[row], values[row] = true, 0
		}
	}
	return c
}

// Quantile returns the value below which a share p of some ascending numbers lie, or NaN if there are none. It
// interpolates between those at either side of the place p(n − 1), as pandas, NumPy and R do, and gonum does not.
// It reads only those two.
func Quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, part := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if part == 0 {
		return below
	}
	return below + part*(sorted[int(whole)+1]-below)
}
