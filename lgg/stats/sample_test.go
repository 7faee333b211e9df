package stats

import (
	"fmt"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestIntervalsCoverTheExactValues(t *testing.T) {
	for _, name := range []string{"gostd", "cora"} {
		t.Run(name, func(t *testing.T) {
			if t.Setenv("LGG_HOME", t.TempDir()); name != "gostd" {
				testgraph.Data(t)
			}
			testCoverage(t, check.Must(dataset.Open(t.Context(), name, graphio.Options{})))
		})
	}
}

func testCoverage(t *testing.T, g *graph.Graph) {
	t.Helper()
	ctx := t.Context()
	list := func(p Paths, c closure, features result.Value) []result.Value {
		return []result.Value{p.MeanCloseness(), p.MeanBetweenness(), p.Efficiency(), p.MeanLength(), c.triangles, c.transitivity, c.averageClustering, features}
	}
	whole := check.Must(Options{Set: Full, Exact: true}.survey(ctx, g))
	truths := list(whole.paths, whole.closure, whole.features)
	covered := make([]int, len(truths))
	for seed := range uint64(300) {
		src := random.Seed(seed)
		for i, estimate := range list(
			check.Must(ShortestPaths(ctx, g, SampleNodes(g, leastSources, src))),
			check.Must(sampleClosure(ctx, g, 2000, src)), check.Must(featureCorrelation(ctx, g, 500, src)),
		) {
			truth, _ := truths[i].Float()
			if low, high := estimate.Bounds(); low <= truth && truth <= high {
				covered[i]++
			}
		}
	}
	t.Log("of 300:", covered)
	for i, count := range covered { // A true 95% interval falls outside 268 to 298 about twice in 100,000 runs.
		check.Near(t, fmt.Sprint("runs that cover estimate ", i), float64(count), 283, 15)
	}
}

func TestClusteringAtSomeNodesIsExact(t *testing.T) {
	g := testgraph.Planted(60, 1)
	all, nodes := check.Must(CountTriangles(t.Context(), g)).Clustering(), SampleNodes(g, 40, random.Seed(1))
	for i, got := range check.Must(clusteringAt(t.Context(), g, nodes)) {
		check.Equal(t, "clustering", got, all[nodes[i]])
	}
}

func TestOnlyWhatIsUnaffordableIsSampled(t *testing.T) {
	dense := testgraph.Joined(3200, func(u, v int) bool { return (u+v)%17 != 0 })
	check.Equal(t, "triangles are counted", []bool{
		Options{}.countsTriangles(testgraph.Planted(60, 1)), Options{}.countsTriangles(dense), Options{Exact: true}.countsTriangles(dense),
	}, []bool{true, false, true})
	check.Equal(t, "sources", []bool{Options{}.sources(dense) < 3200, Options{Exact: true}.sources(dense) < 3200}, []bool{true, false})
	check.SameOnAnyCores(t, "wedges", func() string { return fmt.Sprint(check.Must(sampleClosure(t.Context(), dense, 1<<16, random.Seed(1)))) })
}
