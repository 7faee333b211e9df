//go:build integration

package stats_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// withDirections turns each edge one way, the other or both, at random, and shuffles the rows.
func withDirections(g *graph.Graph) (rows []graph.Edge) {
	rng := random.Seed(1).Rand()
	for e := range g.Edges() {
		both := []graph.Edge{e, {U: e.V, V: e.U}}
		rows = append(rows, [][]graph.Edge{both[:1], both[1:], both}[rng.IntN(3)]...)
	}
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// raceRelation gives the script the rows, and then the numbers.
func raceRelation(tb testing.TB, tasks []task, rows []graph.Edge, numbers ...int) (table string, ratios []float64) {
	tb.Helper()
	script := []string{"testdata/time_relations.py", filepath.Join(tb.TempDir(), "pairs")}
	check.OK(tb, os.WriteFile(script[1], check.Must(binary.Append(nil, binary.LittleEndian, rows)), 0o666))
	for _, number := range numbers {
		script = append(script, strconv.Itoa(number))
	}
	return raceScript(tb, tasks, script...)
}

// raceDirected takes distinct rows. The task "build" has all that each side makes of them before any other starts.
func raceDirected(tb testing.TB, n int, rows []graph.Edge) (table string, ratios []float64) {
	tb.Helper()
	var r *stats.Relation
	tasks := []task{
		{"build", 0, func() float64 {
			cites := graph.Relation{Name: "cites", Directed: true, Edges: rows}
			r = check.Must(stats.Of(check.Must(check.Must(graph.New(n, nil)).WithRelations(nil, cites)), ""))
			return float64(len(r.PairRows()))
		}},
		{"degrees", 0, func() float64 { return r.OutDegrees()[0] + r.InDegrees()[0] }},
		{"reciprocity", 1e-12, func() float64 { return check.Defined(r.Reciprocity()) }},
		{"strong", 0, func() float64 { return float64(len(r.StrongComponents().Sizes)) }},
		{"pagerank", 1e-6, func() float64 { return slices.Max(check.Must(r.PageRank(tb.Context()))) }},
		{"triads", 0, func() float64 {
			return check.Must(r.Triads(tb.Context())).Floats()[slices.Index(stats.TriadNames[:], "120C")]
		}},
	}
	if n > 10_000 { // The script leaves out the triads.
		tasks = tasks[:len(tasks)-1]
	}
	return raceRelation(tb, tasks, rows, n)
}

func TestIntegrationPeersGiveOurAnswersOnADirectedGraph(t *testing.T) {
	raceDirected(t, 2000, withDirections(testgraph.Planted(2000, 1)))
}

// BenchmarkRelations runs lgg beside NetworKit and igraph, with all cores: on ogbn-arxiv's citations, which have
// few cycles, on the same with random directions, on the ratings of Bitcoin OTC, and on the projections of MovieLens.
func BenchmarkRelations(b *testing.B) {
	run := func(name string, race func(b *testing.B) (string, []float64)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				table, ratios := race(b)
				fmt.Print(table)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(slices.Min(ratios), "least")
			}
		})
	}
	run("arxiv", func(b *testing.B) (string, []float64) {
		b.Helper()
		g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, "ogbn-arxiv"), graphio.Options{Directed: true}))
		return raceDirected(b, g.NumNodes(), g.Relations()[0].Edges)
	})
	run("turned", func(b *testing.B) (string, []float64) {
		b.Helper()
		g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, "ogbn-arxiv"), graphio.Options{}))
		return raceDirected(b, g.NumNodes(), withDirections(g))
	})
	run("bitcoin", func(b *testing.B) (string, []float64) {
		b.Helper()
		g := realtyped.Open(b, "bitcoin-otc")
		return raceDirected(b, g.NumNodes(), g.Relations()[0].Edges)
	})
	run("movielens", func(b *testing.B) (string, []float64) {
		b.Helper()
		g := realtyped.Open(b, "movielens-small")
		onto := func(set string) func() float64 {
			return func() float64 { return float64(check.Must(g.Project("", set)).NumEdges()) }
		}
		tasks := []task{{"onto sources", 0, onto("user")}, {"onto targets", 0, onto("movie")}}
		return raceRelation(b, tasks, g.Relations()[0].Edges, g.NumNodes(), len(g.NodeSets()[0].Nodes))
	})
}
