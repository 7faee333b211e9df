package dataset

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"os"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// The built-in data is derived from the source of Go's standard library, by the Go Authors.
//
//go:generate go run ../internal/derivegostd builtin

const (
	builtIn  = "gostd"
	clubSize = 3000
)

//go:embed builtin/gostd.npz builtin/imports.csv builtin/packages.csv
var embedded embed.FS

func loadBuiltIn(ctx context.Context, options graphio.Options) (*graph.Graph, error) {
	if options.NodeTable != "" {
		return nil, errors.New("gostd takes no node table; convert it to a file first")
	}
	return kept.Do(ctx, kept.Key{builtIn, options}, func(ctx context.Context) (*graph.Graph, error) {
		return graphio.ReadFS(ctx, embedded, "builtin/gostd.npz", options)
	})
}

// ExampleFile saves a table to practise on in lgg's own folder, and returns its
// path. "packages.csv" describes the packages of Go's standard library, and
// "imports.csv" says which imports which. "members.csv" and "friendships.csv"
// are those of a made-up club of 3,000, with the kinds of column that real tables have.
// "office/graph.toml" and "bank/graph.toml" are made-up typed graphs: see [ExampleDraw].
func ExampleFile(name string) (string, error) {
	if strings.Contains(name, "/") {
		return ExampleDraw(name, 1)
	}
	contents, err := kept.Do(context.Background(), kept.Key{"example", name}, func(context.Context) ([]byte, error) {
		return exampleTable(name)
	})
	if err != nil {
		return "", err
	}
	dir, err := sys.FindHome()
	if err != nil {
		return "", err
	}
	path := dir.Join("examples", name)
	if saved, _ := os.ReadFile(path); bytes.Equal(saved, contents) {
		return path, nil
	}
	return path, sys.WriteBytes(path, 0o666, contents)
}

func exampleTable(name string) ([]byte, error) {
	switch name {
	case "imports.csv", "packages.csv":
		return embedded.ReadFile("builtin/" + name)
	case "members.csv":
		members, _ := madeup.Club(clubSize)
		return []byte(members), nil
	case "friendships.csv":
		_, friendships := madeup.Club(clubSize)
		return []byte(friendships), nil
	}
	known := []string{
		"imports.csv", "packages.csv", "members.csv", "friendships.csv", "office/graph.toml", "bank/graph.toml",
	}
	return nil, prose.Unknown("example file", name, known)
}
