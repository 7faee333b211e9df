package deepgmg_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/deepgmg"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Shown only triangles, it draws a triangle.
func Example() {
	ctx := context.Background()
	src := random.Seed(1)
	method := deepgmg.DeepGMG{Preset: gen.Test, Updates: new(60)}
	network, err := method.Learn(ctx, graphset.Cycles(3, 3, src).Train, src)
	if err != nil {
		panic(err)
	}
	graphs, err := network.Draw(ctx, 1, src)
	if err != nil {
		panic(err)
	}
	fmt.Println(graphs[0].NumNodes(), "nodes and", graphs[0].NumEdges(), "edges")
	// Output: 3 nodes and 3 edges
}
