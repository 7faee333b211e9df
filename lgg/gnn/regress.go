package gnn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Regressor is a model trained to predict a number for each node.
type Regressor struct {
	Training Training

	*module
	mean, unit float64 // By which the numbers were standardised.
}

const (
	inNumbers    = "numbers"
	inTraining   = "training mask"
	inValidation = "validation mask"
)

// TrainRegressor fits a model to a finite number for each of g's training nodes, by squared error on the whole
// graph. It keeps the epoch with the least error on the validation nodes (on the training nodes, if there are none),
// and reads no other node's number.
func TrainRegressor(
	ctx context.Context, model Model, g *graph.Graph, numbers []float64, options Options, src random.Source,
) (*Regressor, error) {
	var byRole [graph.Test + 1][]int
	for v, role := range g.Split() {
		byRole[role] = append(byRole[role], v)
	}
	train, validation := byRole[graph.Train], byRole[graph.Validation]
	if validation == nil {
		validation = train
	}
	switch {
	case g.Features().Cols == 0:
		return nil, errNoFeatures
	case options.Batch != 0:
		return nil, errors.New("only a classifier trains in batches")
	case train == nil:
		return nil, errors.New("the graph has no training node")
	case len(numbers) != g.NumNodes():
		return nil, fmt.Errorf("there are %d numbers for %d nodes", len(numbers), g.NumNodes())
	}
	mean, unit := stat.PopMeanStdDev(num.Pick(numbers, train, 0), nil)
	if math.IsNaN(mean+unit) || math.IsInf(mean+unit, 0) {
		return nil, errors.New("the numbers to learn are too large, or not finite")
	}
	if unit == 0 {
		unit = 1
	}
	standard := make([]float32, len(numbers))
	for _, v := range slices.Concat(train, validation) {
		standard[v] = float32((numbers[v] - mean) / unit)
	}
	start := func(t trainer, whole view) (epochFunc, error) {
		if err := t.showForAllSteps(whole); err != nil {
			return nil, err
		}
		t.SetFloats(inNumbers, standard, t.rows, 1)
		t.setMask(inTraining, train)
		t.setMask(inValidation, validation)
		return t.fullBatch("train regressor", squaredErrorOn(inTraining), squaredErrorOn(inValidation)), nil
	}
	f, err := task{kept.Key{"regressor", standard}, g, g.Features().Cols, 1, start, false}.fit(ctx, model, options, src)
	if err != nil {
		return nil, err
	}
	return &Regressor{f.record, f.module, mean, unit}, nil
}

// squaredErrorOn returns the criterion for the nodes of a mask.
func squaredErrorOn(mask string) criterion {
	return func(net *Net) (loss, score Tensor) {
		misses := ops.Sub(net.onFeatures(), net.program.Input(inNumbers))
		loss = maskedMean(ops.Reshape(ops.Square(misses), -1), net.program.Input(mask))
		return loss, ops.Neg(loss)
	}
}

// Predict returns a number for each node of g.
func (r *Regressor) Predict(ctx context.Context, g *graph.Graph) ([]float64, error) {
	key := kept.Key{"regress", r.mean, r.unit}
	return apply(ctx, key, r.module, g, func(s *session, whole view) ([]float64, error) {
		if err := s.show(whole); err != nil {
			return nil, err
		}
		numbers := widen(s.output("regress", (*Net).onFeatures).Data)
		for v, x := range numbers {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return nil, fmt.Errorf("%s: an output is not a number; the features are too large", r.model.Name())
			}
			numbers[v] = r.mean + r.unit*x
		}
		return numbers, nil
	})
}
