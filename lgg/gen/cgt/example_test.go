package cgt_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/cgt"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A tree of depth 2 and fan-out 5 has 31 nodes, and only its root has a role.
func Example() {
	original := testgraph.Planted(600, 1)
	forest, _, err := gen.Generate(context.Background(), cgt.CGT{Preset: gen.Test}, original, 310, random.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(forest.NumEdges(), "edges and", len(forest.Labeled(graph.Train)), "training nodes")
	// Output: 300 edges and 6 training nodes
}
