package graphio_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
)

func ExampleReadFS() {
	folder := fstest.MapFS{
		"edges.csv":  {Data: []byte("from,to\nann,bo\nbo,ann\nbo,cy\n")},
		"people.csv": {Data: []byte("name,age,team\nann,30,red\nbo,41,red\ncy,52,blue\n")},
	}
	g, _ := graphio.ReadFS(context.Background(), folder, "edges.csv",
		graphio.Options{NodeTable: "people.csv", Label: "team"})
	fmt.Println(g)
	for _, note := range g.Notes() {
		fmt.Println(note)
	}
	// Output:
	// edges: 3 nodes, 2 edges, 1 features, 2 classes
	// Features, as numbers: "age".
	// Merged 1 record that repeated an edge or gave it in the other direction.
	// To keep every row and column, give --directed, --time COLUMN or --two-mode.
}

func ExampleWrite() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	g, _ := graph.Parse("ann-bo-cy di")
	notes, _ := graphio.Write(context.Background(), filepath.Join(folder, "edges.csv"), g)
	text, _ := os.ReadFile(filepath.Join(folder, "edges.csv"))
	fmt.Print(string(text), notes[0])
	// Output:
	// source,target
	// ann,bo
	// bo,cy
	// An edge table cannot hold the graph's 1 isolated node; a folder, .npz and .graphml can.
}
