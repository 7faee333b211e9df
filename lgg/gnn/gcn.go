package gnn

// GCN is the graph convolutional network, H′ = ÂHW + b, with Â as in [Net.Smooth].
//
// Reference: Kipf and Welling, ICLR 2017.
type GCN struct{}

// Name returns "gcn".
func (GCN) Name() string { return "gcn" }

// Forward implements [Model].
func (GCN) Forward(net *Net, x Tensor) Tensor {
	return net.Stack(x, func(h Tensor, width int) Tensor {
		return net.Bias(net.Convolve(net.Smooth, h, width))
	})
}
