package stats_test

import (
	"slices"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestBetweennessAgreesWithGonum(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 80)
		n := float64(g.NumNodes())
		want := make([]float64, g.NumNodes())
		for v, paths := range network.Betweenness(g.Gonum()) {
			want[v] = paths / (n - 1) / (n - 2)
		}
		check.Near(r, "betweenness", check.Must(stats.Betweenness(t.Context(), g)), want, 1e-12)
	})
}

func TestClosenessAgreesWithBruteForce(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 140)
		want := make([]float64, g.NumNodes())
		for u, row := range allDistances(g) {
			var others, total float64
			for _, d := range row {
				if d > 0 && d < unreachable {
					others++
					total += float64(d)
				}
			}
			if others > 0 {
				want[u] = others * others / total / float64(len(row)-1)
			}
		}
		check.Near(r, "closeness", check.Must(stats.Closeness(t.Context(), g)), want, 1e-12)
	})
}

func TestPageRankSolvesItsEquation(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 30)
		n := g.NumNodes()
		if n == 0 {
			return
		}
		system := mat.NewDense(n, n, nil) // I − 0.85·Pᵀ.
		for u := range n {
			for v := range n {
				if g.Degree(u) == 0 {
					system.Set(v, u, -0.85/float64(n))
				} else if g.HasEdge(u, v) {
					system.Set(v, u, -0.85/float64(g.Degree(u)))
				}
			}
			system.Set(u, u, system.At(u, u)+1)
		}
		var want mat.VecDense
		check.OK(r, want.SolveVec(system, mat.NewVecDense(n, slices.Repeat([]float64{0.15 / float64(n)}, n))))
		check.Near(r, "PageRank", check.Must(stats.PageRank(t.Context(), g)), want.RawVector().Data, 1e-10)
	})
}

func TestCommunitiesAreConnectedAndScoreAsGonumScoresThem(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 60)
		p := check.Must(stats.Communities(t.Context(), g, random.Seed(1)))
		parts := make([][]gonum.Node, len(p.Sizes))
		for part := range parts {
			induced := check.Must(g.Induced(p.Members(part)))
			check.Equal(r, "components of a community", stats.Components(induced).Sizes, p.Sizes[part:part+1])
			for _, v := range p.Members(part) {
				parts[part] = append(parts[part], simple.Node(v))
			}
		}
		if g.NumEdges() > 0 {
			check.Near(r, "modularity", check.Defined(stats.Modularity(g, p)), community.Q(g.Gonum(), parts, 1), 1e-12)
		}
	})
}

func TestCommunitiesFindARingOfCliques(t *testing.T) {
	g := testgraph.Joined(48, func(u, v int) bool { return u/6 == v/6 || v-u == 1 || v-u == 47 })
	p := check.Must(stats.Communities(t.Context(), g, random.Seed(1)))
	for v, part := range p.Of {
		check.Equal(t, "community", int(part), v/6)
	}
}

func TestCommunitiesScoreAsWellAsPlantedOnes(t *testing.T) {
	g := testgraph.Planted(900, 1)
	planted := check.Defined(stats.Modularity(g, stats.Partition{Of: g.Labels().Of, Sizes: g.Labels().Sizes()}))
	p := check.Must(stats.Communities(t.Context(), g, random.Seed(1)))
	if found := check.Defined(stats.Modularity(g, p)); found < planted-0.02 {
		t.Errorf("modularity %.3f, against %.3f for the planted classes", found, planted)
	}
}

func TestWeightedCommunitiesFollowTheWeights(t *testing.T) {
	ring := []graph.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 3}, {U: 3, V: 0}}
	find := func(weights ...float64) (stats.Partition, error) {
		g := check.Must(graph.NewWeighted(4, ring, weights))
		return stats.WeightedCommunities(t.Context(), g, nil, random.Seed(1))
	}
	check.Equal(t, "parts", check.Must(find(9, 1, 9, 1)).Of, []int32{0, 0, 1, 1})
	check.Equal(t, "parts", check.Must(find(1, 9, 1, 9)).Of, []int32{0, 1, 1, 0})
	check.Fails(t, check.Err(find(1, -1, 1, 1)), "positive weights", "node 1")
}

func TestWhatDoesNotFitTheGraphIsRefused(t *testing.T) {
	g := testgraph.Parse("a-b-c")
	check.Fails(t, check.Err(stats.Top(t.Context(), g, stats.Centrality{}, 1)), "no centrality")
	for _, of := range [][]int32{{0, 0}, {0, 0, 0, 0}, {0, graph.Unlabeled, 0}, {0, 1, 0}} {
		check.Says(t, stats.Modularity(g, stats.Partition{Of: of, Sizes: []int{3}}).Reason(), "partition")
	}
}
