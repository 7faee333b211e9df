// Package utility measures how well what is learnt on a stand-in works on its original.
package utility

import (
	"cmp"
	"context"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Transfer trains a classifier on the stand-in, chooses its epoch there too, and
// then scores it, frozen, on the original's test nodes with the original's
// edges and features. The baseline is the accuracy of training on the original.
//
// The score is honest only if the generator did not see the test labels: see
// [ConcealLabels].
//
// Reference: LGGBench, section 3.3, equation 1.
type Transfer struct {
	Model    gnn.Model   `json:"-"`
	Training gnn.Options `json:"training"`
}

// Name returns "transfer_" and the model's name.
func (t Transfer) Name() string { return "transfer_" + t.Model.Name() }

// Metrics describes the one accuracy.
func (t Transfer) Metrics() []result.Metric {
	return []result.Metric{{
		Key: t.Name(), Title: strings.ToUpper(t.Model.Name()) + " accuracy",
		Aspect: result.Utility, Goal: result.Higher, Unit: result.Percent, Decimals: 1,
	}}
}

// Score implements [eval.Measure].
func (t Transfer) Score(ctx context.Context, original, standIn *graph.Graph, src random.Source) ([]result.Value, error) {
	if reason := cmp.Or(gnn.Trainable(original), gnn.Trainable(standIn)); reason != nil {
		return eval.Undefined(t, reason.Error()), nil
	}
	if original.Labeled(graph.Test) == nil {
		return eval.Undefined(t, "the graph has no labelled test node"), nil
	}
	classifier, err := gnn.Train(ctx, t.Model, standIn, t.Training, src)
	if err != nil {
		return nil, err
	}
	accuracy, err := classifier.Accuracy(ctx, original, graph.Test)
	return []result.Value{result.Number(accuracy)}, err
}
