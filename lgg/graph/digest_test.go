package graph_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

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
		check.Must(g.WithTable(table.Table{
			Columns: []table.Column{{Name: "x", Kind: table.Real, Reals: make([]float64, 3)}},
		})),
	}
	for _, variant := range variants {
		digests[variant.Digest()] = true
	}
	check.Equal(t, "distinct digests", len(digests), len(variants))
}

// Users' specs pin their graphs by digest, so these values must never change.
func TestDigestsAreThoseOfTheFirstRelease(t *testing.T) {
	check.Equal(t, "a path", testgraph.Parse("a-b-c").Digest(),
		"eefa6cf6a1dabfbb1e27e2c47aa198b305043062a2856476c9ef27686481a368")
	check.Equal(t, "a graph with a table", testgraph.Stored().Digest(),
		"34d53578dbe5c076f8362710b2b49d20772ec4b5a8b5949560b1406588efd985")
}
