package graphio

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
)

// watching is [onDisk] for a reader whose every look at a file is told to package kept.
// It also calls opened, perhaps from several goroutines, with the path of each file that is opened.
func watching(ctx context.Context, opened func(path string)) func(path string) (file, error) {
	return func(path string) (file, error) {
		absolute, err := filepath.Abs(path)
		return file{watchedFolder{ctx, filepath.Dir(absolute), opened}, filepath.Base(absolute)}, err
	}
}

type watchedFolder struct {
	ctx    context.Context
	dir    string
	opened func(path string)
}

func (w watchedFolder) Open(name string) (fs.File, error) {
	path := filepath.Join(w.dir, name)
	kept.Reads(w.ctx, path)
	if info, err := fs.Stat(os.DirFS(w.dir), name); err == nil && !info.IsDir() {
		w.opened(path)
	}
	return os.DirFS(w.dir).Open(name)
}

func (w watchedFolder) Stat(name string) (fs.FileInfo, error) {
	kept.LooksAt(w.ctx, filepath.Join(w.dir, name))
	return fs.Stat(os.DirFS(w.dir), name)
}

// ReadDir keeps a reader that asks whether a file is a folder from opening it.
func (w watchedFolder) ReadDir(name string) ([]fs.DirEntry, error) {
	if info, err := w.Stat(name); err == nil && info.IsDir() {
		kept.Reads(w.ctx, filepath.Join(w.dir, name))
	}
	return fs.ReadDir(os.DirFS(w.dir), name)
}

func (w watchedFolder) Sub(dir string) (fs.FS, error) {
	w.dir = filepath.Join(w.dir, dir)
	return w, nil
}
