package neural

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A Sparse is a matrix in Go's memory, as compressed sparse rows (CSR).
type Sparse struct {
	Offsets []int // Row i has the entries from Offsets[i] to Offsets[i+1].
	Columns []int32
	Values  []float32
}

// NewSparse returns a matrix of no rows, with room for so many rows and entries.
func NewSparse(rows, entries int) *Sparse {
	return &Sparse{make([]int, 1, rows+1), make([]int32, 0, entries), make([]float32, 0, entries)}
}

// Add appends an entry to the row being written, unless it is zero.
func (s *Sparse) Add(column int32, value float32) {
	if value != 0 {
		s.Columns, s.Values = append(s.Columns, column), append(s.Values, value)
	}
}

// EndRow finishes the row being written.
func (s *Sparse) EndRow() { s.Offsets = append(s.Offsets, len(s.Columns)) }

// Rows returns the number of finished rows.
func (s *Sparse) Rows() int { return len(s.Offsets) - 1 }

// Row returns the entries of row i.
func (s *Sparse) Row(i int) (columns []int32, values []float32) {
	return s.Columns[s.Offsets[i]:s.Offsets[i+1]], s.Values[s.Offsets[i]:s.Offsets[i+1]]
}

// Transposed returns the transpose, which has so many rows, each in ascending order.
func (s *Sparse) Transposed(rows int) *Sparse {
	t := &Sparse{make([]int, rows+2), make([]int32, len(s.Columns)), make([]float32, len(s.Values))}
	for _, j := range s.Columns {
		t.Offsets[j+2]++
	}
	for j := range rows {
		t.Offsets[j+2] += t.Offsets[j+1]
	}
	for i := range s.Rows() { // Offsets[j+1] moves from the start of row j to its end.
		columns, values := s.Row(i)
		for k, j := range columns {
			at := t.Offsets[j+1]
			t.Columns[at], t.Values[at] = int32(i), values[k]
			t.Offsets[j+1]++
		}
	}
	t.Offsets = t.Offsets[:rows+1]
	return t
}

// AddProduct adds s·x to out. Both are dense, with rows of the given width.
func (s *Sparse) AddProduct(out, x []float32, width int) {
	parallel.Each(s.Rows(), 256, func(b parallel.Block) {
		for i := b.Lo; i < b.Hi; i++ {
			sum := out[i*width:][:width]
			columns, values := s.Row(i)
			for k, j := range columns {
				gonum.Implementation{}.Saxpy(width, values[k], x[int(j)*width:], 1, sum, 1)
			}
		}
	})
}
