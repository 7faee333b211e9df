package graphio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The memory that a value of a column, and an element of a list, take by the time that they are part of a graph.
const bytesPerCell, bytesPerElement = 64, 32

// A storedTable is a table in a typed format: Parquet or a NumPy array, in one file or in a folder of parts.
type storedTable struct {
	rows    int
	columns []storedColumn
	ignored []string // The names of columns that hold neither numbers, dates nor text.
}

// A storedColumn has a value, or a list of numbers, in each row.
type storedColumn struct {
	rawColumn       // Of lists, all their elements in order.
	lengths   []int // Of each row's list, or noList. It is nil for single values.
	isRange   bool  // It is the rows' numbers, which the file does not store.
}

const noList = -1

// isStored reports whether a file's name shows a typed table.
func (f file) isStored() bool {
	return slices.Contains(parquetExtensions, f.extension()) || f.extension() == ".npy"
}

func readStoredFile(ctx context.Context, f file) (*storedTable, error) {
	data, err := f.bytes(ctx)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte(npyMagic)) {
		return arrayTable(data)
	}
	return readParquet(ctx, data)
}

// readStored reads a typed file, or a folder of them.
func (d *draft) readStored(ctx context.Context, f file) (t *storedTable, err error) {
	if f.isFolder() {
		t, err = readStoredParts(ctx, f)
	} else {
		t, err = readStoredFile(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range t.ignored {
		d.note("Ignored the column %s, which holds neither numbers, dates nor text.", prose.Quote(name))
	}
	return t, nil
}

// readStoredEdges returns the columns that may hold an edge's ends and weight. A list of two integers gives two.
func (d *draft) readStoredEdges(ctx context.Context, f file) ([]rawColumn, error) {
	t, err := d.readStored(ctx, f)
	if err != nil {
		return nil, err
	}
	d.settleEdgeIndex(t)
	var columns []rawColumn
	for _, c := range t.columns {
		switch {
		case c.lengths == nil:
			columns = append(columns, c.rawColumn)
		case c.width() == 2 && c.Kind == table.Integer:
			columns = append(columns, c.elements()...)
		default:
			d.note("Ignored the column %s of the edges, which holds lists.", prose.Quote(c.Name))
		}
	}
	return namedApart(columns)
}

// readStoredNodes returns a node table's columns. Lists of one length give a column of real numbers for each place.
func (d *draft) readStoredNodes(ctx context.Context, f file, nodes map[string]int, id string) ([]rawColumn, error) {
	t, err := d.readStored(ctx, f)
	if err != nil {
		return nil, err
	}
	if err := d.settleNodeIndex(t, nodes, id); err != nil {
		return nil, err
	}
	var columns []rawColumn
	for _, c := range t.columns {
		switch width := c.width(); {
		case c.lengths == nil:
			columns = append(columns, c.rawColumn)
		case width == 0:
			d.note("Ignored the column %s, whose lists are empty or differ in length.", prose.Quote(c.Name))
		case width > maxFeatures:
			return nil, tooManyFeatures(width)
		default:
			what := fmt.Sprintf("a table of %d by %d", t.rows, width)
			if err := sys.CheckMemory(what, bytesPerElement*float64(t.rows+bytesPerCell)*float64(width)); err != nil {
				return nil, err
			}
			c.rawColumn = c.asReals()
			columns = append(columns, c.elements()...)
			d.note("Took the lists in %s as %s.", prose.Quote(c.Name), prose.Count(width, "column"))
		}
	}
	return namedApart(columns)
}

// width returns the length that all its lists have, or 0.
func (c *storedColumn) width() (width int) {
	for _, length := range c.lengths {
		if length == 0 || length != noList && width != 0 && length != width {
			return 0
		}
		width = max(width, length)
	}
	return width
}

// elements returns a column for each place in lists of one length, called NAME_0 and so on.
func (c *storedColumn) elements() []rawColumn {
	columns := make([]rawColumn, c.width())
	rows := make([]int, len(c.lengths))
	for place := range columns {
		at := place
		for row, length := range c.lengths {
			rows[row] = -1
			if length != noList {
				rows[row] = at
				at += length
			}
		}
		columns[place] = c.rows(rows)
		columns[place].Name = c.Name + "_" + strconv.Itoa(place)
	}
	return columns
}

func namedApart(columns []rawColumn) ([]rawColumn, error) {
	if columns == nil {
		return nil, errors.New("the table has no column of numbers, dates or text")
	}
	taken := map[string]bool{}
	for i, c := range columns {
		name := cmp.Or(validText(c.Name), "column"+strconv.Itoa(i+1))
		for taken[name] {
			name += "_" + strconv.Itoa(i+1)
		}
		taken[name] = true
		columns[i].Name = name
	}
	return columns, nil
}

// readStoredParts matches the parts' columns by name. One that a part lacks is missing in its rows.
func readStoredParts(ctx context.Context, folder file) (*storedTable, error) {
	parts, err := folder.parts(ctx)
	if err != nil {
		return nil, err
	}
	var tables []*storedTable
	var size float64
	for _, p := range parts {
		t, err := readStoredFile(ctx, p.file)
		if err != nil {
			return nil, inFile(p.path, err)
		}
		for _, key := range p.keys {
			if t.find(key.name) < 0 {
				c := textColumn(key.name, slices.Repeat([]string{key.value}, t.rows))
				t.columns = append(t.columns, storedColumn{rawColumn: c})
			}
		}
		tables = append(tables, t)
		size += t.size()
		if err := sys.CheckMemory("the table of its parts", size); err != nil {
			return nil, err
		}
	}
	return stackedTables(tables)
}

// size returns about how many bytes the table takes by the time that it is part of a graph.
func (t *storedTable) size() float64 {
	size := 0
	for _, c := range t.columns {
		size += bytesPerCell*t.rows + bytesPerElement*max(0, c.len()-t.rows)
		for _, cell := range c.cells {
			size += len(cell)
		}
	}
	return float64(size)
}

func (t *storedTable) find(name string) int {
	return slices.IndexFunc(t.columns, func(c storedColumn) bool { return c.Name == name })
}

func stackedTables(tables []*storedTable) (*storedTable, error) {
	whole := &storedTable{}
	var names []string
	found := map[string]map[int]storedColumn{} // By name, and then by table.
	for i, t := range tables {
		whole.rows += t.rows
		whole.ignored = append(whole.ignored, t.ignored...)
		for _, c := range t.columns {
			if found[c.Name] == nil {
				found[c.Name] = map[int]storedColumn{}
				names = append(names, c.Name)
			}
			found[c.Name][i] = c
		}
	}
	slices.Sort(whole.ignored)
	whole.ignored = slices.Compact(whole.ignored)
	size := bytesPerCell * float64(whole.rows+len(tables)) * float64(len(names))
	if err := sys.CheckMemory("the table of its parts", size); err != nil {
		return nil, err
	}
	for _, name := range names {
		c, err := stackedColumn(tables, found[name])
		if err != nil {
			return nil, fmt.Errorf("the column %s %w", prose.Quote(name), err)
		}
		c.Name = name
		whole.columns = append(whole.columns, c)
	}
	return whole, nil
}

func stackedColumn(tables []*storedTable, found map[int]storedColumn) (whole storedColumn, err error) {
	hasLists := false
	for _, c := range found {
		hasLists = hasLists || c.lengths != nil
		whole.isRange = whole.isRange || c.isRange
	}
	var pieces []rawColumn
	for i, t := range tables {
		c, has := found[i]
		switch {
		case hasLists && c.lengths == nil && !c.isEmpty():
			return whole, errors.New("holds lists in some parts, and single values in others")
		case hasLists && c.lengths == nil:
			whole.lengths = append(whole.lengths, slices.Repeat([]int{noList}, t.rows)...)
		case !has:
			pieces = append(pieces, textColumn("", make([]string, t.rows)))
		default:
			whole.lengths = append(whole.lengths, c.lengths...)
			pieces = append(pieces, c.rawColumn)
		}
	}
	whole.rawColumn = stacked(pieces)
	if hasLists && !whole.isStored() {
		return whole, errors.New("holds lists of one type in some parts, and of another in others")
	}
	return whole, nil
}
