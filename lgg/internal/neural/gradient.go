package neural

import ops "github.com/gomlx/gomlx/core/graph"

// WithGradient returns value, whose gradients with respect to the inputs are
// what gradient returns, given the one with respect to value.
//
// GoMLX can replace only the gradient of an identity. So identities of the
// inputs are tied to the result by a branch that is never taken, which XLA
// removes, and each hands back what an identity of the result has worked out.
func WithGradient(value Tensor, inputs []Tensor, gradient func(v Tensor) []Tensor) Tensor {
	var gradients []Tensor
	tie := ops.ZerosLike(value)
	for i, x := range inputs {
		identity := ops.IdentityWithCustomGradient(x, func(_, _ Tensor) Tensor { return gradients[i] })
		tie = ops.Add(tie, ops.ReduceAllSum(identity))
	}
	tied := ops.Where(ops.Const(value.Graph(), true), ops.StopGradient(value), tie)
	return ops.IdentityWithCustomGradient(tied, func(_, v Tensor) Tensor {
		gradients = gradient(v)
		return v
	})
}

// Stored returns h, and makes XLA hold it in memory as it is, by adding nothing
// to its first row in place. Otherwise cheap operations such as dropout would be
// fused into a gather, and repeated for every edge.
func Stored(h Tensor) Tensor {
	first := ops.Slice(h, ops.AxisElem(0))
	return ops.ScatterSum(h, ops.Const(h.Graph(), [][]int32{{0}}), ops.ZerosLike(first), true, true)
}

// MatMul returns HW. On a CPU the transposed factor of a product is packed one
// number at a time, so W's gradient, HᵀV, is found as (VᵀH)ᵀ if V is the narrower.
func MatMul(h, w Tensor) Tensor {
	if columns(h) <= columns(w) {
		return ops.MatMul(h, w)
	}
	return WithGradient(ops.MatMul(h, w), []Tensor{h, w}, func(v Tensor) []Tensor {
		return []Tensor{ops.Einsum("no,io->ni", v, w), ops.Transpose(Stored(ops.Einsum("no,ni->oi", v, h)), 0, 1)}
	})
}
