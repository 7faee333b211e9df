package rule

import (
	"iter"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// candidates yields the rules between columns that are worth trying, with only their kinds and columns.
func candidates(columns []*column) iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, c := range columns {
			for _, other := range columns {
				for _, kind := range kindsBetween(c, other) {
					if !yield(Rule{Kind: kind, Column: c.Name, Others: []string{other.Name}}) {
						return
					}
				}
			}
			for _, r := range arithmeticCandidates(c, columns) {
				if !yield(r) {
					return
				}
			}
		}
		for _, c := range columns { // Last, so that a plain sum is known as one.
			for _, r := range linearCandidates(c, columns) {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func kindsBetween(c, other *column) (kinds []Kind) {
	if c == other || c.given && other.given {
		return nil
	}
	if !c.given {
		kinds = kindsOfOwn(c, other)
	}
	if c.Missing != nil && other.Missing != nil {
		kinds = append(kinds, Requires)
	}
	if !c.names && !other.names && (!c.given || c.HoldsWords() || c.isDate() && other.HoldsWords()) {
		kinds = append(kinds, Fixed)
	}
	if c.isDate() && other.isDate() || c.isQuantity() && other.isQuantity() {
		kinds = append(kinds, Order)
	}
	return kinds
}

// kindsOfOwn returns the kinds that only a column of the table's own is tried for.
func kindsOfOwn(c, other *column) (kinds []Kind) {
	const mostStates = 50
	haveValues := !c.names && !other.names
	if haveValues || other.given && c.HoldsWords() && other.HoldsWords() {
		kinds = append(kinds, Equal)
	}
	if haveValues && c.Kind == table.Category && other.Kind == table.Category && (other.given || c.Name < other.Name) {
		kinds = append(kinds, Unequal)
	}
	states, _ := other.distinct()
	if !other.names && len(states) <= mostStates && (c.Missing != nil || c.zeroIsBlank()) {
		kinds = append(kinds, Presence)
	}
	return kinds
}

func (c *column) isQuantity() bool { return c.isNumber() && !c.names }

func (c *column) zeroIsBlank() bool {
	if c.Missing != nil || c.Kind != table.Integer && c.Kind != table.Real {
		return false
	}
	var other float64
	zero, varies := false, false
	for row := 0; row < c.Len() && (!zero || !varies); row++ {
		x, _ := c.Number(row)
		zero, varies = zero || x == 0, varies || x != 0 && other != 0 && x != other
		if x != 0 {
			other = x
		}
	}
	return zero && varies
}

func (r Rule) isFilled(c *column, row int) bool {
	x, isNumber := c.Number(row)
	return c.Has(row) && (!r.ZeroIsBlank || !isNumber || x != 0)
}

// fitPresence keeps each value of by under which c is too often filled, or too often blank, for chance. The values
// count together if each decides the matter, or if c is filled under one alone.
func fitPresence(r Rule, c, by *column, needed float64) (Rule, bool) {
	const fewStates = 12
	r.ZeroIsBlank = c.zeroIsBlank()
	states, in := by.distinct()
	sizes, filled := make([]float64, len(states)), make([]float64, len(states))
	var rows, allFilled float64
	for row, state := range in {
		if state < 0 {
			continue
		}
		sizes[state]++
		rows++
		if r.isFilled(c, row) {
			filled[state]++
			allFilled++
		}
	}
	evidence, total, exact := make([]float64, len(states)), 0.0, true
	for state, size := range sizes {
		switch filled[state] {
		case 0:
			evidence[state] = -size * math.Log1p(-allFilled/rows)
		case size:
			evidence[state] = -size * math.Log(allFilled/rows)
		default:
			exact = false
		}
		total += evidence[state]
	}
	only := slices.Index(filled, allFilled)
	together := exact && total > needed+float64(len(states))*math.Ln2 && rows >= 5*float64(len(states)) ||
		only >= 0 && -allFilled*math.Log(sizes[only]/rows) > needed+math.Log(float64(len(states)))
	r.Filled = map[string]bool{}
	for state, value := range states {
		if evidence[state] > needed || together && (exact || state != only) {
			r.Filled[value] = filled[state] > 0
			r.Rows += int(sizes[state])
		}
	}
	r.Firm = together && !r.ZeroIsBlank && len(states) <= fewStates
	return r, r.Rows > 0
}

func testPresence(r Rule, c, by *column) test {
	states, in := by.distinct()
	filled, known := make([]bool, len(states)), make([]bool, len(states))
	for i, state := range states {
		filled[i], known[i] = r.Filled[state]
	}
	return func(row int) (bool, bool) {
		if in[row] < 0 {
			return false, false
		}
		return known[in[row]], filled[in[row]] == r.isFilled(c, row)
	}
}

func fitRequires(r Rule, c, other *column, needed float64) (Rule, bool) {
	for row := range c.Len() {
		if c.Has(row) && !other.Has(row) {
			return r, false
		}
	}
	r.Rows = c.filledRows()
	evidence := -float64(r.Rows) * math.Log(float64(other.filledRows())/float64(c.Len()))
	return r, evidence > needed
}
