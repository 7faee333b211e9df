package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestMeansOverPathsAgreeWithBruteForce(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 90)
		n, pairs := float64(g.NumNodes()), make([]int64, 90)
		if n < 3 || g.NumEdges() == 0 {
			return
		}
		var lengths []float64
		nearness, all := 0.0, allDistances(g)
		for _, d := range slices.Concat(all...) {
			if d == unreachable {
				continue
			}
			pairs[d]++
			if d > 0 {
				lengths = append(lengths, float64(d))
				nearness += 1 / float64(d)
			}
		}
		p := check.Must(stats.ShortestPaths(t.Context(), g, nil))
		check.Equal(r, "pairs", p.Pairs, pairs[:slices.Index(append(pairs, 0), 0)])
		betweenness := check.Must(stats.Betweenness(t.Context(), g))
		check.Near(r, "length", check.Defined(p.MeanLength()), stat.Mean(lengths, nil), 1e-12)
		check.Near(r, "efficiency", check.Defined(p.Efficiency()), nearness/n/(n-1), 1e-12)
		check.Near(r, "betweenness", check.Defined(p.MeanBetweenness()), stat.Mean(betweenness, nil), 1e-12)
		for v, d := range stats.Distances(g, 2) {
			check.Equal(r, "distance", int(d), map[bool]int{true: -1, false: all[2][v]}[all[2][v] == unreachable])
		}
	})
}

func TestBetweennessFromDisjointSourcesAveragesToTheWhole(t *testing.T) {
	g := testgraph.Planted(300, 1)
	sources, mean := stats.SampleNodes(g, 299, random.Seed(1)), make([]float64, 300)
	last := int32(299 * 300 / 2)
	for _, v := range sources {
		last -= v
	}
	for part := range slices.Chunk(append(sources, last), 100) {
		for v, b := range check.Must(stats.BetweennessFrom(t.Context(), g, part)) {
			mean[v] += b / 3
		}
	}
	check.Near(t, "betweenness", mean, check.Must(stats.Betweenness(t.Context(), g)), 1e-12)
}

func TestCountlessPathsAreRefused(t *testing.T) {
	var edges []graph.Edge // A chain of 1,100 squares, each of which doubles the paths.
	for v := int32(0); v < 3300; v += 3 {
		for _, side := range []int32{v + 1, v + 2} {
			edges = append(edges, graph.Edge{U: v, V: side}, graph.Edge{U: side, V: v + 3})
		}
	}
	g := check.Must(graph.New(3301, edges))
	check.Is(t, check.Err(stats.BetweennessFrom(t.Context(), g, []int32{0})), stats.ErrTooManyPaths)
	check.Says(t, check.Must(stats.Options{}.Distributions(t.Context(), g))[0].Betweenness.Undefined, "more than 1e308")
}

func TestBadOptionsAndSourcesAreNamed(t *testing.T) {
	g := testgraph.Parse("a-b-c")
	for cause, sources := range map[string][]int32{"no source": {}, "not one of the 3": {3}, "twice": {1, 1}} {
		check.Fails(t, check.Err(stats.ShortestPaths(t.Context(), g, sources)), cause)
		check.Fails(t, check.Err(stats.BetweennessFrom(t.Context(), g, sources)), cause)
	}
	for cause, o := range map[string]stats.Options{
		"full": {Set: "ful"}, "2 sources or more": {Sources: 1}, "both exact": {Exact: true, Sources: 9},
	} {
		check.Fails(t, check.Err(o.Summary(t.Context(), g)), cause)
		check.Fails(t, check.Err(o.Distributions(t.Context(), g)), cause)
	}
}

func TestCoresAndAssortativityAgreeWithGonum(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 40)
		want := make([]int32, g.NumNodes())
		_, shells := topo.DegeneracyOrdering(g.Gonum())
		for k, shell := range shells {
			for _, v := range shell {
				want[v.ID()] = int32(k)
			}
		}
		check.Equal(r, "cores", stats.Cores(g), want)
		var here, there []float64
		for e := range g.Edges() {
			du, dv := float64(g.Degree(int(e.U))), float64(g.Degree(int(e.V)))
			here = append(here, du, dv)
			there = append(there, dv, du)
		}
		got, defined := stats.Assortativity(g).Float()
		check.Equal(r, "defined", defined, here != nil && slices.Min(here) < slices.Max(here))
		if defined {
			check.Near(r, "assortativity", got, stat.Correlation(here, there, nil), 1e-12)
		}
	})
}

func TestTheTailFitFindsAPowerLawAboveAFlatHead(t *testing.T) {
	rng := random.Seed(1).Rand()
	zipf := rand.NewZipf(rng, 2.5, 8, 1e5) // P(8 + k) ∝ (8 + k)^-2.5.
	var edges []graph.Edge
	n := int32(0)
	for star := range 20_000 {
		degree, hub := 8+int(zipf.Uint64()), n
		if star%2 == 0 {
			degree = 2 + rng.IntN(6)
		}
		for n++; degree > 0; degree, n = degree-1, n+1 {
			edges = append(edges, graph.Edge{U: hub, V: n})
		}
	}
	tail := stats.FitTail(check.Must(graph.New(int(n), edges)))
	// The standard error is 1.5/√k: under 0.03 for any start up to 16, which 19 seeds in 20 give.
	check.Near(t, "exponent", check.Defined(tail.Exponent), 2.5, 0.1)
	check.Near(t, "start", check.Defined(tail.Start), 12, 4)
}

func TestFeatureCorrelationByHand(t *testing.T) {
	x := graph.Matrix{Rows: 4, Cols: 1, Data: []float32{1, 3, 14, 10}}
	labels := graph.Labels{Of: []int32{0, 0, graph.Unlabeled, graph.Unlabeled}, Classes: []string{"x"}}
	g := check.Must(check.Must(testgraph.Parse("a-b-c-d").WithFeatures(x)).WithLabels(labels))
	got := check.Defined(check.Must(stats.FeatureCorrelation(t.Context(), g)))
	check.Near(t, "correlation", got, (-1+2-4)/(1+2.5+4), 1e-12) // The residuals are −1, 1, 2 and −2.
}

func TestEveryCornerCaseGivesValuesOrReasons(t *testing.T) {
	accidents := []string{result.Number(math.NaN()).Reason(), result.Value{}.Reason()}
	for _, g := range testgraph.Ladder() {
		for _, set := range []stats.Set{stats.Full, stats.Paper} {
			for _, m := range check.Must(stats.Options{Set: set}.Summary(t.Context(), g)) {
				if slices.Contains(accidents, m.Value.Reason()) {
					t.Errorf("%s of %s is %v", m.Metric.Key, g.Name(), m.Value)
				}
			}
		}
	}
}

func TestEstimatesDoNotDependOnTheCores(t *testing.T) {
	g, o := testgraph.Planted(600, 1), stats.Options{Set: stats.Full, Sources: 300}
	check.SameOnAnyCores(t, "summary", func() string { return fmt.Sprint(check.Must(o.Summary(t.Context(), g))) })
	check.SameOnAnyCores(t, "distributions", func() string {
		return fmt.Sprint(check.Must(o.Distributions(t.Context(), g)))
	})
}
