package gen_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Two triangles of different classes have no edge between them, and nor has a larger synthetic graph.
func Example() {
	g, _ := graph.Parse("a-b-c-a d-e-f-d")
	g, _ = g.WithLabels(graph.Labels{Of: []int32{0, 0, 0, 1, 1, 1}, Classes: []string{"red", "blue"}})
	synthetic, _, err := gen.Generate(context.Background(), gen.DCSBM{}, g, 600, random.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(synthetic.NumEdges(), "edges, classes of", synthetic.Labels().Sizes())
	fmt.Println("homophily", stats.Homophily(synthetic))
	// Output:
	// 600 edges, classes of [300 300]
	// homophily 1
}

// A model written by hand needs no original. Every node after the first three makes three edges.
func ExampleAttachmentModel() {
	g, err := gen.AttachmentModel{Links: 3}.Sample(context.Background(), 103, random.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(g.NumEdges(), "edges")
	// Output: 300 edges
}
