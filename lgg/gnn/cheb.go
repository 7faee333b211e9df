package gnn

import ops "github.com/gomlx/gomlx/core/graph"

// Cheb is ChebNet, H′ = Σⱼ Tⱼ(L̃)HWⱼ + b, where Tⱼ is the j-th Chebyshev
// polynomial. L̃ = −D^-½ A D^-½ is the normalised Laplacian scaled to [−1, 1],
// taking its largest eigenvalue as 2.
//
// Reference: Defferrard, Bresson and Vandergheynst, NeurIPS 2016.
type Cheb struct {
	Terms int `json:"terms,omitempty" help:"polynomials in a layer, which reaches one hop fewer (default 2)"`
}

// Name returns "cheb".
func (Cheb) Name() string { return "cheb" }

// Forward implements [Model].
func (m Cheb) Forward(net *Net, x Tensor) Tensor {
	return net.Stack(x, func(h Tensor, width int) Tensor {
		out := net.Linear(h, width)
		for j := 1; j < option("terms", m.Terms, 2, 16); j++ {
			term := net.Convolve(func(h Tensor) Tensor { return chebyshev(j, net.SymmetricNorm, h) }, h, width)
			if j%2 == 1 { // Tⱼ(−x) = (−1)ʲTⱼ(x).
				term = ops.Neg(term)
			}
			out = ops.Add(out, term)
		}
		return net.Bias(out)
	})
}

// chebyshev returns Tⱼ(M)H for j ≥ 1, by Tⱼ₊₁ = 2M·Tⱼ − Tⱼ₋₁.
func chebyshev(j int, m func(Tensor) Tensor, h Tensor) Tensor {
	before, now := h, m(h)
	for range j - 1 {
		before, now = now, ops.Sub(ops.MulScalar(m(now), 2), before)
	}
	return now
}
