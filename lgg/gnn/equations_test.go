package gnn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A dense model is a model's equation in float64 on whole matrices. It takes its weights in order from next.
type denseModel func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func mapped(m mat.Matrix, f func(i, j int, x float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(f, m)
	return &out
}

func rowSums(a *mat.Dense) (sums []float64) {
	for i := range a.RawMatrix().Rows {
		sums = append(sums, floats.Sum(a.RawRowView(i)))
	}
	return sums
}

func plusRow(m, row *mat.Dense) *mat.Dense {
	return mapped(m, func(_, j int, x float64) float64 { return x + row.At(0, j) })
}

func denseSymmetricNorm(a *mat.Dense) *mat.Dense {
	d := rowSums(a)
	return mapped(a, func(i, j int, x float64) float64 { return x / max(1e-300, math.Sqrt(d[i]*d[j])) })
}

func denseGCNPropagation(a *mat.Dense) *mat.Dense { return denseSymmetricNorm(looped(a)) }

func denseMean(a *mat.Dense) *mat.Dense {
	d := rowSums(a)
	return mapped(a, func(i, _ int, x float64) float64 { return x / max(1e-300, d[i]) })
}

func plus(a, b mat.Matrix) *mat.Dense {
	return mapped(a, func(i, j int, x float64) float64 { return x + b.At(i, j) })
}

func scaled(s float64, m mat.Matrix) *mat.Dense {
	return mapped(m, func(_, _ int, x float64) float64 { return s * x })
}

func identity(n int) *mat.Dense {
	return mat.DenseCopyOf(mat.NewDiagDense(n, slices.Repeat([]float64{1}, n)))
}

func looped(a *mat.Dense) *mat.Dense { return plus(a, identity(a.RawMatrix().Rows)) }

func relu(m *mat.Dense) *mat.Dense {
	return mapped(m, func(_, _ int, x float64) float64 { return max(0, x) })
}

func elu(m *mat.Dense) *mat.Dense {
	return mapped(m, func(_, _ int, x float64) float64 { return max(0, x) + math.Expm1(min(0, x)) })
}

func leaky(x float64) float64 { return max(x, x/5) }

func affine(h *mat.Dense, next func() *mat.Dense) *mat.Dense {
	return plusRow(product(h, next()), next())
}

func twoLayers(layer denseModel) denseModel {
	return func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return layer(a, relu(layer(a, x, next)), next)
	}
}

// attended returns z averaged by attention, where score is that of a pair
// for the head that has the columns from low to high.
func attended(a, z *mat.Dense, heads int, score func(i, j, low, high int) float64) *mat.Dense {
	n, width := z.Dims()
	out := mat.NewDense(n, width, nil)
	for low, high := 0, width/heads; high <= width; low, high = high, high+width/heads {
		alpha := denseMean(mapped(looped(a), func(i, j int, w float64) float64 {
			if w == 0 {
				return 0
			}
			return w * math.Exp(score(i, j, low, high))
		}))
		block, _ := out.Slice(0, n, low, high).(*mat.Dense)
		block.Mul(alpha, z.Slice(0, n, low, high))
	}
	return out
}

func denseGAT(a, h *mat.Dense, heads int, next func() *mat.Dense) *mat.Dense {
	z, own, other := product(h, next()), next(), next()
	return plusRow(attended(a, z, heads, func(i, j, low, high int) (sum float64) {
		for k := low; k < high; k++ {
			sum += own.At(k, 0)*z.At(i, k) + other.At(k, 0)*z.At(j, k)
		}
		return leaky(sum)
	}), next())
}

func denseGATv2(a, h *mat.Dense, heads int, next func() *mat.Dense) *mat.Dense {
	y, z, vector := affine(h, next), affine(h, next), next()
	return plusRow(attended(a, z, heads, func(i, j, low, high int) (sum float64) {
		for k := low; k < high; k++ {
			sum += vector.At(k, 0) * leaky(y.At(i, k)+z.At(j, k))
		}
		return sum
	}), next())
}

var denseMLP = twoLayers(func(_, h *mat.Dense, next func() *mat.Dense) *mat.Dense { return affine(h, next) })

var denseSAGE = twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
	return plus(product(h, next()), affine(product(denseMean(a), h), next))
})

var denseModels = map[Model]denseModel{
	MLP{}: denseMLP,
	SGC{}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return affine(product(denseGCNPropagation(a), denseGCNPropagation(a), x), next)
	},
	GCN{}: twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return affine(product(denseGCNPropagation(a), h), next)
	}),
	GAT{Heads: 3}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return denseGAT(a, elu(denseGAT(a, x, 3, next)), 1, next)
	},
	GATv2{Heads: 3}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return denseGATv2(a, elu(denseGATv2(a, x, 3, next)), 1, next)
	},
	Cheb{Terms: 3}: twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
		l := scaled(-1, denseSymmetricNorm(a))
		second := plus(scaled(2, product(l, l)), scaled(-1, identity(l.RawMatrix().Rows)))
		return plus(plus(product(h, next()), product(l, h, next())), affine(product(second, h), next))
	}),
	SAGE{}: denseSAGE,
	RGCN{}: denseSAGE,
	MetapathSGC{}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		m := denseMean(a)
		return plus(plus(product(x, next()), product(m, x, next())), affine(product(m, m, x), next))
	},
	APPNP{Steps: 3, Alpha: 0.2}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		h := denseMLP(a, x, next)
		z := h
		for range 3 {
			z = plus(scaled(0.8, product(denseGCNPropagation(a), z)), scaled(0.2, h))
		}
		return z
	},
	GIN{}: twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return denseMLP(a, product(looped(a), h), next)
	}),
	GCNII{Depth: 3}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		first := relu(affine(x, next))
		h := first
		for l := 1.0; l <= 3; l++ {
			beta := math.Log(1 + 0.5/l)
			mixed := plus(scaled(0.9, product(denseGCNPropagation(a), h)), scaled(0.1, first))
			h = relu(plus(scaled(1-beta, mixed), scaled(beta, product(mixed, next()))))
		}
		return affine(h, next)
	},
}
