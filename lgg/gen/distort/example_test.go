package distort_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func Example() {
	g, _ := graph.Parse("a-b-c-d-e-f-a")
	distorted, _, _ := gen.Generate(context.Background(), distort.Distortion{Delete: new(0.5)}, g, 0, random.Seed(1))
	fmt.Println(distorted)
	// Output: distort: 6 nodes, 3 edges, 0 features, 0 classes
}
