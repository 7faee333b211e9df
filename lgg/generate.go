package lgg

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
)

// Generate fits a generator to g, labels and all, and samples a synthetic graph. To score
// a generator on g's test labels use [Bench], which hides those from it. Of a typed graph, Mosaic keeps the
// directions, repeats, times and tables, and any other generator sees only the skeleton.
//
// The graph of a [private.Mechanism] is a release, as [Release] describes, and is kept with the ledger.
func Generate(ctx context.Context, g *graph.Graph, generator gen.Generator, options ...Option) (*graph.Graph, error) {
	out, err := Run(ctx, gen.Job{Generator: generator, Original: g}, options...)
	return out.Graph, err
}

// Fit is the first half of [Generate]: it returns what a generator learns of g. One that is [gen.SizeConditioned]
// learns it for the size that [Nodes] sets. A [private.Publisher] gives the model of its release, which
// is charged once for both that and [Generate]. Any other [private.Mechanism] is fitted apart only in a simulation.
func Fit(ctx context.Context, g *graph.Graph, generator gen.Generator, options ...Option) (gen.Model, error) {
	out, err := Run(ctx, gen.Job{Generator: generator, Original: g, FitOnly: true}, options...)
	return out.Model, err
}

// Sample draws a graph of n nodes from a model that was fitted or written by hand. Without
// [Seed], the seed is a fresh one unless the model is only [gen.Parametric].
func Sample(ctx context.Context, model gen.Model, n int, options ...Option) (*graph.Graph, error) {
	out, err := Run(ctx, gen.Job{Model: model, Nodes: n}, options...)
	return out.Graph, err
}

// Stream writes one shard of the edges that [Sample] would draw under the same seed, or for the zero
// shard all of them, without holding them in memory. The model must be a [gen.Streamer], and
// path must end in .csv or .tsv, or in those and .gz. So that shards agree, the default is [DefaultSeed].
func Stream(
	ctx context.Context, model gen.Model, n int, shard gen.Shard, path string, options ...Option,
) (gen.Tally, error) {
	var origin graph.Origin
	if stamped, ok := model.(interface{ Origin() graph.Origin }); ok {
		origin = stamped.Origin()
	}
	c, err := configureJob(gen.Job{}, options)
	if err != nil {
		return gen.Tally{}, err
	}
	var out gen.Output
	to := graphio.Destination{Path: path, Force: c.force}
	err = to.Stream(ctx, origin, func(write func([]graph.Edge) error) (err error) {
		out, err = Run(ctx, gen.Job{Model: model, Nodes: n, Shard: shard, Emit: write}, options...)
		return err
	})
	return out.Tally, err
}

// Run is the general form of [Generate], [Fit], [Sample] and [Stream], and also returns their times. It decides
// between a ledger and a seed: a [private.Mechanism] goes to [private.Run], and any other job to [gen.Run].
func Run(ctx context.Context, job gen.Job, options ...Option) (gen.Output, error) {
	if err := job.Check(); err != nil {
		return gen.Output{}, err
	}
	c, err := configureJob(job, options)
	if err != nil {
		return gen.Output{}, err
	}
	job.Generator = private.ForUnit(job.Generator, c.unit)
	if c.nodes != 0 {
		job.Nodes = c.nodes
	}
	job.Scale, job.Force = cmp.Or(c.scale, job.Scale), job.Force || c.force
	if _, ok := job.Generator.(private.Mechanism); ok {
		if job.Scale != 0 {
			return gen.Output{}, errors.New("a private generator takes no scale; give a number of nodes")
		}
		return private.Run(ctx, job, c.terms)
	}
	if unproved, ok := job.Generator.(private.PrivHRG); ok {
		if job.Original, err = unproved.Input(ctx, job.Original); err != nil {
			return gen.Output{}, err
		}
	}
	ctx, src := c.source(ctx, allowsKnownSeed(job))
	return gen.Run(ctx, job, src)
}

// configureJob takes the options about privacy only for a generator that can honour them.
func configureJob(job gen.Job, options []Option) (config, error) {
	if job.Generator == nil {
		return configure("Sample or Stream", options, "Seed", "Scale", "Force")
	}
	name := job.Generator.Name()
	mechanism, ok := job.Generator.(private.Mechanism)
	if !ok {
		why := ", which has no ε"
		if _, unproved := job.Generator.(private.PrivHRG); unproved {
			why = ", which is not proved private, and goes in no ledger"
		}
		return configure(name+why, options, "Seed", "Nodes", "Scale", "Force")
	}
	c, err := configure("a generator", options,
		"Seed", "Nodes", "Force", "Protecting", "Named", "ChargedTo", "Simulate")
	if err != nil {
		return c, err
	}
	if chooser, ok := mechanism.(private.UnitChooser); ok && c.unit != "" {
		mechanism = chooser.ForUnit(c.unit)
	}
	guarantee, err := mechanism.Guarantee()
	if err != nil {
		return c, fmt.Errorf("%s: %w", name, err)
	}
	return c, guarantee.CheckUnit(name, c.unit)
}

// allowsKnownSeed reports whether a seed that everyone knows would give nothing away.
// That holds for a stream, whose edges come from a few parameters.
func allowsKnownSeed(job gen.Job) bool {
	if job.Emit != nil {
		return true
	}
	if job.Original != nil {
		return job.Original.Public()
	}
	parametric, ok := job.Model.(gen.Parametric)
	return ok && parametric.OnlyParameters()
}
