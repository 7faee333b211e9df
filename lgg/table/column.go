package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A Kind is the type of a column's values.
type Kind string

// The kinds of column.
const (
	Integer  Kind = "integer"
	Real     Kind = "real"
	Boolean  Kind = "boolean"
	Category Kind = "category" // One of a few names.
	Date     Kind = "date"     // With or without a time of day.
	Text     Kind = "text"
)

// A Column holds a value of one kind, or none, in each row.
type Column struct {
	Name    string
	Kind    Kind
	Missing []bool // Nil if no value is missing.

	// One of these holds the values. A missing value is stored as the zero value.
	Integers []int64 // An Integer; an index into Levels; or a Date, in microseconds since 1970 in UTC.
	Reals    []float64
	Texts    []string

	Levels []string // The names of a Category's values, or how a Boolean spells false and true.
	Layout string   // How a Date is written, as for [time.Time.Format]. The default is RFC 3339.

	Notation   *Notation `json:",omitempty"` // Nil if the Kind and the Layout say all.
	Identifier bool      `json:",omitempty"` // Its values only name the rows, as a saved row index does.
	Known      *Known    `json:",omitempty"` // Nil unless a schema says what is public.
}

// Len returns the number of rows.
func (c Column) Len() int { return len(c.Integers) + len(c.Reals) + len(c.Texts) }

// Has reports whether a row has a value.
func (c Column) Has(row int) bool { return c.Missing == nil || !c.Missing[row] }

// Time returns a row's value in a column of dates.
func (c Column) Time(row int) time.Time { return time.UnixMicro(c.Integers[row]).UTC() }

// Zone returns the time zone in which a column's dates are written.
func (c Column) Zone() *time.Location {
	if c.Notation == nil {
		return time.UTC
	}
	return time.FixedZone(c.Notation.Zone, c.Notation.Offset)
}

// Number returns a row's value as a number: 0 or 1 for a Boolean, and days since
// 1970 for a Date. It reports false for a missing value, a Category and Text.
func (c Column) Number(row int) (x float64, ok bool) {
	switch {
	case !c.Has(row), c.Kind == Category, c.Kind == Text:
		return 0, false
	case c.Kind == Real:
		return c.Reals[row], true
	case c.Kind == Date:
		return float64(c.Integers[row]) / microsecondsPerDay, true
	}
	return float64(c.Integers[row]), true
}

// Cell returns a row's value as text, or "" if it is missing. A
// real number has the fewest digits that identify it, and never looks like an integer.
// [Column.Marked] adds any marks of money or per cent.
func (c Column) Cell(row int) string {
	switch {
	case !c.Has(row):
		return ""
	case c.Kind == Integer:
		return strconv.FormatInt(c.Integers[row], 10)
	case c.Kind == Real:
		return realCell(c.Reals[row])
	case c.Kind == Date:
		return c.Notation.formatTime(cmp.Or(c.Layout, time.RFC3339Nano), c.Time(row))
	case c.Kind == Text:
		return c.Texts[row]
	}
	return c.Levels[c.Integers[row]]
}

func realCell(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Cells returns [Column.Cell] for every row.
func (c Column) Cells() []string {
	cells := make([]string, c.Len())
	for row := range cells {
		cells[row] = c.Cell(row)
	}
	return cells
}

// AsIntegers returns a column of real numbers as integers if they are all whole,
// as pandas leaves integers of which one is missing. It returns any other column as it is.
func (c Column) AsIntegers() Column {
	isInexact := func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) >= 1<<53 }
	if c.Kind != Real || slices.ContainsFunc(c.Reals, isInexact) {
		return c
	}
	c.Integers = make([]int64, len(c.Reals))
	for row, x := range c.Reals {
		c.Integers[row] = int64(x)
	}
	c.Kind, c.Reals = Integer, nil
	return c
}

// Rows returns a column of the given rows, in that order. A negative row is a missing value.
func (c Column) Rows(rows []int) Column {
	var missing []bool
	for i, row := range rows {
		if row < 0 || c.Missing != nil && c.Missing[row] {
			if missing == nil {
				missing = make([]bool, len(rows))
			}
			missing[i] = true
		}
	}
	c.Missing = missing
	switch c.Kind {
	case Real:
		c.Reals = num.Pick(c.Reals, rows, 0)
	case Text:
		c.Texts = num.Pick(c.Texts, rows, "")
	default:
		c.Integers = num.Pick(c.Integers, rows, 0)
	}
	return c
}

func (c Column) check(rows int) error {
	values := len(c.Integers)
	switch c.Kind {
	case Integer, Boolean, Category, Date:
	case Real:
		values = len(c.Reals)
	case Text:
		values = len(c.Texts)
	default:
		return fmt.Errorf("has the unknown kind %q", c.Kind)
	}
	if values != rows || c.Len() != rows || c.Missing != nil && len(c.Missing) != rows {
		return fmt.Errorf("should have one %s value for each of the %d rows", c.Kind, rows)
	}
	if c.Kind == Boolean && len(c.Levels) != 2 {
		return fmt.Errorf("is boolean, so it needs 2 levels and not %d", len(c.Levels))
	}
	for row := range rows {
		switch {
		case !c.Has(row):
		case c.Kind == Real && (math.IsNaN(c.Reals[row]) || math.IsInf(c.Reals[row], 0)):
			return fmt.Errorf("has %v in row %d (counting from 0); numbers must be finite", c.Reals[row], row)
		case (c.Kind == Boolean || c.Kind == Category) && uint64(c.Integers[row]) >= uint64(len(c.Levels)):
			return fmt.Errorf("has level %d of %d in row %d (counting from 0)", c.Integers[row], len(c.Levels), row)
		}
	}
	return c.Notation.Check()
}
