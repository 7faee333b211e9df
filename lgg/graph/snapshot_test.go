package graph_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
)

func TestSnapshotHoldsEverythingAndNoticesBeingCut(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t).WithName("name").WithNotes("A note.")
		var data bytes.Buffer
		check.OK(t, g.WriteSnapshot(&data))
		back := check.Must(graph.FromSnapshot(data.Bytes()))
		check.Equal(t, "graph", testgraph.Describe(back), testgraph.Describe(g))
		check.Equal(t, "name, note and digest", []string{back.Name(), back.Notes()[0], back.Digest()}, []string{"name", "A note.", g.Digest()})
		check.Fails(t, check.Err(graph.FromSnapshot(data.Bytes()[:rapid.IntRange(0, data.Len()-1).Draw(t, "length")])), "damaged")
	})
}

func TestDigestSeesContentsAndNotNames(t *testing.T) {
	g := testgraph.Parse("a-b c")
	check.Equal(t, "renamed", testgraph.Parse("x-y z").WithName("other").Digest(), g.Digest())
	digests := map[string]bool{}
	variants := []*graph.Graph{
		g, testgraph.Parse("a-b"), testgraph.Parse("a b-c"),
		check.Must(graph.NewWeighted(3, []graph.Edge{{U: 0, V: 1}}, []float64{2})),
		check.Must(g.WithFeatures(graph.NewMatrix(3, 1))),
		check.Must(g.WithLabels(graph.Labels{Of: []int32{0, 0, 0}, Classes: []string{"x"}})),
		check.Must(g.WithSplit(make([]graph.Role, 3))),
		check.Must(g.WithTable(graph.Table{Columns: []graph.Column{{Name: "x", Kind: graph.Real, Reals: make([]float64, 3)}}})),
	}
	for _, variant := range variants {
		digests[variant.Digest()] = true
	}
	check.Equal(t, "distinct digests", len(digests), len(variants))
}
