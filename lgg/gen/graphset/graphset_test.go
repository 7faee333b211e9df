package graphset_test

import (
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

var src = random.Seed(1)

func TestEachFamilyIsValidByItsOwnRuleAlone(t *testing.T) {
	sets := []graphset.Set{
		graphset.Cycles(10, 20, src), graphset.Grids(3, 6, src), graphset.Trees(10, 20, src),
		graphset.Planar(10, 20, src),
	}
	for _, set := range sets {
		for _, judge := range sets {
			for _, g := range slices.Concat(set.Train, set.Test) {
				check.Equal(t, set.Name+" as "+judge.Name, judge.Valid(g),
					set.Name == judge.Name || judge.Name == "planar")
			}
		}
	}
	two := testgraph.Parse("a-b b-c c-a d-e e-f f-d")
	check.Equal(t, "two triangles",
		[]bool{graphset.IsCycle(two), graphset.IsTree(two), graphset.IsConnectedPlanar(two)}, make([]bool, 3))
}

func TestAGridWithTwoEdgesCrossedIsNone(t *testing.T) {
	const rows = "a-b b-c c-d e-f g-h i-j j-k k-l a-e e-i d-h h-l b-f c-g "
	check.Equal(t, "whole", graphset.IsGrid(testgraph.Parse(rows+"f-g f-j g-k")), true)
	check.Equal(t, "crossed", graphset.IsGrid(testgraph.Parse(rows+"f-g f-k g-j")), false)
	check.Equal(t, "less an edge", graphset.IsGrid(testgraph.Parse(rows+"f-j g-k")), false)
}

// With h points on its hull a triangulation has 3n−3−h edges and 2n−2−h faces.
func TestTriangulationsAreNearlyMaximal(t *testing.T) {
	for _, g := range graphset.Planar(24, 24, src).Test[:10] {
		hull := 3*24 - 3 - g.NumEdges()
		edges := []graph.Edge{}
		check.Equal(t, "triangles suffice",
			int(check.Must(stats.CountTriangles(t.Context(), g)).Total()) >= 2*24-2-hull, true)
		for e := range g.Edges() {
			edges = append(edges, e)
		}
		for pair := range int32(24 * 24) { // Any planar graph grows to 3n−6 edges, and no further.
			more := append(slices.Clone(edges), graph.Edge{U: pair / 24, V: pair % 24})
			if stats.IsPlanar(check.Must(graph.New(24, more))) {
				edges = more
			}
		}
		check.Equal(t, "edges at the end", check.Must(graph.New(24, edges)).NumEdges(), 3*24-6)
	}
}

func TestTreesAreUniformAndCommunitiesDense(t *testing.T) {
	leaves, edges, want := 0.0, 0.0, 0.0
	for _, g := range graphset.Trees(64, 64, src).Train {
		leaves += float64(stats.DegreeCounts(g)[1]) / 200
	}
	check.Near(t, "leaves", leaves, 24.1, 0.9) // 64(63/64)⁶², within five deviations.
	for _, g := range graphset.Communities(src).Train {
		k := float64(g.NumNodes() / 2)
		edges += float64(g.NumEdges())
		want = want + 0.8*k*(k-1) + 1
	}
	check.Near(t, "edges", edges/want, 1, 0.025) // Five deviations.
}
