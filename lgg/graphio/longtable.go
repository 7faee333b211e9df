package graphio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// bytesPerLongCell is about the most that a cell of a long table takes on its way into a graph.
const bytesPerLongCell = 16

// A wantedColumn says what to make of a column of a long table, and then holds that.
type wantedColumn struct {
	name string
	declaration
	dropped   bool
	asCells   bool     // Its cells are wanted as they are spelled, as a key's are.
	notesOdd  bool     // Those of its cells are wanted that are read as something else than they say.
	coder     *idCoder // If it holds the ids of some nodes.
	onlyCodes bool     // It holds nothing else.
	noNode    string   // What the schema says stands for an empty link.

	codes  []int32
	cells  rawColumn
	odd    []rowValue
	stored rawColumn // As a typed format has it.
	column table.Column
	guess  string
	style  valueStyle
}

func (w *wantedColumn) hasValues() bool { return !w.dropped && !w.onlyCodes }

// code codes a cell with an id, and notes the first that may be a mark for none.
func (w *wantedColumn) code(cell string) int32 {
	if w.style.Missing == "" && (cell == w.noNode || isMissingMark(cell)) {
		w.style.Missing = strings.Clone(cell) // The clone lets go of the file.
	}
	if cell == w.noNode {
		cell = ""
	}
	return w.coder.code(cell)
}

// readLong reads the rest of a table into one wanted column for each of its own, and returns the number of rows.
// Beside the file's text, it takes 4 or 8 bytes for a cell, and a string for each different word.
func (r *tableReader) readLong(ctx context.Context, wanted []*wantedColumn) (rows int, err error) {
	if r.stored != nil {
		return r.stored[0].len(), r.takeStored(ctx, wanted)
	}
	most := min(strings.Count(r.rest, "\n"), len(r.rest)/2) + 1
	size := bytesPerLongCell * float64(most) * float64(r.width)
	if err := sys.CheckMemory("a table of "+prose.Count(most, "row"), size); err != nil {
		return 0, err
	}
	columns := make([]*longColumn, len(wanted))
	for i, w := range wanted {
		if w.coder != nil {
			w.codes = make([]int32, 0, most)
		}
		if w.hasValues() {
			columns[i] = r.newLongColumn(w, most, w.asCells)
		}
	}
	start := r.scanner
	if rows, err = r.scanLong(wanted, columns); err != nil {
		return 0, err
	}
	if err := r.rescan(start, wanted, columns); err != nil {
		return 0, err
	}
	for i, w := range wanted {
		if !w.hasValues() {
			continue
		}
		if w.asCells {
			w.cells = columns[i].raw()
			w.cells.lines = slices.Clone(r.rowLines)
		}
		t, err := columns[i].typed()
		if err := errors.Join(err, ctx.Err()); err != nil {
			return 0, err
		}
		w.odd = columns[i].odd
		w.style, columns[i] = columns[i].valueStyle(), nil
		r.keep(w, t)
	}
	return rows, nil
}

func (r *tableReader) newLongColumn(w *wantedColumn, rows int, keepsCells bool) *longColumn {
	c := &longColumn{different: textColumn(w.name, nil), declared: w.declaration, rows: rows, keepsCells: keepsCells}
	c.different.separator, c.notesOdd = r.separator, w.notesOdd && !w.asCells
	return c
}

func (r *tableReader) keep(w *wantedColumn, t typedColumn) {
	w.guess = t.guess
	noteGuess(&r.reading, w.name, t.guess)
	w.column = t.Column
	w.column.Name = w.name
	if t.note != "" {
		r.note("%s", t.note)
	}
}

// rescan reads again, cell by cell, the columns whose later rows contradicted their first.
func (r *tableReader) rescan(start scanner, wanted []*wantedColumn, columns []*longColumn) error {
	again, needed := make([]*longColumn, len(columns)), false
	for i, c := range columns {
		if c != nil && c.needsCells() {
			columns[i] = r.newLongColumn(wanted[i], c.rows, true)
			again[i], needed = columns[i], true
		}
	}
	if !needed {
		return nil
	}
	second := *r
	second.draft, second.scanner = &draft{schema: r.schema}, start // Its notes have been made.
	_, err := second.scanLong(nil, again)
	return err
}

func (r *tableReader) scanLong(wanted []*wantedColumn, columns []*longColumn) (rows int, err error) {
	keepsLines := slices.ContainsFunc(wanted, func(w *wantedColumn) bool { return w.asCells })
	r.fields = nil // They may be a sample's.
	for r.next() {
		isRow, err := r.readLongRecord()
		if err != nil {
			return 0, err
		}
		if !isRow {
			continue
		}
		rows++
		for i, w := range wanted {
			if w.coder == nil {
				continue
			}
			w.codes = append(w.codes, w.code(r.field(i)))
			if err := w.coder.checkRoom(); err != nil {
				return 0, err
			}
		}
		for i, c := range columns {
			if c != nil {
				c.add(r.field(i), r.line)
			}
		}
		if keepsLines {
			r.rowLines = append(r.rowLines, r.line)
		}
	}
	if rows > math.MaxInt32 {
		return 0, fmt.Errorf("its rows are %w of %d", ErrLimit, math.MaxInt32)
	}
	return rows, r.err
}

// readLongRecord skips comments, repeated headers and a spreadsheet's totals.
func (r *tableReader) readLongRecord() (isRow bool, err error) {
	switch {
	case isComment(r.raw):
		return false, nil
	case r.schema != nil:
	case r.header == nil && hasCommentMark(r.raw) && (!r.markedIDs || len(r.fields) != r.width):
		r.commented++
		return false, nil
	case len(r.header) > 1 && r.field(1) == r.header[1] && r.repeatsHeader() &&
		(r.ends[0] != 1 || r.field(r.ends[1]) == r.header[r.ends[1]]): // One cell is not enough.
		r.note("Skipped line %d, which repeats the header.", r.line)
		return false, nil
	case r.ofEdges && len(r.rest) < 64 && r.isTotal(r.field(r.ends[0]), r.field(r.ends[1])):
		r.note("Skipped line %d, which gives totals.", r.line)
		return false, nil
	}
	if r.ofEdges && len(r.fields) > r.width && isComment(r.fields[r.width]) {
		return true, nil
	}
	return true, r.checkWidth(len(r.fields))
}

func (r *tableReader) takeStored(ctx context.Context, wanted []*wantedColumn) error {
	for i, w := range wanted {
		c := r.stored[i]
		c.Name = w.name
		if w.noNode != "" {
			w.codes = mapped(c.asText().cells, w.code)
		} else if w.coder != nil {
			w.codes = w.coder.codesOf(c)
		}
		w.stored = c
		if w.asCells {
			w.cells = c.asText()
		}
		if !w.hasValues() {
			continue
		}
		t, err := w.typed(c)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		w.style.words = isWords(t.Column)
		r.keep(w, t)
	}
	return nil
}

// codesOf codes each row of a column. A missing value has the code of "".
func (c *idCoder) codesOf(column rawColumn) []int32 {
	codes := make([]int32, column.len())
	for row := range codes {
		if column.Kind == table.Integer && column.Has(row) && uint64(column.Integers[row]) <= math.MaxInt32 {
			codes[row] = int32(column.Integers[row])
		} else {
			codes[row] = c.code(column.text(row))
		}
	}
	return codes
}

// valuesOf returns the table of the columns that have values.
func valuesOf(wanted []*wantedColumn) (t table.Table) {
	for _, w := range wanted {
		if w.hasValues() {
			t.Columns = append(t.Columns, w.column)
		}
	}
	return t
}
