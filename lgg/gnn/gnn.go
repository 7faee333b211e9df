// Package gnn trains graph neural networks with GoMLX, on XLA.
//
// A [Model] is a few lines of algebra on a [Net]. [Train] fits one to the labels
// of a graph, and the [Classifier] that results can be applied to any graph with
// the same features. Graphs are padded to a few sizes and passed as arguments,
// so a model is compiled once for all seeds and for graphs of similar size.
package gnn

import (
	"cmp"
	"fmt"
	"math"

	ops "github.com/gomlx/gomlx/core/graph"
)

// A Tensor is a value in a GoMLX computation.
type Tensor = *ops.Node

// A Model maps the nodes' features to [Net.Outputs] numbers for each node.
type Model interface {
	// Name is the model's short lower-case name.
	Name() string
	// Forward builds the computation. It runs while compiling, not at each
	// step, and must ask for the same weights in the same order each time.
	Forward(net *Net, x Tensor) Tensor
}

// Options are the settings of a network and its training. A zero field means the default.
type Options struct {
	Hidden       int      `json:"hidden,omitempty" help:"width of the hidden layers (default 64)"`
	Layers       int      `json:"layers,omitempty" help:"number of layers, or of hops for sgc (default 2)"`
	Dropout      *float64 `json:"dropout,omitempty" help:"share of hidden units dropped in training (default 0.5)"`
	LearningRate float64  `json:"learning_rate,omitempty" help:"Adam's step size (default 0.01)"`
	WeightDecay  *float64 `json:"weight_decay,omitempty" help:"L2 penalty, as in PyTorch's Adam (default 0.0005)"`
	Epochs       int      `json:"epochs,omitempty" help:"most epochs (default 500)"`
	Patience     int      `json:"patience,omitempty" help:"epochs without a better validation score before stopping (default 50)"`
	Scaling      Scaling  `json:"scaling,omitempty" help:"of the features: large, standard, rows or none (default large)"`
}

// filled returns the options with the defaults written out, or what is wrong with them.
func (o Options) filled() (Options, error) {
	o.Hidden, o.Layers = cmp.Or(o.Hidden, 64), cmp.Or(o.Layers, 2)
	o.Epochs, o.Patience = cmp.Or(o.Epochs, 500), cmp.Or(o.Patience, 50)
	o.Dropout, o.WeightDecay = cmp.Or(o.Dropout, new(0.5)), cmp.Or(o.WeightDecay, new(5e-4))
	o.LearningRate, o.Scaling = cmp.Or(o.LearningRate, 0.01), cmp.Or(o.Scaling, ScaleLarge)
	for _, option := range []struct {
		name             string
		value, low, high float64
	}{
		{"hidden", float64(o.Hidden), 1, 1 << 14},
		{"layers", float64(o.Layers), 1, 256},
		{"epochs", float64(o.Epochs), 1, math.MaxInt32},
		{"patience", float64(o.Patience), 1, math.MaxInt32},
		{"dropout", *o.Dropout, 0, 0.99},
		{"weight_decay", *o.WeightDecay, 0, 1000},
		{"learning_rate", o.LearningRate, 0, 1000},
	} {
		if !(option.low <= option.value && option.value <= option.high) {
			return o, fmt.Errorf("%s must be between %.0f and %.10g, not %.10g", option.name, option.low, option.high, option.value)
		}
	}
	return o, nil
}
