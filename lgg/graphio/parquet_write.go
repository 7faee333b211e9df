package graphio

// Package parquet has a writer, but linking it adds a fifth to the time of every notebook cell that loads a graph.
// So flat tables are put together here, from its structures.

import (
	"bufio"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/snappy"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/lgg-go/lggbench/lgg/table"
)

// writeParquet writes one row group of optional columns, in plain pages that Snappy compresses.
func (f tableForm) writeParquet(ctx context.Context, w *bufio.Writer, columns []table.Column) error {
	const magic = "PAR1"
	group := pqformat.RowGroup{NumRows: int64(columns[0].Len())}
	schema := []pqformat.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(len(columns)))}}
	offset := int64(len(magic))
	_, _ = w.WriteString(magic) // It keeps the first error.
	for _, c := range mapped(columns, asStored) {
		kind := parquetTypeOf(c, f.Cells[c.Name].Parquet, f.rounds)
		chunk, err := writeParquetChunk(ctx, w, c, kind)
		if err != nil {
			return err
		}
		chunk.DataPageOffset = offset
		offset += chunk.TotalCompressedSize
		schema = append(schema, kind.SchemaElement)
		group.Columns = append(group.Columns, pqformat.ColumnChunk{MetaData: chunk})
		group.TotalByteSize += chunk.TotalUncompressedSize
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &pqformat.FileMetaData{
		Version: 1, Schema: schema, NumRows: group.NumRows, RowGroups: []pqformat.RowGroup{group}, CreatedBy: "lgg",
	})
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	return err
}

// writeParquetChunk writes a column's pages, and returns all that the footer says of them but their offset.
func writeParquetChunk(
	ctx context.Context, w *bufio.Writer, c table.Column, kind parquetType,
) (pqformat.ColumnMetaData, error) {
	chunk := pqformat.ColumnMetaData{
		Type: kind.Type.V, Encoding: []pqformat.Encoding{pqformat.Plain, pqformat.RLE},
		PathInSchema: []string{c.Name}, Codec: pqformat.Snappy, NumValues: int64(c.Len()),
	}
	for first := 0; first < c.Len() && ctx.Err() == nil; {
		page, rows := parquetPage(c, kind, first)
		first += rows
		packed := snappy.Encode(nil, page)
		header, err := thrift.Marshal(new(thrift.CompactProtocol), &pqformat.PageHeader{
			Type: pqformat.DataPage, UncompressedPageSize: int32(len(page)), CompressedPageSize: int32(len(packed)),
			CRC: int32(crc32.ChecksumIEEE(packed)),
			DataPageHeader: thrift.New(pqformat.DataPageHeader{
				NumValues: int32(rows), Encoding: pqformat.Plain,
				DefinitionLevelEncoding: pqformat.RLE, RepetitionLevelEncoding: pqformat.RLE,
			}),
		})
		if err != nil {
			return chunk, err
		}
		_, _ = w.Write(append(header, packed...))
		chunk.TotalUncompressedSize += int64(len(header) + len(page))
		chunk.TotalCompressedSize += int64(len(header) + len(packed))
	}
	return chunk, ctx.Err()
}

// parquetPage encodes about a megabyte of a column from a row onwards: a bit for each row, which is set
// if it has a value, and then those values.
func parquetPage(c table.Column, kind parquetType, first int) (page []byte, rows int) {
	const mostBytes, mostRows = 1 << 20, 1 << 17
	var present, values []byte
	for count := 0; first+rows < c.Len() && rows < mostRows && len(values) < mostBytes; rows++ {
		row := first + rows
		present = appendBit(present, rows, c.Has(row))
		if !c.Has(row) {
			continue
		}
		if kind.encode != nil {
			values = kind.encode(values, row)
			continue
		}
		switch kind.Type.V {
		case pqformat.Int64:
			values = binary.LittleEndian.AppendUint64(values, uint64(c.Integers[row]))
		case pqformat.Double:
			values = binary.LittleEndian.AppendUint64(values, math.Float64bits(c.Reals[row]))
		case pqformat.Boolean:
			values = appendBit(values, count, c.Integers[row] == 1)
		case pqformat.Int32:
			values = binary.LittleEndian.AppendUint32(values, uint32(c.Integers[row]/microsecondsPerDay))
		default:
			text := c.Cell(row)
			values = append(binary.LittleEndian.AppendUint32(values, uint32(len(text))), text...)
		}
		count++
	}
	run := binary.AppendUvarint(nil, uint64(len(present))<<1|1) // It opens one run of packed bits.
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(run)+len(present))), run, present, values),
		rows
}

// appendBit appends to so many bits, which fill each byte from its lowest.
func appendBit(bits []byte, count int, set bool) []byte {
	if count%8 == 0 {
		bits = append(bits, 0)
	}
	if set {
		bits[count/8] |= 1 << (count % 8)
	}
	return bits
}

// parquetElement gives a column's type. Text and days also get their older annotation, which some readers need.
func parquetElement(c table.Column) pqformat.SchemaElement {
	element := pqformat.SchemaElement{Name: c.Name, RepetitionType: thrift.New(pqformat.Optional)}
	isDay := func(t int64) bool { return t%microsecondsPerDay == 0 }
	switch {
	case c.Kind == table.Integer:
		element.Type = thrift.New(pqformat.Int64)
		element.LogicalType.Value = &pqformat.IntType{BitWidth: 64, IsSigned: true}
	case c.Kind == table.Real:
		element.Type = thrift.New(pqformat.Double)
	case c.Kind == table.Boolean:
		element.Type = thrift.New(pqformat.Boolean)
	case c.Kind == table.Date && !strings.Contains(c.Layout, ":") && all(c.Integers, isDay):
		element.Type, element.ConvertedType = thrift.New(pqformat.Int32), thrift.New(deprecated.Date)
		element.LogicalType.Value = &pqformat.DateType{}
	case c.Kind == table.Date:
		unit := pqformat.TimeUnit{Value: &pqformat.MicroSeconds{}}
		element.Type = thrift.New(pqformat.Int64)
		element.LogicalType.Value = &pqformat.TimestampType{IsAdjustedToUTC: isZoned(c), Unit: unit}
	default:
		element.Type, element.ConvertedType = thrift.New(pqformat.ByteArray), thrift.New(deprecated.UTF8)
		element.LogicalType.Value = &pqformat.StringType{}
	}
	return element
}

// zoneInLayout matches each way in which a layout gives an offset or names a zone.
var zoneInLayout = regexp.MustCompile(`[-Z]07|MST`)

// isZoned reports whether a column's times are instants, and not readings of some local clock.
func isZoned(c table.Column) bool {
	return zoneInLayout.MatchString(c.Layout) || c.Notation != nil && zoneInLayout.MatchString(c.Notation.Layout)
}
