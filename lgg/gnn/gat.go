package gnn

import (
	"fmt"

	ops "github.com/gomlx/gomlx/core/graph"
)

// GAT is the graph attention network. With Z = HW, each head gives a node the
// mean of Z over itself and its neighbours, weighted by the softmax of
// LeakyReLU(aᵀZᵢ + bᵀZⱼ). Heads are concatenated; the last layer has one.
//
// Reference: Veličković et al., ICLR 2018.
type GAT struct {
	Heads            int     `json:"heads,omitempty" help:"heads that share the hidden width (default 8)"`
	AttentionDropout float64 `json:"attention_dropout,omitempty" help:"share of attention weights dropped in training (default none)"`
}

// Name returns "gat".
func (GAT) Name() string { return "gat" }

// Forward implements [Model].
func (m GAT) Forward(net *Net, x Tensor) Tensor {
	return m.stack(net, x, func(h Tensor, width, heads int) (scores, z Tensor) {
		z = net.Linear(h, width)
		a, b := net.attentionVector(width, heads), net.attentionVector(width, heads)
		return LeakyReLU(ops.Add(net.OfNode(dotByHead(z, a, heads)), net.OfNeighbor(dotByHead(z, b, heads)))), z
	})
}

// stack applies a layer of attention Layers times, with ELU and dropout in between. The last
// has one head of Outputs columns, and the others share Hidden among theirs. Score returns
// the pairs' scores, and the rows that they weigh.
func (m GAT) stack(n *Net, h Tensor, score func(h Tensor, width, heads int) (scores, z Tensor)) Tensor {
	dropout := option("attention_dropout", m.AttentionDropout, 0, 0.99)
	heads := option("heads", m.Heads, 8, 256)
	layer := func(h Tensor, width, heads int) Tensor {
		scores, z := score(h, width, heads)
		return n.Bias(n.Attend(scores, z, dropout))
	}
	if n.Layers > 1 && n.Hidden%heads != 0 {
		panic(fmt.Errorf("hidden must be a multiple of the %d heads, not %d", heads, n.Hidden))
	}
	for range n.Layers - 1 {
		h = n.Dropout(ELU(layer(h, n.Hidden, heads)))
	}
	return layer(h, n.Outputs, 1)
}
