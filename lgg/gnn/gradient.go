package gnn

import ops "github.com/gomlx/gomlx/core/graph"

// withGradient returns value, whose gradients with respect to the inputs are
// what gradient returns, given the one with respect to value.
//
// GoMLX can replace only the gradient of an identity. So identities of the
// inputs are tied to the result by a branch that is never taken, which XLA
// removes, and each hands back what an identity of the result has worked out.
func withGradient(value Tensor, inputs []Tensor, gradient func(v Tensor) []Tensor) Tensor {
	var gradients []Tensor
	tie := ops.ZerosLike(value)
	for i, x := range inputs {
		tie = ops.Add(tie, ops.ReduceAllSum(ops.IdentityWithCustomGradient(x, func(_, _ Tensor) Tensor { return gradients[i] })))
	}
	tied := ops.Where(ops.Const(value.Graph(), true), ops.StopGradient(value), tie)
	return ops.IdentityWithCustomGradient(tied, func(_, v Tensor) Tensor {
		gradients = gradient(v)
		return v
	})
}
