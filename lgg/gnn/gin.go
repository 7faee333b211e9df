package gnn

// GIN is the graph isomorphism network with ε = 0: H′ = MLP((A+I)H), where the
// MLP has one hidden layer and no batch normalisation. A sum, unlike a mean, can
// count neighbours.
//
// Reference: Xu, Hu, Leskovec and Jegelka, ICLR 2019.
type GIN struct{}

// Name returns "gin".
func (GIN) Name() string { return "gin" }

// Forward implements [Model].
func (GIN) Forward(net *Net, x Tensor) Tensor {
	return net.Stack(x, func(h Tensor, width int) Tensor {
		h = ReLU(net.Bias(net.Convolve(net.SumWithSelf, h, net.Hidden)))
		return net.Bias(net.Linear(h, width))
	})
}
