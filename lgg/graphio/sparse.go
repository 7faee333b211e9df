package graphio

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A sparseMatrix is one of SciPy's, as a list of entries.
type sparseMatrix struct {
	rows, cols int64
	entries    []graph.Edge // U is the row and V the column.
	values     []float64
	mentions   int // Row and column numbers in the file.
}

// sparseMatrix reads the CSR, CSC or COO matrix whose arrays' names start with prefix.
func (z *npz) sparseMatrix(prefix string) (*sparseMatrix, error) {
	shape := z.integers(prefix + "shape")
	var rows, cols []int64
	var pointers int
	if z.has(prefix + "indptr") {
		indptr := z.integers(prefix + "indptr")
		pointers = len(indptr)
		cols = z.integers(prefix + "indices")
		if z.err != nil {
			return nil, z.err
		}
		if pointers == 0 || indptr[0] != 0 || indptr[pointers-1] != int64(len(cols)) || !slices.IsSorted(indptr) {
			return nil, fmt.Errorf("%sindptr does not fit %sindices", prefix, prefix)
		}
		rows = make([]int64, 0, len(cols))
		for row := range pointers - 1 {
			for range indptr[row+1] - indptr[row] {
				rows = append(rows, int64(row))
			}
		}
		if z.has(prefix+"format") && slices.Equal(z.strings(prefix+"format"), []string{"csc"}) {
			rows, cols = cols, rows
		}
	} else {
		rows, cols = z.integers(prefix+"row"), z.integers(prefix+"col")
	}
	values := z.reals(prefix + "data")
	if z.err != nil {
		return nil, z.err
	}
	if len(shape) != 2 || len(rows) != len(cols) || len(values) != len(cols) {
		return nil, fmt.Errorf("the arrays of the sparse matrix %q differ in length", prefix)
	}
	m := &sparseMatrix{rows: shape[0], cols: shape[1], values: values, mentions: pointers + 2*len(cols)}
	if min(m.rows, m.cols) < 0 || max(m.rows, m.cols) > graph.MaxNodes {
		return nil, fmt.Errorf("%sshape is %v; each side must be from 0 to %d", prefix, shape, graph.MaxNodes)
	}
	m.entries = make([]graph.Edge, len(cols))
	for i, col := range cols {
		if rows[i] < 0 || rows[i] >= m.rows || col < 0 || col >= m.cols {
			return nil, fmt.Errorf("entry (%d, %d) lies outside %sshape, %v", rows[i], col, prefix, shape)
		}
		m.entries[i] = graph.Edge{U: int32(rows[i]), V: int32(col)}
	}
	return m, nil
}

// adjacency reads a sparse matrix, and takes each entry as an edge and its value as the weight.
func (z *npz) adjacency(prefix string) (*draft, error) {
	m, err := z.sparseMatrix(prefix)
	if err != nil {
		return nil, err
	}
	if m.rows != m.cols {
		return nil, fmt.Errorf("an adjacency matrix must be square, and this is %d by %d", m.rows, m.cols)
	}
	d := &draft{edges: m.entries, weights: m.values}
	return d, d.declareNodes(m.rows, m.mentions)
}

func (z *npz) sparseFeatures(prefix string, n int) (x graph.Matrix, err error) {
	m, err := z.sparseMatrix(prefix)
	if err != nil {
		return x, err
	}
	if m.rows != int64(n) {
		return x, fmt.Errorf("there are %d rows of features for %d nodes", m.rows, n)
	}
	if x, err = newFeatures(n, int(m.cols)); err != nil {
		return x, err
	}
	for i, e := range m.entries {
		x.Row(int(e.U))[e.V] += float32(m.values[i])
	}
	return x, nil
}
