package gnn

import ops "github.com/gomlx/gomlx/core/graph"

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
	dropout := option("attention_dropout", m.AttentionDropout, 0, 0.99)
	return net.stackHeads(x, option("heads", m.Heads, 8, 256), func(h Tensor, width, heads int) Tensor {
		z := net.Linear(h, width)
		a, b := net.attentionVector(width, heads), net.attentionVector(width, heads)
		scores := LeakyReLU(ops.Add(net.OfNode(dotByHead(z, a, heads)), net.OfNeighbor(dotByHead(z, b, heads))))
		return net.Bias(net.Attend(scores, z, dropout))
	})
}
