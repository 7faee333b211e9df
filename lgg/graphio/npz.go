package graphio

import (
	"archive/zip"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// An npz is a zip archive of NumPy arrays. Its readers keep the first error in
// err, and return nothing from then on.
type npz struct {
	ctx     context.Context
	archive *zip.Reader
	err     error
}

func openNPZ(ctx context.Context, f file) (*npz, error) {
	archive, err := f.archive(ctx)
	return &npz{ctx: ctx, archive: archive}, err
}

func readNPZ(ctx context.Context, in input, options Options) (*draft, error) {
	z, err := openNPZ(ctx, in.file)
	if err != nil {
		return nil, err
	}
	var s *schema
	if a := z.optional(schemaKey); a != nil {
		s, z.err = parseSchema(strings.Join(a.strings(), ""))
	}
	switch {
	case z.err != nil:
		return nil, z.err
	case z.has("edges"):
		return z.edgeLayout(s, options)
	case z.has("adj_indptr"):
		return z.matrixLayout("adj_", "attr_")
	case z.has("adj_matrix.indptr"):
		return z.matrixLayout("adj_matrix.", "attr_matrix.")
	case z.has("indptr") || z.has("row"):
		return z.adjacency("")
	}
	var names []string
	for _, member := range z.archive.File {
		names = append(names, strings.TrimSuffix(member.Name, ".npy"))
	}
	return nil, fmt.Errorf(`it has the arrays %s, but neither "edges" nor a sparse adjacency matrix`, prose.List(names))
}

// matrixLayout reads the layout of Shchur et al.'s gnn-benchmark: sparse
// matrices of edges and features, with labels and names beside them.
func (z *npz) matrixLayout(adjacency, features string) (*draft, error) {
	d, err := z.adjacency(adjacency)
	if err != nil {
		return nil, err
	}
	if z.has(features + "indptr") {
		d.features, z.err = z.sparseFeatures(features, d.n)
	} else {
		d.features = z.matrix("attr_matrix")
	}
	d.labels = z.labels("labels")
	d.ids = z.ids("node_names")
	return d, z.err
}

func (z *npz) has(name string) bool { return file{z.archive, name + ".npy"}.exists() }

func (z *npz) array(name string) *array {
	if z.err == nil && !z.has(name) {
		z.err = fmt.Errorf("the array %s is missing", name)
	}
	return z.optional(name)
}

func (z *npz) optional(name string) (a *array) {
	if z.err != nil || !z.has(name) {
		return nil
	}
	data, err := file{z.archive, name + ".npy"}.bytes(z.ctx)
	if z.err = inFile(name, err); z.err == nil {
		a, z.err = parseArray(name, data)
	}
	return a
}

func (z *npz) integers(name string) (values []int64) {
	if a := z.array(name); a != nil {
		values, z.err = a.integers()
	}
	return values
}

func (z *npz) reals(name string) (values []float64) {
	if a := z.array(name); a != nil {
		values, z.err = numbers[float64](a)
	}
	return values
}

func (z *npz) strings(name string) []string {
	if a := z.array(name); a != nil {
		return a.strings()
	}
	return nil
}

// matrix reads an optional array of features.
func (z *npz) matrix(name string) (x graph.Matrix) {
	if a := z.optional(name); a != nil {
		x, z.err = a.matrix()
	}
	return x
}

// ids reads an optional array of node names.
func (z *npz) ids(name string) (ids []string) {
	if a := z.optional(name); a != nil {
		ids = a.strings()
		z.err = checkDistinct(name, ids)
	}
	return ids
}

// labels reads an optional array of labels, which index class_names if that
// exists. NaN, -1 and the empty string mean unlabelled.
func (z *npz) labels(name string) graph.Labels {
	a := z.optional(name)
	if a == nil {
		return graph.Labels{}
	}
	if !a.isText() && z.has("class_names") {
		labels := graph.Labels{Classes: z.strings("class_names")}
		for _, class := range z.integers(name) {
			labels.Of = append(labels.Of, int32(max(graph.Unlabeled, min(class, graph.MaxNodes))))
		}
		return labels
	}
	names := a.strings()
	for v := range names {
		if names[v] == "-1" && !a.isText() {
			names[v] = ""
		}
	}
	return labelsFrom(names, nil)
}

// A sparseMatrix is one of SciPy's. Each entry is an edge from its row to its column, with its value as the weight.
type sparseMatrix struct {
	draft
	rows, cols int64
	mentions   int // Row and column numbers in the file.
}

// sparseMatrix reads the CSR, CSC or COO matrix whose arrays' names start with prefix.
func (z *npz) sparseMatrix(prefix string) (*sparseMatrix, error) {
	shape := z.integers(prefix + "shape")
	var rows, cols, indptr []int64
	if z.has(prefix + "indptr") {
		indptr, cols = z.integers(prefix+"indptr"), z.integers(prefix+"indices")
		if z.err != nil {
			return nil, z.err
		}
		if len(indptr) == 0 || indptr[0] != 0 || slices.Max(indptr) != int64(len(cols)) || !slices.IsSorted(indptr) {
			return nil, fmt.Errorf("%sindptr does not fit %[1]sindices", prefix)
		}
		rows = make([]int64, 0, len(cols))
		for row, end := range indptr[1:] {
			for len(rows) < int(end) {
				rows = append(rows, int64(row))
			}
		}
		if format := z.optional(prefix + "format"); format != nil && slices.Equal(format.strings(), []string{"csc"}) {
			rows, cols = cols, rows
		}
	} else {
		rows, cols = z.integers(prefix+"row"), z.integers(prefix+"col")
	}
	values := z.reals(prefix + "data")
	switch {
	case z.err != nil:
		return nil, z.err
	case len(shape) != 2 || len(rows) != len(cols) || len(values) != len(cols):
		return nil, fmt.Errorf("the arrays of the sparse matrix %q differ in length", prefix)
	case slices.Min(shape) < 0 || slices.Max(shape) > graph.MaxNodes:
		return nil, fmt.Errorf("%sshape is %v; each side must be from 0 to %d", prefix, shape, graph.MaxNodes)
	}
	m := &sparseMatrix{draft{weights: values}, shape[0], shape[1], len(indptr) + 2*len(cols)}
	m.edges = make([]graph.Edge, 0, len(cols))
	for i, col := range cols {
		if rows[i] < 0 || rows[i] >= m.rows || col < 0 || col >= m.cols {
			return nil, fmt.Errorf("entry (%d, %d) lies outside %sshape, %v", rows[i], col, prefix, shape)
		}
		m.addEdge(int32(rows[i]), int32(col))
	}
	return m, nil
}

func (z *npz) adjacency(prefix string) (*draft, error) {
	m, err := z.sparseMatrix(prefix)
	if err != nil {
		return nil, err
	}
	if m.rows != m.cols {
		return nil, fmt.Errorf("an adjacency matrix must be square, and this is %d by %d", m.rows, m.cols)
	}
	return &m.draft, m.declareNodes(m.rows, m.mentions)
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
	for i, e := range m.edges {
		x.Row(int(e.U))[e.V] += float32(m.weights[i])
	}
	return x, nil
}
