package neural

import (
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"
)

// A Layer is a function with weights.
type Layer func(n *Net, h Tensor) Tensor

// Dense declares HW + b over H's last axis. As in PyTorch, both start uniform in ±1/√inputs.
func (w *Weights) Dense(inputs, outputs int) Layer {
	start := Uniform(1 / math.Sqrt(float64(inputs)))
	matrix, bias := w.Matrix(inputs, outputs, start), w.Matrix(1, outputs, start)
	return func(n *Net, h Tensor) Tensor {
		return byRows(h, func(h Tensor) Tensor { return ops.Add(MatMul(h, n.Weight(matrix)), n.Weight(bias)) })
	}
}

// Linear declares a [Weights.Dense] without its bias.
func (w *Weights) Linear(inputs, outputs int) Layer {
	matrix := w.Matrix(inputs, outputs, Uniform(1/math.Sqrt(float64(inputs))))
	return func(n *Net, h Tensor) Tensor {
		return byRows(h, func(h Tensor) Tensor { return MatMul(h, n.Weight(matrix)) })
	}
}

// byRows applies a function of a matrix along h's last axis.
func byRows(h Tensor, f func(Tensor) Tensor) Tensor {
	dimensions := slices.Clone(h.Shape().Dimensions)
	last := len(dimensions) - 1
	out := f(ops.Reshape(h, -1, dimensions[last]))
	dimensions[last] = columns(out)
	return ops.Reshape(out, dimensions...)
}

// Embedding declares a row for each of so many tokens. The layer takes integers, and adds an axis.
func (w *Weights) Embedding(tokens, width int, start Initializer) Layer {
	table := w.Matrix(tokens, width, start)
	return func(n *Net, tokens Tensor) Tensor { return Rows(n.Weight(table), tokens) }
}

// LayerNorm declares a layer that standardises each row, and then scales and shifts each column.
func (w *Weights) LayerNorm(width int) Layer {
	rescale := w.rescaling(width)
	return func(n *Net, h Tensor) Tensor { return rescale(n, Standardized(h)) }
}

// Standardized gives each row mean 0 and variance 1. Before a dense layer, which
// can scale and shift, it does all that [Weights.LayerNorm] would.
func Standardized(h Tensor) Tensor {
	mean := func(x Tensor) Tensor { return ops.ReduceAndKeep(x, ops.ReduceMean, -1) }
	out, scale := standardized(h, mean)
	return WithGradient(out, []Tensor{h}, func(v Tensor) []Tensor { // Fewer loops to compile than GoMLX would derive.
		return []Tensor{ops.Mul(scale, ops.Sub(ops.Sub(v, mean(v)), ops.Mul(out, mean(ops.Mul(v, out)))))}
	})
}

// BatchNorm declares a layer that standardises each column of a matrix, and then
// scales and shifts it. It always uses the batch's own statistics. Those are over
// the rows where mask, a column of 0 and 1, has 1, or over all if it is nil.
func (w *Weights) BatchNorm(width int) func(n *Net, h, mask Tensor) Tensor {
	rescale := w.rescaling(width)
	return func(n *Net, h, mask Tensor) Tensor {
		out, _ := standardized(h, func(x Tensor) Tensor {
			if mask == nil {
				return ops.ReduceAndKeep(x, ops.ReduceMean, 0)
			}
			return ops.Div(ops.ReduceAndKeep(ops.Mul(x, mask), ops.ReduceSum, 0), ops.ReduceAllSum(mask))
		})
		return rescale(n, out)
	}
}

func standardized(h Tensor, mean func(Tensor) Tensor) (out, scale Tensor) {
	centred := ops.Sub(h, mean(h))
	scale = ops.Reciprocal(ops.Sqrt(ops.AddScalar(mean(ops.Square(centred)), 1e-5)))
	return ops.Mul(centred, scale), scale
}

func (w *Weights) rescaling(width int) Layer {
	scale, shift := w.Matrix(1, width, Constant(1)), w.Matrix(1, width, Constant(0))
	return func(n *Net, h Tensor) Tensor {
		return byRows(h, func(h Tensor) Tensor { return ops.Add(ops.Mul(h, n.Weight(scale)), n.Weight(shift)) })
	}
}

// Rows returns the rows of h at some indices, of any shape.
func Rows(h, indices Tensor) Tensor { return ops.Gather(h, ops.InsertAxes(indices, -1)) }

// ReLU returns max(h, 0), with gradient 0 at 0. A NaN stays one, so that it reaches the loss.
func ReLU(h Tensor) Tensor {
	zero := ops.ZerosLike(h)
	return ops.Where(ops.LessOrEqual(h, zero), zero, h)
}

// Softplus returns ln(1 + eʰ), without overflow.
func Softplus(h Tensor) Tensor { return ops.Add(ReLU(h), ops.Log1p(ops.Exp(ops.Neg(ops.Abs(h))))) }

// BinaryCrossEntropy returns the binary cross-entropy of bits whose log-odds are logits.
func BinaryCrossEntropy(logits, bits Tensor) Tensor {
	return WithGradient(ops.Sub(Softplus(logits), ops.Mul(bits, logits)), []Tensor{logits}, func(v Tensor) []Tensor {
		return []Tensor{ops.Mul(v, ops.Sub(ops.Sigmoid(logits), bits))}
	})
}

// Sigmoid returns the probability whose log-odds are logit.
func Sigmoid(logit float32) float64 { return 1 / (1 + math.Exp(-float64(logit))) }

// Blend returns (1−t)a + tb, as PyTorch's lerp does.
func Blend(a, b Tensor, t float64) Tensor { return ops.Add(ops.MulScalar(a, 1-t), ops.MulScalar(b, t)) }

// Joined returns the numbers of some tensors as one vector.
func Joined(parts []Tensor) Tensor {
	flat := make([]Tensor, len(parts))
	for i, part := range parts {
		flat[i] = ops.Reshape(part, part.Shape().Size())
	}
	return ops.Concatenate(flat, 0)
}

func columns(h Tensor) int { return h.Shape().Dimensions[1] }
