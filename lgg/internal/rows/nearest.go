package rows

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// Directions returns some rows of x, or for nil all, less center and scaled to length 1. A row equal to center stays 0.
func Directions(x graph.Matrix, members []int, center []float32) graph.Matrix {
	out := graph.Matrix{Rows: x.Rows, Cols: x.Cols, Data: x.Data}
	if members != nil {
		out.Rows, out.Data = len(members), nil
		for _, row := range members {
			out.Data = append(out.Data, x.Row(row)...)
		}
	} else {
		out.Data = slices.Clone(x.Data)
	}
	for i := range out.Rows {
		row := vector(out.Row(i))
		blas32.Axpy(-1, vector(center), row)
		if length := blas32.Nrm2(row); length > 1e-30 {
			blas32.Scal(1/length, row)
		}
	}
	return out
}

// Products returns the dot product of each of a's rows from lo to hi with each of b's.
func Products(a graph.Matrix, lo, hi int, b graph.Matrix) graph.Matrix {
	general := func(m graph.Matrix) blas32.General {
		return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: m.Data}
	}
	block, products := graph.Matrix{Rows: hi - lo, Cols: a.Cols, Data: a.Data[lo*a.Cols : hi*a.Cols]}, graph.NewMatrix(hi-lo, b.Rows)
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, general(block), general(b), 0, general(products))
	return products
}

// A Match is the row with the largest product, and of those the first.
type Match struct {
	Row     int
	Product float32
}

func (m *Match) offer(row int, product float32) {
	if product > m.Product || product == m.Product && row < m.Row {
		*m = Match{row, product}
	}
}

// Nearest returns the match in b of each of a's rows, and the match in a of each of b's. Time O(abd).
func Nearest(ctx context.Context, a, b graph.Matrix) (inB, inA []Match, err error) {
	none := []Match{{Product: float32(math.Inf(-1))}}
	inB, inA = slices.Repeat(none, a.Rows), slices.Repeat(none, b.Rows)
	partial := make([][]Match, parallel.Workers())
	err = parallel.For(ctx, a.Rows, 64, func(block parallel.Block) {
		if partial[block.Worker] == nil {
			partial[block.Worker] = slices.Clone(inA)
		}
		products, best := Products(a, block.Lo, block.Hi, b), partial[block.Worker]
		for i := block.Lo; i < block.Hi; i++ {
			for j, product := range products.Row(i - block.Lo) {
				inB[i].offer(j, product)
				best[j].offer(i, product)
			}
		}
	})
	for _, best := range partial {
		for j, m := range best {
			inA[j].offer(m.Row, m.Product)
		}
	}
	return inB, inA, err
}
