// Package attack measures what an attacker who holds a stand-in can infer about
// its original.
//
// These are LGGBench's population scores. They ask whether an attack trained on
// the stand-in works on the original, so a stand-in that keeps nothing scores
// best, and one that keeps only general patterns scores badly though it may leak
// no record. Read them beside the baseline, the paper's Self Attack, which trains
// on the original itself. A failed attack is no proof of safety.
package attack

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Attribute is the attribute inference attack. The attacker knows the original
// except for the features of a tenth of its nodes, and guesses those with a GCN
// that has learnt to do so on the stand-in. Each tenth takes its turn.
//
// The score is the mean squared error over the features that vary, each in units
// of its deviation in the original. Guessing the mean scores exactly 1, so a
// higher score is no safer than that.
//
// Reference: LGGBench, sections 3.5 and 4.5, which give no architecture.
type Attribute struct{}

// Name returns "attribute_attack".
func (Attribute) Name() string { return "attribute_attack" }

// Metrics describes the one error.
func (Attribute) Metrics() []result.Metric {
	return []result.Metric{{Key: "attribute_mse", Title: "Attribute attack MSE", Aspect: result.Privacy, Goal: result.Higher, Decimals: 3}}
}

// Score implements [eval.Measure].
func (a Attribute) Score(ctx context.Context, original, standIn *graph.Graph, src random.Source) ([]result.Value, error) {
	x := original.Features()
	if len(x.Data) == 0 || len(standIn.Features().Data) == 0 {
		return eval.Undefined(a, "the graph has no features"), nil
	}
	imputer, err := gnn.TrainImputer(ctx, gnn.GCN{}, standIn, gnn.Options{Epochs: 100, Patience: 10}, src.For("training"))
	if err != nil {
		return nil, err
	}
	_, deviations := x.AllMoments()
	sum, terms := 0.0, 0
	for targets := range slices.Chunk(src.For("targets").Rand().Perm(x.Rows), int(math.Ceil(gnn.HiddenShare*float64(x.Rows)))) {
		guesses, err := imputer.Impute(ctx, original, targets)
		if err != nil {
			return nil, err
		}
		for i, v := range targets {
			for j, deviation := range deviations {
				if deviation > 0 {
					miss := float64((guesses.Row(i)[j] - x.Row(v)[j]) / deviation)
					sum, terms = sum+miss*miss, terms+1
				}
			}
		}
	}
	if terms == 0 {
		return eval.Undefined(a, "all nodes have the same features"), nil
	}
	return []result.Value{result.Number(sum / float64(terms))}, nil
}
