// Package view shows graphs in a browser, to zoom, search and colour, with a node's row under the pointer.
//
//	nb.Show(view.Of(g, synthetic).ColorBy("city"))
//
// A view works offline and needs no kernel, because it holds the graphs: their ids, edges and node tables.
// So does a notebook that shows it, and any page made from that. Package figure draws pictures that hold no rows.
package view

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/widget"
)

// These limits are for all of a view's graphs together.
const (
	mostNodes = 400_000
	mostEdges = 3_000_000
	mostCells = 5_000_000
)

// A View is graphs side by side, on one scale of colours. Show it with nb.Show, or save it.
type View struct {
	graphs     []*graph.Graph
	scene      *figure.Scene
	look       figure.Highlight
	columns    []string
	hasColumns bool // Whether it holds only those.
	err        error
}

// Of returns a view of the graphs, coloured by label and laid out as by [figure.Drawing].
// A typed graph has arrows, loops and widths wherever few enough edges are in sight, and a node's row is its own set's.
// More than 400,000 nodes, 3 million edges or 5 million cells in all are an error when it is shown or saved.
func Of(graphs ...*graph.Graph) View {
	var nodes, edges int
	for _, g := range graphs {
		if g != nil {
			nodes, edges = nodes+g.NumNodes(), edges+g.NumEdges()
		}
	}
	if nodes > mostNodes || edges > mostEdges {
		return View{err: fmt.Errorf("a view holds %s and %s, not %s and %s; view a subgraph, or use figure.Drawing",
			prose.Count(mostNodes, "node"), prose.Count(mostEdges, "edge"),
			prose.Count(nodes, "node"), prose.Count(edges, "edge"))}
	}
	scene, err := figure.NewScene(graphs...)
	return View{graphs: graphs, scene: scene, err: err}
}

// ColorBy returns the view coloured at first by a column of the node table, or by "degree".
func (v View) ColorBy(column string) View {
	v.look.ColorBy = column
	return v
}

// SizeBy returns the view with nodes whose areas grow with a column of numbers or dates, or with "degree".
func (v View) SizeBy(column string) View {
	v.look.SizeBy = column
	return v
}

// Columns returns a view that holds only these columns, and those that it is coloured and sized by.
// It still holds the ids and the edges.
func (v View) Columns(names ...string) View {
	v.columns, v.hasColumns = names, true
	return v
}

// Err returns the error if there is no graph, or the graphs are too large.
func (v View) Err() error { return v.err }

// Save writes the view as a page of its own, whose name must end in .html. Only its owner may read the file.
// A file that lgg did not write, or that has been changed since, is not replaced.
func (v View) Save(ctx context.Context, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".html") {
		return fmt.Errorf("%s: a view is saved as .html; figure.Drawing makes pictures", path)
	}
	w, err := v.Widget(ctx)
	if err != nil {
		return err
	}
	page, err := w.Page(v.graphs[0].Name())
	if err != nil {
		return err
	}
	return owned.WriteBytes(path, 0o600, page)
}

// Widget lays the graphs out, and returns what nb.Show displays.
func (v View) Widget(ctx context.Context) (widget.Widget, error) {
	if v.err != nil {
		return widget.Widget{}, v.err
	}
	if v.scene == nil {
		return Of().Widget(ctx)
	}
	d, err := v.data(ctx)
	if err != nil {
		return widget.Widget{}, err
	}
	drawing := v.scene.Drawing(v.look)
	picture, err := drawing.WithResolution(120).Render("png")
	if err != nil {
		return widget.Widget{}, err
	}
	caption := drawing.Caption + ". To explore them, trust the notebook in JupyterLab or run the cell.\n" + d.Warning
	return widget.Widget{Kind: widget.View, Data: d, Picture: picture, Caption: caption}, nil
}

// holds reports whether a column goes into the view. The labels are the column "", or that of their table.
func (v View) holds(g *graph.Graph, name string) bool {
	isLabel := func(name string) bool { return name == "" || name == g.Table().Label }
	isIt := func(other string) bool { return other == name || isLabel(other) && isLabel(name) }
	return !v.hasColumns || hasSets(g) && name == figure.SetColumn ||
		slices.ContainsFunc(v.columns, isIt) || isIt(v.look.ColorBy) ||
		v.look.SizeBy != "" && isIt(v.look.SizeBy)
}
