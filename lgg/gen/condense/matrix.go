package condense

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/lgg-go/lggbench/lgg/graph"
)

var blas gonum.Implementation

func dot(x, y []float32) float32 { return blas.Sdot(len(x), x, 1, y, 1) }

// axpy adds ax to y.
func axpy(a float32, x, y []float32) { blas.Saxpy(len(x), a, x, 1, y, 1) }

func mapped(x graph.Matrix, f func(column int, value float32) float32) graph.Matrix {
	out := graph.NewMatrix(x.Rows, x.Cols)
	for v := range x.Rows {
		for j, value := range x.Row(v) {
			out.Row(v)[j] = f(j, value)
		}
	}
	return out
}

func rowsOf(x graph.Matrix, nodes []int32) graph.Matrix {
	out := graph.NewMatrix(len(nodes), x.Cols)
	for i, v := range nodes {
		copy(out.Row(i), x.Row(int(v)))
	}
	return out
}

func oneHot(labels []int32, classes int) []float32 {
	truth := make([]float32, len(labels)*classes)
	for v, class := range labels {
		truth[v*classes+int(class)] = 1
	}
	return truth
}
