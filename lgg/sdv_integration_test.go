//go:build integration

package lgg_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

var (
	sdvPython = flag.String("sdv-python", "", "a Python that has sdv, sdmetrics and pyarrow")
	sdvFolder = flag.String("sdv-folder", "", "where to keep the inputs and SDV's copies for later runs")
)

// An sdvCase is the part of a dataset that both synthesizers get. HMA refuses more than five tables or two levels of
// links, and fits a model for each row of a parent, which takes long.
type sdvCase struct {
	name      string
	relations []string // Those to keep; by default all.
	thinned   string   // A node set, of which a random share is kept.
	share     float64
	columns   int // How many to keep of each edge list; by default all.
}

var sdvCases = []sdvCase{
	{name: "hospital-contacts"},
	{name: "nba"},
	{name: "dblp-hetero", relations: []string{"paper_author", "paper_conference"}, thinned: "paper", share: 0.15},
	{name: "bank", relations: []string{"transfers", "payments"}},
	{name: "us-flights-2010"},
	{name: "movielens-small", thinned: "movie", share: 0.25},
	{name: "nycflights13", thinned: "plane", share: 0.15},
	{name: "atp-tennis", columns: 14},
}

// input has whole keys, as SDV needs: it lacks the ids that no table lists, and the rows that then lack a link.
func (c sdvCase) input(b *testing.B) *graph.Graph {
	b.Helper()
	g, rng := typedDataset(b, c.name), random.Seed(1).Rand()
	if c.relations != nil {
		g = check.Must(g.Select(c.relations...))
	}
	if c.columns > 0 {
		g = testgraph.Edited(g, nil, func(r *graph.Relation) {
			r.Table.Columns, r.Rules = r.Table.Columns[:c.columns], nil
		})
	}
	isKept := make([]bool, g.NumNodes())
	for _, s := range g.NodeSets() {
		isWhole := s.Unlisted == nil || s.Listed() == 0 // A set without a file has the ids that its links use.
		for row, v := range s.Nodes {
			isKept[v] = (isWhole || !s.Unlisted[row]) && (s.Name != c.thinned || rng.Float64() < c.share)
		}
	}
	for _, r := range slices.DeleteFunc(slices.Clone(g.Relations()), func(r graph.Relation) bool { return !r.Link }) {
		linked := make([]bool, g.NumNodes())
		for _, e := range r.Edges {
			linked[e.U] = isKept[e.V]
		}
		for _, v := range check.Must(g.NodeSet(r.From)).Nodes {
			isKept[v] = isKept[v] && linked[v]
		}
	}
	var nodes []int
	for v, kept := range isKept {
		if kept {
			nodes = append(nodes, v)
		}
	}
	return check.Must(g.Induced(nodes))
}

// BenchmarkBesideSDV gives the same tables to SDV's HMASynthesizer and to Mosaic, both with their defaults, and scores
// the copies with SDMetrics. Times are those of the CPU, without reading and writing.
func BenchmarkBesideSDV(b *testing.B) {
	if *sdvPython == "" {
		b.Skip("name a Python with -sdv-python")
	}
	root := cmp.Or(*sdvFolder, b.TempDir())
	for _, c := range sdvCases {
		b.Run(c.name, func(b *testing.B) {
			original := filepath.Join(root, c.name, "real")
			if _, err := os.Stat(original); err != nil {
				saveAsParquet(b, c.input(b), original)
			}
			b.Run("sdv", func(b *testing.B) { benchmarkSDV(b, original, filepath.Join(root, c.name, "sdv")) })
			b.Run("mosaic", func(b *testing.B) { benchmarkMosaic(b, original, filepath.Join(b.TempDir(), "copy")) })
		})
	}
}

func benchmarkSDV(b *testing.B, original, synthetic string) {
	b.Helper()
	times := filepath.Join(synthetic, "times.json")
	if _, err := os.Stat(times); err != nil {
		runSDVScript(b, "draw", original, synthetic)
	}
	reportFigures(b, check.Must(os.ReadFile(times)))
	reportFigures(b, runSDVScript(b, "score", original, synthetic))
}

func benchmarkMosaic(b *testing.B, original, synthetic string) {
	b.Helper()
	g := check.Must(lgg.Load(b.Context(), original))
	start := cpuSeconds()
	model := check.Must(lgg.Fit(b.Context(), g, mosaic.Mosaic{}, lgg.Seed(1)))
	fitted := cpuSeconds()
	drawn := check.Must(lgg.Sample(b.Context(), model, gen.SizeFor(model, g), lgg.Seed(1)))
	b.ReportMetric(fitted-start, "fit-cpu-s")
	b.ReportMetric(cpuSeconds()-fitted, "sample-cpu-s")
	saveAsParquet(b, drawn, synthetic)
	reportFigures(b, runSDVScript(b, "score", original, synthetic))
}

func saveAsParquet(b *testing.B, g *graph.Graph, folder string) {
	b.Helper()
	check.OK(b, os.MkdirAll(filepath.Dir(folder), 0o777))
	check.Must(graphio.Destination{Path: folder, Tables: "parquet"}.Write(b.Context(), g))
}

func runSDVScript(b *testing.B, step, original, synthetic string) []byte {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), *sdvPython, "testdata/time_sdv.py", step, original, synthetic)
	var messages strings.Builder
	cmd.Stderr = &messages
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "PYTHONHASHSEED=0")
	printed, err := cmd.Output()
	if err != nil {
		b.Fatalf("%v: %s", err, messages.String()[max(0, messages.Len()-2000):])
	}
	return printed
}

func reportFigures(b *testing.B, text []byte) {
	b.Helper()
	var figures map[string]float64
	check.OK(b, json.Unmarshal(text, &figures))
	b.ReportMetric(0, "ns/op")
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}
