// Package rule finds what holds in every row of a table without being declared, such as that a town lies in one
// country, and counts the rows of another table that break it.
//
// Start with [Find] or [Parse], and give what they return to [Check].
package rule

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A Kind is the form of a rule.
type Kind string

// The kinds of rule. Each speaks only of the rows that have the values it needs. A date counts in days.
const (
	Whole    Kind = "whole"    // Column holds whole numbers.
	Dates    Kind = "dates"    // Column, though not of that kind, holds dates in Layout, or else Placeholders.
	Equal    Kind = "equal"    // Column has the value of Others[0].
	Unequal  Kind = "unequal"  // It never has.
	Fixed    Kind = "fixed"    // Column's value follows from those of one or two Others, as Values or Bands say.
	Presence Kind = "presence" // Whether Column is filled follows from the value of Others[0], as Filled says.
	Requires Kind = "requires" // Column is filled only where Others[0] is.
	Order    Kind = "order"    // Column is at most Others[0], as their calendars compare.
	Sum      Kind = "sum"      // Column is Others[0] + Others[1], but for rounding.
	Product  Kind = "product"  // Column is Others[0] × Others[1], but for rounding.
	Linear   Kind = "linear"   // Column is Offset + Σ Weights × Others, or on one Side of that.
	OfTime   Kind = "of_time"  // Column is a Part of the time Others[0], or follows from it as Values says.
	OnDays   Kind = "on_days"  // A Part of Column's dates, such as the weekday, is one of Days.
	OneHot   Kind = "one_hot"  // At most one of Column and Others is 1, and the rest are 0.
	Constant Kind = "constant" // The rows of a Group have one value of Column.
	Single   Kind = "single"   // At most one row of a Group has Value in Column.
	Numbered Kind = "numbered" // Column numbers the rows of a Group, from Offset.
)

// A Rule holds in every row of the table in which it was found. It has real values, so it is as private as that table.
// Values are written as by [table.Column.Distinct].
type Rule struct {
	Kind   Kind     `json:"kind"`
	Column string   `json:"column"`
	Others []string `json:"others,omitempty"`
	Group  string   `json:"group,omitempty"`

	Layout       string            `json:"-"` // As for [time.Parse].
	Placeholders []string          `json:"-"`
	Values       map[string]string `json:"values,omitempty"` // A key of two values has [Joint] between them.
	Bands        []Band            `json:"bands,omitempty"`
	Filled       map[string]bool   `json:"filled,omitempty"` // It lacks the values that say nothing.
	// ZeroIsBlank says that Column has no missing value, and is filled unless it is 0.
	ZeroIsBlank bool       `json:"zero_is_blank,omitempty"`
	OfDates     bool       `json:"of_dates,omitempty"` // An order is one in time.
	Rounding    [3]float64 `json:"rounding,omitzero"`  // How far rounding may have moved Column and each of Others.

	Weights []float64 `json:"weights,omitempty"`
	Offset  float64   `json:"offset,omitempty"`
	Side    int       `json:"side,omitempty"`   // -1 if Column is at most the sum, and 1 if it is at least that.
	Strict  bool      `json:"strict,omitempty"` // The two sides of an order or a Side are never equal.
	Part    Part      `json:"part,omitzero"`
	Days    []int     `json:"days,omitempty"`
	Value   string    `json:"value,omitempty"` // It is empty for a missing value.
	// Exact says that "at most one" is "exactly one", or that a constant is missing in all of a group's rows or none.
	Exact bool `json:"exact,omitempty"`

	// Rows counts the rows that could have broken it.
	Rows int `json:"-"`
	// Firm says that it has the marks of a definition. Any other may be a strong tendency, to which a second draw
	// from the same population brings a few exceptions.
	Firm bool `json:"firm,omitempty"`
	// Declared is the text from which [Parse] read it.
	Declared string `json:"declared,omitempty"`
}

// Columns returns Column, and then Others.
func (r Rule) Columns() []string { return append([]string{r.Column}, r.Others...) }

// A Breach is a rule that a table breaks.
type Breach struct {
	Rule           Rule
	Broken, Tested int // Rows.
}

// Check returns the rules that t breaks. It passes over one whose columns t lacks. Time O(nr) for r rules.
func Check(t table.Table, rules []Rule) []Breach { return Search{}.Check(t, rules) }

// Check is [Check] for a table that has the search's given columns and groups.
func (s Search) Check(t table.Table, rules []Rule) (breaches []Breach) {
	f := s.frame(t)
	f.readDates(rules)
	for _, r := range rules {
		lacksGroup := r.Group != "" && f.group(r.Group).Of == nil
		if lacksGroup || slices.ContainsFunc(r.Columns(), func(name string) bool { return f.column(name) == nil }) {
			continue
		}
		b, test := Breach{Rule: r}, f.test(r)
		for row := range f.rows {
			if applies, holds := test(row); applies {
				b.Tested++
				if !holds {
					b.Broken++
				}
			}
		}
		if b.Broken > 0 {
			breaches = append(breaches, b)
		}
	}
	return breaches
}

// A test says whether a rule speaks of a row and, if so, whether the row obeys it.
type test func(row int) (applies, holds bool)

func (f *frame) test(r Rule) test {
	c := f.column(r.Column)
	switch r.Kind {
	case Whole:
		return c.testWhole
	case Dates:
		return testDates(r, c)
	case Fixed:
		return testFixed(r, c, f.key(r))
	case Equal:
		return testEqual(c, f.column(r.Others[0]))
	case Unequal:
		equal := testEqual(c, f.column(r.Others[0]))
		return func(row int) (bool, bool) { applies, same := equal(row); return applies, !same }
	case Linear:
		return f.testLinear(r)
	case OfTime:
		return testOfTime(r, c, f.column(r.Others[0]))
	case OnDays:
		allows := r.Allows()
		return func(row int) (bool, bool) { return !math.IsNaN(c.numbers()[row]), allows(c.numbers()[row]) }
	case OneHot:
		return f.testOneHot(r)
	case Constant, Single, Numbered:
		return testInGroups(r, c, f.group(r.Group))
	case Presence:
		return testPresence(r, c, f.column(r.Others[0]))
	case Requires:
		other := f.column(r.Others[0])
		return func(row int) (bool, bool) { return c.Has(row), other.Has(row) }
	}
	x, a, b := f.operands(r)
	return func(row int) (bool, bool) { return r.Compares(x[row], a[row], b[row]) }
}

// fit completes a candidate, and reports whether it holds with the needed evidence.
func (f *frame) fit(r Rule, needed float64) (Rule, bool) {
	c, other := f.column(r.Column), f.column(r.Others[0])
	switch r.Kind {
	case Fixed:
		banded, hasBands := fitBands(r, c, other, needed)
		if hasBands && other.step() != 1 { // Its values are too many to list.
			return banded, true
		}
		if r, holds := fitFixed(r, c, f.key(r), needed); holds {
			r.Bands = map[bool][]Band{true: banded.Bands}[hasBands]
			return r, true
		}
		return banded, hasBands
	case Equal:
		return fitEqual(r, c, other, needed)
	case Unequal:
		return fitUnequal(r, c, other, needed)
	case Linear:
		return f.fitLinear(r, needed)
	case Presence:
		return fitPresence(r, c, other, needed)
	case Requires:
		return fitRequires(r, c, other, needed)
	}
	return f.fitArithmetic(r, needed)
}
