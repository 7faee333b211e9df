package view_test

import (
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/nb"
	"github.com/lgg-go/lggbench/lgg/view"
)

func ExampleOf() {
	g := nb.Must(graph.Parse("a-b-c-a c-d")).WithName("a kite")
	nb.Show(view.Of(g).ColorBy("degree"))
	// Output:
	// Nodes and edges of a kite. To explore them, trust the notebook in JupyterLab or run the cell.
	// This view holds every node's id and every edge. Anyone who gets this notebook or page can read them all.
}
