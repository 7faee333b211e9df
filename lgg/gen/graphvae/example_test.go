package graphvae_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/gen/graphvae"
	"github.com/lgg-go/lggbench/lgg/random"
)

// An Erdős-Rényi fit to these graphs scores about 1.2.
func Example() {
	ctx := context.Background()
	src := random.Seed(1)
	set := graphset.Communities(src)
	network, err := graphvae.GraphVAE{Preset: gen.Test, Updates: new(80)}.Learn(ctx, set.Train, src)
	if err != nil {
		panic(err)
	}
	graphs, err := network.Draw(ctx, 50, src)
	if err != nil {
		panic(err)
	}
	mmd, err := fidelity.CompareSets(ctx, set.Test, graphs)
	fmt.Println(len(graphs), "graphs; clustering MMD under 0.8:", mmd.Clustering < 0.8, err)
	// Output: 50 graphs; clustering MMD under 0.8: true <nil>
}
