// Package gnn trains graph neural networks with GoMLX, on XLA.
//
// Start with [Train], which fits a [Model], such as [GCN], to the labels of a graph.
// The [Classifier] that results can be saved, and applied to any graph with the same
// features. [TrainLinker] fits a model to the edges instead, and [TrainImputer] to
// the features. [RGCN] and [MetapathSGC] classify the nodes of a typed graph, and package
// edge predicts its rows. A model of your own is a few lines of algebra on a [Net].
//
// Graphs are padded to a few sizes and passed as arguments, so a model is
// compiled once for all seeds and for graphs of similar size.
package gnn

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"strings"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

// A Tensor is a value in a GoMLX computation.
type Tensor = *ops.Node

// A Model maps the nodes' features to [Net.Outputs] numbers for each node. It is
// a struct, whose fields with json tags are its options.
type Model interface {
	// Name is the model's short lower-case name.
	Name() string
	// Forward builds the computation. It runs while compiling, not at each
	// step, and must ask for the same weights in the same order each time.
	Forward(net *Net, x Tensor) Tensor
}

// Title returns a model's name for tables and figures, with the options that are set: "GAT (heads=4)".
func Title(model Model) string {
	title := model.Name()
	if typeName := reflect.TypeOf(model).Name(); strings.EqualFold(typeName, title) {
		title = typeName
	}
	if options := settings.Assignments(model); options != nil {
		title += " (" + strings.Join(options, ", ") + ")"
	}
	return title
}

// Options are the settings of a GNN and its training. A zero field means the default.
type Options struct {
	Hidden       int      `json:"hidden,omitempty" help:"width of the hidden layers (default 64)"`
	Layers       int      `json:"layers,omitempty" help:"number of layers, or of hops for sgc and metapath-sgc (default 2)"`
	Dropout      *float64 `json:"dropout,omitempty" help:"share of hidden units dropped in training (default 0.5)"`
	InputDropout float64  `json:"input_dropout,omitempty" help:"share of features dropped in training (default none)"`
	LearningRate float64  `json:"learning_rate,omitempty" help:"Adam's step size (default 0.01)"`
	WeightDecay  *float64 `json:"weight_decay,omitempty" help:"L2 penalty, as in PyTorch's Adam (default 0.0005)"`
	Epochs       int      `json:"epochs,omitempty" help:"most epochs (default 500)"`
	Patience     int      `json:"patience,omitempty" help:"epochs without a better validation score before stopping (default 50)"`
	Scaling      Scaling  `json:"scaling,omitempty" help:"of the features: large, standard, rows or none (default large)"`
	Batch        int      `json:"batch,omitempty" help:"train a classifier on the sampled neighbourhoods of so many nodes at a time (default: on the whole graph, or 1024 if it is too large)"`
	Fanout       int      `json:"fanout,omitempty" help:"neighbours sampled for each node (default 10)"`
	Balanced     bool     `json:"balanced,omitempty" help:"give each class the same weight in a classifier's loss and validation, so that a rare one is learnt"`
}

const defaultHidden = 64

// Check returns what is wrong with the options.
func (o Options) Check() error {
	_, err := o.filled()
	return err
}

// filled returns the options with the defaults written out, or what is wrong with them.
func (o Options) filled() (Options, error) {
	o = settings.WithDefaults(o, Options{
		Hidden: defaultHidden, Layers: 2, Dropout: new(0.5), LearningRate: 0.01, WeightDecay: new(5e-4),
		Epochs: 500, Patience: 50, Scaling: ScaleLarge, Fanout: 10,
	})
	return o, errors.Join(
		settings.CheckRange("hidden", o.Hidden, 1, 1<<14),
		settings.CheckRange("layers", o.Layers, 1, maxDepth),
		settings.CheckRange("epochs", o.Epochs, 1, math.MaxInt32),
		settings.CheckRange("patience", o.Patience, 1, math.MaxInt32),
		settings.CheckRange("batch", o.Batch, 0, math.MaxInt32),
		settings.CheckRange("fanout", o.Fanout, 1, 1024),
		settings.CheckRange("dropout", *o.Dropout, 0, 0.99),
		settings.CheckRange("input_dropout", o.InputDropout, 0, 0.99),
		settings.CheckRange("weight_decay", *o.WeightDecay, 0, 1000),
		settings.CheckRange("learning_rate", o.LearningRate, 0, 1000),
		o.Scaling.check(),
	)
}

// maxDepth limits layers and hops, each of which adds to the time to compile.
const maxDepth = 256

// option returns a model's option, or its default if it is zero. Like all that
// builds a computation it panics on an error.
func option[T int | float64](name string, value, fallback, most T) T {
	if err := settings.CheckRange(name, value, 0, most); err != nil {
		panic(err)
	}
	return cmp.Or(value, fallback)
}
