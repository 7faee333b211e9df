package ile_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/gen/ile"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A network that has seen trees of 10 to 16 nodes grows graphs of other sizes.
func Example() {
	ctx := context.Background()
	src := random.Seed(1)
	network, err := ile.ILE{Preset: gen.Test, Updates: new(50)}.Learn(ctx, graphset.Trees(10, 16, src).Train, src)
	if err != nil {
		panic(err)
	}
	graphs, err := network.(*ile.Network).Grow(ctx, []int{5, 30}, src)
	if err != nil {
		panic(err)
	}
	fmt.Println(graphs[0].NumNodes(), "and", graphs[1].NumNodes(), "nodes")
	// Output: 5 and 30 nodes
}
