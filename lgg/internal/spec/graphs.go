package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/stricttoml"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Graph says where a spec's graph comes from, and how to read it.
type Graph struct {
	Name   string  `toml:"name,omitempty"` // In results.
	From   string  `toml:"from,omitempty"` // A dataset, file or folder; by default the name.
	Part   float64 `toml:"part,omitzero"`  // See [graph.Graph.Part].
	Digest string  `toml:"digest,omitempty"`
	graphio.Options
}

// Sources says where each graph was loaded from.
type Sources map[*graph.Graph]Graph

// pin returns a graph's entry, with its digest. Of a graph that no spec loaded, it knows only the name.
func (s Sources) pin(g *graph.Graph, relocate func(path string) string) Graph {
	source := s[g]
	source.Name, source.Digest = g.Name(), g.Digest()
	for _, path := range []*string{&source.From, &source.NodeTable} {
		if filepath.IsAbs(*path) {
			*path = relocate(*path)
		}
	}
	return source
}

// SnapshotFormat is that of the graphs that a cluster job hands to its tasks. Only the same version can read it.
const SnapshotFormat = "snapshot"

const mostSnapshotBytes = 1 << 40 // In practice, memory is the limit.

// LoadGraphs returns the graphs that the lists name, and where each came from. Paths start from dir.
// It finds every graph before it loads any, since that can take a download.
func (l Lists) LoadGraphs(ctx context.Context, dir string) (graphs []*graph.Graph, sources Sources, err error) {
	specs := make([]Graph, len(l.GraphList))
	for i, entry := range l.GraphList {
		if specs[i], err = locate(entry, dir); err != nil {
			return nil, nil, fmt.Errorf("graph %d: %w", i+1, err)
		}
	}
	sources = Sources{}
	for _, s := range specs {
		g, err := s.load(ctx)
		if err != nil {
			return nil, nil, err
		}
		graphs = append(graphs, g)
		sources[g] = s
	}
	return graphs, sources, nil
}

// locate reads an entry, and makes its paths absolute.
func locate(entry any, dir string) (s Graph, err error) {
	switch entry := entry.(type) {
	case string:
		s.From = entry
	case map[string]any:
		if err := stricttoml.DecodeTable(entry, &s); err != nil {
			return s, err
		}
	}
	s.From = cmp.Or(s.From, s.Name)
	if s.From == "" {
		return s, errors.New("it should be a dataset's name, a path, or a table with one of those as from")
	}
	if s.NodeTable != "" {
		s.NodeTable = Within(dir, s.NodeTable)
	}
	if _, named := dataset.Find(s.From); named {
		return s, nil
	}
	if _, err := os.Stat(Within(dir, s.From)); err != nil {
		return s, prose.UnknownSource(s.From, dataset.Names())
	}
	s.From = Within(dir, s.From)
	return s, nil
}

func (s Graph) load(ctx context.Context) (g *graph.Graph, err error) {
	if s.Format == SnapshotFormat {
		var data []byte
		if data, err = sys.ReadFile(s.From, mostSnapshotBytes); err == nil {
			g, err = graph.FromSnapshot(data)
		}
	} else {
		g, err = dataset.Open(ctx, s.From, s.Options)
	}
	if err != nil {
		return nil, err
	}
	progress.Notices(ctx, g.Name()+": ", g.Notes())
	if s.Part != 0 {
		if g, err = g.Part(s.Part); err != nil {
			return nil, err
		}
	}
	g = g.WithName(cmp.Or(s.Name, g.Name()))
	if s.Digest != "" && s.Digest != g.Digest() {
		return nil,
			fmt.Errorf("%s is not the graph that the spec pins: its digest is %s", prose.Quote(s.From), g.Digest())
	}
	return g, nil
}
