package gnn

// MLP is the multilayer perceptron, H′ = HW + b. It ignores the edges, so its
// accuracy shows what the features alone are worth.
type MLP struct{}

// Name returns "mlp".
func (MLP) Name() string { return "mlp" }

// Forward implements [Model].
func (MLP) Forward(net *Net, x Tensor) Tensor {
	return net.Stack(x, func(h Tensor, width int) Tensor {
		return net.Bias(net.Linear(h, width))
	})
}
