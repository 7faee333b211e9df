package bench

import (
	"archive/zip"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// keptGraph is the name of the measure whose cell has no value, but a synthetic graph beside its record.
const keptGraph = "stand-in" // Stored records have this name.

// A typed graph is kept as an archive of its folder.
const keptExtension, keptTypedExtension = ".npz", ".zip"

// besideRecord returns the path of the synthetic graph that goes with the record at a path.
func besideRecord(path string) string {
	stem := strings.TrimSuffix(path, ".json")
	if _, err := os.Stat(stem + keptTypedExtension); err == nil {
		return stem + keptTypedExtension
	}
	return stem + keptExtension
}

func (s Store) keptPath(c Cell) string { return besideRecord(s.path(c.Hash())) }

// keepGraph saves what a cell's method made, readable by the user alone.
func (s Store) keepGraph(ctx context.Context, c Cell, synthetic *graph.Graph) error {
	path := s.keptPath(c)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	private, remove, err := sys.TempDir(s.Dir)
	if err != nil {
		return err
	}
	defer remove()
	write := func(path string) error {
		_, err := graphio.Write(ctx, path, synthetic)
		return err
	}
	if synthetic.Typed() {
		path, write = strings.TrimSuffix(path, filepath.Ext(path))+keptTypedExtension, zipped(write)
	}
	draft := filepath.Join(private, filepath.Base(path))
	if err := write(draft); err != nil {
		return err
	}
	if err := os.Chmod(draft, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// zipped turns a function that writes a folder into one that writes its archive, with the folder beside it.
func zipped(write func(folder string) error) func(path string) error {
	return func(path string) error {
		folder := filepath.Join(filepath.Dir(path), "tables")
		if err := write(folder); err != nil {
			return err
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		archive := zip.NewWriter(file)
		return errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close(), file.Close())
	}
}

// hasGraph reports whether a file should lie beside the record.
func (r Record) hasGraph() bool { return r.Cell.Measure == keptGraph && !r.failed() }

// lostGraph reports whether the record's synthetic graph has been deleted, and so must be made again.
func (s Store) lostGraph(r Record) bool {
	if !r.hasGraph() {
		return false
	}
	_, err := os.Stat(s.keptPath(r.Cell))
	return err != nil
}
