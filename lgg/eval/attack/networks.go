package attack

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// memorize trains a GCN on all of a stand-in's labels, with nothing to stop it overfitting them.
func memorize(ctx context.Context, original, standIn *graph.Graph, src random.Source) (*gnn.Classifier, error) {
	if err := needFeatures(original, standIn); err != nil {
		return nil, err
	}
	standIn, _ = standIn.WithSplit(nil) // Removing a split cannot fail.
	standIn = standIn.EnsureSplit(graph.Shares{Train: 1}, src)
	if reason := gnn.CheckTrainable(standIn); reason != nil {
		return nil, inapplicable(reason.Error())
	}
	return gnn.Train(ctx, gnn.GCN{}, standIn, gnn.Options{Epochs: 100, WeightDecay: new(0.0)}, src)
}

// memorized returns the classifier that has learnt the stand-in.
func (s *scene) memorized(ctx context.Context) (_ *gnn.Classifier, err error) {
	if s.classifier == nil {
		s.classifier, err = memorize(ctx, s.original, s.standIn, s.src.For("classifier"))
	}
	return s.classifier, err
}

// Examples have a row of numbers each.
type examples [][]float64

// nodes returns the examples as the nodes of a graph without edges.
func (t examples) nodes() (*graph.Graph, error) {
	x := graph.Matrix{Rows: len(t), Cols: len(t[0])}
	for _, row := range t {
		for _, value := range row {
			x.Data = append(x.Data, float32(value))
		}
	}
	g, err := graph.New(len(t), nil)
	if err != nil {
		return nil, err
	}
	return g.WithFeatures(x)
}

// learnAndApply trains an MLP on lessons, each of one of so many kinds, and returns its belief in each kind for each query.
func learnAndApply(ctx context.Context, lessons examples, kindOf []int32, kinds int, queries examples, src random.Source) (graph.Matrix, error) {
	taught, err := lessons.nodes()
	if err != nil {
		return graph.Matrix{}, err
	}
	labels := graph.Labels{Of: kindOf}
	for kind := range kinds {
		labels.Classes = append(labels.Classes, string(rune('a'+kind)))
	}
	if taught, err = taught.WithLabels(labels); err != nil {
		return graph.Matrix{}, err
	}
	taught = taught.EnsureSplit(graph.Shares{Train: 0.8, Validation: 0.2}, src.For("split"))
	learner, err := gnn.Train(ctx, gnn.MLP{}, taught, gnn.Options{Hidden: 32, Epochs: 200, Patience: 30, Scaling: gnn.ScaleStandard}, src.For("thief"))
	if err != nil {
		return graph.Matrix{}, err
	}
	asked, err := queries.nodes()
	if err != nil {
		return graph.Matrix{}, err
	}
	return learner.Posteriors(ctx, asked)
}

// tellApart learns to tell two tables apart, and returns its belief that each query is like the first.
func tellApart(ctx context.Context, positives, negatives, queries examples, src random.Source) (beliefs []float64, err error) {
	kindOf := make([]int32, len(negatives)+len(positives))
	for i := range positives {
		kindOf[len(negatives)+i] = 1
	}
	posteriors, err := learnAndApply(ctx, slices.Concat(negatives, positives), kindOf, 2, queries, src)
	for i := range posteriors.Rows {
		beliefs = append(beliefs, float64(posteriors.Row(i)[1]))
	}
	return beliefs, err
}
