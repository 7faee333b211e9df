// Package lgg makes synthetic stand-ins for graphs, and judges them on fidelity,
// utility, privacy and scalability.
//
// It is the front door: [Load] a graph, [Generate] a stand-in, [Train] a network,
// or [Bench] many generators at once. The packages below it hold the parts, and
// package figure turns graphs and results into tables and plots.
package lgg

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Generate fits a generator to g, labels and all, and draws a stand-in. To score
// a generator on g's test labels use [Bench], which hides those from it.
//
// The stand-in of a [private.Mechanism] is a release, as [Release] describes, and is kept with the ledger.
func Generate(ctx context.Context, g *graph.Graph, generator gen.Generator, options ...Option) (*graph.Graph, error) {
	c, err := configureGenerator(generator, options)
	if err != nil {
		return nil, err
	}
	var standIn *graph.Graph
	if mechanism, ok := generator.(private.Mechanism); ok {
		standIn, _, err = private.Generate(ctx, mechanism, g, c.nodes, c.terms)
	} else {
		standIn, _, err = gen.Generate(ctx, generator, g, c.nodes, c.source(ctx, g.Public()))
	}
	return standIn, err
}

// configureGenerator takes the options about privacy only for a generator that can honour them.
func configureGenerator(generator gen.Generator, options []Option) (config, error) {
	mechanism, ok := generator.(private.Mechanism)
	if !ok {
		return configure(generator.Name()+", which has no ε", options, "Seed", "Nodes")
	}
	c, err := configure("a generator", options, "Seed", "Nodes", "Protecting", "Named", "ChargedTo", "Simulate")
	if err != nil {
		return c, err
	}
	guarantee, err := mechanism.Guarantee()
	if err != nil {
		return c, fmt.Errorf("%s: %w", mechanism.Name(), err)
	}
	return c, c.checkUnit(mechanism.Name(), guarantee)
}

// LoadClassifier reads what [gnn.Classifier.Save] wrote. If its model is not in the catalogue, pass that too.
func LoadClassifier(ctx context.Context, path string, own ...gnn.Model) (*gnn.Classifier, error) {
	return gnn.Load(ctx, path, slices.Concat(own, methods(Models()))...)
}

// A Trained is a classifier with its score on the graph that it was trained on.
type Trained struct {
	*gnn.Classifier
	TestAccuracy result.Value // From 0 to 1.
}

// Train fits a model to the labels of g's training nodes and scores it on the
// test nodes. A graph without a split gets a random one of 60, 20 and 20 per cent.
func Train(ctx context.Context, g *graph.Graph, model gnn.Model, options ...Option) (Trained, error) {
	c, err := configure("Train, which promises no privacy", options, "Seed", "Training")
	if err != nil {
		return Trained{}, err
	}
	src := c.source(ctx, true)
	g = g.EnsureSplit(g.Shares(), src.For("split"))
	classifier, err := gnn.Train(ctx, model, g, c.training, src.For("train"))
	if err != nil {
		return Trained{}, err
	}
	if g.Labeled(graph.Test) == nil {
		return Trained{classifier, result.Undefined("the graph has no labelled test node")}, nil
	}
	accuracy, err := classifier.Accuracy(ctx, g, graph.Test)
	if err != nil {
		return Trained{}, err
	}
	return Trained{classifier, result.Number(accuracy)}, nil
}
