package attack

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// overfit trains a GCN on all of a synthetic graph's labels, with nothing to stop it overfitting them.
func overfit(ctx context.Context, original, synthetic *graph.Graph, src random.Source) (*gnn.Classifier, error) {
	if err := needFeatures(original, synthetic); err != nil {
		return nil, err
	}
	synthetic, _ = synthetic.WithSplit(nil) // Removing a split cannot fail.
	synthetic = synthetic.EnsureSplit(graph.Shares{Train: 1}, src)
	if reason := gnn.CheckTrainable(synthetic); reason != nil {
		return nil, inapplicable(reason.Error())
	}
	return gnn.Train(ctx, gnn.GCN{}, synthetic, gnn.Options{Epochs: 100, WeightDecay: new(0.0)}, src)
}

// overfitted returns the classifier that has learnt the synthetic graph.
func (s *game) overfitted(ctx context.Context) (_ *gnn.Classifier, err error) {
	if s.classifier == nil {
		s.classifier, err = overfit(ctx, s.original, s.synthetic, s.src.For("classifier"))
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

// trainAndPredict trains an MLP on training, each of one of so many kinds, and returns its belief in each kind for each query.
func trainAndPredict(ctx context.Context, training examples, kindOf []int32, kinds int, queries examples, src random.Source) (graph.Matrix, error) {
	taught, err := training.nodes()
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

// discriminate learns to tell two tables apart, and returns its belief that each query is like the first.
func discriminate(ctx context.Context, positives, negatives, queries examples, src random.Source) (scores []float64, err error) {
	kindOf := make([]int32, len(negatives)+len(positives))
	for i := range positives {
		kindOf[len(negatives)+i] = 1
	}
	posteriors, err := trainAndPredict(ctx, slices.Concat(negatives, positives), kindOf, 2, queries, src)
	for i := range posteriors.Rows {
		scores = append(scores, float64(posteriors.Row(i)[1]))
	}
	return scores, err
}
