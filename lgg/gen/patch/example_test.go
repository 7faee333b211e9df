package patch_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A ring of triangles comes apart into the triangles, which even the baseline can learn.
func Example() {
	ctx := context.Background()
	src := random.Seed(1)
	ring, _ := graph.Parse("a-b-c-a d-e-f-d g-h-i-g c-d f-g i-a")
	model, err := patch.Options{Patch: 3}.FitWith(ctx, patch.ErdosRenyi{}, ring, src)
	if err != nil {
		panic(err)
	}
	synthetic, err := model.Sample(ctx, 30, src)
	if err != nil {
		panic(err)
	}
	share, _ := patch.ShareOf(synthetic)
	fmt.Println(share)
	// Output: The network made 30 of 40 edges (75.0%); stub matching between its patches made the rest.
}
