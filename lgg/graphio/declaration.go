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
		t.Column = t.AsIntegers()
		if t.Kind == table.Real {
			row := slices.IndexFunc(t.Reals, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) >= 1<<53 })
			return t, c.errorAt(row, c.blame(row, "is not a whole number of 64 bits"))
		}
	}
	t.Known = d.Known
	if err != nil {
		return t, err
	}
	if row, err := t.Contradiction(); err != nil {
		return t, c.errorAt(row, err)
	}
	return t, nil
}

// withoutBlanks empties the cells that stand for no value. The rest are then text of no kind.
func (d declaration) withoutBlanks(c rawColumn) rawColumn {
	if d.blank == "" {
		return c
	}
	c = c.asText()
	c.Column, c.cells = table.Column{Name: c.Name}, slices.Clone(c.cells)
	for row, cell := range c.cells {
		if wholeSpelling(cell) == d.blank {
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
	greatest := strconv.FormatInt(slices.Max(whole.Integers), 10)
	digits := len(greatest)
	compact, known := compactLayouts[digits]
	if !known || d.Kind == "" && digits != len("20060102") && digits != len("20060102150405") {
		return numbers
	}
	if _, err := time.Parse(compact.layout, greatest); err != nil {
		return numbers
	}
	dates, _, bad := rawColumn{Column: whole}.asText().datesAs(compact.layout)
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
