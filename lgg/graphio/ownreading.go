package graphio

// The reader takes whichever decimal mark, order of dates and century fits all of a column's cells, so one cell can
// change the value of every other. This file tells when it took one that nobody had given. See [graph.Reading].

import (
	"cmp"
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table"
)

// guess says what the rows alone settled in reading the cells as a column, and how to declare it. It is empty if each
// value follows from its own cell, the declarations and the options.
func (c rawColumn) guess(read table.Column, options Options) string {
	switch {
	case c.isStored():
		return ""
	case read.Kind == table.Date:
		return c.guessOfDates(read, options.Dates)
	case read.Kind == table.Integer || read.Kind == table.Real:
		return c.guessOfMark(read, options.Decimal)
	}
	return ""
}

// guessOfMark reads one cell that has a mark by the given decimal mark, or else a point. A column has only one.
func (c rawColumn) guessOfMark(read table.Column, option string) string {
	mark := cmp.Or(cmp.Or(c.Notation, &table.Notation{}).Decimal, option, ".")[0]
	for row, cell := range c.cells {
		x, _ := read.Number(row)
		if x == 0 || !strings.ContainsAny(cell, ".,") {
			continue
		}
		cell = strings.TrimSpace(cell)
		a, isAmount := splitAmount(cell)
		if isAmount && !a.hasMark() { // As in Fr. 5.
			continue
		}
		if plain, ok := a.plain(mark); isAmount && ok {
			cell, mark = plain, '.'
		}
		if own, ok := parseReal(cell, mark); ok && math.Abs(own) == math.Abs(x) {
			return ""
		}
		return "its decimal mark was read off all its rows. Give the one that the file has (--decimal, or decimal in " +
			"the schema), and mend any cell that has the other"
	}
	return ""
}

func (c rawColumn) guessOfDates(read table.Column, option string) string {
	const usualFirstYear = 1930
	if c.Layout != "" {
		if read.Layout != c.Layout || read.Notation != c.Notation {
			return "some of its cells do not have the declared layout, so another was read off all its rows. Mend those"
		}
		return ""
	}
	order, digits := dayOrder(read.Layout), len(read.Layout)
	if option == "" && strings.Contains(read.Layout, "1.") { // As in 31.01.2024, which is never written otherwise.
		option = "dmy"
	}
	switch firstYear := cmp.Or(read.Notation, &table.Notation{}).FirstYear; {
	case order != "" && order != option:
		return "the order of its days and months was read off all its rows. Give the one that the file has (--dates, " +
			"or dates in the schema), and mend any cell that has another"
	case firstYear != 0 && firstYear != usualFirstYear && strings.Contains(read.Layout, "06"):
		return "the century of its years was read off all its rows. Write them with four digits"
	case c.Kind == "" && table.Digits(read.Layout) == read.Layout && (digits == 10 || digits == 12):
		return "only all its rows together show that it holds dates, and not Unix times. Give its layout in a schema"
	}
	return ""
}

// dayOrder returns dmy, mdy or ymd for a layout whose dates could be read in another order, and otherwise "".
func dayOrder(layout string) string {
	day, _, _ := strings.Cut(strings.ReplaceAll(layout, ". ", "."), " ")
	parts := strings.FieldsFunc(day, func(r rune) bool { return !isDigit(r) })
	if len(parts) < 3 || strings.Contains(layout, "Jan") {
		return ""
	}
	return map[string]string{"02": "dmy", "2": "dmy", "01": "mdy", "1": "mdy", "06": "ymd"}[parts[0]]
}
