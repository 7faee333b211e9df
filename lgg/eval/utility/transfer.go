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

// Transfer trains a classifier on the synthetic graph, chooses its epoch there too, and
// then scores it, frozen, on the original's test nodes with the original's
// edges and features. The baseline is the accuracy of training on the original.
//
// It also gives the native accuracy: what someone who holds only the synthetic graph would believe.
// That is on its own test nodes, or on its validation nodes if no test node has a label.
//
// The score is honest only if the generator did not see the test labels, and comparable with the
// baseline only if both had the same labels. An experiment sees to both.
//
// Reference: LGGBench, section 3.3, equation 1.
type Transfer struct {
	Model    gnn.Model   `json:"-"` // The default is [gnn.GCN].
	Training gnn.Options `json:"training"`
}

func (t Transfer) model() gnn.Model { return cmp.Or[gnn.Model](t.Model, gnn.GCN{}) }

// Name returns "transfer_" and the model's name, with its options if any are set.
func (t Transfer) Name() string { return result.TransferPrefix + settings.Label(t.model()) }

// Metrics describes the transfer accuracy and the native one.
func (t Transfer) Metrics() []result.Metric {
	title := gnn.Title(t.model())
	return []result.Metric{
		percentage(t.Name(), title+" accuracy", result.Higher),
		percentage(result.NativePrefix+settings.Label(t.model()), title+" native accuracy", result.Unranked),
	}
}

// Score implements [eval.Measure].
func (t Transfer) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	if reason := checkTrainable(t.model(), original, synthetic); reason != nil {
		return eval.Undefined(t, reason.Error()), nil
	}
	if original.Labeled(graph.Test) == nil {
		return eval.Undefined(t, "the graph has no labelled test node"), nil
	}
	classifier, err := gnn.Train(ctx, t.model(), synthetic, t.Training, src)
	if err != nil {
		return nil, err
	}
	if reason := classifier.CheckApplicable(original); reason != nil {
		return eval.Undefined(t, reason.Error()), nil
	}
	transfer, err := classifier.Accuracy(ctx, original, graph.Test)
	switch {
	case err != nil:
		return nil, err
	case synthetic == original:
		return []result.Value{result.Number(transfer), result.Number(transfer)}, nil
	}
	native, err := nativeAccuracy(ctx, classifier, synthetic)
	return []result.Value{result.Number(transfer), native}, err
}

func nativeAccuracy(ctx context.Context, classifier *gnn.Classifier, synthetic *graph.Graph) (result.Value, error) {
	for _, role := range []graph.Role{graph.Test, graph.Validation} {
		if synthetic.Labeled(role) != nil {
			accuracy, err := classifier.Accuracy(ctx, synthetic, role)
			return result.Number(accuracy), err
		}
	}
	return result.Undefined("the synthetic graph has no labelled test node, and none for validation"), nil
}
