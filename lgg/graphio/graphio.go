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
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	g, err := read(ctx, file{os.DirFS(filepath.Dir(absolute)), filepath.Base(absolute)}, options)
	return g, inFile(path, err)
}

// ReadFS is [Read] for a file or folder in another file system.
func ReadFS(ctx context.Context, folder fs.FS, name string, options Options) (*graph.Graph, error) {
	g, err := read(ctx, file{folder, name}, options)
	return g, inFile(name, err)
}

// inFile puts a file's name before an error, if there is one.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

func (o Options) check() error {
	switch {
	case o.Header != "" && o.Header != "yes" && o.Header != "no":
		return fmt.Errorf("the option header must be yes or no, not %q", o.Header)
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf(`the option decimal must be "." or ",", not %q`, o.Decimal)
	case (o.Source == "") != (o.Target == ""):
		return errors.New("the options source and target go together")
	}
	return nil
}

func read(ctx context.Context, f file, options Options) (*graph.Graph, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	info, err := fs.Stat(f.folder, f.name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	var d *draft
	switch {
	case info.IsDir():
		folder, _ := fs.Sub(f.folder, f.name)
		d, err = readGraphSAINT(ctx, folder, options)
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
