package gnn

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A sparse is a matrix in Go's memory, as compressed rows.
type sparse struct {
	offsets []int // Row i has the entries from offsets[i] to offsets[i+1].
	columns []int32
	values  []float32
}

func newSparse(rows, entries int) *sparse {
	return &sparse{make([]int, 1, rows+1), make([]int32, 0, entries), make([]float32, 0, entries)}
}

// add appends an entry to the row being written, unless it is zero.
func (s *sparse) add(column int32, value float32) {
	if value != 0 {
		s.columns, s.values = append(s.columns, column), append(s.values, value)
	}
}

func (s *sparse) endRow() { s.offsets = append(s.offsets, len(s.columns)) }

func (s *sparse) rows() int { return len(s.offsets) - 1 }

func (s *sparse) row(i int) (columns []int32, values []float32) {
	return s.columns[s.offsets[i]:s.offsets[i+1]], s.values[s.offsets[i]:s.offsets[i+1]]
}

// transposed returns the transpose, which has so many rows, each in ascending order.
func (s *sparse) transposed(rows int) *sparse {
	t := &sparse{make([]int, rows+2), make([]int32, len(s.columns)), make([]float32, len(s.values))}
	for _, j := range s.columns {
		t.offsets[j+2]++
	}
	for j := range rows {
		t.offsets[j+2] += t.offsets[j+1]
	}
	for i := range s.rows() { // offsets[j+1] moves from the start of row j to its end.
		columns, values := s.row(i)
		for k, j := range columns {
			at := t.offsets[j+1]
			t.columns[at], t.values[at], t.offsets[j+1] = int32(i), values[k], at+1
		}
	}
	t.offsets = t.offsets[:rows+1]
	return t
}

// addProduct adds s·x to out. Both are dense, with rows of the given width.
func (s *sparse) addProduct(out, x []float32, width int) {
	parallel.Each(s.rows(), 256, func(b parallel.Block) {
		for i := b.Lo; i < b.Hi; i++ {
			sum := out[i*width:][:width]
			columns, values := s.row(i)
			for k, j := range columns {
				gonum.Implementation{}.Saxpy(width, values[k], x[int(j)*width:], 1, sum, 1)
			}
		}
	})
}
