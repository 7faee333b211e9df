// Package utility measures how well what is learnt on a stand-in works on its original.
package utility

import (
	"cmp"
	"context"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Transfer trains a classifier on the stand-in, chooses its epoch there too, and
// then scores it, frozen, on the original's test nodes with the original's
// edges and features. The baseline is the accuracy of training on the original.
//
// It also gives the native accuracy, on the stand-in's own test nodes: what
// someone who holds only the stand-in would believe.
//
// The score is honest only if the generator did not see the test labels: see
// [ConcealLabels].
//
// Reference: LGGBench, section 3.3, equation 1.
type Transfer struct {
	Model    gnn.Model   `json:"-"`
	Training gnn.Options `json:"training"`
}

// Name returns "transfer_" and the model's name, with its options if any are set.
func (t Transfer) Name() string { return result.TransferPrefix + settings.Label(t.Model) }

// Metrics describes the transfer accuracy and the native one.
func (t Transfer) Metrics() []result.Metric {
	title := gnn.Title(t.Model)
	return []result.Metric{
		percentage(t.Name(), title+" accuracy", result.Higher),
		percentage(result.NativePrefix+settings.Label(t.Model), title+" native accuracy", result.Unranked),
	}
}

func percentage(key, title string, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Utility, Goal: goal, Unit: result.Percent, Decimals: 1}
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
	transfer, err := classifier.Accuracy(ctx, original, graph.Test)
	switch {
	case err != nil:
		return nil, err
	case standIn == original:
		return []result.Value{result.Number(transfer), result.Number(transfer)}, nil
	case standIn.Labeled(graph.Test) == nil:
		return []result.Value{result.Number(transfer), result.Undefined("the stand-in has no labelled test node")}, nil
	}
	native, err := classifier.Accuracy(ctx, standIn, graph.Test)
	return []result.Value{result.Number(transfer), result.Number(native)}, err
}
