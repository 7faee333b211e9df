package graphio_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	pqformat "github.com/parquet-go/parquet-go/format"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

func parquetWith[Row any](rows []Row, options ...parquet.WriterOption) string {
	var out strings.Builder
	check.Must(0, parquet.Write(&out, rows, options...))
	return out.String()
}

func withRawFooter(body string, footer []byte) string {
	return body + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

// withFooter returns a Parquet file whose footer has been changed.
func withFooter(text string, change func(*pqformat.FileMetaData)) string {
	end := len(text) - 8
	start := end - int(binary.LittleEndian.Uint32([]byte(text[end:])))
	var footer pqformat.FileMetaData
	check.Must(0, thrift.Unmarshal(new(thrift.CompactProtocol), []byte(text[start:end]), &footer))
	change(&footer)
	return withRawFooter(text[:start], check.Must(thrift.Marshal(new(thrift.CompactProtocol), &footer)))
}

// A madeUpCodec packs pages under a codec's name in a way of its own.
type madeUpCodec struct {
	compress.Codec
	name pqformat.CompressionCodec
	pack func(page []byte) []byte
}

func (c madeUpCodec) CompressionCodec() pqformat.CompressionCodec { return c.name }

// Encode copies, since the writer reuses what it is given.
func (c madeUpCodec) Encode(to, page []byte) ([]byte, error) {
	return append(to[:0], c.pack(page)...), nil
}

// hadoopLZ4 writes frames of two blocks.
var hadoopLZ4 = madeUpCodec{&parquet.Lz4Raw, pqformat.Lz4, func(page []byte) (packed []byte) {
	for frame := range slices.Chunk(page, 64) {
		packed = binary.BigEndian.AppendUint32(packed, uint32(len(frame)))
		for block := range slices.Chunk(frame, 32) {
			block = check.Must(parquet.Lz4Raw.Encode(nil, block))
			packed = append(binary.BigEndian.AppendUint32(packed, uint32(len(block))), block...)
		}
	}
	return packed
}}

var everyCodec = []compress.Codec{
	&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw, hadoopLZ4,
	madeUpCodec{&parquet.Lz4Raw, pqformat.Lz4, func(page []byte) []byte {
		return check.Must(parquet.Lz4Raw.Encode(nil, page))
	}},
}

// An encodedRow has a column in every encoding.
type encodedRow struct {
	ID     int64    `parquet:"id,plain"`
	Delta  int64    `parquet:"delta,delta,optional"`
	Short  int32    `parquet:"short,delta"`
	Coded  int32    `parquet:"coded,dict,optional"`
	Split  float64  `parquet:"split_real,split"`
	Flag   *bool    `parquet:"flag"`
	Plain  string   `parquet:"plain,plain"`
	Length string   `parquet:"length"`
	Prefix string   `parquet:"prefix,delta"`
	Level  string   `parquet:"level,dict"`
	List   []uint16 `parquet:"list,list"`
}

func TestParquetInEveryCodecAndEncoding(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		rows := make([]encodedRow, rapid.IntRange(2, 300).Draw(t, "rows"))
		seeds := rapid.SliceOfN(rapid.Int64(), 1, 20).Draw(t, "values")
		var want []string
		for i := range rows {
			x := seeds[i*i/7%len(seeds)]
			text := fmt.Sprintf("w%dw", x)
			rows[i] = encodedRow{
				ID: int64(i + 1), Short: int32(x), Split: float64(int16(x)) + 0.5,
				Plain: text, Length: text, Prefix: text, Level: text, List: []uint16{uint16(x), 3},
			}
			delta, coded, flag := "", "", ""
			if x%3 != 0 && int32(x) != 0 { // A zero is written as a null.
				rows[i].Delta, rows[i].Coded, rows[i].Flag = x, int32(x), new(x < 0)
				delta, coded, flag = fmt.Sprint(x), fmt.Sprint(int32(x)), fmt.Sprint(x < 0)
			}
			want = append(want, fmt.Sprintln(i+1, delta, int32(x), coded, rows[i].Split, flag, text, text, text, text,
				fmt.Sprint(uint16(x), ".0"), "3.0"))
		}
		g, err := readWithParquet(parquetWith(rows,
			parquet.Compression(rapid.SampledFrom(everyCodec).Draw(t, "codec")),
			parquet.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "page version")),
			parquet.PageBufferSize(rapid.IntRange(200, 4000).Draw(t, "page size")),
			parquet.MaxRowsPerRowGroup(rapid.Int64Range(60, 400).Draw(t, "group size"))))
		check.OK(t, err)
		for v := range rows {
			var cells []any
			for _, c := range g.Table().Columns {
				cells = append(cells, c.Cell(v))
			}
			check.Equal(t, "row", fmt.Sprintln(cells...), want[v])
		}
	})
}

func TestMoreParquetTypes(t *testing.T) {
	type place struct {
		Town string `parquet:"town"`
		Zip  int32  `parquet:"zip"`
	}
	type row struct {
		ID    int64            `parquet:"id"`
		Half  [2]byte          `parquet:"half"`
		Null  *int32           `parquet:"null"`
		Small int8             `parquet:"small,dict"`
		Big   uint64           `parquet:"big"`
		Whole int64            `parquet:"whole,decimal(0:18)"`
		Wide  [9]byte          `parquet:"wide,decimal(1:20)"`
		Spark deprecated.Int96 `parquet:"spark"`
		Clock int32            `parquet:"clock,time(millisecond)"`
		Latin string           `parquet:"latin"`
		Home  *place           `parquet:"home"`
		Extra map[string]int32 `parquet:"extra"`
	}
	minusTwo := [9]byte{255, 255, 255, 255, 255, 255, 255, 255, 254}
	text := asParquet(
		row{1, [2]byte{0, 0xb8}, nil, -5, 20240101, -7, minusTwo, deprecated.Int96{1e9, 0, 2440587}, 34200e3, "Ren\xe9",
			&place{"Oslo", 150}, nil},
		row{ID: 2, Half: [2]byte{0, 0x7e}, Spark: deprecated.Int96{2: 2440588}, Clock: 1, Latin: "Ren\xe8"})
	g := check.Must(readWithParquet(withFooter(text, func(footer *pqformat.FileMetaData) {
		footer.Schema[2].LogicalType.Value = &pqformat.Float16Type{}
		footer.Schema[3].LogicalType.Value = &pqformat.NullType{}
	})))
	check.Equal(t, "columns", columns(g), []string{
		"id integer 1|2", "half real -0.5|", "null text |", "small integer -5|0", "big integer 20240101|0",
		"whole integer -7|0", "wide real -0.2|0.0", "spark date 1969-12-31 00:00:01|1970-01-01 00:00:00",
		"clock date 09:30:00|00:00:00.001", `latin text Ren\xe9|Ren\xe8`, "home.town text Oslo|",
		"home.zip integer 150|",
	})
	check.Says(t, allNotes(g), `Ignored the column "extra"`)
	for _, name := range []string{"g", "g.npz"} {
		path := filepath.Join(t.TempDir(), name)
		check.Must(graphio.Write(t.Context(), path, g))
		back := check.Must(graphio.Read(t.Context(), path, graphio.Options{}))
		check.Equal(t, "features from "+name, back.Features(), g.Features())
	}
}

func TestParquetIDsStayApart(t *testing.T) {
	type blobs struct{ Source, Target []byte }
	type fixed struct{ Source, Target [2]byte }
	type moments struct {
		Source int64            `parquet:"source,timestamp(nanosecond)"`
		Target deprecated.Int96 `parquet:"target"`
	}
	type pairs struct {
		Edge []int64 `parquet:"edge,list"`
	}
	const second = "1970-01-01T00:00:00.00000000"
	times := asParquet(moments{1, deprecated.Int96{2, 0, 2440588}})
	checkReadings(t, "g.parquet", []reading{
		{text: asParquet(blobs{[]byte("a\x80"), []byte("a\x81")}, blobs{[]byte("Zoë"), []byte{0}}),
			want: "0x6180-0x6181, Zoë-0x00"},
		{text: asParquet(fixed{[2]byte{0, 1}, [2]byte{255, 1}}), want: "0x0001-0xff01"},
		{text: times, want: second + "1Z-" + second + "2Z"},
		{text: asParquet(pairs{[]int64{1, 2}}, pairs{[]int64{2, 3}}), want: "1-2, 2-3"},
	})

	type node struct {
		ID  int64 `parquet:"id,timestamp(nanosecond)"`
		Age int64 `parquet:"age"`
	}
	folder := files{"g/edges.parquet": times, "g/nodes.parquet": asParquet(node{2, 20})}
	check.Equal(t, "columns", columns(check.Must(folder.read("g", graphio.Options{}))),
		[]string{"id text " + second + "2Z|" + second + "1Z", "age integer 20|"})
}

type sparkVector struct {
	Type    int8      `parquet:"type"`
	Size    *int32    `parquet:"size"`
	Indices []int32   `parquet:"indices,list"`
	Values  []float64 `parquet:"values,list"`
}

type rowWithVector struct {
	ID     int64       `parquet:"id"`
	Vector sparkVector `parquet:"v"`
}

var sparkVectors = []rowWithVector{
	{1, sparkVector{0, new(int32(3)), []int32{2}, []float64{5}}}, {2, sparkVector{1, nil, nil, []float64{1, 2, 3}}},
}

func TestParquetListsAreFeatures(t *testing.T) {
	type row struct {
		ID        int64     `parquet:"id"`
		Age       int64     `parquet:"age"`
		Embedding []float32 `parquet:"embedding,list"`
		Bits      []bool    `parquet:"bits"`
		Friends   []int64   `parquet:"friends,list"`
		Words     []string  `parquet:"words,list"`
	}
	g := check.Must(readWithParquet(asParquet(
		row{2, 40, []float32{0.5, 0.1}, []bool{true}, []int64{1}, []string{"a"}},
		row{1, 30, []float32{-1, 2}, []bool{false}, []int64{2, 3}, []string{"b"}})))
	check.Equal(t, "columns", g.Table().Names(), []string{"id", "age", "embedding_0", "embedding_1", "bits_0"})
	check.Equal(t, "features", g.Features().Data, []float32{40, 0.5, 0.1, 1, 30, -1, 2, 0})
	check.Says(t, allNotes(g), `"friends", whose lists are empty or differ in length`, `Ignored the column "words"`)

	type optional struct {
		ID   int64      `parquet:"id"`
		List []*float64 `parquet:"list,list,optional"`
	}
	g = check.Must(readWithParquet(asParquet(optional{1, nil}, optional{2, []*float64{nil, new(3.0)}})))
	check.Equal(t, "with nulls", columns(g)[1:], []string{"list_0 real |", "list_1 real |3.0"})

	g = check.Must(readWithParquet(asParquet(sparkVectors...)))
	check.Equal(t, "Spark's vectors", g.Features().Data, []float32{0, 0, 5, 1, 2, 3})
	outside := rowWithVector{1, sparkVector{0, new(int32(2)), []int32{2}, []float64{5}}}
	check.Is(t, check.Err(readWithParquet(asParquet(outside))), graphio.ErrDamaged)
}

func withRangeIndex(name string, start, stop, step int) parquet.WriterOption {
	return parquet.KeyValueMetadata("pandas", fmt.Sprintf(
		`{"index_columns": [{"kind": "range", "name": %s, "start": %d, "stop": %d, "step": %d}],
		"columns": [{"field_name": "zip", "pandas_type": "categorical"}]}`, name, start, stop, step))
}

func TestTheIndexOfPandas(t *testing.T) {
	type aged struct {
		Age int64 `parquet:"age"`
	}
	type member struct {
		Member int64 `parquet:"member"`
	}
	type user struct {
		ID int64 `parquet:"user_id"`
	}
	type indexed struct {
		Member int64 `parquet:"member"`
		Index  int64 `parquet:"__index_level_0__"`
	}
	type zipped struct {
		Zip int64 `parquet:"zip"`
	}
	ages := []aged{{30}, {40}}
	for i, c := range []struct{ text, id, want, fails string }{
		{text: asParquet(indexed{1, 17}, indexed{2, 1}), want: "member integer 1|2"},
		{text: asParquet(indexed{30, 2}, indexed{40, 1}), want: "member integer 30|40, __index_level_0__ integer 2|1"},
		{text: asParquet(indexed{1, 2}, indexed{2, 1}), id: "member", want: "member integer 1|2"},
		{text: asParquet(indexed{1, 2}, indexed{2, 1}), fails: "set the option id"},
		{text: parquetWith(ages, withRangeIndex(`"person"`, 2, 0, -1)), want: "age integer 30|40, person integer 2|1"},
		{text: parquetWith(ages, withRangeIndex("null", 1, 3, 1)), want: "id integer 1|2, age integer 30|40"},
		{text: parquetWith(ages, withRangeIndex("null", 0, 2, 1)), fails: "no value in the column"},
		{text: parquetWith(ages, withRangeIndex("null", 1, 9, 1)), fails: "no value in the column"},
		{text: parquetWith([]member{{2}, {9}}, withRangeIndex("null", 1, 3, 1)), want: "member integer 2|9|1"},
		{text: parquetWith([]user{{8}, {9}}, withRangeIndex("null", 1, 3, 1)), fails: "to that column or to index"},
		{text: parquetWith([]user{{8}, {9}}, withRangeIndex("null", 1, 3, 1)), id: "index",
			want: "index integer 1|2, user_id integer 8|9"},
		{text: parquetWith([]zipped{{150}, {9}}, withRangeIndex(`"id"`, 1, 3, 1)),
			want: "zip category 150|9, id integer 1|2"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			folder := files{"g/edges.csv": "from,to\n1,2\n", "g/nodes.parquet": c.text}
			g, err := folder.read("g", graphio.Options{ID: c.id})
			if c.fails != "" {
				check.Fails(t, err, c.fails)
				return
			}
			check.OK(t, err)
			check.Equal(t, "columns", strings.Join(columns(g), ", "), c.want)

			to := graphio.Destination{Path: filepath.Join(t.TempDir(), "g"), Tables: "parquet"}
			check.Must(to.Write(t.Context(), g))
			back := check.Must(graphio.Read(t.Context(), to.Path, graphio.Options{}))
			check.Equal(t, "columns read back", columns(back), columns(g))
		})
	}
}

func TestTheIndexOfAnEdgeTable(t *testing.T) {
	type filtered struct {
		Index int64 `parquet:"__index_level_0__"`
		A, B  int64
	}
	type stacked struct {
		Weight float64 `parquet:"weight"`
		Row    int64   `parquet:"__index_level_0__"`
		Column int64   `parquet:"__index_level_1__"`
	}
	type half struct{ Target int64 }
	checkReadings(t, "g.parquet", []reading{
		{text: asParquet(filtered{17, 1, 2}), want: "1-2"},
		{text: asParquet(stacked{0.5, 1, 2}), want: "1-2 0.5"},
		{text: parquetWith([]half{{5}, {6}}, withRangeIndex(`"source"`, 0, 2, 1)), want: "0-5, 1-6"},
	})
}

func TestAStoredIndexOfEdgesIsKeptOrSaidToBeIgnored(t *testing.T) {
	type row struct {
		Source, Target int64
		Index          string `parquet:"__index_level_0__"`
	}
	f := files{
		"e.parquet":  asParquet(row{1, 2, "ann@example.com"}),
		"graph.toml": "[tables.e]\nfile = 'e.parquet'\nlinks = { Source = 'n', Target = 'n' }\n[tables.n]\n",
	}
	check.Says(t, notesOf(f.graph(t, "e.parquet", graphio.Options{})), "Ignored the unnamed index")
	for name, options := range map[string]graphio.Options{"e.parquet": {Directed: true}, "graph.toml": {}} {
		check.Equal(t, name, testgraph.Rows(f.graph(t, name, options), ""), []string{"1 2 ann@example.com"})
	}
}

type parquetEdge struct{ Source, Target int64 }

func TestParquetThatDeclaresTooMuch(t *testing.T) {
	edges := []parquetEdge{{1, 2}, {2, 3}}
	text := parquetWith(edges)
	withRows := func(rows int64) string {
		return withFooter(text, func(footer *pqformat.FileMetaData) {
			group := &footer.RowGroups[0]
			group.NumRows, group.Columns[0].MetaData.NumValues, group.Columns[1].MetaData.NumValues = rows, rows, rows
		})
	}
	readings := []reading{
		{text: withRows(1e15), is: sys.ErrNoMemory},
		{text: withRows(3), is: graphio.ErrDamaged},
		{text: withRows(1), is: graphio.ErrDamaged},
		{text: withFooter(text, func(footer *pqformat.FileMetaData) {
			footer.RowGroups[0].Columns[0].MetaData.TotalUncompressedSize = 1e15
		}), is: sys.ErrNoMemory},
		{text: withFooter(text, func(footer *pqformat.FileMetaData) {
			group := pqformat.SchemaElement{Name: "a", NumChildren: thrift.New[int32](1)}
			footer.Schema = append(slices.Repeat([]pqformat.SchemaElement{group}, 1000), footer.Schema...)
		}), fails: "limit of 100 levels"},
		{text: withRawFooter("PAR1", bytes.Repeat([]byte{0x1c}, 1<<20)), fails: "limit of 100 levels"},
		{text: withRawFooter("PAR1", []byte("\x15\x02\x19\xfc\xff\xff\xff\xff\x07\x00")), is: graphio.ErrDamaged},
		{text: text[:len(text)-1], is: graphio.ErrDamaged},
		{text: "PAR1\xff\xff\xff\xffPAR1", is: graphio.ErrDamaged},
		{text: strings.Replace(text, "\x03\x00\x00\x00\x00\x00\x00\x00", "\x04\x00\x00\x00\x00\x00\x00\x00", 3),
			fails: "checksum"},
		{text: "PARE", fails: "encrypted"},
		{text: parquetWith(edges,
			parquet.Compression(madeUpCodec{&parquet.Snappy, pqformat.LZO, slices.Clone[[]byte]})),
			fails: "the codec LZO"},
	}
	for _, codec := range everyCodec[1:6] { // Each page unpacks to far more than it says.
		bomb := check.Must(codec.Encode(nil, make([]byte, 32<<20)))
		lying := madeUpCodec{codec, codec.CompressionCodec(), func([]byte) []byte { return bomb }}
		readings = append(readings, reading{
			text: parquetWith(edges, parquet.Compression(lying)), is: graphio.ErrDamaged,
		})
	}
	if size := allocated(func() { checkReadings(t, "g.parquet", readings) }); size > 30<<20 {
		t.Errorf("%d bytes were allocated", size)
	}
}
