package gnn

import (
	"errors"
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A Net gives a [Model] its weights, its graph and its sizes. Every tensor has a
// row for each node, and some rows of padding that aggregation and losses ignore.
type Net struct {
	Hidden, Layers int // From the [Options].
	Outputs        int // The width of the result: for a classifier, the number of classes.

	session  *session
	program  *neural.Net
	rows     int
	training bool
	tracing  bool // Whether the pass is only to learn the weights' specs and the footprint.
	asked    int  // How many weights the pass has asked for.
	footprint

	fixed   map[Tensor]neural.Recipe      // The features and their aggregates, if they are reused.
	entries map[Tensor]func(tiles) Tensor // The features in the slots of featureMatrix, if they are sparse.
}

// net starts a pass through the model.
func (s *session) net(program *neural.Net, training bool) *Net {
	return &Net{
		Hidden: s.hidden, Layers: s.layers, Outputs: s.outputs,
		session: s, program: program, rows: s.rows, training: training,
		fixed: map[Tensor]neural.Recipe{}, entries: map[Tensor]func(tiles) Tensor{},
	}
}

var errOtherWeights = errors.New("the model must ask for the same weights in the same order each time")

// forward applies the model to x, and checks the shape of the result.
func (n *Net) forward(x Tensor) Tensor {
	return n.checked(n.session.model.Forward(n, n.drop(x, n.session.inputDropout)))
}

func (n *Net) checked(out Tensor) Tensor {
	if n.asked != len(n.session.specs) {
		panic(errOtherWeights)
	}
	out.AssertDims(n.rows, n.session.outputs)
	return out
}

// onFeatures applies the model to the view's features.
func (n *Net) onFeatures() Tensor {
	if model, typed := n.session.model.(typedModel); typed && n.session.schema != nil {
		return n.checked(model.forwardTyped(n))
	}
	return n.forward(n.features())
}

func (n *Net) input(r neural.Recipe) Tensor { return n.program.InputFrom(r, "") }

func (n *Net) zeros(rows, columns int) Tensor {
	return ops.Zeros(n.program.Graph(), shapes.Make(dtypes.Float32, rows, columns))
}

// weight returns the pass's next weight. All passes of a program share them.
func (n *Net) weight(spec weightSpec) Tensor {
	i, m := n.asked, n.session.module
	n.asked++
	if n.tracing {
		m.declare(spec)
		n.columns += spec.Cols
		return n.zeros(spec.Rows, spec.Cols)
	}
	if i >= len(m.specs) || m.specs[i] != spec {
		panic(errOtherWeights)
	}
	return n.program.Weight(m.matrices[i])
}

// Stack applies layer Layers times, with ReLU and dropout in between. It asks
// the last for Outputs columns and the others for Hidden.
func (n *Net) Stack(h Tensor, layer func(h Tensor, width int) Tensor) Tensor {
	for range n.Layers - 1 {
		h = n.Dropout(ReLU(layer(h, n.Hidden)))
	}
	return layer(h, n.Outputs)
}

// Linear returns HW for a new [Net.Weight] W with the given number of columns.
func (n *Net) Linear(h Tensor, width int) Tensor {
	w := n.Weight(columns(h), width)
	if entries := n.entries[h]; entries != nil {
		return n.tiles(featureMatrix).product(n.rows, entries, w)
	}
	return neural.MatMul(h, w)
}

// Weight returns a new learnt matrix, which starts uniform in ±√(6/(rows+columns)).
//
// Reference: Glorot and Bengio, AISTATS 2010.
func (n *Net) Weight(rows, columns int) Tensor {
	return n.weight(weightSpec{Rows: rows, Cols: columns, limit: glorot(rows, columns)})
}

func glorot(rows, columns int) float64 { return math.Sqrt(6 / float64(rows+columns)) }

// Bias adds a new learnt row, which starts at zero, to every row of h.
func (n *Net) Bias(h Tensor) Tensor {
	return ops.Add(h, n.weight(weightSpec{Rows: 1, Cols: columns(h)}))
}

func columns(h Tensor) int { return h.Shape().Dimensions[1] }
