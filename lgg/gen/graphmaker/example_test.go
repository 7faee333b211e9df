package graphmaker_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/graphmaker"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func Example() {
	ctx, original := context.Background(), testgraph.Planted(600, 1)
	synthetic, _, err := gen.Generate(ctx, graphmaker.GraphMaker{Preset: gen.Test}, original, 0, random.Seed(1))
	if err != nil {
		panic(err)
	}
	for _, g := range []*graph.Graph{original, synthetic} {
		fmt.Printf("%s: %d nodes with about %.0f edges each\n", g.Name(), g.NumNodes(),
			float64(g.NumEdges())/float64(g.NumNodes()))
	}
	// Output:
	// planted: 600 nodes with about 4 edges each
	// graphmaker: 600 nodes with about 4 edges each
}
