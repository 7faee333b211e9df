package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Destination is where and how to write a graph.
//
// Writing replaces only files that lgg wrote, and that nobody has changed since. From a folder it also removes
// the rest of lgg's earlier output, and nothing else. A refusal that Force would override is an [fs.ErrExist].
type Destination struct {
	// Path ends in .npz or .graphml, which hold everything; in .csv, .tsv or
	// .parquet, for an edge table; or in .mtx. Any but .npz and .parquet may be
	// followed by .gz. Without an extension it is a folder, which holds everything:
	// edges.csv, nodes.csv and their schema, lgg.json. Only a folder holds all of a typed graph: it gets
	// the files that the graph's tables were read from, and their schema, graph.toml.
	Path string
	// Tables is the format of a folder's tables: "csv", the default, "tsv" or "parquet".
	Tables string
	// Like is the [graph.Graph.Files] of a synthetic graph's original. If that had an edge
	// table and a node table, and this has a node table, a folder gets files with the same
	// names and columns. A folder that holds the original is refused.
	Like graph.Files
	// Force also replaces files that lgg did not write, or that were changed.
	Force bool
	// Inputs are files and folders that not even Force may overwrite. Those of Like always count.
	Inputs []string
}

// Check returns the error that writing a graph could give for the names in d, and for the files that are there now.
// Call it before the work of making the graph.
func (d Destination) Check() error {
	format, err := d.format()
	if err != nil {
		return err
	}
	if !d.isFolder() {
		return d.checkLone()
	}
	if err := d.checkFolder(format); err != nil {
		return err
	}
	return d.folder().Check(slices.Concat(plainNames(format), d.likeNames())...)
}

// checkLone also refuses one table of a graph's folder, whose other files would then describe the wrong graph.
func (d Destination) checkLone() error {
	if err := d.lone().Check(); err != nil {
		return err
	}
	folder := filepath.Dir(d.Path)
	recorded := owned.Recorded(folder)
	if slices.Contains(recorded, filepath.Base(d.Path)) && slices.Contains(recorded, sharing.SchemaName) &&
		!d.folder().Forced() {
		return fmt.Errorf("%s is part of the graph in %s; write that whole folder, or another file", d.Path, folder)
	}
	return nil
}

// Writes reports whether writing a graph may make or replace the file at path.
func (d Destination) Writes(path string) bool {
	names := []string{""}
	if format, err := d.format(); err == nil && d.isFolder() {
		names = slices.Concat(names, plainNames(format), d.likeNames(), []string{owned.RecordName})
	}
	return slices.ContainsFunc(names, func(name string) bool { return sys.Resolve(d.join(name)) == sys.Resolve(path) })
}

// plainNames lists the files that a folder may get, unless it is like the original's.
func plainNames(format string) []string {
	return []string{"nodes." + format, "edges." + format, sharing.SchemaName, simulationFile}
}

func (d Destination) join(name string) string { return filepath.Join(d.Path, name) }

func (d Destination) isFolder() bool {
	info, err := os.Stat(d.Path)
	return err == nil && info.IsDir() || filepath.Ext(d.Path) == "" || strings.HasSuffix(d.Path, "/")
}

func (d Destination) format() (string, error) {
	if d.Path == "" {
		return "", errors.New("there is no path to write to")
	}
	if d.isFolder() {
		name := cmp.Or(d.Tables, "csv")
		if !slices.Contains(tableFormats, name) {
			return "", prose.Unknown("table format", name, tableFormats)
		}
		return name, nil
	}
	f := file{name: filepath.Base(d.Path)}
	name := strings.TrimPrefix(f.extension(), ".")
	known := graphWriters[name] != nil || slices.Contains(tableFormats, name)
	if !known || f.gzipped() && (name == "npz" || name == "parquet") {
		return "", fmt.Errorf("%s: the name should end in .npz, .graphml, .mtx, .csv, .tsv or .parquet, "+
			"or have no extension for a folder", d.Path)
	}
	if d.Tables != "" && d.Tables != name {
		return "", fmt.Errorf("%s: the option tables is for a folder", d.Path)
	}
	return name, nil
}

// checkFolder refuses a folder in which a file that stays would spoil the graph.
func (d Destination) checkFolder(format string) error {
	if info, err := os.Stat(d.Path); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder, and has no extension that names a format", d.Path)
	}
	if err := d.checkApart(); err != nil {
		return err
	}
	if err := sharing.CheckNoReport(d.Path); err != nil {
		return err
	}
	replaced := append(d.folder().Earlier(), "edges."+format, d.Like.Edges.Name)
	others, _ := fs.Glob(os.DirFS(d.Path), "edges.*") // The pattern is well formed.
	for _, other := range others {
		if !slices.Contains(replaced, other) {
			return fmt.Errorf("%s holds %s already, and could not be read with two edge tables", d.Path, other)
		}
	}
	return nil
}

func (d Destination) inputs() []string { return slices.Concat(d.Inputs, d.Like.Paths) }

func (d Destination) lone() owned.Lone {
	return owned.Lone{Path: d.Path, Force: d.Force, Inputs: d.inputs()}
}

func (d Destination) folder() owned.Folder {
	return owned.Folder{Path: d.Path, Force: d.Force, Inputs: d.inputs(), Unrecorded: describedIn(d.Path)}
}

// describedIn lists the files of a graph that lgg wrote to a folder and has no record of, as far as its schema tells.
func describedIn(folder string) (names []string) {
	s, _ := folderSchema(context.Background(), os.DirFS(folder)) // It is a short file.
	if s == nil || slices.Contains(owned.Recorded(folder), sharing.SchemaName) {
		return nil
	}
	if s.Origin.Simulated() {
		names = append(names, simulationFile)
	}
	if s.Files != nil {
		names = append(names, s.Files.Edges.Name, s.Files.Nodes.Name, s.Files.Lists)
		for _, link := range linksLike(*s.Files) {
			if target, _ := os.Readlink(filepath.Join(folder, link.Name)); target == link.Link {
				names = append(names, link.Name)
			}
		}
	} else if format := tablesIn(folder); format != "" {
		names = append(names, "edges."+format, "nodes."+format)
	}
	return names
}

// tablesIn returns the format of a folder's edge table, or "" unless it has just one.
func tablesIn(folder string) string {
	found := slices.DeleteFunc(slices.Clone(tableFormats), func(format string) bool {
		_, err := os.Stat(filepath.Join(folder, "edges."+format))
		return err != nil
	})
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// save writes the one file of a graph, or the files and links of its folder.
func (d Destination) save(files []sys.File, links ...owned.File) error {
	if !d.isFolder() {
		return d.lone().Write(0o666, files[0].Fill)
	}
	var members []owned.File
	for _, f := range files {
		name, _ := filepath.Rel(d.Path, f.Path) // It was joined to that.
		members = append(members, owned.File{Name: name, Fill: f.Fill})
	}
	return d.folder().Write(append(members, links...)...)
}
