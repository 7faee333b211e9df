package graphio_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// With the most rows, every column takes more than one page.
func TestAnotherReaderGetsEveryValueOfOurParquet(t *testing.T) {
	type record struct {
		Count *int64     `parquet:"count"`
		Share *float64   `parquet:"share"`
		Flag  *bool      `parquet:"flag"`
		Time  *time.Time `parquet:"time,timestamp(microsecond)"`
		Name  *string    `parquet:"name"`
	}
	for _, rows := range []int{0, 1, 9, 140_001} {
		count, share := table.Column{Name: "count", Kind: table.Integer}, table.Column{Name: "share", Kind: table.Real}
		flag := table.Column{Name: "flag", Kind: table.Boolean, Levels: []string{"false", "true"}}
		when, name := table.Column{Name: "time", Kind: table.Date}, table.Column{Name: "name", Kind: table.Text}
		want, missing := make([]record, rows), make([]bool, rows)
		for i := range rows {
			r := record{new(int64(-i) << 40), new(float64(i) / 7), new(i%3 == 0),
				new(time.UnixMicro(int64(i + 1)).UTC()),
				new(fmt.Sprint("né ", i))}
			count.Integers, share.Reals = append(count.Integers, *r.Count), append(share.Reals, *r.Share)
			flag.Integers, when.Integers = append(flag.Integers, int64(1-min(i%3, 1))),
				append(when.Integers, int64(i+1))
			name.Texts = append(name.Texts, *r.Name)
			missing[i] = i%5 == 2
			if !missing[i] {
				want[i] = r
			}
		}
		columns := []table.Column{count, share, flag, when, name}
		for i := range columns {
			columns[i].Missing = missing
		}
		path := filepath.Join(t.TempDir(), "table.parquet")
		check.OK(t, graphio.Destination{Path: path}.WriteTable(t.Context(), columns, false))
		got := check.Must(parquet.ReadFile[record](path))
		check.Equal(t, fmt.Sprint(rows, " rows are read back"), reflect.DeepEqual(append([]record{}, got...), want),
			true)
	}
}

func TestParquetIsWrittenBackWithItsTypes(t *testing.T) {
	type record struct {
		From  int32   `parquet:"a"`
		To    string  `parquet:"b"`
		Small int16   `parquet:"small"`
		Share float32 `parquet:"share"`
		Sum   [3]byte `parquet:"sum,decimal(2:6)"`
		Sent  int64   `parquet:"sent,timestamp(millisecond)"`
		Seen  int64   `parquet:"seen,timestamp(nanosecond)"`
		Day   string  `parquet:"day"`
	}
	want := []record{
		{1, "2", -300, 0.1, [3]byte{0, 1, 2}, 1_700_000_000_123, 1_700_000_000_000_123_000, "2024-01-31"},
		{2, "3", 7, -2.5, [3]byte{255, 255, 1}, -5, 1000, "2024-02-01"},
	}
	original := parquetWith(want)
	g := payments(`file = "pay.parquet"`, files{"pay.parquet": original}).graph(t, ".", graphio.Options{})
	checkRoundTrip(t, g)
	path := filepath.Join(folderOf(t, g, ""), "pay.parquet")
	check.Equal(t, "rows", check.Must(parquet.ReadFile[record](path)), want)
	typesIn := func(text string) (types []string) {
		for _, f := range check.Must(parquet.OpenFile(strings.NewReader(text), int64(len(text)))).Schema().Fields() {
			types = append(types, fmt.Sprint(f.Type().Kind(), f.Type()))
		}
		return types
	}
	check.Equal(t, "types", typesIn(filesIn(filepath.Dir(path))["pay.parquet"]), typesIn(original))
}
