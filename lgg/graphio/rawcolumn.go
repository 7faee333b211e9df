package graphio

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rawColumn is a column as its file gives it: either cells of text, or the stored values of a typed format.
type rawColumn struct {
	name      string
	cells     []string     // "" is a missing value.
	stored    table.Column // It holds the values if it has a Kind. They are not checked yet.
	lines     []int        // Of each cell, if the file has lines.
	separator byte         // Of a delimited file.

	declared table.Column // The kind, levels and layout, if the file or its schema states them.
	isString bool         // The file states that the cells are strings, so none is a number.
}

func (c *rawColumn) len() int { return len(c.cells) + c.stored.Len() }

// cell returns a value as the text of an id or a class. A whole number has no point, since pandas
// turns ids into floats. A ledger knows a graph by this text, so it may never change.
func (c *rawColumn) cell(row int) string {
	if c.stored.Kind == "" {
		return c.cells[row]
	}
	if c.stored.Kind != table.Real || !c.stored.Has(row) {
		return c.stored.Cell(row)
	}
	x := c.stored.Reals[row]
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// asText returns the column with cells in place of any stored values.
func (c rawColumn) asText() rawColumn {
	if c.stored.Kind != "" {
		c.cells = make([]string, c.len())
		for row := range c.cells {
			c.cells[row] = c.cell(row)
		}
		c.stored = table.Column{}
	}
	return c
}

// storedColumn returns the stored values, spelled as they are declared.
func (c rawColumn) storedColumn() (table.Column, error) {
	if bad := c.checkStored(); bad != nil {
		return table.Column{}, c.errorAt(bad.row, bad)
	}
	column := c.stored
	column.Name, column.Layout = c.name, c.declared.Layout
	if c.declared.Levels != nil {
		column.Levels = c.declared.Levels
	}
	if !slices.Contains(column.Missing, true) {
		column.Missing = nil
	}
	return column, nil
}

// checkStored finds a stored value that no text file could hold.
func (c rawColumn) checkStored() *cellError {
	if row := slices.IndexFunc(c.stored.Reals, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
		return c.blame(row, notANumber)
	}
	for row := 0; c.stored.Kind == table.Date && row < c.len(); row++ {
		if uint(c.stored.Time(row).Year()) > 9999 {
			return c.blame(row, "is not in the years 0 to 9999")
		}
	}
	return nil
}

// feature returns a value as one number of a feature matrix.
func (c *rawColumn) feature(row int) (float32, error) {
	if c.stored.Kind == table.Real && c.stored.Has(row) {
		// Only its digits tell which way to round a number that lies halfway between two float32s.
		if x := c.stored.Reals[row]; math.Float64bits(x)<<35 != 1<<63 {
			return float32(x), nil
		}
	}
	return parseFeature(c.cell(row))
}

// rows returns the given rows, and a missing value for -1.
func (c rawColumn) rows(rows []int) rawColumn {
	if c.stored.Kind != "" {
		c.stored = c.stored.Rows(rows)
	} else {
		c.cells = num.Pick(c.cells, rows, "")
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
	return &cellError{error: fmt.Errorf("%s %s", prose.Quote(c.cell(row)), problem), row: row}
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
