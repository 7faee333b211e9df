// Package graphio reads and writes graph files.
//
// Reading makes a graph simple and undirected, and says in [graph.Graph.Notes]
// what it merged, dropped or assumed. A file that could mean two things is an
// error that names the line and the option that settles it.
package graphio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/atomicfile"
)

// Options settle what a file leaves open. The zero value suits most files.
type Options struct {
	// Source, Target and Weight name the columns of an edge list, where the
	// header does not use the usual names. Weight "none" ignores weights.
	Source, Target, Weight string

	// Header is "yes" or "no": whether the first row of an edge list names its columns.
	Header string

	// Decimal is "." or ",": the decimal mark, for numbers such as 1,234.
	Decimal string

	// Split chooses among the splits of a file that has several, counting from 0.
	Split int
}

// Read reads the graph in a file or folder, and names it after that.
func Read(ctx context.Context, path string, options Options) (*graph.Graph, error) {
	g, err := read(ctx, path, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

func read(ctx context.Context, path string, options Options) (*graph.Graph, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	f := file{os.DirFS(filepath.Dir(path)), filepath.Base(path)}
	var d *draft
	switch {
	case info.IsDir():
		d, err = readGraphSAINT(ctx, os.DirFS(path), options)
	case f.extension() == ".npz":
		d, err = readNPZ(ctx, f, options)
	default:
		d, err = readEdgeList(ctx, f, options)
	}
	if err != nil {
		return nil, err
	}
	g, err := d.graph()
	if err != nil {
		return nil, err
	}
	return g.WithName(f.stem()), nil
}

// Write saves g in the format that path's extension names: .npz. The file
// appears whole or not at all.
func Write(path string, g *graph.Graph) error {
	if strings.ToLower(filepath.Ext(path)) != ".npz" {
		return fmt.Errorf("%s: the name must end in .npz", path)
	}
	return atomicfile.Write(path, 0o666, func(w io.Writer) error { return writeNPZ(w, g) })
}
