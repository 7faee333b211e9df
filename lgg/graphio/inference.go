package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// isMissingMark recognises what R, pandas, databases and spreadsheets write for no value.
func isMissingMark(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", "None", `\N`:
		return true
	}
	return false
}

// typed gives the column its declared kind, or else the first that all its cells
// fit: boolean, integer, real, date, and then category or text. Among the first
// four, a mark such as NA is a missing value. It returns what it assumed, if anything.
func (c rawColumn) typed(options Options) (column table.Column, note string, err error) {
	if c.isStored() {
		if bad := c.checkStored(); bad != nil {
			return column, "", c.errorAt(bad.row, bad)
		}
		if !slices.Contains(c.Missing, true) {
			c.Missing = nil
		}
		if c.Kind == table.Boolean && c.Levels == nil {
			c.Levels = spellings[0]
		}
		return c.Column, "", nil
	}
	if c.Kind == table.Category || c.Kind == table.Text {
		return c.words(), "", nil
	}
	plain, mark := c, ""
	plain.cells = make([]string, len(c.cells))
	for row, cell := range c.cells {
		if cell = strings.TrimSpace(cell); isMissingMark(cell) {
			mark = cell
		} else {
			plain.cells[row] = cell
		}
	}
	for _, parse := range plain.parsers() {
		column, bad := parse(plain, options)
		switch {
		case bad == nil:
			if mark != "" {
				note = fmt.Sprintf("Took %s in the column %s as missing.", mark, prose.Quote(c.Name))
			}
			column.Name, column.Missing = c.Name, plain.missing()
			return column, note, nil
		case bad.final || c.Kind != "":
			return column, "", c.errorAt(bad.row, bad)
		case bad.nearMiss:
			note = fmt.Sprintf("Took the column %s as words, since on %s %v.",
				prose.Quote(c.Name), c.where(bad.row), bad)
		}
	}
	return c.words(), note, nil
}

// A parser reads all of a column's cells as one kind, or blames one of them.
type parser func(rawColumn, Options) (table.Column, *cellError)

func (c rawColumn) parsers() []parser {
	switch kind := c.Kind; {
	case kind == table.Integer, kind == table.Real:
		return []parser{rawColumn.numbers}
	case kind != "" && kind != table.Date:
		return []parser{rawColumn.booleans}
	case kind == "" && !slices.ContainsFunc(c.cells, isFilled):
		return nil
	case kind == table.Date, c.isString:
		return []parser{rawColumn.dates}
	}
	return []parser{rawColumn.booleans, rawColumn.compactDates, rawColumn.numbers, rawColumn.dates}
}

func isFilled(cell string) bool { return cell != "" }

func (c rawColumn) missing() []bool {
	if !slices.Contains(c.cells, "") {
		return nil
	}
	missing := make([]bool, len(c.cells))
	for v, cell := range c.cells {
		missing[v] = cell == ""
	}
	return missing
}

// words returns a category if values repeat: on average at least twice or, among up to 20, at all.
func (c rawColumn) words() table.Column {
	column := table.Column{Name: c.Name, Kind: c.Kind, Missing: c.missing()}
	if column.Kind != table.Text {
		labels, filled := labelsFrom(c.cells, c.Levels), 0
		column.Integers = make([]int64, len(c.cells))
		for v, level := range labels.Of {
			if level != graph.Unlabeled {
				column.Integers[v] = int64(level)
				filled++
			}
		}
		distinct := len(labels.Classes)
		if column.Kind == table.Category || distinct < filled && (distinct <= 20 || 2*distinct <= filled) {
			column.Kind, column.Levels = table.Category, labels.Classes
			return column
		}
	}
	column.Kind, column.Integers = table.Text, nil
	column.Texts = make([]string, len(c.cells))
	for v, cell := range c.cells {
		column.Texts[v] = strings.Clone(cell) // The clone lets go of the file.
	}
	return column
}

// spellings are the ways to write false and true.
var spellings = [][]string{
	{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"}, {"No", "Yes"}, {"NO", "YES"},
}

func (c rawColumn) booleans(Options) (table.Column, *cellError) {
	column := table.Column{Kind: table.Boolean, Levels: c.Levels, Integers: make([]int64, len(c.cells))}
	known := spellings
	if c.Kind != "" {
		known = slices.Concat([][]string{c.Levels}, spellings, [][]string{{"0", "1"}})
	}
	for v, cell := range c.cells {
		if cell == "" {
			continue
		}
		i := slices.IndexFunc(known, func(pair []string) bool { return slices.Contains(pair, cell) })
		if i < 0 {
			return column, c.blame(v, "is neither true nor false")
		}
		column.Integers[v] = int64(slices.Index(known[i], cell))
		if column.Levels == nil {
			column.Levels = known[i]
		}
	}
	if column.Levels == nil {
		column.Levels = spellings[0]
	}
	return column, nil
}

// isCode recognises digits that would not survive as a number: 007, +4755512345, or too many.
func isCode(cell string) bool {
	digits := strings.TrimLeft(cell, "+-")
	if !isInteger(digits) {
		return false
	}
	_, err := strconv.ParseInt(cell, 10, 64)
	return err != nil || len(digits) > 1 && digits[0] == '0' || cell[0] == '+' && len(digits) > 6
}

func (c rawColumn) numbers(options Options) (table.Column, *cellError) {
	if v := slices.IndexFunc(c.cells, isCode); v >= 0 && c.Kind == "" {
		return table.Column{}, c.blame(v, "is a code")
	}
	reals, decimal, bad := c.reals(options.Decimal)
	if bad != nil {
		return reals, c.diagnose(bad)
	}
	if c.Kind == table.Real {
		return reals, nil
	}
	integers := table.Column{Kind: table.Integer, Integers: make([]int64, len(c.cells))}
	for row, cell := range c.cells {
		digits := plainSpelling(cmp.Or(cell, "0"), decimal)
		x, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return reals, nil //nolint:nilerr // They are numbers all the same.
		}
		integers.Integers[row] = x
	}
	return integers, nil
}

// diagnose decides what it means that a cell is no number. Infinity among numbers is an error.
func (c rawColumn) diagnose(bad *cellError) *cellError {
	var numbers, infinities, others int
	for _, cell := range c.cells {
		switch x, _ := strconv.ParseFloat(cell, 64); {
		case cell == "":
		case math.IsInf(x, 0) && !strings.ContainsAny(cell, "0123456789"):
			infinities++
		case isNumber(strings.Trim(cell, "%$€£¥ \u00a0")):
			numbers++
		default:
			others++
			if others > len(c.cells)/2 {
				return bad
			}
		}
	}
	bad.final = bad.final || numbers > 0 && infinities > 0 && others == 0
	bad.nearMiss = numbers >= max(1, others)
	return bad
}
