package graphio

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rawColumn is a column's cells before they have a type.
type rawColumn struct {
	name      string
	cells     []string // "" is a missing value.
	lines     []int    // Of each cell, if the file has lines.
	separator byte     // Of a delimited file.

	declared table.Column // The kind, levels and layout, if the file states them.
	wordy    bool         // The file states that the cells are strings, so none is a number.
}

// rows returns the cells at the given rows, and missing ones for -1.
func (c rawColumn) rows(rows []int) rawColumn {
	cells, lines := make([]string, len(rows)), make([]int, min(len(rows), len(rows)*len(c.lines)))
	for i, row := range rows {
		if row >= 0 {
			if cells[i] = c.cells[row]; len(c.lines) > 0 {
				lines[i] = c.lines[row]
			}
		}
	}
	c.cells, c.lines = cells, lines
	return c
}

// where names the place of a cell.
func (c rawColumn) where(row int) string {
	if row < len(c.lines) {
		return fmt.Sprintf("line %d", c.lines[row])
	}
	return fmt.Sprintf("row %d", row+1)
}

func (c rawColumn) errorAt(row int, err error) error {
	return fmt.Errorf("%s, column %s: %w", c.where(row), prose.Quote(c.name), err)
}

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
	if c.declared.Kind == table.Category || c.declared.Kind == table.Text {
		return c.words(), "", nil
	}
	plain, mark := c, ""
	plain.cells = make([]string, len(c.cells))
	for v, cell := range c.cells {
		if cell = strings.TrimSpace(cell); isMissingMark(cell) {
			mark = cell
		} else {
			plain.cells[v] = cell
		}
	}
	readers := []func(Options) (table.Column, *cellError){plain.booleans, plain.numbers, plain.dates}
	switch {
	case c.declared.Kind != "":
		readers = readers[map[table.Kind]int{table.Integer: 1, table.Real: 1, table.Date: 2}[c.declared.Kind]:][:1]
	case !slices.ContainsFunc(plain.cells, func(cell string) bool { return cell != "" }):
		readers = nil
	case c.wordy:
		readers = readers[2:]
	default:
		readers = slices.Insert(readers, 1, plain.compactDates)
	}
	for _, read := range readers {
		column, bad := read(options)
		switch {
		case bad == nil:
			if mark != "" {
				note = fmt.Sprintf("Took %s in the column %s as missing.", mark, prose.Quote(c.name))
			}
			column.Name, column.Missing = c.name, plain.missing()
			return column, note, nil
		case bad.final || c.declared.Kind != "":
			return column, "", c.errorAt(bad.row, bad)
		case bad.nearMiss:
			note = fmt.Sprintf("Took the column %s as words, since on %s %v.", prose.Quote(c.name), c.where(bad.row), bad)
		}
	}
	return c.words(), note, nil
}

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
	column := table.Column{Name: c.name, Kind: c.declared.Kind, Missing: c.missing()}
	if column.Kind != table.Text {
		labels, filled := labelsFrom(c.cells, c.declared.Levels), 0
		column.Integers = make([]int64, len(c.cells))
		for v, level := range labels.Of {
			if level != graph.Unlabeled {
				column.Integers[v], filled = int64(level), filled+1
			}
		}
		if distinct := len(labels.Classes); column.Kind == table.Category || distinct < filled && (distinct <= 20 || 2*distinct <= filled) {
			column.Kind, column.Levels = table.Category, labels.Classes
			return column
		}
	}
	column.Kind, column.Integers, column.Texts = table.Text, nil, make([]string, len(c.cells))
	for v, cell := range c.cells {
		column.Texts[v] = strings.Clone(cell) // The clone lets go of the file.
	}
	return column
}

// spellings are the ways to write false and true.
var spellings = [][]string{{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"no", "yes"}, {"No", "Yes"}, {"NO", "YES"}}

func (c rawColumn) booleans(Options) (table.Column, *cellError) {
	column := table.Column{Kind: table.Boolean, Levels: c.declared.Levels, Integers: make([]int64, len(c.cells))}
	known := spellings
	if c.declared.Kind != "" {
		known = append([][]string{c.declared.Levels}, append(slices.Clone(spellings), []string{"0", "1"})...)
	}
	for v, cell := range c.cells {
		if cell == "" {
			continue
		}
		i := slices.IndexFunc(known, func(pair []string) bool { return slices.Contains(pair, cell) })
		if i < 0 {
			return column, &cellError{row: v, text: cell, problem: "is neither true nor false"}
		}
		if column.Integers[v] = int64(slices.Index(known[i], cell)); column.Levels == nil {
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
	if v := slices.IndexFunc(c.cells, isCode); v >= 0 && c.declared.Kind == "" {
		return table.Column{}, &cellError{row: v, text: c.cells[v], problem: "is a code"}
	}
	if c.separator == 0 {
		options.Decimal = "."
	}
	decimal, bad := decimalMark(c.cells, c.separator, options.Decimal)
	if bad != nil {
		return table.Column{}, c.weigh(bad)
	}
	whole := table.Column{Kind: table.Integer, Integers: make([]int64, len(c.cells))}
	column := table.Column{Kind: table.Real, Reals: make([]float64, len(c.cells))}
	isWhole := c.declared.Kind != table.Real
	for v, cell := range c.cells {
		if column.Reals[v], _ = parseReal(cell, decimal); isWhole && cell != "" {
			var err error
			whole.Integers[v], err = strconv.ParseInt(plainSpelling(cell, decimal), 10, 64)
			isWhole = err == nil
		}
	}
	if isWhole {
		return whole, nil
	}
	return column, nil
}

// weigh decides what it means that a cell is no number. Infinity among numbers is an error.
func (c rawColumn) weigh(bad *cellError) *cellError {
	var numbers, infinities, others int
	for _, cell := range c.cells {
		switch x, _ := strconv.ParseFloat(cell, 64); {
		case cell == "":
		case math.IsInf(x, 0) && !strings.ContainsAny(cell, "0123456789"):
			infinities++
		case isNumber(strings.Trim(cell, "%$€£¥ \u00a0")):
			numbers++
		default:
			if others++; others > len(c.cells)/2 {
				return bad
			}
		}
	}
	bad.final, bad.nearMiss = bad.final || numbers > 0 && infinities > 0 && others == 0, numbers >= max(1, others)
	return bad
}
