package graphio

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The layout of Platonov et al.'s heterophilous graphs, which is also the one
// that lgg writes: edges, node_features, node_labels and masks. lgg adds
// edge_weights, node_ids, class_names, its schema, and for the i-th column of the
// node table column_i and perhaps column_i_missing.

// maskNames are in the order of the roles, from graph.Train.
var maskNames = []string{"train_masks", "val_masks", "test_masks"}

func (z *npz) edgeLayout(s *schema, options Options) (*draft, error) {
	d := &draft{features: z.matrix("node_features"), labels: z.labels("node_labels"), ids: z.ids("node_ids")}
	if z.has("edge_weights") && options.Weight != "none" {
		d.weights = z.reals("edge_weights")
	}
	d.setSchema(s)
	edges := z.array("edges")
	if z.err != nil {
		return nil, z.err
	}
	ends, err := edges.integers()
	if err != nil {
		return nil, err
	}
	if len(ends) > 0 && (len(edges.shape) != 2 || edges.shape[1] != 2) {
		return nil, fmt.Errorf("edges has the shape %v, and should have a row of two nodes for each edge", edges.shape)
	}
	described := max(d.features.Rows, len(d.labels.Of), len(d.ids))
	n := int64(described)
	if s != nil {
		n = max(n, s.Nodes)
	}
	if n == 0 && len(ends) > 0 {
		n = slices.Max(ends) + 1
		d.source = graph.FromEdges
	}
	if err := d.setEdges(n, described, "the array edges", ends); err != nil {
		return nil, err
	}
	if d.ids != nil && len(d.ids) != d.n {
		return nil, fmt.Errorf("there are %d ids for %d nodes", len(d.ids), d.n)
	}
	if err := z.readColumns(d); err != nil {
		return nil, err
	}
	return d, z.readMasks(d, options.Split)
}

func (z *npz) readColumns(d *draft) error {
	for i := 0; d.schema != nil && i < len(d.schema.Columns); i++ {
		name := "column_" + strconv.Itoa(i)
		cells := z.strings(name)
		missing := make([]int64, d.n)
		if z.has(name + "_missing") {
			missing = z.integers(name + "_missing")
		}
		if z.err != nil {
			return z.err
		}
		if len(cells) != d.n || len(missing) != d.n {
			return fmt.Errorf("%s should have a value for each of the %d nodes", name, d.n)
		}
		for _, v := range nonzero(missing) {
			cells[v] = ""
		}
		d.columns = append(d.columns, textColumn(d.schema.Columns[i].Name, cells))
	}
	return nil
}

func (z *npz) readMasks(d *draft, which int) error {
	if !z.has(maskNames[0]) || d.n == 0 {
		return nil
	}
	masks := [][]int64{z.integers(maskNames[0]), z.integers(maskNames[1]), z.integers(maskNames[2])}
	if z.err != nil {
		return z.err
	}
	if err := d.chooseSplit(which, len(masks[0])/d.n); err != nil {
		return err
	}
	var lists [][]int64
	for i, mask := range masks {
		if len(mask)%d.n != 0 || len(mask) != len(masks[0]) {
			return fmt.Errorf("%s has %d entries, and should have %d for each split", maskNames[i], len(mask), d.n)
		}
		lists = append(lists, nonzero(mask[which*d.n:][:d.n]))
	}
	return d.setSplit(lists...)
}

// writeNPZ writes the layout that edgeLayout reads.
func writeNPZ(w *bufio.Writer, g *graph.Graph) (err error) {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestSpeed)
	})
	add := func(name, dtype string, data any, shape ...int) { // It does nothing after an error.
		var member io.Writer
		if err == nil {
			member, err = archive.Create(name + ".npy")
		}
		if err == nil {
			err = writeArray(member, dtype, data, shape...)
		}
	}
	addTexts := func(name string, texts []string) {
		var dtype string
		var data []rune
		if err == nil {
			dtype, data, err = fixedWidth(texts)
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
	if err != nil {
		return err
	}
	return archive.Close()
}
