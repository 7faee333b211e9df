package stats_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	gonum "gonum.org/v1/gonum/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestACutNodeLeavesMoreComponents(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Bare(t, 12)
		for v, isCut := range stats.CutNodes(g) {
			without := stats.Components(check.Must(g.WithoutNode(g.ID(v))))
			check.Equal(t, g.ID(v), isCut, len(without.Sizes) > len(stats.Components(g).Sizes))
		}
	})
}

func TestLengthsAndWeightedModularityAreGonums(t *testing.T) {
	ctx := t.Context()
	check.Property(t, func(t *rapid.T) {
		var edges []graph.Edge
		var weights []float64
		bare := testgraph.Bare(t, 12)
		for e := range bare.Edges() {
			edges, weights = append(edges, e), append(weights, float64(rapid.IntRange(1, 9).Draw(t, "weight"))/4)
		}
		if edges == nil {
			return
		}
		g := check.Must(bare.WithEdges(edges, weights))
		want := path.DijkstraFrom(simple.Node(0), g.Gonum())
		lengths, previous, err := stats.Lengths(g, 0)
		check.OK(t, err)
		for v, length := range lengths {
			check.Equal(t, "length", length, want.WeightTo(int64(v)))
			if v > 0 && !math.IsInf(length, 1) {
				last, _ := g.Gonum().Weight(int64(previous[v]), int64(v))
				check.Equal(t, "by the node before", lengths[previous[v]]+last, length)
			}
		}

		p := check.Must(stats.WeightedCommunities(ctx, g, nil, random.Seed(1)))
		parts := make([][]gonum.Node, len(p.Sizes))
		for v, part := range p.Of {
			parts[part] = append(parts[part], simple.Node(v))
		}
		got := check.Defined(stats.WeightedModularity(g, p))
		check.Near(t, "modularity", got, community.Q(g.Gonum(), parts, 1), 1e-12)
	})
}
