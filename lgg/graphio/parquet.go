package graphio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

var parquetExtensions = []string{".parquet", ".pq"}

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
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkPages(data, file.Metadata()); err != nil {
		return nil, err
	}
	for _, column := range file.Root().Columns() {
		c := textColumn(column.Name(), nil)
		add := c.parquetAppender(column)
		if add == nil {
			d.note("Ignored the column %s, which holds neither numbers, dates nor text.", prose.Quote(c.Name))
			continue
		}
		if err := readPages(ctx, column, file.NumRows(), add); err != nil {
			return nil, err
		}
		if c.isString && isPandasCategory(file, c.Name) {
			c.Kind = table.Category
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
	err := json.Unmarshal([]byte(text), &metadata)
	return err == nil && slices.Contains(metadata.Columns, column{name, "categorical"})
}

// readPages hands each of a column's values to add. There must be one for each row.
func readPages(ctx context.Context, column *parquet.Column, rows int64, add func(parquet.Value)) error {
	pages := column.Pages()
	defer pages.Close()
	values := make([]parquet.Value, 1024)
	for left := rows; left != 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		page, err := pages.ReadPage()
		if err != nil {
			return damaged(err)
		}
		for reader := page.Values(); err == nil; {
			var n int
			n, err = reader.ReadValues(values)
			for _, value := range values[:n] {
				add(value)
			}
			left -= int64(n)
			if left < 0 || n == 0 && err == nil {
				err = fmt.Errorf("the column %s should have %d rows", prose.Quote(column.Name()), rows)
			}
		}
		parquet.Release(page)
		if !errors.Is(err, io.EOF) {
			return damaged(err)
		}
	}
	return nil
}
