package graphio_test

import (
	"fmt"
	"path/filepath"
	"reflect"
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
