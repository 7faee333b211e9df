package cgt

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// principalProjection returns the function from rows of x to their coordinates in
// the leading principal subspace of a sample, which subspace iteration finds.
// Distances need no more than the subspace. All is on a scale that cannot overflow.
func principalProjection(
	ctx context.Context, x graph.Matrix, sample []int32, src random.Source,
) (func(nodes []int32) graph.Matrix, error) {
	mean := rows.Mean(x, sample)
	unit := max(slices.Max(x.Data), -slices.Min(x.Data), 1e-30)
	centred := func(nodes []int32) graph.Matrix {
		z := graph.NewMatrix(len(nodes), x.Cols)
		for i, v := range nodes {
			for j, value := range x.Row(int(v)) {
				z.Row(i)[j] = value/unit - mean[j]/unit
			}
		}
		return z
	}
	if x.Cols <= components {
		return centred, nil
	}
	z := centred(sample)
	basis := graph.Matrix{Rows: components, Cols: x.Cols}
	basis.Data = neural.Normal(1).Append(nil, components*x.Cols, src)
	for range 4 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		basis = transposedTimes(timesTransposed(z, basis), z)
		orthonormalize(basis)
	}
	return func(nodes []int32) graph.Matrix { return timesTransposed(centred(nodes), basis) }, nil
}

// orthonormalize is Gram and Schmidt's process on the rows. One that depends on those before becomes 0.
func orthonormalize(m graph.Matrix) {
	for i := range m.Rows {
		row := vector(m.Row(i))
		whole := blas32.Nrm2(row)
		for j := range 2 * i { // Twice over, for rounding.
			blas32.Axpy(-dot(row.Data, m.Row(j%i)), vector(m.Row(j%i)), row)
		}
		if left := blas32.Nrm2(row); left > 1e-5*whole+1e-30 {
			blas32.Scal(1/left, row)
		} else {
			clear(row.Data)
		}
	}
}

// timesTransposed returns abᵀ.
func timesTransposed(a, b graph.Matrix) graph.Matrix {
	out := graph.NewMatrix(a.Rows, b.Rows)
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(a), general(b), 0, general(out))
	return out
}

// transposedTimes returns aᵀb.
func transposedTimes(a, b graph.Matrix) graph.Matrix {
	out := graph.NewMatrix(a.Cols, b.Cols)
	blas32.Gemm(blas.Trans, blas.NoTrans, 1, general(a), general(b), 0, general(out))
	return out
}

func general(m graph.Matrix) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
}

func dot(a, b []float32) float32 { return blas32.Dot(vector(a), vector(b)) }

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}
