package graphio

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rawColumn is a column as its file gives it: cells of text, or the values that a typed format stores.
type rawColumn struct {
	table.Column // Its name; the kind, levels and layout, if they are declared; and any stored values, unchecked.

	cells       []string     // "" is a missing value.
	lines       []int        // Of each cell, if the file has lines.
	separator   byte         // Of a delimited file.
	isString    bool         // The file declares the cells as strings, so none is a number.
	styled      *styleSample // Of a node table in delimited text.
	parquetType string       // As a [graph.CellStyle] names it.

	nanoseconds []int16 // What each stored date has beyond its microseconds, by which ids may differ. It may be nil.
}

func textColumn(name string, cells []string) rawColumn {
	return rawColumn{Column: table.Column{Name: name}, cells: cells}
}

func (c *rawColumn) isStored() bool { return c.Integers != nil || c.Reals != nil }

func (c *rawColumn) len() int { return len(c.cells) + c.Len() }

// text returns a value as an id or a class spells it. A whole number has no point, since pandas
// turns ids into floats. A ledger knows a graph by this text, so it may never change.
func (c *rawColumn) text(row int) string {
	switch {
	case !c.isStored():
		return c.cells[row]
	case !c.Has(row):
		return ""
	case c.nanoseconds != nil:
		return c.Time(row).Add(time.Duration(c.nanoseconds[row])).Format(time.RFC3339Nano)
	case c.Kind == table.Date:
		return c.Time(row).Format(time.RFC3339Nano)
	case c.Kind != table.Real:
		return portableCell(c.Column, row)
	}
	x := c.Reals[row]
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func (c rawColumn) asText() rawColumn {
	if c.isStored() {
		c.cells = make([]string, c.Len())
		for row := range c.cells {
			c.cells[row] = c.text(row)
		}
		c.Integers, c.Reals, c.nanoseconds = nil, nil, nil
	}
	return c
}

func (c *rawColumn) setMissing(row int) {
	if !c.isStored() {
		c.cells[row] = ""
		return
	}
	if c.Missing == nil {
		c.Missing = make([]bool, c.Len())
	}
	c.Missing[row] = true
	if c.Reals != nil {
		c.Reals[row] = 0
	} else {
		c.Integers[row] = 0
	}
}

// declare overrides what the file says of the column. Stored values of another kind will be read as their text.
func (c *rawColumn) declare(as columnSchema) {
	if as.Kind != c.Kind {
		*c = c.asText()
	}
	c.Kind, c.Levels, c.Layout = as.Kind, as.Levels, as.Layout
}

// checkStored finds a stored value that no text file could hold.
func (c rawColumn) checkStored() *cellError {
	if row := slices.IndexFunc(c.Reals, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
		return c.blame(row, notANumber)
	}
	for row := 0; c.Kind == table.Date && row < c.Len(); row++ {
		if uint(c.Time(row).Year()) > 9999 {
			return c.blame(row, "is not in the years 0 to 9999")
		}
	}
	return nil
}

func (c *rawColumn) feature(row int) (float32, error) {
	if c.Reals != nil && c.Has(row) {
		// Only its digits tell which way to round a number that lies halfway between two float32s.
		if x := c.Reals[row]; math.Float64bits(x)<<35 != 1<<63 {
			return float32(x), nil
		}
	}
	return parseFeature(c.text(row))
}

// rows returns the given rows, and a missing value for -1.
func (c rawColumn) rows(rows []int) rawColumn {
	if c.isStored() {
		c.Column = c.Rows(rows)
	} else {
		c.cells = num.Pick(c.cells, rows, "")
	}
	if c.nanoseconds != nil {
		c.nanoseconds = num.Pick(c.nanoseconds, rows, 0)
	}
	if c.lines != nil {
		c.lines = num.Pick(c.lines, rows, 0)
	}
	return c
}

// A cellError blames one cell of a column.
type cellError struct {
	error
	row      int
	final    bool // The column is of this kind all the same, so no other should be tried.
	nearMiss bool // Other cells suggest that it was meant to be of this kind.
}

func (c rawColumn) blame(row int, problem string) *cellError {
	return &cellError{error: fmt.Errorf("%s %s", prose.Quote(c.text(row)), problem), row: row}
}

// where names the place of a cell.
func (c rawColumn) where(row int) string {
	if row < len(c.lines) {
		return fmt.Sprintf("line %d", c.lines[row])
	}
	return fmt.Sprintf("row %d", row+1)
}

func (c rawColumn) errorAt(row int, err error) error {
	return fmt.Errorf("%s, column %s: %w", c.where(row), prose.Quote(c.Name), err)
}
