package gnn

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
)

// A Net gives a [Model] its weights, its graph and its sizes. Every tensor has a
// row for each node, and some rows of padding that aggregation and losses ignore.
type Net struct {
	Hidden, Layers int // From the [Options].
	Outputs        int // The width of the result: for a classifier, the number of classes.

	*builder
	training bool
	weights  int // How many have been asked for in this pass.
	coins    int // Likewise.
}

// Stack applies layer Layers times, with ReLU and dropout in between. It asks
// the last for Outputs columns and the others for Hidden.
func (n *Net) Stack(h Tensor, layer func(h Tensor, width int) Tensor) Tensor {
	for range n.Layers - 1 {
		h = n.Dropout(ReLU(layer(h, n.Hidden)))
	}
	return layer(h, n.Outputs)
}

// Linear returns HW for a new weight matrix W with the given number of columns,
// which starts uniform in ±√(6/(rows+columns)).
//
// Reference: Glorot and Bengio, AISTATS 2010.
func (n *Net) Linear(h Tensor, width int) Tensor {
	in := columns(h)
	return ops.MatMul(h, n.weight(weightSpec{in, width, math.Sqrt(6 / float64(in+width))}))
}

// Bias adds a new learnt row, which starts at zero, to every row of h.
func (n *Net) Bias(h Tensor) Tensor { return ops.Add(h, n.weight(weightSpec{1, columns(h), 0})) }

// Convolve returns aggregate(H)W, as for [Net.Linear]. The aggregation must be
// linear: it is then the same before and after W, and runs on the narrower side.
func (n *Net) Convolve(aggregate func(Tensor) Tensor, h Tensor, width int) Tensor {
	if columns(h) < width {
		return n.Linear(aggregate(h), width)
	}
	return aggregate(n.Linear(h, width))
}

// ReLU returns max(h, 0), with gradient 0 at 0. A NaN stays one, so that it reaches the loss.
func ReLU(h Tensor) Tensor {
	zero := ops.ZerosLike(h)
	return ops.Where(ops.LessOrEqual(h, zero), zero, h)
}

// Dropout zeroes a random share of h while training, and scales the rest to keep the mean.
func (n *Net) Dropout(h Tensor) Tensor {
	if !n.training || n.dropout == 0 {
		return h
	}
	return ops.Where(n.flipCoins(h.Shape(), n.dropout), ops.ZerosLike(h), ops.MulScalar(h, 1/(1-n.dropout)))
}

// flipCoins returns booleans that are true with probability p, afresh at each
// step. They are a hash of the step's key and the position: XLA fuses that into
// the loop that uses it, which it cannot do with its own generator.
func (n *Net) flipCoins(shape shapes.Shape, p float64) Tensor {
	n.coins++
	constant := func(c uint32) Tensor { return ops.Const(n.graph, c) }
	mix := func(h Tensor) Tensor { // MurmurHash3's finaliser.
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16))), constant(0x85ebca6b))
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(13))), constant(0xc2b2ae35))
		return ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16)))
	}
	key := mix(ops.Add(n.input(inKey), constant(uint32(n.coins))))
	position := ops.IotaFull(n.graph, shapes.Make(dtypes.Uint32, shape.Dimensions...))
	hash := mix(ops.Add(ops.Mul(position, constant(0x9e3779b1)), key))
	return ops.LessThan(hash, constant(uint32(p*math.MaxUint32)))
}

// weight returns the pass's next weight. All passes of a program share them.
func (n *Net) weight(spec weightSpec) Tensor {
	if n.weights == len(n.specs) {
		n.specs = append(n.specs, spec)
	}
	n.weights++
	return n.input(input{"weight", n.weights - 1})
}

func columns(h Tensor) int { return h.Shape().Dimensions[1] }
