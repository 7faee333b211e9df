//go:build !lgg_without_gomlx

package lgg

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/random"
)

// TrainedOnEdges is a model of a relation's rows, with its scores beside those of baselines.
type TrainedOnEdges struct {
	edge.Scores
	Model edge.Model
	// Native says that the test rows are a synthetic graph's own, so that the scores are no guide to real ones.
	Native bool
}

// TrainEdges fits a model of a typed graph's rows, and scores it on rows that it did not learn from. The task is
// an [edge.Column], such as a rating, or the [edge.Future]. It takes the options of [Train].
// With [TestOn], the model learns from all of g, and is scored on the real graph's test rows.
func TrainEdges(ctx context.Context, g *graph.Graph, task edge.Task, options ...Option) (TrainedOnEdges, error) {
	c, err := configure("TrainEdges, which promises no privacy", options, "Seed", "Training", "TestOn")
	if err != nil {
		return TrainedOnEdges{}, err
	}
	ctx, src := c.source(ctx, true)
	key := kept.Key{"train on edges", g, task, c, src}
	return kept.Do(ctx, key, func(ctx context.Context) (TrainedOnEdges, error) {
		return c.trainEdges(ctx, g, task, src)
	})
}

func (c config) trainEdges(
	ctx context.Context, g *graph.Graph, task edge.Task, src random.Source,
) (t TrainedOnEdges, err error) {
	tested := g
	if slices.Contains(c.given, "TestOn") {
		tested, err = c.original, checkOriginal(c.original, g)
	} else {
		err = task.Check(g, src)
		g = task.Withhold(g, src)
	}
	if err != nil {
		return t, err
	}
	training, _ := c.training.(gnn.Options)
	if t.Model, err = task.Train(ctx, g, training, src); err != nil {
		return t, err
	}
	t.Native = tested.Origin().Method != ""
	t.Scores, err = t.Model.Test(ctx, tested, src)
	return t, err
}
