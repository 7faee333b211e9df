package private_test

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// With a seed the noise serves for experiments, and the graph says so. At so large an ε no pair is flipped.
func Example() {
	g, _ := graph.Parse("a-b-c-d-e")
	synthetic, _, err := gen.Generate(context.Background(), private.NodeEdgeDP{Epsilon: 40}, g, 0, random.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(synthetic.NumEdges(), "edges")
	fmt.Println(strings.Split(synthetic.Origin().Guarantee, ".")[0])
	// Output:
	// 4 edges
	// NOT PRIVATE: the noise came from a seed
}

// At ε = ln 3 a quarter of all pairs are flipped, and 100 nodes have 4,950.
func ExampleNodeEdgeDP_Flips() {
	fmt.Printf("%.1f\n", private.NodeEdgeDP{Epsilon: math.Log(3), Tight: true}.Flips(100))
	// Output: 1237.5
}
