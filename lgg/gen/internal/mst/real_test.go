package mst

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A realTable is some columns of the files in $LGG_DATA that match a pattern.
type realTable struct{ name, pattern, columns, label string }

var (
	twitch     = realTable{"twitch-engb", "twitch-engb/*_target.csv", "id days mature views partner", "mature"}
	nodeTables = []realTable{
		twitch,
		{"lastfm-asia", "lastfm-asia/*_target.csv", "target", "target"},
		{"deezer-europe", "deezer-europe/*_target.csv", "target", "target"},
		{"facebook-page", "facebook-page/*_target.csv", "facebook_id page_name page_type", "page_type"},
	}
)

// read returns the columns as text.
func (r realTable) read(tb testing.TB) table.Table {
	tb.Helper()
	t := table.Table{Label: r.label}
	for name := range strings.FieldsSeq(r.columns) {
		t.Columns = append(t.Columns, table.Column{Name: name, Kind: table.Text})
	}
	for _, path := range check.Must(filepath.Glob(testgraph.Data(tb, r.pattern))) {
		var text io.Reader = strings.NewReader(string(check.Must(os.ReadFile(path))))
		if strings.HasSuffix(path, ".gz") {
			text = check.Must(gzip.NewReader(text))
		}
		records := check.Must(csv.NewReader(text).ReadAll())
		for i, c := range t.Columns {
			field := slices.Index(records[0], c.Name)
			for _, record := range records[1:] {
				t.Columns[i].Texts = append(t.Columns[i].Texts, record[field])
			}
		}
	}
	return t
}

// BenchmarkNodeTables gives each column's error, as the median of five copies of a table of which nothing is declared.
func BenchmarkNodeTables(b *testing.B) {
	for _, r := range nodeTables {
		for _, epsilon := range []float64{1, 2, 4} {
			b.Run(r.name+"/epsilon="+whole(epsilon), func(b *testing.B) {
				original, errors := r.read(b), map[string][]float64{}
				for seed := range 5 {
					_, drawn := copyOf(b, original, shareOf(epsilon, seed))
					for i, c := range original.Columns {
						errors[c.Name] = append(errors[c.Name], errorOf(c, drawn.Columns[i]))
					}
				}
				reportMedians(b, errors)
			})
		}
	}
}

// BenchmarkShapes gives the same for made-up columns, in tables of five.
func BenchmarkShapes(b *testing.B) {
	for _, n := range []int{200, 1000, 7000, 30_000} {
		b.Run("rows="+whole(float64(n)), func(b *testing.B) {
			errors := map[string][]float64{}
			for seed := range 5 {
				inFives(b, n, seed, func(s shape, original, drawn table.Column) {
					errors[s.name] = append(errors[s.name], errorOf(original, drawn))
				})
			}
			reportMedians(b, errors)
		})
	}
}

func reportMedians(b *testing.B, figures map[string][]float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	for unit, values := range figures {
		b.ReportMetric(median(values), unit)
	}
}

// BenchmarkMillionRows fits and draws five columns of text: integers, cents, times, truth values and words.
func BenchmarkMillionRows(b *testing.B) {
	original := madeUp(1_000_000, 1, shapesNamed("views", "amount", "seen", "flag", "word"))
	for b.Loop() {
		copyOf(b, original, shareOf(2, 1))
	}
}
