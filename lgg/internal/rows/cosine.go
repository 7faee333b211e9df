package rows

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A Cloud is some rows of a matrix, as vectors from a centre.
type Cloud struct {
	X      graph.Matrix
	Rows   []int // Nil for all.
	Center []float32
}

func (c Cloud) size() int {
	if c.Rows == nil {
		return c.X.Rows
	}
	return len(c.Rows)
}

// row returns the i-th row, and the inverse of its distance from the centre, or 0 if it lies there.
func (c Cloud) row(i int) (values []float32, scale float32) {
	if c.Rows != nil {
		i = c.Rows[i]
	}
	squares := 0.0
	for j, value := range c.X.Row(i) {
		gap := float64(value) - float64(c.Center[j])
		squares += gap * gap
	}
	if squares > 1e-60 {
		scale = float32(1 / math.Sqrt(squares))
	}
	return c.X.Row(i), scale
}

// A Match is the place in a cloud of the row with the largest cosine, and of those the first.
type Match struct {
	Row    int
	Cosine float32
}

func (m *Match) offer(row int, cosine float32) {
	if cosine > m.Cosine || cosine == m.Cosine && row < m.Row {
		*m = Match{row, cosine}
	}
}

// A term is a column of a row, and its weight in the row's cosines.
type term struct {
	column int
	weight float32
}

// NearestByCosine returns the match by cosine similarity in b of each of a's rows, and in a of each of b's.
// Time O(zb), where z counts the entries of a that are not 0.
func NearestByCosine(ctx context.Context, a, b Cloud) (inB, inA []Match, err error) {
	const stretch = 1024 // Of b's rows, so that their columns stay in the cache.
	none := []Match{{Cosine: float32(math.Inf(-1))}}
	inB, inA = slices.Repeat(none, a.size()), slices.Repeat(none, b.size())
	terms, rest := a.terms()
	partial := make([][]Match, parallel.Workers())
	err = parallel.For(ctx, b.size(), stretch, func(block parallel.Block) {
		if partial[block.Worker] == nil {
			partial[block.Worker] = slices.Clone(inB)
		}
		columns := b.columns(block.Lo, block.Hi, rest)
		cosines := make([]float32, columns.Cols)
		for i := 0; i < len(terms) && ctx.Err() == nil; i++ {
			clear(cosines)
			for _, t := range terms[i] {
				blas32.Axpy(t.weight, vector(columns.Row(t.column)), vector(cosines))
			}
			for j, cosine := range cosines {
				partial[block.Worker][i].offer(block.Lo+j, cosine)
				inA[block.Lo+j].offer(i, cosine)
			}
		}
	})
	for _, best := range partial {
		for i, m := range best {
			inB[i].offer(m.Row, m.Cosine)
		}
	}
	return inB, inA, err
}

// terms returns each row's direction. To keep rows sparse, a column that is often 0 is
// not centred; its centre is left in rest, for which a last term stands.
func (c Cloud) terms() (terms [][]term, rest []float32) {
	zeros, rest := make([]int, c.X.Cols), make([]float32, c.X.Cols)
	sample := min(c.size(), 256)
	for i := range sample {
		values, _ := c.row(i)
		for j, value := range values {
			if value == 0 {
				zeros[j]++
			}
			if 4*zeros[j] > sample {
				rest[j] = c.Center[j]
			}
		}
	}
	terms = make([][]term, c.size())
	for i := range terms {
		values, scale := c.row(i)
		for j, value := range values {
			if value -= c.Center[j] - rest[j]; value != 0 {
				terms[i] = append(terms[i], term{j, scale * value})
			}
		}
		terms[i] = append(terms[i], term{len(values), -scale})
	}
	return terms, rest
}

// columns returns the unit vectors of the rows from lo to hi, transposed, and last their products with rest.
func (c Cloud) columns(lo, hi int, rest []float32) graph.Matrix {
	columns := graph.NewMatrix(c.X.Cols+1, hi-lo)
	for i := range hi - lo {
		values, scale := c.row(lo + i)
		product := 0.0
		for j, value := range values {
			value = scale * (value - c.Center[j])
			columns.Data[j*columns.Cols+i] = value
			product += float64(value * rest[j])
		}
		columns.Row(len(values))[i] = float32(product)
	}
	return columns
}
