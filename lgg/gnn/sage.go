package gnn

import ops "github.com/gomlx/gomlx/core/graph"

// SAGE is GraphSAGE with the mean aggregator, H′ = HW₁ + mean(H)W₂ + b.
// Unlike a [GCN] it weighs a node apart from its neighbours.
//
// Reference: Hamilton, Ying and Leskovec, NeurIPS 2017.
type SAGE struct{}

// Name returns "sage".
func (SAGE) Name() string { return "sage" }

// Forward implements [Model].
func (SAGE) Forward(net *Net, x Tensor) Tensor {
	return net.Stack(x, func(h Tensor, width int) Tensor {
		return net.Bias(ops.Add(net.Linear(h, width), net.Convolve(net.Mean, h, width)))
	})
}
