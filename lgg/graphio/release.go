package graphio

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// CheckForRelease refuses a folder in which a private release would not be alone: one that
// holds anything but the files of an earlier synthetic graph, which the release replaces.
func (d Destination) CheckForRelease(ctx context.Context) error {
	if !d.isFolder() {
		return nil
	}
	sys.Sweep(d.Path)
	entries, err := os.ReadDir(d.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	replaced := append(d.replacedByRelease(ctx), owned.RecordName)
	var others []string
	for _, entry := range entries {
		if !slices.Contains(replaced, entry.Name()) {
			others = append(others, entry.Name())
		}
	}
	if others != nil {
		return fmt.Errorf(
			"%s holds %s, which would be lost or be published with the release; write it to a folder of its own",
			d.Path, prose.List(others))
	}
	return nil
}

// replacedByRelease lists what may be in a release's folder beforehand. With force, that is any output of lgg's.
func (d Destination) replacedByRelease(ctx context.Context) []string {
	folder, plain := d.folder(), plainNames(cmp.Or(d.Tables, "csv"))
	if folder.Forced() {
		return append(folder.Earlier(), plain...)
	}
	s, _ := folderSchema(ctx, os.DirFS(d.Path))
	if s != nil && s.Origin.Method == "" {
		return nil
	}
	if s != nil && s.Origin.KeepsFiles() { // Its files are no original's, whatever their names.
		return folder.Earlier()
	}
	// After a kill, the tables may be there without their schema.
	earlier := slices.DeleteFunc(folder.Earlier(), func(name string) bool {
		return !slices.ContainsFunc(tableFormats, func(f string) bool { return slices.Contains(plainNames(f), name) })
	})
	if s == nil {
		return earlier
	}
	return append(earlier, plain...)
}

// checkNotMixed keeps private releases and all other graphs out of each other's folders.
func (d Destination) checkNotMixed(ctx context.Context, origin graph.Origin) error {
	if origin.Released() {
		return d.CheckForRelease(ctx)
	}
	folder := d.Path
	if !d.isFolder() {
		folder = filepath.Dir(d.Path)
	}
	if originIn(ctx, folder).Released() {
		return fmt.Errorf("%s holds a private release, and this graph is none; write it elsewhere", folder)
	}
	return nil
}

// originIn returns the origin of the graph that lgg wrote in a folder, or none if it cannot read one.
func originIn(ctx context.Context, folder string) graph.Origin {
	if s, _ := folderSchema(ctx, os.DirFS(folder)); s != nil {
		return s.Origin
	}
	return graph.Origin{}
}

// Holds reports whether the file or folder at path is, to the last byte, what [Write] makes of g in
// some format. A folder with any other entry is not, except for the exact record of those files,
// and any that are named as beside them, for which the caller must vouch. Time is that of writing g.
func Holds(ctx context.Context, path string, g *graph.Graph, beside ...string) (bool, error) {
	entries, _ := os.ReadDir(path) // A file has none.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(beside, e.Name()) })
	if len(entries) == 1 && entries[0].Type().IsRegular() {
		path = filepath.Join(path, entries[0].Name())
	}
	formats := []string{tablesIn(path)}
	if g.Origin().KeepsFiles() { // The names of its files do not tell.
		formats = append([]string{""}, tableFormats...)
	}
	for _, format := range formats {
		holds, err := Destination{Path: path, Tables: format}.forGraph(g).holds(ctx, g, len(entries))
		if holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// holds is [Holds] for one format, given how many entries count if the path is a folder.
func (d Destination) holds(ctx context.Context, g *graph.Graph, entries int) (bool, error) {
	name, unwritable := d.format()
	if unwritable != nil {
		return false, nil //nolint:nilerr // What could not be written there is not there.
	}
	files, _, unwritable := d.files(ctx, g, name)
	if unwritable != nil || d.isFolder() && !areAlone(d.Path, entries, files) {
		return false, nil //nolint:nilerr // Likewise.
	}
	for _, f := range files {
		if same, err := isOnDisk(f); err != nil || !same {
			return false, err
		}
	}
	return true, nil
}

// areAlone reports whether a folder has no more entries than the files, and their record.
func areAlone(folder string, entries int, files []sys.File) bool {
	if entries != len(files)+1 {
		return entries == len(files)
	}
	var names []string
	for _, f := range files {
		names = append(names, filepath.Base(f.Path))
	}
	return owned.IsExactRecord(folder, names)
}

// isOnDisk reports whether the file's path already has just its contents.
func isOnDisk(f sys.File) (bool, error) {
	found, err := sys.FileDigest(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	wanted := sha256.New()
	if err := f.Fill(wanted); err != nil {
		return false, err
	}
	return bytes.Equal(found, wanted.Sum(nil)), nil
}
