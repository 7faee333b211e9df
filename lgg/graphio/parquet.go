package graphio

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

func (f file) isParquet() bool { return f.extension() == ".parquet" || f.extension() == ".pq" }

// readParquetEdges reads an edge table whose ends are the usual columns, or else the first two.
func readParquetEdges(ctx context.Context, f file, options Options) (*draft, error) {
	d := &draft{}
	columns, err := d.readParquet(ctx, f)
	if err != nil {
		return nil, err
	}
	names := columnNames(columns)
	c := edgeColumns{header: names, source: 0, target: 1, weight: -1, width: len(names)}
	switch _, named := c.findNamedEnds([]record{{fields: names}}, Options{Source: options.Source, Target: options.Target}); {
	case named:
	case options.Source != "" || len(names) < 2:
		return nil, fmt.Errorf("an edge table needs a column for each end, and this has %s", prose.List(names))
	default:
		d.note("Took the columns %s and %s as the ends of each edge.", prose.Quote(names[0]), prose.Quote(names[1]))
	}
	if err := c.findWeight(nil, options.Weight, d); err != nil {
		return nil, err
	}
	d.noteColumns(c, 0)
	d.files.Edges.Separator = ""
	var coder idCoder
	for row, source := range columns[c.source].cells {
		target := columns[c.target].cells[row]
		if source == "" || target == "" {
			return nil, fmt.Errorf("row %d: an edge needs two nodes", row+1)
		}
		d.edges = append(d.edges, graph.Edge{U: coder.code(source), V: coder.code(target)})
	}
	coder.number(d)
	if c.weight >= 0 {
		if bad := d.setWeights(columns[c.weight].cells, 0, "."); bad != nil {
			return nil, columns[c.weight].errorAt(bad.row, bad)
		}
	}
	return d, nil
}

// readParquet reads the columns that hold one plain value in each row.
func (d *draft) readParquet(ctx context.Context, f file) (columns []rawColumn, err error) {
	data, err := f.bytes(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { // Package parquet trusts some of the lengths in a file.
		if problem := recover(); problem != nil {
			err = damaged(fmt.Errorf("%v", problem))
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkPages(data, file.Metadata()); err != nil {
		return nil, err
	}
	for _, column := range file.Root().Columns() {
		c, cell := parquetCells(column)
		if cell == nil {
			d.note("Ignored the column %s, which holds neither numbers, dates nor text.", prose.Quote(column.Name()))
			continue
		}
		if c.cells, err = readPages(ctx, column, cell, file.NumRows()); err != nil {
			return nil, cmp.Or(ctx.Err(), damaged(err))
		}
		if c.wordy && isPandasCategory(file, c.name) {
			c.declared.Kind = table.Category
		}
		columns = append(columns, c)
	}
	if columns == nil {
		return nil, errors.New("the table has no column of numbers, dates or text")
	}
	return columns, nil
}

func isPandasCategory(file *parquet.File, name string) bool {
	type column struct {
		Name string `json:"field_name"`
		Type string `json:"pandas_type"`
	}
	var metadata struct{ Columns []column }
	text, _ := file.Lookup("pandas")
	return json.Unmarshal([]byte(text), &metadata) == nil && slices.Contains(metadata.Columns, column{name, "categorical"})
}

func readPages(ctx context.Context, column *parquet.Column, cell func(parquet.Value) string, rows int64) ([]string, error) {
	var cells []string
	pages, values := column.Pages(), make([]parquet.Value, 1024)
	defer pages.Close()
	for ctx.Err() == nil && int64(len(cells)) < rows {
		page, err := pages.ReadPage()
		if err != nil {
			return nil, err
		}
		for reader := page.Values(); err == nil && int64(len(cells)) <= rows; {
			var n int
			if n, err = reader.ReadValues(values); n == 0 && err == nil {
				err = io.ErrNoProgress
			}
			for _, value := range values[:n] {
				if cells = append(cells, ""); !value.IsNull() {
					cells[len(cells)-1] = cell(value)
				}
			}
		}
		if parquet.Release(page); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	if int64(len(cells)) != rows {
		return nil, fmt.Errorf("the column %s has %d rows of %d", prose.Quote(column.Name()), len(cells), rows)
	}
	return cells, nil
}
