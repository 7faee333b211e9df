package rule

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A frame is a table that remembers what was worked out about its columns.
type frame struct {
	table   table.Table
	rows    int
	columns []*column
	named   map[string]*column
	order   []int
	groups  []Group
}

type column struct {
	table.Column
	names  bool   // Its values name things, and a synthetic table has others.
	given  bool   // It is not the table's own.
	layout string // Of the dates that it holds, though it is not of that kind.

	values   []string
	of       []int32
	x        []float64
	halfUnit *float64
	sorted   []int
	periods  *Calendar
}

func newFrame(t table.Table) *frame {
	f := &frame{table: t, named: map[string]*column{}}
	for _, c := range t.Columns {
		f.rows, f.named[c.Name] = c.Len(), &column{Column: c}
		f.columns = append(f.columns, f.named[c.Name])
	}
	return f
}

func (f *frame) column(name string) *column { return f.named[name] }

// sample returns the frame of up to so many rows, always the same ones.
func (f *frame) sample(rows int) *frame {
	if f.rows <= rows {
		return f
	}
	return newFrame(f.table.Rows(f.shuffled()[:rows]))
}

// shuffled returns the rows in a random order, always the same one.
func (f *frame) shuffled() []int {
	if f.order == nil {
		f.order = random.Seed(1).For("rules").Rand().Perm(f.rows)
	}
	return f.order
}

// readDates lets the columns that have a rule of dates count as dates.
func (f *frame) readDates(rules []Rule) {
	for _, r := range rules {
		if c := f.column(r.Column); c != nil && r.Kind == Dates {
			c.layout, c.x = r.Layout, nil
		}
	}
}

func (c *column) distinct() (values []string, of []int32) {
	if c.of == nil {
		c.values, c.of = c.Distinct()
	}
	return c.values, c.of
}

func (c *column) isDate() bool { return c.Kind == table.Date || c.layout != "" }

func (c *column) isNumber() bool {
	return c.layout == "" && (c.Kind == table.Integer || c.Kind == table.Real)
}

func (c *column) calendar() Calendar {
	if c.periods == nil {
		c.periods = new(CalendarOf(c.Column, c.layout))
	}
	return *c.periods
}

func (c *column) numbers() []float64 {
	if c.x == nil {
		c.x = Numbers(c.Column, c.layout)
	}
	return c.x
}

// codes returns numbers that are equal where the column's values are, and NaN where it has none.
func (c *column) codes() []float64 {
	if !c.HoldsWords() && !c.names {
		return c.numbers()
	}
	_, of := c.distinct()
	codes := make([]float64, len(of))
	for row, place := range of {
		codes[row] = float64(place)
		if place < 0 {
			codes[row] = math.NaN()
		}
	}
	return codes
}

// Numbers returns [table.Column.Floats]. With the layout of a rule of [Dates], it returns the days that the column
// spells, and NaN for a placeholder.
func Numbers(c table.Column, layout string) []float64 {
	if layout == "" {
		return c.Floats()
	}
	values, of := c.Distinct()
	days := make([]float64, len(values))
	for i, value := range values {
		days[i] = dayOf(layout, value)
	}
	x := slices.Repeat([]float64{math.NaN()}, c.Len())
	for row, i := range of {
		if i >= 0 {
			x[row] = days[i]
		}
	}
	return x
}
