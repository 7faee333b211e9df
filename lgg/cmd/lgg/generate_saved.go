package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
	"github.com/lgg-go/lggbench/lgg/random"
)

// prepareSaved loads the model that --model names.
func (g *generation) prepareSaved(ctx context.Context, hasGraph bool) error {
	if hasGraph || g.settings != nil || g.in.options != (graphio.Options{}) {
		return errors.New("a saved model is already fitted, so it takes no GRAPH and no options")
	}
	name, err := modelfile.Generator(g.savedModel)
	if err != nil {
		return err
	} else if name != g.method {
		return fmt.Errorf("%s holds a model of %s, not of %s", g.savedModel, name, g.method)
	}
	if g.model, err = lgg.LoadModel(ctx, g.savedModel); err != nil {
		return err
	}
	if sizer, ok := g.model.(gen.Sizer); ok {
		g.nodes = cmp.Or(g.nodes, sizer.Size())
	} else if g.nodes == 0 {
		return errors.New("give the size of the graph to draw with --nodes")
	}
	return g.to.check(g.savedModel)
}

// checkModelPath refuses a --save-model that cannot be honoured, or that would replace another kind of file.
func (g *generation) checkModelPath() error {
	if g.modelPath == "" {
		return nil
	}
	if _, saves := g.generator.(gen.Loader); !saves {
		return errors.New("--save-model needs a GRAPH, and Mosaic or a generator that trains a network")
	}
	if _, err := os.Stat(g.modelPath); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if _, err := modelfile.Generator(g.modelPath); err != nil {
		return fmt.Errorf("--save-model replaces only a model, and %w", err)
	}
	return nil
}

// savingIfAsked returns the generator, set to write its model where --save-model says as soon as it is fitted.
func (g *generation) savingIfAsked() gen.Generator {
	if g.modelPath == "" {
		return g.generator
	}
	return saving{gen.Tailored(g.generator, g.nodes), g.modelPath}
}

// saving is a generator that saves its model, so that long training outlives a failure to sample.
type saving struct {
	gen.Generator
	path string
}

func (s saving) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	model, err := s.Generator.Fit(ctx, g, src)
	if saver, ok := model.(gen.Saver); ok && err == nil {
		err = saver.Save(s.path)
	}
	return model, err
}
