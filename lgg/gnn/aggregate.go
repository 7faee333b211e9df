package gnn

import (
	ops "github.com/gomlx/gomlx/core/graph"
)

// Sum returns AH: for each node the sum of its neighbours' rows, each times the
// weight of its edge. Time O(m·columns), with no buffer of that size.
func (n *Net) Sum(h Tensor) Tensor {
	present := n.input(inPresent)
	return ops.Mul(present, n.sumNeighbors(ops.Mul(present, h)))
}

// Mean returns D⁻¹AH: the weighted mean of the neighbours' rows, or zero for an isolated node.
func (n *Net) Mean(h Tensor) Tensor { return ops.Mul(n.input(inMeanScale), n.Sum(h)) }

// Smooth returns ÂH, where Â = D̃^-½ (A+I) D̃^-½ and D̃ holds the row sums of A+I.
func (n *Net) Smooth(h Tensor) Tensor {
	scale := n.input(inSmoothScale)
	h = ops.Mul(scale, h)
	return ops.Mul(scale, ops.Add(n.sumNeighbors(h), h))
}

// sumNeighbors returns AH. The padding rows of h, and of the result's gradient, must be zero.
//
// A is symmetric, so the gradient is the same loop again. Left to itself GoMLX
// would derive a scatter for each gather; it can replace only the gradient of an
// identity, so that is added and its value taken away.
func (n *Net) sumNeighbors(h Tensor) Tensor {
	withGradient := ops.IdentityWithCustomGradient(h, func(_, v Tensor) Tensor { return n.sumTiles(v) })
	return ops.Add(n.sumTiles(ops.StopGradient(h)), ops.Sub(withGradient, ops.StopGradient(withGradient)))
}

// sumTiles adds up each tile with one gather for each of its columns, which XLA
// fuses into one loop, and then adds each node's tiles together.
func (n *Net) sumTiles(h Tensor) Tensor {
	var sums Tensor
	for column := range tileWidth {
		rows := ops.Gather(h, n.input(input{"neighbors", column}))
		if n.weighted {
			rows = ops.Mul(rows, n.input(input{"edge weights", column}))
		}
		if column > 0 {
			rows = ops.Add(sums, rows)
		}
		sums = rows
	}
	return ops.ScatterSum(ops.ZerosLike(h), n.input(inOwners), sums, true, false)
}
