package graph_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestNewAgreesWithAMapOfPairs(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 12).Draw(t, "nodes")
		node := rapid.Int32Range(0, int32(n-1))
		var edges []graph.Edge
		weights, want := []float64{}, map[graph.Edge]float64{}
		for range rapid.IntRange(0, 60).Draw(t, "edges") {
			u, v, w := node.Draw(t, "u"), node.Draw(t, "v"), rapid.Float64Range(-5, 5).Draw(t, "weight")
			edges = append(edges, graph.Edge{U: u, V: v})
			weights = append(weights, w)
			pair := graph.Edge{U: min(u, v), V: max(u, v)}
			if old, seen := want[pair]; u != v && (!seen || w > old) {
				want[pair] = w
			}
		}
		g := check.Must(graph.NewWeighted(n, edges, weights))
		check.Equal(t, "edges", maps.Collect(g.Edges()), want)
		check.Equal(t, "count", g.NumEdges(), len(want))
		for u := range n {
			check.Equal(t, "sorted", slices.IsSorted(g.Neighbors(u)), true)
			for v := range n {
				_, joined := want[graph.Edge{U: int32(min(u, v)), V: int32(max(u, v))}]
				check.Equal(t, "HasEdge", g.HasEdge(u, v), joined)
			}
		}
	})
}

func TestNewAgreesWithSortingOnLargeGraphs(t *testing.T) {
	// Keys of two to four digits, and on each side of 31 bits.
	for _, n := range []int{300, 70_000, 1<<18 - 1, 1 << 18, 5_000_000} {
		rng, want := random.Seed(1).Rand(), []uint64{}
		edges := make([]graph.Edge, 150_000)
		for i := range edges {
			u, v := rng.IntN(1+rng.IntN(n)), rng.IntN(n)>>rng.IntN(24) // With hubs, loops and repeats.
			edges[i] = graph.Edge{U: int32(u), V: int32(v)}
			if u != v {
				want = append(want, uint64(u)<<32|uint64(v), uint64(v)<<32|uint64(u))
			}
		}
		slices.Sort(want)
		g, got := check.Must(graph.New(n, edges)), []uint64{}
		for u := range n {
			for _, v := range g.Neighbors(u) {
				got = append(got, uint64(u)<<32|uint64(v))
			}
		}
		check.Equal(t, "the same arcs in the same order", slices.Equal(got, slices.Compact(want)), true)
	}
}

func TestUnionPutsAGraphBackTogether(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Bare(t, 15)
		var halves [2][]graph.Edge
		for e := range g.Edges() {
			half := rapid.IntRange(0, 1).Draw(t, "half")
			halves[half] = append(halves[half], e)
		}
		first, second := check.Must(graph.New(g.NumNodes(), halves[0])), check.Must(graph.New(g.NumNodes(), halves[1]))
		whole := check.Must(graph.New(g.NumNodes(), slices.Concat(halves[:]...)))
		check.Equal(t, "digest", check.Must(graph.Union(first, second)).Digest(), whole.Digest())
	})
}

func TestWhatDoesNotFitIsRefused(t *testing.T) {
	g, one := testgraph.Parse("a-b"), []graph.Edge{{U: 0, V: 1}}
	infinite := graph.Matrix{Rows: 2, Cols: 1, Data: []float32{0, float32(math.Inf(1))}}
	for phrase, err := range map[string]error{
		"not -1":             check.Err(graph.New(-1, nil)),
		"nodes are 0 to 0":   check.Err(graph.New(1, one)),
		"edge in common":     check.Err(graph.Union(g, g)),
		"2 and 1 nodes":      check.Err(graph.Union(g, testgraph.Parse("a"))),
		"2 weights for 1":    check.Err(graph.NewWeighted(2, one, []float64{1, 2})),
		"weight NaN":         check.Err(graph.NewWeighted(2, one, []float64{math.NaN()})),
		"1 ids for 2":        check.Err(g.WithIDs([]string{"a"})),
		"row 1, column 0":    check.Err(g.WithFeatures(infinite)),
		"3 rows of features": check.Err(g.WithFeatures(graph.NewMatrix(3, 1))),
		"node 1 has label 1": check.Err(g.WithLabels(graph.Labels{Of: []int32{0, 1}, Classes: []string{"x"}})),
		"unknown role 9":     check.Err(g.WithSplit([]graph.Role{0, 9})),
		"each of the 1 rows": check.Err(testgraph.Parse("a").WithTable(ages)),
	} {
		check.Fails(t, err, phrase)
	}
}

func TestEnsureSplitDividesTheLabelledNodes(t *testing.T) {
	labels := graph.Labels{Of: slices.Repeat([]int32{0, graph.Unlabeled}, 50), Classes: []string{"x"}}
	g := check.Must(check.Must(graph.New(100, nil)).WithLabels(labels))
	split := g.EnsureSplit(g.Shares(), random.Seed(1))
	sizes := []int{
		len(split.Labeled(graph.Train)), len(split.Labeled(graph.Validation)), len(split.Labeled(graph.Test)),
	}
	check.Equal(t, "sizes", sizes, []int{30, 10, 10})
	check.Equal(t, "the graph that it was made from", g.Split(), nil)
	check.Equal(t, "a second split", split.EnsureSplit(g.Shares(), random.Seed(2)).Split(), split.Split())
}

func TestMomentsSurviveALargeMean(t *testing.T) {
	mean, deviation := graph.Matrix{Rows: 2, Cols: 2, Data: []float32{1e7 - 1, 5, 1e7 + 1, 5}}.AllMoments()
	check.Equal(t, "moments", [][]float32{mean, deviation}, [][]float32{{1e7, 5}, {1, 0}})
}

func TestGonumRoundTrip(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t)
		back := check.Must(graph.FromGonum(g.Gonum()))
		check.Equal(t, "nodes", back.NumNodes(), g.NumNodes())
		check.Equal(t, "edges", maps.Collect(back.Edges()), maps.Collect(g.Edges()))
	})
}
