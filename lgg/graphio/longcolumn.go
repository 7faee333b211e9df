package graphio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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

	notesOdd bool
	odd      []rowValue // The cells that were read as something else than they say.

	// These show the column's style: the different cells as their kind, and a few of those that were parsed.
	sample table.Column
	mark   string   // The first for a missing value.
	shifts []string // The first times whose offset is not that of the one before.
	offset int
}

func (c *longColumn) add(cell string, line int) {
	if c.parsed != nil {
		c.contradicted = c.contradicted || !c.parse(cell)
		if c.notesOdd && !c.contradicted {
			c.odd = appendOdd(c.odd, &c.parsed.Column, c.parsed.Len()-1, cell)
		}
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
	c.sample, t.Column = t.Column, t.Rows(c.rowPlaces())
	c.noteOdd(&t.Column)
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
	case missing && cell != "" && t.Identifier: // Among identifiers, a mark is one too.
		return false
	case missing:
		c.mark = cmp.Or(c.mark, cell)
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
	if offset := offsetOf(moment); offset != c.offset && len(c.shifts) < manyValues {
		c.shifts, c.offset = append(c.shifts, cell), offset
	}
	if err == nil && moment.Nanosecond() != 0 {
		moment, err = t.ParseTime(t.Cell(t.Len() - 1))
	}
	return err == nil && moment.UnixMicro() == t.Integers[t.Len()-1]
}

func (c *longColumn) rowPlaces() []int {
	return mapped(c.of, func(place int32) int { return int(place) })
}

// needsCells reports whether the column must be read again: to infer another kind, or to name a line at fault.
func (c *longColumn) needsCells() bool {
	if c.parsed == nil || c.contradicted {
		return c.contradicted
	}
	_, err := c.parsed.Contradiction()
	return err != nil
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
	c.sample, t.Column = t.Column, t.Rows(c.rowPlaces())
	c.noteOdd(&t.Column)
	return t, nil
}

// noteOdd compares the cells that are kept with what their rows were read as.
func (c *longColumn) noteOdd(read *table.Column) {
	for row := 0; c.notesOdd && row < len(c.of); row++ {
		c.odd = appendOdd(c.odd, read, row, c.different.cells[c.of[row]])
	}
}

// valueStyle follows [longColumn.typed].
func (c *longColumn) valueStyle() valueStyle {
	style := c.different.valueStyle(c.sample)
	style.Missing = cmp.Or(style.Missing, strings.Clone(c.mark))
	if c.shifts != nil {
		style.Zone = zoneOf(c.sample, slices.Concat(c.different.sample(), c.shifts))
	}
	return style
}
