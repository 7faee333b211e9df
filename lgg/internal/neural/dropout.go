package neural

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
)

// keyArray decides a run's random choices.
const keyArray = "random key"

// Dropout zeroes a random share of h, and scales the rest to keep the mean.
func (n *Net) Dropout(h Tensor, share float64) Tensor {
	if share == 0 {
		return h
	}
	return Drop(h, n.RandomBits(h.Shape()), share)
}

// RandomBits returns uniform 32-bit numbers, afresh at each call and each run.
func (n *Net) RandomBits(shape shapes.Shape) Tensor { return n.NewHash()(n.Positions(shape)) }

// NewHash returns a function from positions to random bits, which is another at each
// call and each run. XLA fuses it into the loop that needs it, which it cannot do
// with its own generator.
func (n *Net) NewHash() func(positions Tensor) Tensor {
	n.hashes++
	constant := func(c uint32) Tensor { return ops.Const(n.graph, c) }
	mix := func(h Tensor) Tensor { // MurmurHash3's finaliser.
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16))), constant(0x85ebca6b))
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(13))), constant(0xc2b2ae35))
		return ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16)))
	}
	offset := mix(ops.Add(n.Input(keyArray), constant(uint32(n.hashes))))
	return func(positions Tensor) Tensor { return mix(ops.Add(ops.Mul(positions, constant(0x9e3779b1)), offset)) }
}

// Positions numbers the entries of a shape, for [Net.NewHash].
func (n *Net) Positions(shape shapes.Shape) Tensor {
	return ops.IotaFull(n.graph, shapes.Make(dtypes.Uint32, shape.Dimensions...))
}

// Below turns random bits into booleans that are true with probability p.
func Below(draws Tensor, p float64) Tensor {
	return ops.LessThan(draws, ops.Const(draws.Graph(), uint32(p*math.MaxUint32)))
}

// Drop is dropout by the given random bits.
func Drop(h, draws Tensor, share float64) Tensor {
	return ops.Where(Below(draws, share), ops.ZerosLike(h), ops.MulScalar(h, 1/(1-share)))
}
