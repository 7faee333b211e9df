package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
)

// readJob gives the job a saved model, a model from parameters, or a generator and its graph.
func (g *generation) readJob(ctx context.Context, method string, sources []string) (err error) {
	g.method = method
	if generator, err := catalog.Generator(method); err == nil {
		g.method = generator.Name() // In full, if it was given short.
	}
	switch {
	case g.savedModel != "":
		err = g.readSavedModel(ctx, len(sources) > 0)
	case len(sources) == 0:
		err = g.readParameters()
	default:
		err = g.readOriginal(ctx, sources[0])
	}
	if err != nil {
		return err
	}
	return g.checkModelPath()
}

func (g *generation) readSavedModel(ctx context.Context, hasGraph bool) error {
	if hasGraph || g.settings != nil || g.in.options != (graphio.Options{}) {
		return errors.New("a saved model is already fitted, so it takes no GRAPH and no options")
	}
	name, err := modelfile.Generator(g.savedModel)
	if err != nil {
		return err
	}
	if name != g.method {
		return fmt.Errorf("%s holds a model of %s, not of %s", g.savedModel, name, g.method)
	}
	if g.job.Model, err = catalog.LoadModel(ctx, g.savedModel); err != nil {
		return err
	}
	if sizer, ok := g.job.Model.(gen.Sizer); ok && g.job.Scale == 0 {
		g.job.Nodes = cmp.Or(g.job.Nodes, sizer.Size())
	} else if !ok && g.job.Nodes == 0 {
		return errors.New("give the size of the graph to draw with --nodes")
	}
	return g.to.check(g.savedModel)
}

func (g *generation) readParameters() (err error) {
	if g.job.Model, err = catalog.ParametricModel(g.method, g.settings...); err != nil {
		return err
	}
	if g.job.Nodes == 0 {
		return errors.New("name a GRAPH to fit, or give the size of one to draw with --nodes")
	}
	if g.in.options != (graphio.Options{}) {
		return errors.New("a flag says how to read a GRAPH, but none is named")
	}
	return g.to.check()
}

func (g *generation) readOriginal(ctx context.Context, source string) (err error) {
	if g.job.Generator, err = catalog.Generator(g.method, g.settings...); err != nil {
		if _, problem := catalog.ParametricModel(g.method, g.settings...); problem == nil {
			return fmt.Errorf("%w, or name no GRAPH to set the model's parameters", err)
		}
		return err
	}
	g.job.Generator = private.ForUnit(g.job.Generator, dp.Unit(g.unit))
	if err := gen.CheckProtection(g.job.Generator); err != nil {
		return err
	}
	if err := g.to.check(g.in.paths(source)...); err != nil {
		return err
	}
	load := g.in.load
	if _, keepsTypes := g.job.Generator.(gen.TypeKeeper); keepsTypes && !g.plain && g.to.HoldsRows() {
		load = g.in.loadWhole
	}
	if g.job.Original, err = load(ctx, source); err != nil {
		return err
	}
	if g.plain {
		g.job.Original = g.job.Original.Plain()
	}
	g.to.Like = g.job.Original.Files()
	return g.to.Check()
}

// checkModelPath refuses a --save-model that cannot be honoured, or that the graph would replace.
func (g *generation) checkModelPath() error {
	g.job.Force = g.to.Force
	if g.job.ModelPath == "" {
		return nil
	}
	if _, saves := g.job.Generator.(gen.Loader); !saves {
		return errors.New("--save-model needs a GRAPH, and Mosaic or a generator that trains a neural network")
	}
	if g.to.Writes(g.job.ModelPath) {
		return fmt.Errorf("--save-model and -o both name %s", g.job.ModelPath)
	}
	return g.job.CheckModelPath()
}
