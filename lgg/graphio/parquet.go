package graphio

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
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

// checkPages holds the sizes in each page's header to those in the file's footer,
// and to the file's length. Package parquet allocates whatever a page asks for.
func checkPages(data []byte, footer *pqformat.FileMetaData) error {
	var unpacked float64
	for _, group := range footer.RowGroups {
		for _, column := range group.Columns {
			chunk := column.MetaData
			start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
			if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > int64(len(data))-start {
				return damaged(errors.New("a column lies outside it"))
			}
			for rest := data[start:][:chunk.TotalCompressedSize]; len(rest) > 0; {
				var page pqformat.PageHeader
				reader := new(thrift.CompactProtocol).NewReaderFromBytes(rest)
				if err := thrift.NewDecoder(reader).Decode(&page); err != nil {
					return damaged(err)
				}
				rest = rest[reader.BytesRead():]
				if !pageFits(page, chunk, rest) {
					return damaged(errors.New("a page's sizes do not fit its column"))
				}
				rest = rest[page.CompressedPageSize:]
				unpacked += float64(page.UncompressedPageSize)
			}
		}
	}
	return sys.CheckMemory("its table", unpacked+64*float64(footer.NumRows)*float64(len(footer.Schema)))
}

func pageFits(page pqformat.PageHeader, chunk pqformat.ColumnMetaData, rest []byte) bool {
	within := func(size int32, limit int64) bool { return 0 <= size && int64(size) <= limit }
	v2 := page.DataPageHeaderV2.V
	levels := v2.DefinitionLevelsByteLength + v2.RepetitionLevelsByteLength // These are never packed.
	packed, unpacked := page.CompressedPageSize, page.UncompressedPageSize
	if !within(packed, int64(len(rest))) || !within(unpacked, chunk.TotalUncompressedSize) ||
		!within(levels, int64(packed)) ||
		!within(max(page.DataPageHeader.V.NumValues, v2.NumValues), chunk.NumValues) ||
		!within(page.DictionaryPageHeader.V.NumValues, 8*int64(unpacked)) {
		return false
	}
	if chunk.Codec == pqformat.Snappy && (!v2.IsCompressed.Valid || v2.IsCompressed.V) {
		size, _ := binary.Uvarint(rest[levels:packed]) // Snappy starts with the unpacked size.
		return size <= uint64(unpacked)
	}
	return true
}

func writeParquet(ctx context.Context, w *bufio.Writer, columns []table.Column) error {
	group := orderedGroup{Group: parquet.Group{}}
	var kinds []parquet.Kind
	for _, c := range columns {
		node := parquetNode(c)
		kinds = append(kinds, node.Type().Kind())
		group.Group[c.Name] = parquet.Optional(node)
		group.fields = append(group.fields, parquet.Group{c.Name: group.Group[c.Name]}.Fields()[0])
	}
	out := parquet.NewWriter(w, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy))
	rows := []parquet.Row{make(parquet.Row, len(columns))}
	for row := range columns[0].Len() {
		for i := range columns {
			rows[0][i] = parquet.NullValue().Level(0, 0, i)
			if c := &columns[i]; c.Has(row) {
				rows[0][i] = parquetValue(c, row, kinds[i]).Level(0, 1, i)
			}
		}
		if _, err := out.WriteRows(rows); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil { // Nothing reaches w before the end.
			return err
		}
	}
	return out.Close()
}

// An orderedGroup keeps its fields in our order, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetNode(c table.Column) parquet.Node {
	switch c.Kind {
	case table.Integer:
		return parquet.Int(64)
	case table.Real:
		return parquet.Leaf(parquet.DoubleType)
	case table.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case table.Date:
		if !strings.Contains(c.Layout, ":") && all(c.Integers, func(t int64) bool {
			return t%microsecondsPerDay == 0
		}) {
			return parquet.Date()
		}
		return parquet.TimestampAdjusted(parquet.Microsecond, strings.Contains(c.Layout, "07:00"))
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

func parquetValue(c *table.Column, row int, kind parquet.Kind) parquet.Value {
	switch kind {
	case parquet.Int64:
		return parquet.Int64Value(c.Integers[row])
	case parquet.Double:
		return parquet.DoubleValue(c.Reals[row])
	case parquet.Boolean:
		return parquet.BooleanValue(c.Integers[row] == 1)
	case parquet.Int32:
		return parquet.Int32Value(int32(c.Integers[row] / microsecondsPerDay))
	}
	return parquet.ByteArrayValue([]byte(c.Cell(row)))
}
