package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/table"
)

// manyValues is how many different cells settle a column's kind and spelling, unless a later one contradicts them.
const manyValues = 4096

// A longColumn collects a column of text without a string for each row. It holds each different cell once, and
// infers the kind from those. If they turn out to be many numbers or dates, it parses the rest as they come.
type longColumn struct {
	different rawColumn // With the first line of each.
	places    map[string]int32
	of        []int32 // Each row's place among them.

	declared declaration
	rows     int // The most that there can be.

	parsed       *typedColumn // Once it is set, it holds all the rows.
	keepsCells   bool         // It never parses a cell as it comes.
	contradicted bool         // A cell could not be parsed, so the column must be read again and keep its cells.
}

func (c *longColumn) add(cell string, line int) {
	if c.parsed != nil {
		c.contradicted = c.contradicted || !c.parse(cell)
		return
	}
	place, seen := c.places[cell]
	if !seen {
		if c.places == nil {
			c.places, c.of = map[string]int32{}, make([]int32, 0, c.rows)
		}
		place = int32(len(c.places))
		c.places[cell] = place
		c.different.cells = append(c.different.cells, cell)
		c.different.lines = append(c.different.lines, line)
	}
	c.of = append(c.of, place)
	if count := len(c.places); !seen && !c.keepsCells && count >= manyValues && count&(count-1) == 0 {
		c.startParsing()
	}
}

// startParsing goes over to parsing, if the cells so far are plain numbers, or dates whose years are in full.
func (c *longColumn) startParsing() {
	t, err := c.declared.typed(c.different)
	if err != nil { // Later cells may settle the order of dates, or the decimal mark.
		return
	}
	isNumeric := (t.Kind == table.Integer || t.Kind == table.Real) && t.Notation == nil
	isPlain := func(cell string) bool { return cell == "" || isMissingMark(cell) || isPlainNumber(cell) }
	pointIsDecimal := t.Kind == table.Integer || c.declared.options.Decimal != ","
	isDated := t.Kind == table.Date && (t.Notation == nil || t.Notation.FirstYear == 0)
	if !isDated && (!isNumeric || !pointIsDecimal || !all(c.different.cells, isPlain)) {
		c.keepsCells = true
		return
	}
	t.Column = t.Rows(c.rowPlaces())
	if t.Kind == table.Real {
		t.Reals = slices.Grow(t.Reals, c.rows-t.Len())
	} else {
		t.Integers = slices.Grow(t.Integers, c.rows-t.Len())
	}
	c.parsed, c.places, c.of = &t, nil, nil
}

// isPlainNumber recognises digits with no needless zero before them, and with any minus and decimals.
func isPlainNumber(cell string) bool {
	if cell != "" && cell[0] == '-' {
		cell = cell[1:]
	}
	digits, rest := cutDecimal(cell)
	hasExponent := len(rest) > 1 && rest[0]|' ' == 'e'
	return digits != "" && (rest == "" || hasExponent) && (digits[0] != '0' || len(digits) == 1 || digits[1] == '.')
}

// parse appends a cell's value, and reports whether it is of the column's kind.
func (c *longColumn) parse(cell string) (ok bool) {
	t := c.parsed
	missing := cell == "" || isMissingMark(cell)
	if missing && t.Missing == nil {
		t.Missing = make([]bool, t.Len(), c.rows)
	}
	if t.Missing != nil {
		t.Missing = append(t.Missing, missing)
	}
	var whole int64
	var fractional float64
	var err error
	switch {
	case missing:
		if cell != "" && t.note == "" {
			t.note = missingNote([]string{cell}, t.Name)
		}
	case t.Kind == table.Date:
		return c.parseDate(cell)
	case !isPlainNumber(cell):
		return false
	case t.Kind == table.Real:
		fractional, err = strconv.ParseFloat(cell, 64)
	default:
		whole, err = strconv.ParseInt(cell, 10, 64)
	}
	if t.Kind == table.Real {
		t.Reals = append(t.Reals, fractional)
	} else {
		t.Integers = append(t.Integers, whole)
	}
	return err == nil
}

// parseDate refuses a fraction of a second that the layout would not write back.
func (c *longColumn) parseDate(cell string) (ok bool) {
	t := c.parsed
	moment, err := t.ParseTime(cell)
	t.Integers = append(t.Integers, moment.UnixMicro())
	if err == nil && moment.Nanosecond() != 0 {
		moment, err = t.ParseTime(t.Cell(t.Len() - 1))
	}
	return err == nil && moment.UnixMicro() == t.Integers[t.Len()-1]
}

func (c *longColumn) rowPlaces() []int {
	return mapped(c.of, func(place int32) int { return int(place) })
}

// raw returns the cell of each row, of a column that keeps them.
func (c *longColumn) raw() rawColumn { return c.different.rows(c.rowPlaces()) }

// typed returns all the rows as their kind.
func (c *longColumn) typed() (typedColumn, error) {
	if c.parsed != nil {
		return *c.parsed, nil
	}
	t, err := c.declared.typed(c.different)
	if err != nil {
		return t, err
	}
	if isWords(t.Column) && c.declared.Kind == "" {
		words := c.declared.withoutBlanks(c.different)
		words.Kind = table.Text
		filled := 0
		for _, place := range c.of {
			if words.cells[place] != "" {
				filled++
			}
		}
		if isCategory(len(filter(words.cells, isFilled)), filled) {
			words.Kind = table.Category
		}
		t.Column = words.words()
	}
	t.Column = t.Rows(c.rowPlaces())
	return t, nil
}

// A declaration is what a schema or the options say of a column.
type declaration struct {
	schemafile.Column
	options Options
	byLGG   bool   // So its cells are spelled just as it says.
	isTime  bool   // Its numbers have no unit, and so may be dates such as 20240131.
	blank   string // A value that stands for none.
}

// typed gives a column its declared kind, or else infers one.
func (d declaration) typed(c rawColumn) (t typedColumn, err error) {
	c = d.withoutBlanks(c)
	switch {
	case d.Kind == schemafile.Identifier:
		t.Column = identifiers(c)
		t.Identifier = true
	case d.Kind != "" && (d.byLGG || d.Layout != "" || d.Truths != nil || isWords(table.Column{Kind: d.Kind})):
		t, err = d.asDeclared(c)
	default:
		t, err = d.inferred(c)
	}
	if err == nil && d.Kind == table.Integer && t.Kind == table.Real {
		if t.Column = t.AsIntegers(); t.Kind == table.Real {
			row := slices.IndexFunc(t.Reals, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) >= 1<<53 })
			return t, c.errorAt(row, c.blame(row, "is not a whole number of 64 bits"))
		}
	}
	if t.Known = d.Known; err != nil {
		return t, err
	}
	if row, err := t.Contradiction(); err != nil {
		return t, c.errorAt(row, err)
	}
	return t, nil
}

func (d declaration) withoutBlanks(c rawColumn) rawColumn {
	if d.blank != "" {
		c = textColumnLike(c.asText(), func(cell string) bool { return wholeSpelling(cell) != d.blank })
	}
	return c
}

// textColumnLike returns a column of no kind, with the cells that pass a test.
func textColumnLike(c rawColumn, keep func(cell string) bool) rawColumn {
	c.Column, c.cells = table.Column{Name: c.Name}, slices.Clone(c.cells)
	for row, cell := range c.cells {
		if !keep(cell) {
			c.cells[row] = ""
		}
	}
	return c
}

func (d declaration) asDeclared(c rawColumn) (typedColumn, error) {
	levels := d.Truths
	if d.Known != nil && d.Kind == table.Category {
		levels = d.Known.Levels
	}
	layout := d.Layout
	if c.isStored() && !d.byLGG {
		layout = cmp.Or(layout, c.Layout)
	}
	c.declare(columnSchema{Kind: d.Kind, Levels: levels, Layout: layout})
	c.Notation = d.Notation
	return c.typed(d.options)
}

// inferred keeps the spelling that inference finds, such as $5, if the kind is the declared one.
func (d declaration) inferred(c rawColumn) (t typedColumn, err error) {
	if t, err = c.typed(d.options); err != nil {
		return t, err
	}
	if c.isStored() && d.Kind == "" && (t.Kind == table.Integer || t.Kind == table.Real) {
		t.Column = storedTimes(t.Column)
	}
	if d.Kind == table.Date || d.Kind == "" && d.isTime {
		t.Column = d.compactDates(t.Column, c.isStored())
	}
	switch {
	case d.Kind == "" && d.isTime && isWords(t.Column):
		d.Kind = table.Date
	case d.Kind == "", d.Kind == t.Kind, d.Kind == table.Integer && t.Kind == table.Real:
		return t, nil
	case d.Kind == table.Real && t.Kind == table.Integer:
		t.Column = rawColumn{Column: t.Column}.asReals().Column
		return t, nil
	}
	if t, err = d.asDeclared(c); err != nil && d.isTime {
		err = fmt.Errorf("%w, and times are dates or numbers", err)
	}
	return t, err
}

// compactDates reads whole numbers such as 20240131 as dates, however few they are. Of a column that is
// not declared as dates, it leaves those with the ten or thirteen digits of a Unix time, and any outside 1900 to 2099.
func (d declaration) compactDates(numbers table.Column, stored bool) table.Column {
	whole := numbers.AsIntegers()
	if whole.Kind != table.Integer || len(whole.Integers) == 0 {
		return numbers
	}
	digits := len(strconv.FormatInt(slices.Max(whole.Integers), 10))
	compact, known := compactLayouts[digits]
	if !known || d.Kind == "" && digits != len("20060102") && digits != len("20060102150405") {
		return numbers
	}
	cells := rawColumn{Column: whole}
	if _, err := time.Parse(compact.layout, cells.text(slices.Index(whole.Integers, slices.Max(whole.Integers)))); err != nil {
		return numbers
	}
	dates, _, bad := cells.asText().datesAs(compact.layout)
	dates.Name, dates.Missing = whole.Name, whole.Missing
	if bad >= 0 || d.Kind == "" && !(compactLayout{values: 1}).isLikely(dates) {
		return numbers
	}
	if stored {
		dates.Notation = &table.Notation{Numeric: true}
	}
	return dates
}

// identifiers returns a column as whole numbers if each is one in its plain spelling, and otherwise as text.
func identifiers(c rawColumn) table.Column {
	c = c.asText()
	numbers := idColumn(len(c.cells), mapped(c.cells, func(cell string) string { return cmp.Or(cell, "0") }))
	if numbers.Kind == table.Text {
		c.Kind = table.Text
		return c.words()
	}
	numbers.Name, numbers.Missing = c.Name, c.missing()
	return numbers
}
