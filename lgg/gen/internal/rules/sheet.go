package rules

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

const microsecondsPerDay = 24 * 60 * 60 * 1e6

// blank stands for a missing value, and for a placeholder among dates.
var blank = math.NaN()

func isBlank(x float64) bool { return math.IsNaN(x) }

func same(x, y float64) bool { return x == y || isBlank(x) && isBlank(y) }

// A sheet holds a table and its given columns as numbers that can be changed.
type sheet struct {
	table  table.Table
	known  given.Rows
	forms  map[string]form
	rows   int
	opened map[string]*column
}

// A column has for each row a number, a day, or the place of a word.
type column struct {
	table.Column
	form
	x        []float64
	own      bool
	free     bool // It is the table's own, and not its label.
	calendar rule.Calendar

	words  []string // Nil unless it holds words, names or a boolean.
	places map[string]float64

	definition *check
	checks     []*check // Those of which it is the last column to be settled.
	computed   []bool   // For each row, if it has a definition.
}

func newSheet(t table.Table, known given.Rows, forms map[string]form) *sheet {
	s := &sheet{table: t, known: known, forms: forms, opened: map[string]*column{}}
	if len(t.Columns) > 0 {
		s.rows = t.Columns[0].Len()
	}
	return s
}

// column returns nil if there is none of that name.
func (s *sheet) column(name string) *column {
	if c := s.opened[name]; c != nil {
		return c
	}
	from, err := s.table.Column(name)
	own := err == nil
	if !own {
		if from, err = s.known.Columns.Column(name); err != nil || from.Len() != s.rows {
			return nil
		}
	}
	c := &column{Column: from, form: s.forms[name], own: own}
	c.free = own && !slices.Contains([]string{s.table.ID, s.table.Label, s.table.Split}, name)
	if c.Kind != table.Integer && c.Kind != table.Real {
		c.form.Layout = ""
	}
	c.x, c.words = c.read()
	c.calendar, c.places = rule.CalendarOf(from, c.form.Layout), map[string]float64{}
	for place, word := range c.words {
		c.places[word] = float64(place)
	}
	s.opened[name] = c
	return c
}

// columns returns a rule's, or nil if one of them or its group is absent.
func (s *sheet) columns(r rule.Rule) (columns []*column) {
	for _, name := range r.Columns() {
		columns = append(columns, s.column(name))
	}
	if slices.Contains(columns, nil) || r.Group != "" && len(s.group(r.Group).Of) != s.rows {
		return nil
	}
	return columns
}

func (s *sheet) group(name string) given.Group {
	if i := slices.IndexFunc(s.known.Groups, func(g given.Group) bool { return g.Name == name }); i >= 0 {
		return s.known.Groups[i]
	}
	return given.Group{}
}

// read returns the values that the column had at first.
func (c *column) read() (x []float64, words []string) {
	switch {
	case c.Kind == table.Category || c.Kind == table.Boolean:
		levels := table.Column{Kind: table.Integer, Integers: c.Integers, Missing: c.Missing}
		return levels.Floats(), append([]string{}, c.Levels...)
	case c.Kind != table.Text && !c.Names:
		return rule.Numbers(c.Column, c.form.Layout), nil
	}
	words, of := c.Distinct()
	x = make([]float64, len(of))
	for row, place := range of {
		x[row] = float64(place)
		if place < 0 {
			x[row] = blank
		}
	}
	return x, append([]string{}, words...)
}

// isNumber reports whether arithmetic on the column means something.
func (c *column) isNumber() bool { return c.words == nil || c.Kind == table.Boolean }

// text returns a row's first value as [table.Column.Distinct] writes it.
func (c *column) text(row int) string {
	if c.Kind == table.Real {
		return strings.TrimSuffix(c.Cell(row), ".0")
	}
	return c.Cell(row)
}

// find returns the value that a text stands for, or a blank if the column has no such word.
func (c *column) find(text string) float64 {
	if c.words != nil {
		if place, known := c.places[text]; known {
			return place
		}
		return blank
	}
	if c.form.Layout != "" {
		return rule.Numbers(table.Column{Kind: table.Text, Texts: []string{text}}, c.form.Layout)[0]
	}
	if c.Kind == table.Date {
		if moment, err := c.ParseTime(text); err == nil {
			return float64(moment.UnixMicro()) / microsecondsPerDay
		}
	} else if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
		return x
	}
	return blank
}

// learn is [column.find], but adds a word that a column of words lacks.
func (c *column) learn(text string) float64 {
	if _, known := c.places[text]; !known && c.HoldsWords() && text != "" {
		c.places[text] = float64(len(c.words))
		c.words = append(c.words, text)
	}
	return c.find(text)
}

// round returns the nearest value of the column's precision, or the start of its month or quarter.
func (c *column) round(x float64) float64 {
	switch {
	case math.IsInf(x, 0) || isBlank(x):
		return x
	case c.calendar.Months > 0:
		return rule.PeriodStart(math.Round(x*microsecondsPerDay), c.calendar.Months, 0) / microsecondsPerDay
	case c.Scale > 0:
		return math.Round(x*c.Scale)/c.Scale + 0 // Not -0.
	}
	return x
}

// beyond returns the nearest value of the column's precision from x up if side is 1, and down if it is -1.
func (c *column) beyond(x float64, side int, strictly bool) float64 {
	switch near := c.round(x); {
	case isBlank(x) || float64(side)*(near-x) > 0 || near == x && !strictly:
		return near
	case c.calendar.Months > 0:
		return rule.PeriodStart(math.Round(near*microsecondsPerDay), c.calendar.Months, side) / microsecondsPerDay
	case c.Scale > 0:
		return c.round(near + float64(side)/c.Scale)
	}
	return math.Nextafter(x, math.Inf(side))
}

// written returns the table's column with the values that it has now.
func (c *column) written(rng *rand.Rand) table.Column {
	was, _ := c.read()
	rows, changed := table.AllRows(len(was)), false
	var blanks []int
	holders := make([]int, len(c.words))
	for row, x := range was {
		changed = changed || !same(x, c.x[row])
		if isBlank(x) {
			blanks = append(blanks, row)
		} else if c.words != nil {
			holders[int(x)] = row
		}
	}
	if !changed {
		return c.Column
	}
	made := c.Column // The new values come after the old ones.
	made.Integers, made.Reals, made.Texts = slices.Clip(c.Integers), slices.Clip(c.Reals), slices.Clip(c.Texts)
	if c.Kind == table.Category {
		made.Levels = c.words
	}
	for row, x := range c.x {
		switch {
		case same(x, was[row]):
		case isBlank(x) && blanks != nil:
			rows[row] = blanks[rng.IntN(len(blanks))]
		case isBlank(x):
			rows[row] = -1
		case c.Names && !c.HoldsWords():
			rows[row] = holders[int(x)]
		default:
			rows[row] = made.Len()
			c.appendTo(&made, x)
		}
	}
	if c.Missing != nil {
		made.Missing = slices.Concat(c.Missing, make([]bool, made.Len()-len(was)))
	}
	return made.Rows(rows)
}

func (c *column) appendTo(made *table.Column, x float64) {
	if c.form.Layout != "" {
		digits := time.Unix(int64(math.Round(x*24*60*60)), 0).UTC().Format(c.form.Layout)
		x, _ = strconv.ParseFloat(digits, 64) // A column of numbers has a layout of digits.
	}
	switch {
	case c.Kind == table.Text:
		made.Texts = append(made.Texts, c.words[int(x)])
	case c.Kind == table.Real:
		made.Reals = append(made.Reals, x)
	case c.Kind == table.Date && c.Scale > 0:
		made.Integers = append(made.Integers, int64(math.Round(x*c.Scale))*int64(microsecondsPerDay/c.Scale))
	case c.Kind == table.Date:
		made.Integers = append(made.Integers, int64(math.Round(x*microsecondsPerDay)))
	default:
		made.Integers = append(made.Integers, int64(math.Round(x)))
	}
}
