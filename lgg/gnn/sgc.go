package gnn

// SGC is the simplified graph convolution, ÂᵏXW + b: a [GCN] of k layers without
// its non-linearities, which leaves a linear model of propagated features.
//
// Reference: Wu et al., ICML 2019.
type SGC struct{}

// Name returns "sgc".
func (SGC) Name() string { return "sgc" }

// Forward implements [Model].
func (SGC) Forward(net *Net, x Tensor) Tensor {
	propagate := func(h Tensor) Tensor {
		for range net.Layers {
			h = net.Smooth(h)
		}
		return h
	}
	return net.Bias(net.Convolve(propagate, x, net.Outputs))
}
