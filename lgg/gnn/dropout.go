package gnn

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
)

// inKey decides a step's random choices.
var inKey = input{name: "key"}

// Dropout zeroes a random share of h while training, and scales the rest to keep the mean.
func (n *Net) Dropout(h Tensor) Tensor { return n.drop(h, n.dropout) }

func (n *Net) drop(h Tensor, share float64) Tensor {
	if !n.training || share == 0 {
		return h
	}
	hash := n.newHash()
	dropAt := func(positions, values Tensor) Tensor {
		return ops.Where(below(hash(positions), share), ops.ZerosLike(values), ops.MulScalar(values, 1/(1-share)))
	}
	dropped := dropAt(n.positions(h.Shape()), h)
	if entries := n.entries[h]; entries != nil { // The same choices, made for the entries alone.
		n.entries[dropped] = func(t tiles) Tensor {
			row, column := ops.InsertAxes(t.owners(), 1), t.columns()
			if t.m.transposed {
				row, column = column, row
			}
			return dropAt(ops.ConvertDType(ops.Add(ops.MulScalar(row, columns(h)), column), dtypes.Uint32), entries(t))
		}
	}
	return dropped
}

// randomBits returns uniform 32-bit numbers, afresh at each step.
func (n *Net) randomBits(shape shapes.Shape) Tensor { return n.newHash()(n.positions(shape)) }

// newHash returns a function from positions to random bits, which is another at
// each call and each step. XLA fuses it into the loop that uses it, which it
// cannot do with its own generator.
func (n *Net) newHash() func(positions Tensor) Tensor {
	n.hashes++
	constant := func(c uint32) Tensor { return ops.Const(n.graph, c) }
	mix := func(h Tensor) Tensor { // MurmurHash3's finaliser.
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16))), constant(0x85ebca6b))
		h = ops.Mul(ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(13))), constant(0xc2b2ae35))
		return ops.BitwiseXor(h, ops.BitwiseShiftRightLogical(h, constant(16)))
	}
	key := mix(ops.Add(n.input(inKey), constant(uint32(n.hashes))))
	return func(positions Tensor) Tensor { return mix(ops.Add(ops.Mul(positions, constant(0x9e3779b1)), key)) }
}

func (n *Net) positions(shape shapes.Shape) Tensor {
	return ops.IotaFull(n.graph, shapes.Make(dtypes.Uint32, shape.Dimensions...))
}

// below turns random bits into booleans that are true with probability p.
func below(bits Tensor, p float64) Tensor {
	return ops.LessThan(bits, ops.Const(bits.Graph(), uint32(p*math.MaxUint32)))
}
