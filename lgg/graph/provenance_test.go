package graph_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

var ages = table.Table{Columns: []table.Column{{Name: "age", Kind: table.Integer, Integers: []int64{30, 50}}}}

func TestDataFromOutsideMakesAPublicGraphPrivate(t *testing.T) {
	g := testgraph.Parse("a-b")
	for name, h := range map[string]*graph.Graph{
		"labels":   check.Must(g.WithLabels(graph.Labels{Of: []int32{0, 0}, Classes: []string{"x"}})),
		"features": check.Must(g.WithFeatures(graph.NewMatrix(2, 1))),
		"a table":  check.Must(g.WithTable(ages)),
	} {
		check.Equal(t, "public, with "+name, h.Public(), false)
	}
	check.Equal(t, "public, with no labels", check.Must(g.WithLabels(graph.Labels{})).Public(), true)
}

func TestFeaturesFromATableNeverBecomeTheNodesOwn(t *testing.T) {
	derived := check.Must(check.Must(testgraph.Parse("a-b").WithTable(ages)).WithTableFeatures())
	bare := check.Must(derived.WithTable(table.Table{}))
	replaced := check.Must(bare.WithFeatures(graph.NewMatrix(2, 1)))
	own := []bool{
		derived.HasOwnFeatures(), bare.HasOwnFeatures(), check.Must(bare.WithoutNode("a")).HasOwnFeatures(),
		replaced.HasOwnFeatures(),
	}
	check.Equal(t, "own features", own, []bool{false, false, false, true})
}

func TestAUnionDeclaresNoNodesThatAPartDoesNot(t *testing.T) {
	both := check.Must(graph.Union(testgraph.Parse("a b"), testgraph.EdgeListed(testgraph.Parse("a-b"))))
	check.Equal(t, "source", both.NodeSource(), graph.FromEdges)
}
