// Package dataset loads public graphs by name. Start with [Open], and "gostd",
// which is built in; [All] describes the rest.
//
// A dataset's files are looked for in $LGG_DATA/NAME, then in datasets/NAME in
// lgg's own folder, and are otherwise downloaded there from their publisher.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Dataset is a public graph.
type Dataset struct {
	Name     string `json:"name"`
	Summary  string `json:"summary"`
	Citation string `json:"citation"`
	Files    []File `json:"files"` // As the publisher offers them. The built-in graph has none.

	forms     []form // The best comes first.
	id, label string // Columns of its node table.
	pickled   bool   // Whether its files are in Planetoid's layout, and are converted to its first form.
}

// A File is one download.
type File struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	SHA256 string `json:"sha256,omitempty"` // Empty where it is not known.
}

// String gives the file's name.
func (f File) String() string { return f.Name }

// A form is one way in which a copy may lie in its folder: the file that shows it to be there, and what to read then.
type form struct {
	sign, read string
	member     string // Inside an archive.
}

// Open loads the dataset of that name or, if there is none, the file or folder at that path.
func Open(ctx context.Context, source string, options graphio.Options) (*graph.Graph, error) {
	if d, ok := Find(source); ok {
		return d.Load(ctx, options)
	}
	if _, err := os.Stat(source); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(source, "./") {
		return nil, prose.UnknownSource(source, Names())
	}
	return graphio.Read(ctx, source, options)
}

// Names lists the names of [All] the datasets.
func Names() []string {
	var names []string
	for _, d := range All() {
		names = append(names, d.Name)
	}
	return names
}

// Find returns the dataset of that name.
func Find(name string) (Dataset, bool) {
	for _, d := range All() {
		if d.Name == name {
			return d, true
		}
	}
	return Dataset{}, false
}

// Available reports whether the dataset can be loaded without downloading.
func (d Dataset) Available() bool {
	dir, err := sys.FindHome()
	_, _, found := d.locate(dir)
	_, convertible := d.locatePickles(dir)
	return d.Name == builtIn || err == nil && (found || convertible)
}

// Load returns the dataset's graph, downloading it if need be. The first load
// parses the files; later ones map the parsed arrays into memory. The graph is
// [graph.Graph.Public], unless the options join a node table of the user's to it.
func (d Dataset) Load(ctx context.Context, options graphio.Options) (*graph.Graph, error) {
	g, err := d.read(ctx, options)
	if err != nil {
		return nil, err
	}
	return g.WithPublic(options.NodeTable == ""), nil
}

func (d Dataset) read(ctx context.Context, options graphio.Options) (*graph.Graph, error) {
	if d.Name == builtIn {
		return loadBuiltIn(ctx, options)
	}
	dir, err := sys.FindHome()
	if err != nil {
		return nil, err
	}
	if err := d.download(ctx, dir); err != nil {
		return nil, err
	}
	folder, f, _ := d.locate(dir)
	path := filepath.Join(folder, f.read)
	options.Member = cmp.Or(options.Member, f.member)
	if options.NodeTable == "" {
		options.ID = cmp.Or(options.ID, d.id)
		options.Label = cmp.Or(options.Label, d.label)
	}
	return cached(ctx, dir.Join("parsed", d.Name), path, options, func(ctx context.Context) (*graph.Graph, error) {
		g, err := graphio.Read(ctx, path, options)
		if err != nil {
			return nil, err
		}
		if g.Labels().Classes != nil && g.Features().Cols == 0 {
			g = g.WithNotes("This copy has structure and labels, and no features.")
		}
		return g.WithName(d.Name), nil
	})
}

// folders returns where a copy may be: in $LGG_DATA, or in our own folder.
func (d Dataset) folders(dir sys.Home) []string {
	own := filepath.Join(dir.Datasets(), d.Name)
	if data := os.Getenv("LGG_DATA"); data != "" {
		return []string{filepath.Join(data, d.Name), own}
	}
	return []string{own}
}

// locate finds a copy that can be read as it is.
func (d Dataset) locate(dir sys.Home) (folder string, f form, found bool) {
	for _, folder := range d.folders(dir) {
		for _, f := range d.forms {
			if _, err := os.Stat(filepath.Join(folder, f.sign)); err == nil {
				return folder, f, true
			}
		}
	}
	return "", form{}, false
}
