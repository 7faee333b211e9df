package frame

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// operate takes values of one length, among which a literal has a single entry.
func operate(operator string, args []value) (table.Column, error) {
	switch {
	case operator == "not":
		return negate(args[0].Column)
	case operator == "in":
		return among(args[0], args[1:])
	case operator == "and" || operator == "or":
		return connect(operator == "or", args[0].Column, args[1].Column)
	case bindings[operator] == comparisonBinding:
		return compare(operator, args[0], args[1])
	}
	return calculate(operator, args[0], args[1])
}

// zip applies f to pairs of entries. A single entry is paired with all of the other's.
func zip[T, U any](a, b []T, f func(x, y T) U) []U {
	results := make([]U, either(len(a) == 1, len(b), len(a)))
	inA, inB := either(len(a) == 1, 0, -1), either(len(b) == 1, 0, -1)
	for i := range results {
		results[i] = f(a[i&inA], b[i&inB])
	}
	return results
}

func checkCondition(c table.Column) error {
	if c.Kind != table.Boolean {
		return fmt.Errorf("%s holds %s, and not true or false; compare it with something", prose.Quote(c.Name),
			contents(c))
	}
	return nil
}

func negate(c table.Column) (table.Column, error) {
	if err := checkCondition(c); err != nil {
		return c, err
	}
	return blanked(booleans(mapped(c.Integers, func(x int64) int64 { return 1 - x })), c.Missing), nil
}

// connect is "and" or "or" in Kleene's logic: the result is missing only if the missing side could decide it.
func connect(isOr bool, a, b table.Column) (table.Column, error) {
	for _, c := range []table.Column{a, b} {
		if err := checkCondition(c); err != nil {
			return c, err
		}
	}
	join := either(isOr, func(x, y int64) int64 { return x | y }, func(x, y int64) int64 { return x & y })
	c := booleans(zip(a.Integers, b.Integers, join))
	if a.Missing == nil && b.Missing == nil {
		return c, nil
	}
	decisive := truth(isOr)
	c.Missing = make([]bool, c.Len())
	for row := range c.Missing {
		isDecided := a.Has(row) && a.Integers[row] == decisive || b.Has(row) && b.Integers[row] == decisive
		c.Missing[row] = !isDecided && (!a.Has(row) || !b.Has(row))
	}
	return c, nil
}

// adapt reads a literal as a value of the kind of another: as a date, a number, a boolean or a word.
func adapt(v, other value) (value, error) {
	var err error
	switch {
	case !v.literal || other.literal:
	case other.HoldsWords():
		v.Column = named(v.Name, texts([]string{v.Name}))
	case !v.HoldsWords():
	case other.Kind == table.Date:
		v.Column, err = parseDate(v.Name, other.Column)
	case other.Kind == table.Boolean:
		level := slices.Index(other.Levels, v.Name)
		if level < 0 {
			return v, prose.Unknown(other.Name, v.Name, other.Levels)
		}
		v.Column = booleans([]int64{int64(level)})
	default:
		if v.Column, err = parseNumber(v.Name); err != nil {
			err = fmt.Errorf("%s holds numbers, and %w", prose.Quote(other.Name), err)
		}
	}
	return v, err
}

func occurs(word string, c table.Column) bool {
	return slices.Contains(c.Levels, word) || slices.Contains(c.Texts, word)
}

// checkOccurs refuses a word that a column has in no row, even among those that were left out.
func checkOccurs(word string, v value) error {
	if v.stored == nil || !v.HoldsWords() || occurs(word, *v.stored) {
		return nil
	}
	if word == "" {
		return fmt.Errorf("isna(%s) and notna(%[1]s) find missing values", v.Name)
	}
	known, _ := v.stored.Distinct()
	fuller := slices.DeleteFunc(slices.Clone(known), func(other string) bool {
		return !strings.Contains(strings.ToLower(other), strings.ToLower(word))
	})
	if len(fuller) == 1 { // As Boston is part of "Boston, MA".
		return fmt.Errorf("there is no %s %s (did you mean %s?)", v.Name, prose.Quote(word), prose.Quote(fuller[0]))
	}
	return prose.Unknown(v.Name, word, either(len(fuller) > 0, fuller, known))
}

// outcomes says whether each comparison holds for a value that is less, equal and greater.
var outcomes = map[string][3]int64{
	"==": {0, 1, 0}, "!=": {1, 0, 1}, "<": {1, 0, 0}, "<=": {1, 1, 0}, ">": {0, 0, 1}, ">=": {0, 1, 1},
}

func compare(operator string, a, b value) (table.Column, error) {
	holds := outcomes[operator]
	if a.literal {
		a, b = b, a
		slices.Reverse(holds[:])
	}
	isEquality := holds[0] == holds[2]
	var err error
	switch {
	case a.HoldsWords() && !b.HoldsWords() && (!isEquality || !b.literal):
		a.Column, err = numeric(a.Column)
	case b.HoldsWords() && !a.HoldsWords() && !b.literal:
		b.Column, err = numeric(b.Column)
	case b.literal && isEquality:
		err = checkOccurs(b.Name, a)
	}
	if err != nil {
		return table.Column{}, err
	}
	if b, err = adapt(b, a); err != nil {
		return table.Column{}, err
	}
	if err := checkComparable(a.Column, b.Column); err != nil {
		return table.Column{}, err
	}
	truths := order(a.Column, b.Column, holds)
	for _, missing := range [][]bool{a.Missing, b.Missing} {
		for row := 0; row < len(missing) && len(missing) == len(truths); row++ {
			if missing[row] {
				truths[row] = truth(operator == "!=")
			}
		}
	}
	return booleans(truths), nil
}

func checkComparable(a, b table.Column) error {
	if a.HoldsWords() != b.HoldsWords() || (a.Kind == table.Date) != (b.Kind == table.Date) {
		return fmt.Errorf("%s cannot be compared with %s; a date or a text is written in quotation marks",
			contents(a), contents(b))
	}
	return nil
}

// order says whether each pair of entries is in an order that holds.
func order(a, b table.Column, holds [3]int64) []int64 {
	switch {
	case a.Kind == table.Category && b.Len() == 1:
		byLevel := append(orderOf(a.Levels, b.Cells(), holds), 0) // If all are missing, there may be no level.
		return mapped(a.Integers, func(level int64) int64 { return byLevel[level] })
	case a.HoldsWords():
		return orderOf(a.Cells(), b.Cells(), holds)
	case a.Kind == table.Real || b.Kind == table.Real:
		return orderOf(a.Floats(), b.Floats(), holds)
	}
	return orderOf(a.Integers, b.Integers, holds)
}

func orderOf[T cmp.Ordered](a, b []T, holds [3]int64) []int64 {
	return zip(a, b, func(x, y T) int64 { return holds[1+cmp.Compare(x, y)] })
}

// among takes time O(n + k) for a list of k values.
func among(x value, list []value) (table.Column, error) {
	parts := []table.Column{x.Column}
	for _, item := range list {
		if !item.literal {
			return x.Column, errors.New("a list holds only numbers, and text in quotation marks")
		}
		item, err := adapt(item, x)
		if err != nil {
			return x.Column, err
		}
		if err := checkComparable(x.Column, item.Column); err != nil {
			return x.Column, err
		}
		switch x.Kind {
		case table.Category:
			item.Column = categories(item.Column)
		case table.Boolean:
			parts[0].Kind, item.Kind = table.Integer, either(item.Kind == table.Real, table.Real, table.Integer)
		}
		parts = append(parts, item.Column)
	}
	distinct, of := concatenate(parts...).Distinct()
	listed, seen := make([]int64, len(distinct)+1), make([]bool, len(distinct)+1) // The first stands for none.
	for _, place := range of[:x.Len()] {
		seen[place+1] = true
	}
	for i, place := range of[x.Len():] {
		listed[place+1] = truth(place >= 0)
		if seen[place+1] {
			continue
		}
		if err := checkOccurs(list[i].Name, x); err != nil {
			return x.Column, err
		}
	}
	return booleans(mapped(of[:x.Len()], func(place int32) int64 { return listed[place+1] })), nil
}

// An arithmetic operator has a rule for reals, and one for whole numbers if its results are whole.
type arithmetic struct {
	real  func(x, y float64) float64
	whole func(x, y int64) int64
}

var arithmetics = map[string]arithmetic{
	"+":  {func(x, y float64) float64 { return x + y }, func(x, y int64) int64 { return x + y }},
	"-":  {func(x, y float64) float64 { return x - y }, func(x, y int64) int64 { return x - y }},
	"*":  {func(x, y float64) float64 { return x * y }, func(x, y int64) int64 { return x * y }},
	"/":  {func(x, y float64) float64 { return x / y }, nil},
	"**": {power, nil},
	"//": {func(x, y float64) float64 { return math.Round((x - remainder(x, y)) / y) }, quotient},
	"%":  {remainder, func(x, y int64) int64 { return x - y*quotient(x, y) }},
}

// power keeps a missing value missing, even to the power of 0.
func power(x, y float64) float64 { return math.Pow(x, y) + 0*x*y }

// remainder has the sign of y, as in Python.
func remainder(x, y float64) float64 {
	r := math.Mod(x, y)
	return either(r != 0 && r < 0 != (y < 0), r+y, r)
}

// quotient rounds down, as in Python.
func quotient(x, y int64) int64 {
	if y == 0 {
		return 0
	}
	return x/y - truth(x%y != 0 && x < 0 != (y < 0))
}

// overflows reports whether a result is too large to be worked out in 64 bits.
func overflows(x float64) bool { return math.Abs(x) >= 1<<63 }

// calculate gives a missing value where there is no finite result, and reals where whole numbers would overflow.
func calculate(operator string, a, b value) (c table.Column, err error) {
	if a.Kind == table.Date || b.Kind == table.Date {
		return calculateDates(operator, a, b)
	}
	if a.Column, err = numeric(a.Column); err != nil {
		return c, err
	}
	if b.Column, err = numeric(b.Column); err != nil {
		return c, err
	}
	rule := arithmetics[operator]
	c = table.FromFloats(zip(a.Floats(), b.Floats(), rule.real))
	if rule.whole == nil || a.Kind == table.Real || b.Kind == table.Real || slices.ContainsFunc(c.Reals, overflows) {
		return c, nil
	}
	return blanked(integers(zip(a.Integers, b.Integers, rule.whole)), c.Missing), nil
}

// calculateDates counts in days.
func calculateDates(operator string, a, b value) (c table.Column, err error) {
	if a, err = adapt(a, b); err != nil {
		return c, err
	}
	if b, err = adapt(b, a); err != nil {
		return c, err
	}
	days := zip(a.Floats(), b.Floats(), arithmetics[operator].real)
	switch contents(a.Column) + operator + contents(b.Column) {
	case "dates-dates":
		return table.FromFloats(days), nil
	case "dates+numbers", "dates-numbers", "numbers+dates":
		return dates(days, either(a.Kind == table.Date, a, b).Column), nil
	}
	return c, errors.New("one date can be taken from another, and days can be added to a date or taken from it")
}
