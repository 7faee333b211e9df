package condense

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

const (
	inThreshold  = "threshold"
	inSmoothness = "smoothness"
)

// denseAdjacency is the [propagator] of the exact methods: A′ is a dense matrix on the device.
type denseAdjacency struct {
	*session
	edgeTerms
}

func newDenseAdjacency(s *session, terms edgeTerms) denseAdjacency {
	s.SetFloats(inThreshold, []float32{float32(terms.threshold)})
	s.SetFloats(inSmoothness, []float32{float32(terms.smoothness)})
	return denseAdjacency{s, terms}
}

func (p denseAdjacency) updateAdjacency() { p.SetFloats(inScores, p.score(), p.rows, p.rows) }

func (p denseAdjacency) setPropagated() {
	p.Run("propagate", func(n *net) []tensor {
		n.Assign(inTwice, propagate(adjacency(n), n.Weight(p.x))[2])
		return nil
	})
}

func (p denseAdjacency) differentiate(purpose string, loss objective) float64 {
	if p.smoothness != 0 {
		purpose += " smoothly"
	}
	return float64(p.Run(purpose, func(n *net) []tensor {
		a, x := adjacency(n), n.Weight(p.x)
		value := loss(n, propagate(a, x))
		if p.smoothness != 0 {
			value = ops.Sub(value, ops.Mul(n.Input(inSmoothness), similarity(a, x)))
		}
		gradients := ops.Gradient(value, n.Input(inScores), x)
		n.Assign(gradientOf(inScores), gradients[0])
		n.Assign(gradientOf(inFeatures), gradients[1])
		return []tensor{value}
	})[0][0])
}

// adjacency returns A′, which is 0 on the diagonal, for padding and under the threshold.
func adjacency(n *net) tensor {
	scores, isNode := n.Input(inScores), n.Input(inReal)
	a := ops.Sigmoid(ops.MulScalar(ops.Add(scores, ops.Transpose(scores, 0, 1)), 0.5))
	a = ops.Mul(a, ops.Mul(isNode, ops.Transpose(isNode, 0, 1)))
	dropped := ops.LogicalOr(ops.Diagonal(n.Graph(), scores.Shape().Dim(0)), ops.LessThan(a, n.Input(inThreshold)))
	return ops.Where(dropped, ops.ZerosLike(a), a)
}

func propagate(a, x tensor) hops {
	roots := ops.Reciprocal(ops.Sqrt(ops.OnePlus(ops.ReduceAndKeep(a, ops.ReduceSum, 1))))
	looped := ops.Add(a, ops.ConvertDType(ops.Diagonal(a.Graph(), a.Shape().Dim(0)), dtypes.Float32))
	normalized := ops.Mul(looped, ops.Mul(roots, ops.Transpose(roots, 0, 1)))
	once := ops.MatMul(normalized, x)
	return hops{x, once, ops.MatMul(normalized, once)}
}

// similarity is as [edgeTerms] defines it. Both A and s are symmetric, so the gradient for X is twice
// that through the xᵢ alone. The sums are written as products, which XLA runs faster than reductions.
func similarity(a, x tensor) tensor {
	features := x.Shape().Dim(1)
	gaps := ops.Sub(ops.InsertAxes(x, 0), ops.InsertAxes(x, 1))
	kernel := ops.Exp(ops.MulScalar(ops.Square(gaps), -0.5))
	ones := ops.Ones(x.Graph(), shapes.Make(dtypes.Float32, features, 1))
	sums := ops.MatMul(ops.Reshape(kernel, -1, features), ones)
	sums = neural.WithGradient(ops.Reshape(sums, a.Shape().Dimensions...), []tensor{x}, func(v tensor) []tensor {
		return []tensor{ops.MulScalar(ops.Einsum("ij,ijf->if", v, ops.Mul(gaps, kernel)), 2)}
	})
	total := ops.DivScalar(ops.ReduceAllSum(ops.Mul(a, sums)), features)
	return ops.Div(total, ops.AddScalar(ops.ReduceAllSum(a), tiny))
}
