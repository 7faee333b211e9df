package gnn

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// GCNII is a [GCN] that can be deep. Between a dense layer that gives H₀ and one
// that gives the result, layer l is H′ = ReLU(((1−α)ÂH + αH₀)((1−β)I + βW)),
// with β = ln(1 + λ/l).
//
// Reference: Chen, Wei, Huang, Ding and Li, ICML 2020.
type GCNII struct {
	Depth  int     `json:"depth,omitempty" help:"convolutions, in place of layers (default 8)"`
	Alpha  float64 `json:"alpha,omitempty" help:"share of the first layer in each other (default 0.1)"`
	Lambda float64 `json:"lambda,omitempty" help:"how far the weights move a layer from the identity (default 0.5)"`
	Decay  float64 `json:"decay,omitempty" help:"weight decay of the convolutions (default 0.01)"`
}

// Name returns "gcnii".
func (GCNII) Name() string { return "gcnii" }

// Forward implements [Model].
func (m GCNII) Forward(net *Net, x Tensor) Tensor {
	alpha, lambda := option("alpha", m.Alpha, 0.1, 1), option("lambda", m.Lambda, 0.5, 100)
	square := weightSpec{net.Hidden, net.Hidden, glorot(net.Hidden, net.Hidden), option("decay", m.Decay, 0.01, 1000)}
	identity := ops.DiagonalWithValue(ops.ScalarOne(x.Graph(), x.DType()), net.Hidden)

	first := ReLU(net.Bias(net.Linear(x, net.Hidden)))
	h := first
	for l := range option("depth", m.Depth, 8, maxDepth) {
		beta := math.Log1p(lambda / float64(l+1))
		initialResidual := neural.Blend(net.Smooth(net.Dropout(h)), first, alpha)
		identityMapping := neural.Blend(identity, net.weight(square), beta)
		h = ReLU(ops.MatMul(initialResidual, identityMapping))
	}
	return net.Bias(net.Linear(net.Dropout(h), net.Outputs))
}
