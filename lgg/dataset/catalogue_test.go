package dataset_test

import (
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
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
			for _, m := range check.Must(stats.Summary(t.Context(), g)) {
				got, defined := m.Value.Float()
				number, known := want[m.Metric.Key].(float64)
				check.Equal(t, m.Metric.Key+" is defined", defined, known)
				check.Near(t, m.Metric.Key, got, number, 1e-6)
			}
			classes, _ := want["classes"].(float64)
			check.Equal(t, "classes", len(g.Labels().Classes), int(classes))
		})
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
		check.Equal(t, name, []int{g.Features().Cols, len(g.Labeled(graph.Train)), len(g.Labeled(graph.Validation)), len(g.Labeled(graph.Test))}, want)
		check.Equal(t, name+" says that it lacks features", strings.Contains(strings.Join(g.Notes(), " "), "no features"), want[0] == 0)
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
