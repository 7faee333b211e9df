package graph_test

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

func Example() {
	// The loop is dropped, and the edge that is given twice counts once.
	g, _ := graph.New(4, []graph.Edge{{U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 1}, {U: 3, V: 3}})
	g, _ = g.WithLabels(graph.Labels{Of: []int32{0, 0, 1, graph.Unlabeled}, Classes: []string{"red", "blue"}})
	fmt.Println(g.WithName("path"))
	fmt.Println(g.Neighbors(1), g.Degree(3))
	// Output:
	// path: 4 nodes, 2 edges, 0 features, 2 classes
	// [0 2] 0
}

func ExampleParse() {
	g, _ := graph.Parse("a-b-c-a c-d e")
	neighbor, _ := g.WithoutNode("c")
	fmt.Println(g.NumNodes(), g.NumEdges(), neighbor.IDs(), neighbor.NumEdges())
	// Output: 5 4 [a b d e] 1
}

func ExampleGraph_WithTableFeatures() {
	g, _ := graph.Parse("ann-bo-cy")
	g, _ = g.WithTable(table.Table{Columns: []table.Column{
		{Name: "age", Kind: table.Integer, Integers: []int64{30, 0, 50}, Missing: []bool{false, true, false}},
		{Name: "town", Kind: table.Category, Integers: []int64{0, 1, 1}, Levels: []string{"Oslo", "Rome"}},
	}})
	g, _ = g.WithTableFeatures()
	// The features are the age or its mean, whether that is missing, Oslo and Rome.
	fmt.Println(g.ID(1), g.Features().Row(1))
	// Output: bo [40 1 0 1]
}
