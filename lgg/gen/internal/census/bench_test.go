package census_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

var (
	epsilons = flag.String("epsilons", "2", "at which the benchmarks run")
	runs     = flag.Int("runs", 5, "of which they give the medians")
)

// printMedians prints, at each ε, the median size of each error. Ratios keep their side of 1.
func printMedians(b *testing.B, errorsAt func(epsilon float64, seed uint64) map[string]float64) {
	b.Helper()
	for epsilon := range strings.SplitSeq(*epsilons, ",") {
		all := map[string][]float64{}
		for seed := range *runs {
			for key, x := range errorsAt(check.Must(strconv.ParseFloat(epsilon, 64)), uint64(seed+1)) {
				all[key] = append(all[key], math.Abs(x))
			}
		}
		fmt.Printf("\n%s, ε = %s:", b.Name(), epsilon)
		for _, key := range slices.Sorted(maps.Keys(all)) {
			fmt.Printf(" %s %.3f;", key, slices.Sorted(slices.Values(all[key]))[len(all[key])/2])
		}
	}
	fmt.Println()
}

// BenchmarkTuning copies the graphs on which the method was tuned, with made-up columns.
func BenchmarkTuning(b *testing.B) {
	for name := range strings.FieldsSeq(`cora-npz pubmed ca-grqc amazon-photo amazon-computers github p2p-gnutella08
		facebook-combined minesweeper cit-hepth ogbn-arxiv`) {
		b.Run(name, func(b *testing.B) {
			testgraph.Data(b, name)
			g := withColumns(check.Must(dataset.Open(b.Context(), name, graphio.Options{})))
			printMedians(b, func(epsilon float64, seed uint64) map[string]float64 {
				h, _ := copyOf(b, g, epsilon, seed)
				return errorsOf(b, g, h)
			})
		})
	}
}

// BenchmarkPeople simulates releases of four graphs from their files, with no range or level declared.
func BenchmarkPeople(b *testing.B) {
	for _, files := range [][6]string{
		{"twitch-engb", "ENGB", "from", "to", "new_id", `label = "mature"` + "\ncolumns = { id = 'drop' }"},
		{"lastfm-asia", "lastfm_asia", "node_1", "node_2", "id", `label = "target"`},
		{"deezer-europe", "deezer_gendered", "node_1", "node_2", "id", `label = "target"`},
		{"facebook-page", "facebook", "id_1", "id_2", "id",
			`label = "page_type"` + "\ncolumns = { facebook_id = 'drop', page_name = 'drop' }"},
	} {
		b.Run(files[0], func(b *testing.B) {
			stem, schema := testgraph.Data(b, files[0])+"/"+files[1], filepath.Join(b.TempDir(), "graph.toml")
			check.OK(b, os.WriteFile(schema, fmt.Appendf(nil, "[tables.people]\nfile = %q\nid = %q\n%s\n"+
				"[tables.links]\nfile = %q\ndirected = false\nlinks = { %s = 'people', %s = 'people' }\n",
				stem+"_target.csv", files[4], files[5], stem+"_edges.csv", files[2], files[3]), 0o600))
			g := check.Must(dataset.Open(b.Context(), schema, graphio.Options{}))
			assortativity := check.Defined(stats.Assortativity(g))
			printMedians(b, func(epsilon float64, seed uint64) map[string]float64 {
				job := gen.Job{Generator: mosaic.Private{Unit: dp.Node, Epsilon: epsilon, Delta: 1e-6}, Original: g}
				h := check.Must(private.Run(b.Context(), job, dp.Terms{Simulate: true, Seed: &seed})).Graph
				errs := errorsOf(b, withoutIDs(g), withoutIDs(h))
				errs["degree assortativity"] = check.Defined(stats.Assortativity(h)) - assortativity
				return errs
			})
		})
	}
}

// withoutIDs returns a graph's skeleton and its columns, of which the label is a category.
func withoutIDs(g *graph.Graph) *graph.Graph {
	t := g.Table().Without(g.Table().ID)
	t.Columns = slices.Clone(t.Columns)
	for i, c := range t.Columns {
		if c.Name == t.Label {
			t.Columns[i] = table.Column{Name: c.Name, Kind: table.Category, Levels: g.Labels().Classes}
			t.Columns[i].Missing = c.Missing
			for v := range g.NumNodes() {
				t.Columns[i].Integers = append(t.Columns[i].Integers, int64(max(0, g.Label(v))))
			}
		}
	}
	t.Label = ""
	return check.Must(g.Topology().WithTable(t))
}

// BenchmarkRows copies two graphs of timed rows, whose columns are declared to have the ranges that they have.
func BenchmarkRows(b *testing.B) {
	for _, name := range []string{"collegemsg", "bitcoin-otc"} {
		b.Run(name, func(b *testing.B) {
			noTable := func(s *graph.NodeSet) { s.Table, s.Features = table.Table{}, graph.Matrix{} }
			g := testgraph.Edited(realtyped.Open(b, name), noTable, func(r *graph.Relation) {
				r.Table.Columns = slices.Clone(r.Table.Columns)
				for i, c := range r.Table.Columns {
					numbers := c.SortedNumbers()
					r.Table.Columns[i].Known = &table.Known{Range: []float64{numbers[0], numbers[len(numbers)-1]}}
				}
			})
			want := summaryOf(g)
			printMedians(b, func(epsilon float64, seed uint64) map[string]float64 {
				h, _ := copyOf(b, g, epsilon, seed)
				got, errs := summaryOf(h), errorsOf(b, g.Topology(), h.Topology())
				errs["rows"], errs["reciprocity"] = got.rows/want.rows, got.returned-want.returned
				for _, name := range want.columns.Names() {
					errs[name] = got.distance(want, name)
				}
				return errs
			})
		})
	}
}
