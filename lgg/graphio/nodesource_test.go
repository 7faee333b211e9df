package graphio_test

import (
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestAGraphKnowsWhereItsFileGotItsNodes(t *testing.T) {
	graphML := func(nodes string) string {
		return `<graphml><graph edgedefault="undirected">` + nodes + `<edge source="a" target="b"/></graph></graphml>`
	}
	folder := files{
		"edges.csv":    "source,target\na,b\n",
		"all.csv":      "id\na\nb\nc\n",
		"some.csv":     "id\na\nc\n",
		"snap.txt":     "# Nodes: 2 Edges: 1\n1 2\n",
		"konect.txt":   "% sym unweighted\n% 1 3 3\n1 2\n",
		"past.txt":     "% sym unweighted\n% 1 3 3\n1 4\n",
		"sides.txt":    "% bip unweighted\n1 2\n",
		"sized.mtx":    "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n",
		"all.graphml":  graphML(`<node id="a"/><node id="b"/>`),
		"some.graphml": graphML(`<node id="a"/>`),
		"none.graphml": graphML(""),
	}
	for _, c := range []struct {
		file, table string
		want        graph.NodeSource
	}{
		{"edges.csv", "", graph.FromEdges},
		{"edges.csv", "all.csv", graph.Declared},
		{"edges.csv", "some.csv", graph.PartlyDeclared},
		{"snap.txt", "", graph.FromEdges},
		{"konect.txt", "", graph.Declared},
		{"past.txt", "", graph.FromEdges},
		{"sides.txt", "", graph.FromEdges},
		{"sized.mtx", "", graph.Declared},
		{"all.graphml", "", graph.Declared},
		{"some.graphml", "", graph.PartlyDeclared},
		{"some.graphml", "all.csv", graph.Declared},
		{"none.graphml", "", graph.FromEdges},
	} {
		g := check.Must(folder.read(c.file, graphio.Options{NodeTable: c.table}))
		check.Equal(t, c.file+" "+c.table, g.NodeSource(), c.want)
		check.Equal(t, "a file is public", g.Public(), false)
	}
}

func TestSavingAGraphNeverDeclaresItsNodes(t *testing.T) {
	for _, source := range []graph.NodeSource{graph.FromEdges, graph.PartlyDeclared, graph.Selected} {
		for _, name := range []string{"g.npz", "g.graphml", "g.mtx", "folder"} {
			path := filepath.Join(t.TempDir(), name)
			check.Must(graphio.Write(t.Context(), path, testgraph.Own(testgraph.Parse("a-b-c")).WithNodeSource(source)))
			check.Equal(t, name, check.Must(graphio.Read(t.Context(), path, graphio.Options{})).NodeSource(), source)
		}
	}
}

func TestAGraphSavedWithNoSourceIsAnEdgeListUnlessItHasATable(t *testing.T) {
	for schema, want := range map[string]graph.NodeSource{
		`{"version":1,"nodes":2,"id":"id"}`:                                         graph.FromEdges,
		`{"version":1,"nodes":2,"id":"id","columns":[{"name":"id","kind":"text"}]}`: graph.Declared,
	} {
		folder := files{"g/edges.csv": "source,target\na,b\n", "g/nodes.csv": "id\na\nb\n", "g/lgg.json": schema}
		check.Equal(t, schema, check.Must(folder.read("g", graphio.Options{})).NodeSource(), want)
	}
}
