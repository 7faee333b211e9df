package dataset

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// cached returns what parse returns, from a snapshot if the files at path, the
// options and lgg's code are as they were when that was made. A dataset keeps
// only its latest snapshot. If none can be written, the next load parses again.
// No snapshot here is marked public: [Dataset.Load] decides that each time.
func cached(
	ctx context.Context, folder, path string, options graphio.Options,
	parse func(context.Context) (*graph.Graph, error),
) (*graph.Graph, error) {
	if options.NodeTable != "" { // A user's table may be private, so no copy of it outlives a notebook's kernel.
		return parse(ctx)
	}
	snapshot := filepath.Join(folder, fingerprint(ctx, path, options))
	if g, err := openSnapshot(snapshot, options); err == nil {
		return g, nil
	}
	g, err := parse(kept.Off(ctx))
	if err != nil {
		return nil, err
	}
	_ = os.RemoveAll(folder)
	_ = sys.WriteFile(snapshot, 0o666, g.WriteSnapshot)
	if stored, err := openSnapshot(snapshot, options); err == nil { // So that later loads give the very same graph.
		return stored, nil
	}
	return g, nil
}

func openSnapshot(path string, options graphio.Options) (*graph.Graph, error) {
	data, err := sys.MapFile(path)
	if err != nil {
		return nil, err
	}
	g, err := graph.FromSnapshot(data)
	if err != nil {
		return nil, err
	}
	files := g.Files()
	files.Options = options
	return g.WithFiles(files), nil
}

func fingerprint(ctx context.Context, path string, options graphio.Options) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %#v\n", kept.Value(ctx, kept.Key{"source digest"}, lggbench.Digest), options)
	root, _ := filepath.EvalSymlinks(path) // Parsing reports what is wrong with the files.
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintf(hash, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return fmt.Sprintf("%x", hash.Sum(nil))
}
