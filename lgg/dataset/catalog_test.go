package dataset_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestRealGraphsGiveThePeersStatistics(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	for name, want := range testgraph.Reference(t) {
		if strings.HasSuffix(name, "-hetero") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			g, err := dataset.Open(t.Context(), name, graphio.Options{})
			check.OK(t, err)
			checkStatistics(t, g, want)
			classes, _ := want["classes"].(float64)
			check.Equal(t, "classes", len(g.Labels().Classes), int(classes))
		})
	}
}

func checkStatistics(t *testing.T, g *graph.Graph, want map[string]any) {
	t.Helper()
	histogram, searched := want["distance_histogram"].([]any)
	for _, m := range check.Must(stats.Options{Set: stats.Full, Exact: searched}.Summary(t.Context(), g)) {
		got, defined := m.Value.Float()
		if number, known := want[m.Metric.Key].(float64); known {
			check.Equal(t, m.Metric.Key+" is defined", defined, true)
			check.Near(t, m.Metric.Key, got, number, 1e-9*math.Abs(number)+1e-12)
		} else if estimate, known := want[m.Metric.Key+"_estimate"].(map[string]any); known { // Misses once in 15,000.
			low, high := m.Value.Bounds()
			check.Near(t, m.Metric.Key, any(got), estimate["value"],
				4*math.Hypot(estimate["standard_error"].(float64), (high-low)/3.92))
		} else if m.Metric.Key == "edge_homophily" {
			check.Equal(t, "homophily without labels", defined, false)
		}
	}
	check.Equal(t, "7-stars and 2-triangles",
		[]any{stats.CountStars(g, 7).String(), check.Must(stats.CountKTriangles(t.Context(), g, 2)).String()},
		[]any{want["stars_7"], want["triangles_2"]})
	if searched && g.NumNodes() < 30_000 {
		var pairs []any
		for _, count := range check.Must(stats.ShortestPaths(t.Context(), g, nil)).Pairs[1:] {
			pairs = append(pairs, float64(count/2))
		}
		check.Equal(t, "pairs at each distance", pairs, histogram)
	}
	if printed, known := want["mean_eigenvector_centrality_networkx_tol_1e-3"].(float64); known {
		got := check.Defined(check.Must(stats.Options{Set: stats.Paper}.Summary(t.Context(), g))[10].Value)
		check.Near(t, "the paper's GloEC", got, printed, 1e-12)
	}
}

func TestFeaturesAndPublicSplits(t *testing.T) {
	testgraph.Data(t)
	t.Setenv("LGG_HOME", t.TempDir())
	for name, want := range map[string][]int{
		"cora": {1433, 140, 500, 1000}, "pubmed": {0, 60, 500, 1000}, "flickr": {0, 44625, 22312, 22313},
		"amazon-photo": {745, 0, 0, 0}, "twitch-engb": {3170, 0, 0, 0},
	} {
		g := check.Must(dataset.Open(t.Context(), name, graphio.Options{}))
		check.Equal(t, name, []int{g.Features().Cols, len(g.Labeled(graph.Train)), len(g.Labeled(graph.Validation)),
			len(g.Labeled(graph.Test))}, want)
		check.Equal(t, name+" says that it lacks features",
			strings.Contains(strings.Join(g.Notes(), " "), "no features"), want[0] == 0)
	}
}

func TestTheBuiltInGraph(t *testing.T) {
	g := check.Must(dataset.Open(t.Context(), "gostd", graphio.Options{}))
	check.Equal(t, "graph", g.String(), "gostd: 2257 nodes, 6319 edges, 256 features, 8 classes")
}

func TestAnUnknownNameSaysWhereToLook(t *testing.T) {
	check.Fails(t, check.Err(dataset.Open(t.Context(), "kora", graphio.Options{})), "neither a file nor a dataset")
}

// BenchmarkSecondLoad times a load that finds the parsed arrays.
func BenchmarkSecondLoad(b *testing.B) {
	testgraph.Data(b)
	b.Setenv("LGG_HOME", b.TempDir())
	for _, name := range []string{"amazon-photo", "ogbn-arxiv", "com-dblp", "github"} {
		b.Run(name, func(b *testing.B) {
			check.Must(dataset.Open(b.Context(), name, graphio.Options{}))
			for b.Loop() {
				check.Must(dataset.Open(b.Context(), name, graphio.Options{}))
			}
		})
	}
}
