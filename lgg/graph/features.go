package graph

import (
	"fmt"
	"math"
)

// A Matrix holds a row of numbers for each node.
type Matrix struct {
	Rows, Cols int
	Data       []float32 // Row after row.
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

// Row returns the i-th row, which shares the matrix's memory.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols] }

// subset returns the given rows, in that order. A negative row has only zeros.
func (m Matrix) subset(rows []int) Matrix {
	if m.Cols == 0 {
		return Matrix{}
	}
	picked := NewMatrix(len(rows), m.Cols)
	for to, from := range rows {
		if from >= 0 {
			copy(picked.Row(to), m.Row(from))
		}
	}
	return picked
}

// Features returns the nodes' features. Cols is 0 if there are none.
func (g *Graph) Features() Matrix { return g.features }

// HasOwnFeatures reports whether there are features, and they were not derived from any node table.
func (g *Graph) HasOwnFeatures() bool { return g.features.Cols > 0 && !g.derived && !g.everDerived }

// WithFeatures gives each node a row of finite numbers. A matrix without columns removes them.
func (g *Graph) WithFeatures(x Matrix) (*Graph, error) {
	h := *g
	h.derived, h.everDerived = false, false
	if x.Cols == 0 {
		h.features = Matrix{}
		return &h, nil
	}
	if x.Rows != g.NumNodes() {
		return nil, g.countError("rows of features", x.Rows)
	}
	if x.Cols < 0 || len(x.Data) != x.Rows*x.Cols {
		return nil, fmt.Errorf("a feature matrix of %d by %d cannot hold %d numbers", x.Rows, x.Cols, len(x.Data))
	}
	const exponent = 0xff << 23 // All ones in NaN and the infinities.
	for i, value := range x.Data {
		if math.Float32bits(value)&exponent == exponent {
			return nil, fmt.Errorf("the feature in row %d, column %d (counting from 0) is %v; features must be finite",
				i/x.Cols, i%x.Cols, value)
		}
	}
	h.features = x
	h.takeAsPrivate()
	return &h, nil
}

// Moments stores each column's mean and standard deviation over the given rows,
// dividing by their number. It stores zeros if there are none.
func (m Matrix) Moments(rows []int32, mean, deviation []float32) {
	means, squares := make([]float64, m.Cols), make([]float64, m.Cols)
	for i, row := range rows { // Welford's update, which a large mean does not upset.
		share := 1 / float64(i+1)
		for j, value := range m.Row(int(row)) {
			delta := float64(value) - means[j]
			means[j] += delta * share
			squares[j] += delta * (float64(value) - means[j])
		}
	}
	for j := range m.Cols {
		mean[j] = float32(means[j])
		deviation[j] = float32(math.Sqrt(squares[j] / float64(max(1, len(rows)))))
	}
}

// AllMoments returns each column's mean and standard deviation over all rows.
func (m Matrix) AllMoments() (mean, deviation []float32) {
	rows := make([]int32, m.Rows)
	for i := range rows {
		rows[i] = int32(i)
	}
	mean, deviation = make([]float32, m.Cols), make([]float32, m.Cols)
	m.Moments(rows, mean, deviation)
	return mean, deviation
}
