package frame

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A frame with more rows or columns than these is shown by its first and last.
const (
	mostRows, rowsAtEachEnd       = 60, 5
	mostColumns, columnsAtEachEnd = 24, 10
	mostLetters                   = 60 // Of a cell.
)

// Show returns the table that nb.Show displays: the first and last rows of a long frame, and its size.
func (f Frame) Show() []any {
	if f.err != nil {
		return []any{figure.Failed(f.err)}
	}
	return []any{f.preview()}
}

// String returns what Show does, as text.
func (f Frame) String() string {
	if f.err != nil {
		return f.err.Error()
	}
	return f.preview().String()
}

func (f Frame) preview() figure.Table {
	height, width := len(f.rows), len(f.columns)
	notes := []string{prose.Count(height, string(cmp.Or(f.unit, ofRows))) + " × " + prose.Count(width, "column")}
	if height > mostRows {
		f.rows = slices.Concat(f.rows[:rowsAtEachEnd], f.rows[height-rowsAtEachEnd:])
	}
	if width > mostColumns {
		notes = append(notes, "Not shown: "+prose.List(f.names()[columnsAtEachEnd:width-columnsAtEachEnd])+".")
		f.columns = slices.Concat(f.columns[:columnsAtEachEnd], f.columns[width-columnsAtEachEnd:])
	}
	shown, _ := f.Table() // The frame has no error.
	t := typeset(shown.Columns, mostLetters)
	gap := figure.Cell{Text: "…"}
	if width > mostColumns {
		t.Header = slices.Insert(t.Header, columnsAtEachEnd, gap.Text)
		t.Rows = mapped(t.Rows, func(row []figure.Cell) []figure.Cell {
			return slices.Insert(row, columnsAtEachEnd, gap)
		})
	}
	if height > mostRows && width > 0 {
		t.Rows = slices.Insert(t.Rows, rowsAtEachEnd, slices.Repeat([]figure.Cell{gap}, len(t.Header)))
	}
	t.Notes = slices.Concat(notes, f.skeletonNotes())
	return t
}

// typeset rounds numbers, and cuts text to so many letters. A missing value is a dash.
func typeset(columns []table.Column, letters int) (t figure.Table) {
	for _, c := range columns {
		if t.Rows == nil {
			t.Rows = make([][]figure.Cell, c.Len())
		}
		t.Header = append(t.Header, c.Name)
		text := speller(c)
		for row := range t.Rows {
			cell := figure.Cell{Text: "–", Numeric: contents(c) == "numbers"}
			if c.Has(row) {
				cell.Text = text(row)
			}
			if runes := []rune(cell.Text); len(runes) > letters {
				cell.Text = string(runes[:letters-1]) + "…"
			}
			t.Rows[row] = append(t.Rows[row], cell)
		}
	}
	return t
}

// speller returns what writes a row's value. Reals all have the decimals that give the largest four digits, and at
// least two, unless fewer are exact. One that is too small for those gets three digits.
func speller(c table.Column) func(row int) string {
	if c.Kind != table.Real {
		return c.Cell
	}
	largest, exact := 0.0, 0
	for _, x := range c.Reals {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		largest, exact = max(largest, math.Abs(x)), max(exact, len(fraction))
	}
	decimals := min(exact, max(2, 3-int(math.Floor(math.Log10(max(largest, 1e-6))))))
	return func(row int) string {
		x := c.Reals[row]
		isFaint := x != 0 && decimals < exact && math.Abs(x) < either(decimals == 2, 0.1, math.Pow10(-decimals))
		if isFaint || math.Abs(x) >= 1e15 {
			return fmt.Sprintf("%.3g", x)
		}
		return strconv.FormatFloat(x+0, 'f', decimals, 64)
	}
}
