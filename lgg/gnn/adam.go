package gnn

import (
	"math"
	"math/rand/v2"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/random"
)

// Adam, as PyTorch has it: the weight decay is an L2 term in the gradient.
//
// Reference: Kingma and Ba, ICLR 2015.
const beta1, beta2, adamEpsilon = 0.9, 0.999, 1e-8

var (
	inMomentum = input{name: "momentum"}
	inVariance = input{name: "variance"}
	inAdam     = input{name: "adam"} // This step's constants.
)

// adamStep returns the weights and their two moments after one step down the
// gradient of loss, and then the numbers to report, as one vector.
func (b *builder) adamStep(loss Tensor, report ...Tensor) []Tensor {
	constant := func(i int) Tensor { return ops.Reshape(ops.Slice(b.input(inAdam), ops.AxisElem(i))) }
	rate, correction := constant(0), constant(1)
	gradients := ops.Gradient(loss, b.matrices...)
	for i, w := range b.matrices {
		decay := constant(2)
		if own := b.specs[i].decay; own != 0 {
			decay = ops.Scalar(b.graph, w.DType(), own)
		}
		gradients[i] = ops.Add(gradients[i], ops.Mul(decay, w))
	}
	gradient := joined(gradients)
	momentum := blend(gradient, b.input(inMomentum), beta1)
	variance := blend(ops.Square(gradient), b.input(inVariance), beta2)
	step := ops.Div(ops.Mul(rate, momentum), ops.AddScalar(ops.Sqrt(ops.Mul(correction, variance)), adamEpsilon))
	return []Tensor{ops.Sub(b.input(inWeights), step), momentum, variance, joined(report)}
}

// joined returns the numbers of some tensors as one vector.
func joined(parts []Tensor) Tensor {
	flat := make([]Tensor, len(parts))
	for i, part := range parts {
		flat[i] = ops.Reshape(part, part.Shape().Size())
	}
	return ops.Concatenate(flat, 0)
}

// An optimizer runs the programs that end in adamStep.
type optimizer struct {
	*network
	f     *feed
	keys  *rand.Rand
	steps int
}

func (n *network) newOptimizer(f *feed, src random.Source) *optimizer {
	weights := initialWeights(n.specs, src.For("weights"))
	f.set(inWeights, upload(f, weights, len(weights)))
	f.set(inMomentum, upload[float32](f, nil, len(weights)))
	f.set(inVariance, upload[float32](f, nil, len(weights)))
	return &optimizer{network: n, f: f, keys: src.For("dropout").Rand()}
}

// step changes the feed's weights, and returns the numbers that the program reports.
func (o *optimizer) step(purpose string, build func(*builder) []Tensor) []float32 {
	o.steps++
	t, f := float64(o.steps), o.f
	rate, correction := o.options.LearningRate/(1-math.Pow(beta1, t)), 1/(1-math.Pow(beta2, t))
	f.set(inAdam, upload(f, []float32{float32(rate), float32(correction), float32(*o.options.WeightDecay)}, 3))
	f.set(inKey, upload(f, []uint32{o.keys.Uint32()}))
	outputs := o.run(purpose, f, build)
	for i, in := range []input{inWeights, inMomentum, inVariance} {
		f.set(in, outputs[i])
	}
	return download(outputs[3])
}
