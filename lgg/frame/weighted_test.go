package frame_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestWeightsChangePathsAndCommunities(t *testing.T) {
	ring := []graph.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 3}, {U: 3, V: 0}}
	nodes := frame.Nodes(check.Must(testgraph.Parse("a b c d e").WithEdges(ring, []float64{9, 1, 6, 1})))
	check.Equal(t, "fewest edges", cells(nodes.Path("a", "b"), "id"), "a b")
	check.Equal(t, "least weight", cells(nodes.WeightedPath("a", "b"), "id"), "a d c b")
	check.Equal(t, "so far", cells(nodes.WeightedPath("a", "b"), "length"), "0.0 1.0 7.0 8.0")
	check.Equal(t, "without c", cells(nodes.Where("id != 'c'").WeightedPath("a", "b"), "length"), "0.0 9.0")
	check.Fails(t, nodes.WeightedPath("a", "e").Err(), "no path")

	nodes = nodes.With(t.Context(), frame.LengthFrom("a"), frame.WeightedCommunity)
	check.Equal(t, "near", cells(nodes.Where("length < 8"), "id"), "a c d")
	check.Equal(t, "communities", cells(nodes, "community"), "0 0 1 1 2")
	scores := nodes.Sort("length").Modularity("community")
	check.Near(t, "modularity", check.Must(scores.Floats("modularity")), []float64{0}, 1e-12)
	check.Near(t, "weighted", check.Must(scores.Floats("weighted_modularity")),
		[]float64{15.0/17 - (20*20+14*14)/(34.0*34)}, 1e-12)
}

func TestCutNodesAndPartsOfText(t *testing.T) {
	nodes := frame.Nodes(testgraph.Parse("x_ME-y_NY-z")).With(t.Context(), frame.CutNode)
	check.Equal(t, "cut nodes", cells(nodes.Where("cut_node"), "id"), "y_NY")
	check.Equal(t, "a group", cells(nodes.Derive("s = extract(id, '_(..)')").Where("notna(s)"), "s"), "ME NY")
	check.Equal(t, "a match", cells(nodes.Derive("s = extract(id, '[a-z]')"), "s"), "x y z")
}
