package dataset

import (
	"context"
	"embed"
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/atomicfile"
	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// The built-in data is derived from the source of Go's standard library, by the Go Authors.
//
//go:generate go run ../internal/derivegostd builtin

const builtIn = "gostd"

//go:embed builtin/gostd.npz builtin/imports.csv builtin/packages.csv
var embedded embed.FS

func loadBuiltIn(ctx context.Context, options graphio.Options) (*graph.Graph, error) {
	if options.Nodes != "" {
		return nil, errors.New("gostd takes no node table; convert it to a file first")
	}
	return graphio.ReadFS(ctx, embedded, "builtin/gostd.npz", options)
}

// ExampleFile saves a table to practise on in lgg's own folder, and returns its
// path. There are two: "packages.csv" describes the packages of Go's standard
// library, and "imports.csv" says which imports which.
func ExampleFile(name string) (string, error) {
	if names := []string{"imports.csv", "packages.csv"}; !slices.Contains(names, name) {
		return "", prose.Unknown("example file", name, names)
	}
	dir, err := home.Find()
	if err != nil {
		return "", err
	}
	contents, _ := embedded.ReadFile("builtin/" + name) // It is there.
	path := dir.Join("examples", name)
	return path, atomicfile.WriteBytes(path, 0o666, contents)
}
