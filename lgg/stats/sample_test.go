package stats

import (
	"fmt"
	"maps"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestIntervalsCoverTheExactValues(t *testing.T) {
	for _, name := range []string{"gostd", "cora"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("LGG_HOME", t.TempDir())
			if name != "gostd" {
				testgraph.Data(t)
			}
			testCoverage(t, check.Must(dataset.Open(t.Context(), name, graphio.Options{})))
		})
	}
}

func testCoverage(t *testing.T, g *graph.Graph) {
	t.Helper()
	ctx := t.Context()
	o := Options{Exact: true, Set: Full}
	truths := values{}
	for _, m := range check.Must(o.Summary(ctx, g)) {
		truths[m.Metric.Key] = m.Value
	}
	covered := map[string]int{}
	for seed := range uint64(300) {
		src := random.Seed(seed)
		p := check.Must(ShortestPaths(ctx, g, SampleNodes(g, leastSources, src)))
		estimates := check.Must(sampleWedges(ctx, g, 2000, src))
		maps.Copy(estimates, values{
			"mean_closeness":      p.MeanCloseness(),
			"mean_betweenness":    p.MeanBetweenness(),
			"global_efficiency":   p.Efficiency(),
			"mean_path_length":    p.MeanLength(),
			"feature_correlation": check.Must(featureCorrelation(ctx, g, 500, src)),
		})
		for key, estimate := range estimates {
			truth := check.Defined(truths[key])
			if low, high := estimate.Bounds(); low <= truth && truth <= high {
				covered[key]++
			}
		}
	}
	check.Equal(t, "estimates", len(covered), 8)
	for key, count := range covered { // A true 95% interval falls outside 268 to 298 about twice in 100,000 runs.
		check.Near(t, "runs that cover "+key, float64(count), 283, 15)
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
	usual, exact := Options{}, Options{Exact: true}
	check.Equal(t, "a sparse graph's triangles are counted", usual.countsTriangles(testgraph.Planted(60, 1)), true)
	check.Equal(t, "a dense graph's are", usual.countsTriangles(dense), false)
	check.Equal(t, "on request they are", exact.countsTriangles(dense), true)
	check.Equal(t, "sources", []bool{usual.sources(dense) < 3200, exact.sources(dense) < 3200}, []bool{true, false})
	check.SameOnAnyCores(t, "wedges", func() string {
		return fmt.Sprint(check.Must(sampleWedges(t.Context(), dense, 1<<16, random.Seed(1))))
	})
}
