package stats_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func summarize(ctx context.Context, g *graph.Graph) map[string]result.Value {
	values := map[string]result.Value{}
	for _, m := range check.Must(stats.Summary(ctx, g)) {
		values[m.Metric.Key] = m.Value
	}
	return values
}

const unreachable = 1 << 20

// allDistances is Floyd and Warshall's algorithm.
func allDistances(g *graph.Graph) [][]int {
	n := g.NumNodes()
	d := make([][]int, n)
	for u := range n {
		d[u] = slices.Repeat([]int{unreachable}, n)
		d[u][u] = 0
		for _, v := range g.Neighbors(u) {
			d[u][v] = 1
		}
	}
	for k := range n {
		for u := range n {
			for v := range n {
				d[u][v] = min(d[u][v], d[u][k]+d[k][v])
			}
		}
	}
	return d
}

func TestPathStatisticsAgreeWithBruteForce(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 90)
		components, largest, diameter, d := 0.0, 0, -1, allDistances(g)
		for u := range d {
			var members []int
			for v := range d {
				if d[u][v] < unreachable {
					members = append(members, v)
				}
			}
			if members[0] == u {
				components++
			}
			if len(members) > largest {
				largest, diameter = len(members), 0
				for _, a := range members {
					for _, b := range members {
						diameter = max(diameter, d[a][b])
					}
				}
			}
		}
		got := summarize(t.Context(), g)
		check.Equal(r, "components", check.Defined(got["components"]), components)
		check.Equal(r, "largest", check.Defined(got["largest_component_nodes"]), float64(largest))
		if g.NumNodes() > 0 { // Otherwise it is undefined, which is tested below.
			check.Equal(r, "diameter", check.Defined(got["diameter_largest_component"]), float64(diameter))
		}
		check.Equal(r, "LargestComponent", stats.LargestComponent(g).NumNodes(), largest)
	})
}

func TestTrianglesAgreeWithBruteForce(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 40)
		want := make([]int64, g.NumNodes())
		for u := range want {
			for v := range want {
				for w := range v {
					if g.HasEdge(u, v) && g.HasEdge(v, w) && g.HasEdge(w, u) {
						want[u]++
					}
				}
			}
		}
		check.Equal(r, "triangles", check.Must(stats.CountTriangles(t.Context(), g)).At, want)
	})
}

func TestEigenvectorAgreesWithADenseSolver(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 40)
		n := g.NumNodes()
		if n == 0 {
			return
		}
		adjacency := mat.NewSymDense(n, nil)
		for e := range g.Edges() {
			adjacency.SetSym(int(e.U), int(e.V), 1)
		}
		var eigen mat.EigenSym
		var vectors mat.Dense
		eigen.Factorize(adjacency, true)
		eigen.VectorsTo(&vectors)
		want, values := make([]float64, n), eigen.Values(nil)
		for k, value := range values { // Project the constant vector on the leading eigenspace.
			if value > values[n-1]-1e-9 {
				vector := mat.Col(nil, k, &vectors)
				floats.AddScaled(want, floats.Sum(vector), vector)
			}
		}
		floats.Scale(1/floats.Norm(want, 2), want)
		check.Near(r, "eigenvector", check.Must(stats.EigenvectorCentrality(t.Context(), g)), want, 1e-6)
	})
}

func TestTwoTrianglesByHand(t *testing.T) {
	labels := graph.Labels{Of: []int32{0, 0, 0, 1, 1, graph.Unlabeled}, Classes: []string{"left", "right"}}
	got := summarize(t.Context(), check.Must(testgraph.Parse("a-b-c-a c-d-e-f-d").WithLabels(labels)))
	for key, want := range map[string]float64{
		"nodes": 6, "edges": 7, "mean_degree": 7.0 / 3,
		"transitivity": 0.6, "average_clustering": 7.0 / 9, "edge_homophily": 0.8,
		"power_law_exponent":        1 + 6/(2*math.Log(1.5)),
		"edge_distribution_entropy": -(4.0/7*math.Log(1.0/7) + 3.0/7*math.Log(3.0/14)) / math.Log(6),
	} {
		check.Near(t, key, check.Defined(got[key]), want, 1e-12)
	}
}

func TestWhatDoesNotExistIsUndefinedWithItsReason(t *testing.T) {
	for _, c := range []struct{ literal, key, reason string }{
		{"", "mean_degree", "no nodes"},
		{"", "diameter_largest_component", "no nodes"},
		{"", "average_clustering", "no nodes"},
		{"a b", "edge_distribution_entropy", "no edges"},
		{"a b", "mean_eigenvector_centrality", "no edges"},
		{"a-b", "transitivity", "two neighbours"},
		{"a-b-c-a", "power_law_exponent", "same degree"},
		{"a-b", "edge_homophily", "no labels"},
	} {
		check.Says(t, summarize(t.Context(), testgraph.Parse(c.literal))[c.key].Reason(), c.reason)
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	g, ctx := testgraph.Planted(600, 1), t.Context()
	check.SameOnAnyCores(t, "summary", func() string { return fmt.Sprint(summarize(ctx, g)) })
	check.SameOnAnyCores(t, "betweenness", func() []float64 { return check.Must(stats.Betweenness(ctx, g)) })
	check.SameOnAnyCores(t, "closeness", func() []float64 { return check.Must(stats.Closeness(ctx, g)) })
}

func TestAnEndedContextStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := testgraph.Planted(100, 1)
	for _, err := range []error{
		check.Err(stats.Summary(ctx, g)), check.Err(stats.PageRank(ctx, g)), check.Err(stats.Closeness(ctx, g)),
		check.Err(stats.Betweenness(ctx, g)), check.Err(stats.Communities(ctx, g, random.Seed(1))),
	} {
		check.Is(t, err, context.Canceled)
	}
}
