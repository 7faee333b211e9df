package gnn

import (
	"context"
	"fmt"

	"github.com/gomlx/compute/dtypes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

// withheldShare is the share of nodes whose features an [Imputer] learns to do without.
const withheldShare = 0.1

// An Imputer is a model trained to guess a node's features from those around it.
type Imputer struct {
	Training Training

	*module
}

const (
	inWithheld = "withheld" // 1 for a node whose features are to be guessed.
	inShown    = "shown"    // 1 for any other node, and 0 for padding.
)

// TrainImputer fits a model to rebuild standardised features, by squared error.
// At each step a fresh tenth of the nodes have their features zeroed and
// flagged. Another tenth, always withheld, decides when to stop.
func TrainImputer(
	ctx context.Context, model Model, g *graph.Graph, options Options, src random.Source,
) (*Imputer, error) {
	if g.Features().Cols == 0 || g.NumNodes() == 0 {
		return nil, errNoFeatures
	}
	options.Scaling = ScaleStandard
	nodes := src.For("validation").Rand().Perm(g.NumNodes())
	cut := max(1, int(withheldShare*float64(g.NumNodes())))
	start := func(t trainer, whole view) (epochFunc, error) {
		if err := t.showForAllSteps(whole); err != nil {
			return nil, err
		}
		t.setMask(inShown, nodes[cut:])
		t.setMask(inWithheld, nodes[:cut])
		return t.fullBatch("train imputer", imputeAtRandom, imputeWithheld), nil
	}
	width := g.Features().Cols
	f, err := task{kept.Key{"imputer"}, g, width + 1, width, start, false}.fit(ctx, model, options, src)
	if err != nil {
		return nil, err
	}
	return &Imputer{f.record, f.module}, nil
}

// Impute guesses the features of the given nodes of g, all withheld at once. It
// returns a row for each, in the features' own units. It is best at about a tenth
// of the nodes, as in training.
func (m *Imputer) Impute(ctx context.Context, g *graph.Graph, nodes []int) (graph.Matrix, error) {
	for _, v := range nodes {
		if v < 0 || v >= g.NumNodes() {
			return graph.Matrix{}, fmt.Errorf("there is no node %d among %d", v, g.NumNodes())
		}
	}
	return apply(ctx, kept.Key{"impute", nodes}, m.module, g, func(s *session, whole view) (graph.Matrix, error) {
		if err := s.show(whole); err != nil {
			return graph.Matrix{}, err
		}
		s.setMask(inWithheld, nodes)
		all := s.output("impute", func(net *Net) Tensor { return rebuild(net, net.program.Input(inWithheld)) })
		guesses := graph.NewMatrix(len(nodes), all.Cols)
		for i, v := range nodes {
			copy(guesses.Row(i), all.Row(v))
			m.scaler.undo(guesses.Row(i))
		}
		return guesses, nil
	})
}

// imputeAtRandom is the [criterion] of training, which has no score.
func imputeAtRandom(net *Net) (loss, _ Tensor) {
	withheld := net.program.Input(inWithheld)
	chosen := neural.Below(net.program.RandomBits(withheld.Shape()), withheldShare)
	targets := ops.Mul(ops.ConvertDType(chosen, dtypes.Float32), net.program.Input(inShown))
	return maskedMean(squaredError(net, rebuild(net, ops.Add(targets, withheld))), targets), nil
}

// imputeWithheld is the [criterion] of validation.
func imputeWithheld(net *Net) (loss, score Tensor) {
	withheld := net.program.Input(inWithheld)
	loss = maskedMean(squaredError(net, rebuild(net, withheld)), withheld)
	return loss, ops.Neg(loss)
}

func rebuild(net *Net, hidden Tensor) Tensor {
	shown := ops.Mul(net.input(inFeatures), ops.OneMinus(hidden))
	return net.forward(ops.Concatenate([]Tensor{shown, hidden}, 1))
}

func squaredError(net *Net, guesses Tensor) Tensor {
	return ops.ReduceMean(ops.Square(ops.Sub(guesses, net.input(inFeatures))), 1)
}
