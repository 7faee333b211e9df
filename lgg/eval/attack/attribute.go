package attack

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Attribute is the attribute inference attack, as LGGBench scores it. The attacker knows the original
// except for the features of a tenth of its nodes, and guesses those with a GCN
// that has learnt to do so on the synthetic graph. Each tenth takes its turn.
//
// The score is the mean squared error over the features that vary, each in units
// of its deviation in the original. Guessing the mean scores exactly 1, so a
// higher score is no safer than that.
//
// Reference: LGGBench, sections 3.5 and 4.5, which give no architecture.
type Attribute struct{}

// targetShare of the nodes are guessed at a time, as many as in the imputer's training.
const targetShare = 0.1

var attributeMSE = number("attribute_mse", "Attribute attack MSE")

// Name returns "attribute_attack".
func (Attribute) Name() string { return "attribute_attack" }

// Metrics describes the one error.
func (Attribute) Metrics() []result.Metric {
	return []result.Metric{withGoal(attributeMSE, result.Higher)}
}

// Score implements [eval.Measure].
func (a Attribute) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	mses, _, err := imputationErrors(ctx, original, synthetic, src)
	if reason, unfit := errors.AsType[inapplicable](err); unfit {
		return eval.Undefined(a, string(reason)), nil
	}
	if err != nil {
		return nil, err
	}
	return []result.Value{result.Number(stat.Mean(mses, nil))}, nil
}

// A loss is the mean squared error of a guess at a node's features.
type loss func(v int, guess []float32) float64

// imputationErrors returns each node's loss, and the function that measures it.
func imputationErrors(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]float64, loss, error) {
	if err := needFeatures(original, synthetic); err != nil {
		return nil, nil, err
	}
	x := original.Features()
	_, deviations := x.AllMoments()
	varying := len(slices.DeleteFunc(slices.Clone(deviations), func(d float32) bool { return d == 0 }))
	if varying == 0 {
		return nil, nil, inapplicable("all nodes have the same features")
	}
	mse := func(v int, guess []float32) (sum float64) {
		for j, deviation := range deviations {
			if deviation > 0 {
				gap := float64((guess[j] - x.Row(v)[j]) / deviation)
				sum += gap * gap
			}
		}
		return sum / float64(varying)
	}
	options := gnn.Options{Epochs: 100, Patience: 10}
	imputer, err := gnn.TrainImputer(ctx, gnn.GCN{}, synthetic, options, src.For("training"))
	if err != nil {
		return nil, nil, err
	}
	mses := make([]float64, x.Rows)
	batch := int(math.Ceil(targetShare * float64(x.Rows)))
	for targets := range slices.Chunk(src.For("targets").Rand().Perm(x.Rows), batch) {
		guesses, err := imputer.Impute(ctx, original, targets)
		if err != nil {
			return nil, nil, err
		}
		for i, v := range targets {
			mses[v] = mse(v, guesses.Row(i))
		}
	}
	return mses, mse, nil
}

var imputationMetrics = []result.Metric{
	attributeMSE,
	number("class_mean_mse", "MSE of the synthetic class means"),
	number("attribute_mse_gap", "MSE on held-out nodes, less members'"),
}

// imputation scores a node by how much of the error of guessing the mean the attacker of [Attribute] saves.
func imputation(ctx context.Context, s *game) (outcome, error) {
	mses, mse, err := imputationErrors(ctx, s.original, s.synthetic, s.src.For("imputation"))
	if err != nil {
		return outcome{}, err
	}
	mean, _ := s.original.Features().AllMoments()
	var scores, gains []float64
	for _, v := range s.nodes {
		scores = append(scores, 1-mses[v]/max(1e-12, mse(v, mean)))
		gains = append(gains, -mses[v])
	}
	members := map[string][]int32{}
	for w := range s.synthetic.NumNodes() {
		name, _ := className(s.synthetic, w)
		members[name] = append(members[name], int32(w))
	}
	means := map[string][]float32{}
	for name, nodes := range members {
		means[name] = rows.Mean(s.synthetic.Features(), nodes)
	}
	byClass := 0.0
	for v := range mses {
		name, _ := className(s.original, v)
		if means[name] == nil {
			means[name] = mean
		}
		byClass += mse(v, means[name]) / float64(len(mses))
	}
	gap := meanGap(s.nodeRecords, gains)
	return outcome{scores, []result.Value{result.Number(stat.Mean(mses, nil)), result.Number(byClass), gap}}, nil
}
