package gnn

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/random"
)

// Adam, as PyTorch has it: the weight decay is an L2 term in the gradient.
//
// Reference: Kingma and Ba, ICLR 2015.
const beta1, beta2, adamEpsilon = 0.9, 0.999, 1e-8

// adamSeries names what Adam keeps for each weight, in the order of adamStep's results.
var adamSeries = []string{"weight", "momentum", "variance"}

// adamStep returns each weight, and its two moments, after one step down the gradient of loss.
func (b *builder) adamStep(loss Tensor) []Tensor {
	constant := func(i int) Tensor { return ops.Reshape(ops.Slice(b.input(inAdam), ops.AxisElem(i))) }
	rate, correction, decay := constant(0), constant(1), constant(2)
	weights := make([]Tensor, len(b.specs))
	for i := range weights {
		weights[i] = b.input(input{"weight", i})
	}
	blend := func(old, fresh Tensor, beta float64) Tensor {
		return ops.Add(ops.MulScalar(old, beta), ops.MulScalar(fresh, 1-beta))
	}
	var updated []Tensor
	for i, gradient := range ops.Gradient(loss, weights...) {
		gradient = ops.Add(gradient, ops.Mul(decay, weights[i]))
		momentum := blend(b.input(input{"momentum", i}), gradient, beta1)
		variance := blend(b.input(input{"variance", i}), ops.Square(gradient), beta2)
		step := ops.Div(ops.Mul(rate, momentum), ops.AddScalar(ops.Sqrt(ops.Mul(correction, variance)), adamEpsilon))
		updated = append(updated, ops.Sub(weights[i], step), momentum, variance)
	}
	return updated
}

// putAdamConstants sets the constants of the t-th step, counting from 1.
func (f *feed) putAdamConstants(t int, options Options) {
	rate, correction := options.LearningRate/(1-math.Pow(beta1, float64(t))), 1/(1-math.Pow(beta2, float64(t)))
	put(f, inAdam, []float32{float32(rate), float32(correction), float32(*options.WeightDecay)}, 3)
}

// putInitialWeights draws the weights in Go, so that they are the same on any backend.
func (f *feed) putInitialWeights(specs []weightSpec, src random.Source) {
	for i, spec := range specs {
		rng, values := src.At(i).Rand(), make([]float32, spec.rows*spec.cols)
		put(f, input{"momentum", i}, values, spec.rows, spec.cols)
		put(f, input{"variance", i}, values, spec.rows, spec.cols)
		for j := range values {
			values[j] = float32(spec.limit * (2*rng.Float64() - 1))
		}
		put(f, input{"weight", i}, values, spec.rows, spec.cols)
	}
}
