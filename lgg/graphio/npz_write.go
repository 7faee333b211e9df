package graphio

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"io"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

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
	addTexts(schemaKey, []string{s.String()})
	if err != nil {
		return err
	}
	return archive.Close()
}
