package gnn

import "github.com/lgg-go/lggbench/lgg/internal/neural"

// APPNP spreads the predictions of an [MLP] by personalised PageRank: from
// Z = H = MLP(X) it repeats Z ← (1−α)ÂZ + αH, with Â as in [Net.Smooth].
//
// Reference: Gasteiger, Bojchevski and Günnemann, ICLR 2019.
type APPNP struct {
	Steps int     `json:"steps,omitempty" help:"steps of propagation (default 10)"`
	Alpha float64 `json:"alpha,omitempty" help:"teleport probability (default 0.1)"`
}

// Name returns "appnp".
func (APPNP) Name() string { return "appnp" }

// Forward implements [Model].
func (m APPNP) Forward(net *Net, x Tensor) Tensor {
	h := MLP{}.Forward(net, x)
	z := h
	for range option("steps", m.Steps, 10, maxDepth) {
		z = neural.Blend(net.Smooth(z), h, option("alpha", m.Alpha, 0.1, 1))
	}
	return z
}
