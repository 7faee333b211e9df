package condense_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/condense"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Six hundred nodes in three classes become twelve.
func Example() {
	method := condense.SimGC{Options: condense.Options{Preset: gen.Test}}
	small, _, err := gen.Generate(context.Background(), method, testgraph.Planted(600, 1), 12, random.Seed(1))
	if err != nil {
		panic(err)
	}
	fmt.Println(small.Labels().Sizes(), len(small.Labeled(graph.Train)), small.Weighted())
	// Output: [4 4 4] 12 true
}
