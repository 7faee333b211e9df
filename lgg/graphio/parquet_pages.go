package graphio

import (
	"cmp"
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	pqformat "github.com/parquet-go/parquet-go/format"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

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
