package rule

import (
	"math"
	"slices"
)

// Compares tests an order, a sum or a product on a row's numbers. An order ignores b.
func (r *Rule) Compares(x, a, b float64) (applies, holds bool) {
	if math.IsNaN(x + a + b) {
		return false, false
	}
	slack := r.Rounding[0] + 1e-12*math.Abs(x)
	if r.Rounding[0] == 0 {
		slack = 3e-7 * math.Abs(x) // It may have passed through 32 bits.
	}
	switch r.Kind {
	case Sum:
		return true, math.Abs(x-a-b) <= slack+r.Rounding[1]+r.Rounding[2]
	case Product:
		return true, math.Abs(x-a*b) <= slack+r.Rounding[1]*math.Abs(b)+r.Rounding[2]*math.Abs(a)
	}
	return true, x < a || x == a && !r.Strict
}

// operands gives the lower side of an order in the calendar of the upper.
func (f *frame) operands(r Rule) (x, a, b []float64) {
	c, first := f.column(r.Column), f.column(r.Others[0])
	x = c.numbers()
	if low, high := c.calendar(), first.calendar(); r.Kind == Order && high.matters(low) {
		x = slices.Clone(x)
		for row := range x {
			x[row] = high.Floor(x[row], low)
		}
	}
	return x, first.numbers(), f.column(r.Others[len(r.Others)-1]).numbers()
}

// rounding returns half the unit of the last decimal that any value has, or 0 if there are over 6.
func (c *column) rounding() float64 {
	if c.halfUnit == nil {
		scale := 1.0
		for _, x := range c.numbers() {
			for scale <= 1e6 && math.Abs(x*scale-math.Round(x*scale)) > 1e-4 {
				scale *= 10
			}
		}
		c.halfUnit = new(0.0)
		if scale <= 1e6 {
			*c.halfUnit = 0.5 / scale
		}
	}
	return *c.halfUnit
}

// roundings takes whole operands as exact.
func roundings(c, a, b *column) [3]float64 {
	return [3]float64{c.rounding(), math.Mod(a.rounding(), 0.5), math.Mod(b.rounding(), 0.5)}
}

func (c *column) isOperand() bool { return c.isQuantity() || c.isDate() }

// arithmeticCandidates returns the sums and products that give c in the first rows in which it is not 0.
func arithmeticCandidates(c *column, columns []*column) (rules []Rule) {
	const screenedRows = 100
	if !c.isOperand() || c.given {
		return nil
	}
	var rows []int
	for row, x := range c.numbers() {
		if len(rows) < screenedRows && math.Abs(x) > 0 {
			rows = append(rows, row)
		}
	}
	operands := slices.DeleteFunc(slices.Clone(columns), func(a *column) bool { return a == c || !a.isOperand() })
	for i, a := range operands {
		for _, b := range operands[i+1:] {
			for _, kind := range []Kind{Sum, Product} {
				r := Rule{Kind: kind, Rounding: roundings(c, a, b)}
				if r.survives(rows, c.numbers(), a.numbers(), b.numbers()) {
					r.Column, r.Others = c.Name, []string{a.Name, b.Name}
					rules = append(rules, r)
				}
			}
		}
	}
	return rules
}

// survives reports whether no row breaks the rule, and in one at least both operands matter.
func (r *Rule) survives(rows []int, x, a, b []float64) (matter bool) {
	for _, row := range rows {
		applies, holds := r.Compares(x[row], a[row], b[row])
		if applies && !holds {
			return false
		}
		matter = matter || applies && x[row] != a[row] && x[row] != b[row]
	}
	return matter
}

// fitArithmetic takes as evidence the rows that break the rule once an operand is shuffled: if k do, unrelated
// columns would have none about once in e^k tables.
func (f *frame) fitArithmetic(r Rule, needed float64) (Rule, bool) {
	c := f.column(r.Column)
	if r.Kind != Order {
		r.Rounding = roundings(c, f.column(r.Others[0]), f.column(r.Others[1]))
	}
	x, a, b := f.operands(r)
	for row := range x {
		if applies, holds := r.Compares(x[row], a[row], b[row]); applies && !holds {
			return r, false
		}
	}
	var rows []int
	for _, row := range f.shuffled() {
		if !math.IsNaN(x[row] + a[row] + b[row]) {
			r.Rows++
			if len(rows) < sampledRows {
				rows = append(rows, row)
			}
		}
	}
	var broken [2]float64
	for i, row := range rows {
		next := rows[(i+1)%len(rows)]
		if _, holds := r.Compares(x[row], a[next], b[row]); !holds {
			broken[0]++
		}
		if _, holds := r.Compares(x[row], a[row], b[next]); !holds || r.Kind == Order {
			broken[1]++
		}
	}
	if min(broken[0], broken[1]) <= needed {
		return r, false
	}
	r.OfDates = r.Kind == Order && c.isDate()
	r.Firm = r.Kind != Order || r.OfDates || isSharp(rows, x, a)
	return r, true
}

// isSharp reports whether x presses against its bound, as a part does against its whole. Where the gaps only thin
// out towards 0, another draw may cross it.
func isSharp(rows []int, x, bound []float64) bool {
	gaps := make([]float64, len(rows))
	for i, row := range rows {
		gaps[i] = bound[row] - x[row]
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/20] < gaps[len(gaps)/2]/8
}
