package columns

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// observed is a column of the original as its marginal sees it.
type observed struct {
	values []float64 // A number or a level for each row, or absent.
	k      int

	// These are for a tree.
	bins  *binning
	cells []int32
	ids   []int32 // Equal where the values are.
}

// A fitting holds what the marginals of one table share.
type fitting struct {
	quorum
	names  namer
	table  table.Table
	split  []graph.Role
	typed  bool // Whether the table is one of a typed graph's.
	trees  bool
	chains chains
}

// marginal fills in a column's distribution, and reports whether that has all its levels. It returns nil if the column
// is not drawn in relation to anything.
func (f fitting) marginal(c *column, from table.Column, inOrder bool) (own *observed, whole bool) {
	q, isNumber := f.of(from), c.Use == table.AsNumber && c.Kind != table.Boolean
	if isNumber {
		if dates, digits := readDigitDates(from); digits != nil {
			from, c.DigitDates = dates, digits
		}
		isNumber = inOrder || !needsLevels(from, q) && !holdsCodes(from)
	}
	n, missing := from.Len(), missingIn(from)
	c.Missing = float64(missing) / float64(n)
	isPublic := from.Known != nil && from.Known.Public
	switch {
	case c.Use == table.AsID || c.Use == table.AsIdentifier || c.Use == table.AsFreeText && !isPublic:
		f.makeUp(c, from)
		return nil, true
	case missing == n:
		return nil, true
	case isNumber:
		return f.curve(c, from, q)
	case f.namesOnly(c, from):
		f.makeUp(c, from)
		return nil, false
	}
	var of []int32
	var rare int
	c.Levels, of, rare = fitLevels(from, c.Use, f.split, q)
	c.Groups = grouping(append(slices.Clone(c.Levels.Counts), missing), f.k)
	return f.observeLevels(of, len(c.Levels.Counts)), rare == 0
}

// makeUp gives the column new values. In a typed graph they repeat as the original's did.
func (f fitting) makeUp(c *column, from table.Column) {
	c.Pseudonyms, c.Known = f.names.pseudonyms(from), nil
	if f.typed && c.Use != table.AsID {
		names, of := from.Distinct()
		c.Repeats = fitNameRepeats(of, len(names), f.chains)
	}
}

// namesOnly reports whether a typed graph's column has many values and no common one, as card numbers do.
func (f fitting) namesOnly(c *column, from table.Column) bool {
	if !f.typed || c.Use == table.AsSplit || c.Kind != table.Category && c.Kind != table.Integer {
		return false
	}
	names, of := from.Distinct()
	return len(names) >= manyLevels && !slices.Contains(f.of(from).common(of, len(names)), true)
}

func (f fitting) curve(c *column, from table.Column, q quorum) (own *observed, whole bool) {
	own = &observed{values: numbersOf(from), k: f.k}
	r, n := rank(from, q), from.Len()
	if !r.holds(0, len(r.values)) {
		return nil, false
	}
	c.Curve = fitCurve(r, from.Kind)
	c.Curve.Months = rule.MonthsIn(from)
	c.Groups = grouping([]int{len(r.values), n - len(r.values)}, f.k)
	if f.trees {
		own.bins, own.cells = c.Curve.fitBinning(r, n)
		own.ids = make([]int32, n)
		id := int32(0)
		for lo, hi := range r.runs {
			id++
			for _, row := range r.rows[lo:hi] {
				own.ids[row] = id
			}
		}
	}
	return own, !c.Curve.flattens(own.values)
}

// observeLevels takes each row's among so many levels, or -1.
func (f fitting) observeLevels(of []int32, levels int) *observed {
	own := &observed{values: slices.Repeat([]float64{absent}, len(of)), k: f.k}
	for row, level := range of {
		if level >= 0 {
			own.values[row] = float64(level)
		}
	}
	own.cells = levelCells(own.values, levels)
	own.ids = own.cells
	return own
}

// reference describes a column that names rows or people. In a typed graph, outsiders whom few people name are made up
// with their repeats, so that a customer keeps one adviser.
func (f fitting) reference(c *column, from table.Column, how naming) *observed {
	c.Known = nil
	if f.typed && how.to == toOutsiders && f.namesOnly(c, from) {
		c.Missing = float64(missingIn(from)) / float64(from.Len())
		f.makeUp(c, from)
		return nil
	}
	own := c.fitReference(f.names, from, how, f.k)
	if own == nil {
		return nil
	}
	return f.observeLevels(levelsOf(own.values()), len(c.Levels.Counts))
}

func missingIn(c table.Column) (missing int) {
	for v := range c.Len() {
		if !c.Has(v) {
			missing++
		}
	}
	return missing
}
