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

func (s *game) overfitted(ctx context.Context) (_ *gnn.Classifier, err error) {
	if s.classifier == nil {
		s.classifier, err = overfit(ctx, s.original, s.synthetic, s.src.For("classifier"))
	}
	return s.classifier, err
}

// examples have a row of numbers each.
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

// trainAndPredict trains an MLP on examples with the given labels, and returns its posteriors for the queries.
func trainAndPredict(
	ctx context.Context, training examples, labels graph.Labels, queries examples, src random.Source,
) (graph.Matrix, error) {
	g, err := training.nodes()
	if err != nil {
		return graph.Matrix{}, err
	}
	if g, err = g.WithLabels(labels); err != nil {
		return graph.Matrix{}, err
	}
	g = g.EnsureSplit(graph.Shares{Train: 0.8, Validation: 0.2}, src.For("split"))
	options := gnn.Options{Hidden: 32, Epochs: 200, Patience: 30, Scaling: gnn.ScaleStandard}
	model, err := gnn.Train(ctx, gnn.MLP{}, g, options, src.For("thief"))
	if err != nil {
		return graph.Matrix{}, err
	}
	asked, err := queries.nodes()
	if err != nil {
		return graph.Matrix{}, err
	}
	return model.Posteriors(ctx, asked)
}

// discriminate trains the attack model on two sets of examples, and returns each query's probability of being positive.
func discriminate(ctx context.Context, positives, negatives, queries examples, src random.Source) ([]float64, error) {
	labels := graph.Labels{Of: make([]int32, len(negatives)), Classes: []string{"a", "b"}}
	for range positives {
		labels.Of = append(labels.Of, 1)
	}
	posteriors, err := trainAndPredict(ctx, slices.Concat(negatives, positives), labels, queries, src)
	scores := make([]float64, posteriors.Rows)
	for i := range scores {
		scores[i] = float64(posteriors.Row(i)[1])
	}
	return scores, err
}
