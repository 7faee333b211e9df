package lgg

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// LoadClassifier reads what [gnn.Classifier.Save] wrote. If its model is not in the catalogue, pass that too.
func LoadClassifier(ctx context.Context, path string, own ...gnn.Model) (*gnn.Classifier, error) {
	return gnn.Load(ctx, path, slices.Concat(own, catalog.Models().Methods())...)
}

// A Trained is a classifier with its score on the graph that it was trained on.
type Trained struct {
	*gnn.Classifier
	TestAccuracy result.Value // From 0 to 1.
}

// Train fits a GNN to the labels of g's training nodes and scores it on the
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
