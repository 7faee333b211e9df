package lgg

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
)

// Fit is the first half of [Generate]: it returns what a generator learns of g. A [gen.Tailor]
// learns it for the size that [Nodes] sets. A [private.Mechanism] is fitted apart only in a simulation.
func Fit(ctx context.Context, g *graph.Graph, generator gen.Generator, options ...Option) (gen.Model, error) {
	c, err := configureGenerator(generator, options)
	if err != nil {
		return nil, err
	}
	if mechanism, ok := generator.(private.Mechanism); ok {
		if c.nodes != 0 {
			return nil, fmt.Errorf("the option Nodes does not apply to fitting %s; give the size to Sample", generator.Name())
		}
		return private.SimulateModel(ctx, mechanism, g, c.terms)
	}
	return gen.Fit(ctx, gen.Tailored(generator, c.nodes), g, c.source(ctx, g.Public()))
}

// Sample draws a graph of n nodes from a model that was fitted or written by hand. Without
// [Seed], the seed is a fresh one unless the model is only [gen.Parametric].
func Sample(ctx context.Context, model gen.Model, n int, options ...Option) (*graph.Graph, error) {
	c, err := configure("Sample", options, "Seed")
	if err != nil {
		return nil, err
	}
	parametric, ok := model.(gen.Parametric)
	return gen.Sample(ctx, model, n, c.source(ctx, ok && parametric.OnlyParameters()))
}

// Stream writes one shard of the edges that [Sample] would draw under the same seed, or for the zero
// shard all of them, without holding them in memory. The model must be a [gen.Streamer], and
// path must end in .csv or .tsv, or in those and .gz. So that shards agree, the default is [DefaultSeed].
func Stream(ctx context.Context, model gen.Model, n int, shard gen.Shard, path string, options ...Option) (tally gen.Tally, err error) {
	c, err := configure("Stream", options, "Seed")
	if err != nil {
		return tally, err
	}
	var origin graph.Origin
	if stamped, ok := model.(interface{ Origin() graph.Origin }); ok {
		origin = stamped.Origin()
	}
	err = graphio.Destination{Path: path}.Stream(ctx, origin, func(write func([]graph.Edge) error) error {
		tally, err = gen.Stream(ctx, model, n, shard, c.source(ctx, true), write)
		return err
	})
	return tally, err
}

// LoadModel reads what a [gen.Saver] of the catalogue wrote.
func LoadModel(ctx context.Context, path string) (gen.Model, error) {
	name, err := modelfile.Generator(path)
	if err != nil {
		return nil, err
	}
	generator, err := Generator(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loader, ok := generator.(gen.Loader)
	if !ok {
		return nil, fmt.Errorf("%s: %s has no saved models", path, name)
	}
	return loader.Load(ctx, path)
}
