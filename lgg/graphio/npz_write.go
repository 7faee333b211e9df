package graphio

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// maskNames are in the order of the roles, from graph.Train.
var maskNames = []string{"train_masks", "val_masks", "test_masks"}

// writeNPZ writes the layout of Platonov et al.'s heterophilous graphs: edges, node_features, node_labels and
// masks. It adds edge_weights, node_ids, class_names, the schema, and for the i-th column of the node
// table column_i and perhaps column_i_missing.
func writeNPZ(w *bufio.Writer, g *graph.Graph) error {
	z := newNPZWriter(w)
	add := z.add
	addTexts := func(name string, texts []string) {
		var dtype string
		var data []rune
		if z.err == nil {
			dtype, data, z.err = fixedWidth(texts)
		}
		add(name, dtype, data, len(texts))
	}

	n := g.NumNodes()
	ends := make([]int64, 0, 2*g.NumEdges())
	var weights []float64
	for e, weight := range g.Edges() {
		ends = append(ends, int64(e.U), int64(e.V))
		weights = append(weights, weight)
	}
	add("edges", "<i8", ends, g.NumEdges(), 2)
	if g.Weighted() {
		add("edge_weights", "<f8", weights, len(weights))
	}
	if x := g.Features(); x.Cols > 0 {
		add("node_features", "<f4", x.Data, n, x.Cols)
	}
	if labels := g.Labels(); labels.Classes != nil {
		classes := make([]int64, n)
		for v, class := range labels.Of {
			classes[v] = int64(class)
		}
		add("node_labels", "<i8", classes, n)
		addTexts("class_names", labels.Classes)
	}
	if g.Split() != nil {
		for i, name := range maskNames {
			mask := make([]bool, n)
			for v, role := range g.Split() {
				mask[v] = role == graph.Train+graph.Role(i)
			}
			add(name, "|b1", mask, 1, n)
		}
	}
	if g.IDs() != nil {
		addTexts("node_ids", g.IDs())
	}
	columns, s := flatten(g, 0)
	for i, c := range columns {
		name := "column_" + strconv.Itoa(i)
		switch c.Kind {
		case table.Integer, table.Boolean:
			add(name, "<i8", c.Integers, n)
		case table.Real:
			add(name, "<f8", c.Reals, n)
		default:
			addTexts(name, c.Cells())
		}
		if c.Missing != nil {
			add(name+"_missing", "|b1", c.Missing, n)
		}
	}
	addTexts(schemaKey, []string{toJSON(s)})
	return z.close()
}

// writeSparseRows writes a matrix as SciPy's save_npz does one in CSR format.
func writeSparseRows(w *bufio.Writer, x graph.Matrix) error {
	starts := []int64{0}
	var columns []int64
	var values []float32
	for row := range x.Rows {
		for _, column := range nonzero(x.Row(row)) {
			columns, values = append(columns, column), append(values, x.Row(row)[column])
		}
		starts = append(starts, int64(len(values)))
	}
	z := newNPZWriter(w)
	z.add("indices", "<i8", columns, len(columns))
	z.add("indptr", "<i8", starts, len(starts))
	z.add("format", "|S3", []byte("csr"))
	z.add("shape", "<i8", []int64{int64(x.Rows), int64(x.Cols)}, 2)
	z.add("data", "<f4", values, len(values))
	return z.close()
}

// An npzWriter does nothing after its first error.
type npzWriter struct {
	archive *zip.Writer
	err     error
}

func newNPZWriter(w io.Writer) *npzWriter {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	return &npzWriter{archive: archive}
}

func (z *npzWriter) add(name, dtype string, data any, shape ...int) {
	var member io.Writer
	if z.err == nil {
		member, z.err = z.archive.Create(name + ".npy")
	}
	if z.err == nil {
		z.err = writeArray(member, dtype, data, shape...)
	}
}

func (z *npzWriter) close() error {
	if z.err != nil {
		return z.err
	}
	return z.archive.Close()
}

// writeArray writes data, a slice of fixed-size values, as a NumPy array.
func writeArray(w io.Writer, dtype string, data any, shape ...int) error {
	var dimensions []byte
	for _, length := range shape {
		dimensions = fmt.Append(dimensions, length, ",")
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, dimensions)
	const prefix, alignment = 10, 64
	header += strings.Repeat(" ", alignment-1-(prefix+len(header))%alignment) + "\n"
	for _, part := range []any{[]byte(npyMagic), []byte{1, 0}, uint16(len(header)), []byte(header)} {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	const piece = 1 << 16 // Encoding makes a copy, which of the whole might not fit in memory.
	values := reflect.ValueOf(data)
	for lo := 0; lo < values.Len(); lo += piece {
		part := values.Slice(lo, min(values.Len(), lo+piece))
		if err := binary.Write(w, binary.LittleEndian, part.Interface()); err != nil {
			return err
		}
	}
	return nil
}

// fixedWidth lays texts out as NumPy does: in UTF-32, each padded to the longest.
func fixedWidth(texts []string) (dtype string, data []rune, err error) {
	width := 1
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	if err := sys.CheckMemory("an array of texts, each as wide as the longest,",
		8*float64(width)*float64(len(texts))); err != nil {
		return "", nil, err
	}
	data = make([]rune, width*len(texts))
	for i, text := range texts {
		copy(data[i*width:], []rune(text))
	}
	return "<U" + strconv.Itoa(width), data, nil
}
