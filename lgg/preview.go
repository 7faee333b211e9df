package lgg

import (
	"cmp"
	"context"

	"github.com/lgg-go/lggbench/lgg/eval/preview"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// Preview shows what a private generator would keep of a public graph at each ε, as medians of three simulated
// releases. It refuses any other graph, and charges nothing. [preview.Simulated] makes one of a given size.
func Preview(
	ctx context.Context, g *graph.Graph, generator gen.Generator, epsilons []float64, options ...Option,
) (preview.Preview, error) {
	c, err := configure("Preview", options, "Protecting", "Seed")
	if err != nil {
		return preview.Preview{}, err
	}
	seed := *cmp.Or(c.terms.Seed, new(uint64(DefaultSeed)))
	return preview.Request{Graph: g, Generator: generator, Unit: c.unit, Epsilons: epsilons, Seed: seed}.Run(ctx)
}
