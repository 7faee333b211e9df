package private

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// snapshotExtension is that of a graph which has its original's files. Only a snapshot holds those to the last byte.
const snapshotExtension = ".snapshot"

// graphCodec keeps a graph as a file in its ledger's folder, and beside it any model that may be published.
type graphCodec struct {
	loader gen.Loader // Nil unless the model is wanted.
}

func (graphCodec) Save(ctx context.Context, out gen.Output, e *dp.Entry, folder string) (err error) {
	if out.Graph.Origin().KeepsFiles() {
		var data bytes.Buffer
		_ = out.Graph.WriteSnapshot(&data) // A buffer never fails.
		e.File = rand.Text() + "-" + snapshotEnding(data.Bytes())
		err = sys.WriteBytes(e.Path(folder), 0o600, data.Bytes())
	} else {
		e.File = rand.Text() + ".npz"
		_, err = graphio.Write(ctx, e.Path(folder), out.Graph)
	}
	if model, ok := out.Model.(gen.Saver); ok && err == nil {
		return model.Save(e.ModelPath(folder))
	}
	return err
}

// snapshotEnding ends a snapshot's name with part of its digest, since its reader trusts what it holds.
func snapshotEnding(data []byte) string {
	digest := sha256.Sum256(data)
	return fmt.Sprintf("%x%s", digest[:8], snapshotExtension)
}

func (c graphCodec) Load(ctx context.Context, e dp.Entry, folder string) (out gen.Output, err error) {
	if e.File == "" {
		return out, errors.New("it is no graph")
	}
	if out.Graph, err = readKept(ctx, e.Path(folder)); err != nil {
		return out, err
	}
	out.Nodes = out.Graph.NumNodes()
	if c.loader == nil {
		return out, nil
	}
	out.Model, err = c.loader.Load(ctx, e.ModelPath(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return out, errors.New("it has the graph, but no model, as an earlier lgg kept none; " +
			"a new name (--name) gives both, at a new cost")
	}
	return out, err
}

// readKept reads a ledger's copy of a graph.
func readKept(ctx context.Context, path string) (*graph.Graph, error) {
	if filepath.Ext(path) != snapshotExtension {
		g, err := graphio.Read(ctx, path, graphio.Options{})
		if err != nil {
			return nil, err
		}
		return g.WithFiles(graph.Files{}), nil // The ledger's path is no part of the release.
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(path, snapshotEnding(data)) {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return graph.FromSnapshot(data)
}
