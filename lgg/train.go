//go:build !lgg_without_gomlx

package lgg

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// LoadClassifier reads what [gnn.Classifier.Save] wrote. If its model is not in the catalogue, pass that too.
func LoadClassifier(ctx context.Context, path string, own ...gnn.Model) (*gnn.Classifier, error) {
	return gnn.Load(ctx, path, slices.Concat(own, catalog.Models().Methods())...)
}

// Accuracies keep how a classifier does on real nodes apart from how it does on synthetic ones, which can be
// far better: a generator's classes are often easier than the real ones.
type Accuracies struct {
	Real   gnn.Score // On real nodes from which it did not learn.
	Native gnn.Score // On a synthetic graph's own test nodes.
}

// Test scores a classifier on g, as [gnn.Classifier.Test] does. The score is native if g's origin names a generator.
func Test(ctx context.Context, classifier *gnn.Classifier, g *graph.Graph) (Accuracies, error) {
	score, err := classifier.Test(ctx, g)
	if g.Origin().Method == "" {
		return Accuracies{Real: score, Native: gnn.NoScore("the graph is not synthetic")}, err
	}
	return Accuracies{Real: gnn.NoScore("the graph is synthetic, and no real node was tested"), Native: score}, err
}

// A Trained is a classifier with its scores.
type Trained struct {
	*gnn.Classifier
	Accuracies
	TestAccuracy result.Value // The real accuracy without its interval, from 0 to 1.
}

// Training sets the size of the GNN that [Train] fits, and how it does so.
func Training(options gnn.Options) Option {
	return option("Training", func(c *config) { c.training = options })
}

// TestOn has [Train], which is given a synthetic graph, score its classifier on the real one.
func TestOn(original *graph.Graph) Option {
	return option("TestOn", func(c *config) { c.original = original })
}

// Train fits a GNN to the labels of g's training nodes and scores it on the
// test nodes. A graph without a split gets a random one of 60, 20 and 20 per cent.
// For a typed graph, the model should be [gnn.RGCN] or [gnn.MetapathSGC]: see [gnn.DefaultModel].
//
// A synthetic graph's test nodes give only the native score. For the real one, name its original with [TestOn].
// The synthetic graph's features are then encoded as the original's are.
func Train(ctx context.Context, g *graph.Graph, model gnn.Model, options ...Option) (Trained, error) {
	c, err := configure("Train, which promises no privacy", options, "Seed", "Training", "TestOn")
	if err != nil {
		return Trained{}, err
	}
	ctx, src := c.source(ctx, true)
	key := kept.Key{"train and test", g, model, c, src}
	return kept.Do(ctx, key, func(ctx context.Context) (Trained, error) { return c.train(ctx, g, model, src) })
}

func (c config) train(ctx context.Context, g *graph.Graph, model gnn.Model, src random.Source) (_ Trained, err error) {
	if slices.Contains(c.given, "TestOn") {
		if g, err = asCopyOf(c.original, g); err != nil {
			return Trained{}, err
		}
	}
	g = g.EnsureSplit(g.Shares(), src.For("split"))
	training, _ := c.training.(gnn.Options)
	var t Trained
	if t.Classifier, err = gnn.Train(ctx, model, g, training, src.For("train")); err != nil {
		return Trained{}, err
	}
	if t.Accuracies, err = Test(ctx, t.Classifier, g); err != nil {
		return Trained{}, err
	}
	if c.original != nil {
		if t.Real, err = t.Test(ctx, c.original); err != nil {
			return Trained{}, err
		}
	}
	t.TestAccuracy = t.Real.Accuracy
	if accuracy, ok := t.TestAccuracy.Float(); ok {
		t.TestAccuracy = result.Number(accuracy)
	}
	return t, nil
}

// checkOriginal refuses a graph on which a model of g would not be tested honestly.
func checkOriginal(original, g *graph.Graph) error {
	switch {
	case original == nil:
		return errors.New("the graph to test on is nil")
	case original.Origin().Method != "":
		return fmt.Errorf("the graph to test on must be real, and %s was made by %s",
			original.Name(), prose.Quote(original.Origin().Method))
	case original.Digest() == g.Digest():
		return errors.New("the graph to test on is the one to train on")
	}
	return nil
}

// asCopyOf returns g aligned with its original and marked as synthetic, or why a model of it cannot be tested there.
func asCopyOf(original, g *graph.Graph) (*graph.Graph, error) {
	if err := checkOriginal(original, g); err != nil {
		return nil, err
	}
	if original.Labels().Classes == nil {
		return nil, fmt.Errorf("%s has no labels to test on", original.Name())
	}
	g = g.AlignedWith(original)
	if ours, theirs := g.Features().Cols, original.Features().Cols; ours != theirs {
		return nil, fmt.Errorf("it has %s, and %s has %d", prose.Count(ours, "feature"), original.Name(), theirs)
	}
	if g.Origin().Method == "" {
		g = g.WithOrigin(graph.Origin{Method: "another tool"})
	}
	return g, nil
}
