package graphio

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
)

// Sources are the files that a graph needs to open.
type Sources struct {
	// Paths has each file's path under the name that it needs in a folder which holds them all.
	Paths map[string]string
	// Unread has a sentence for each part of them that is no part of the graph, such as a column of the
	// edge table. It leaves out comments, and the empty columns of a table that lgg wrote.
	Unread []string
}

// SourcesOf reads g's files once more, and tells which were opened. It fails unless they still hold just g.
func SourcesOf(ctx context.Context, g *graph.Graph) (Sources, error) {
	return kept.Do(ctx, kept.Key{"sources", g}, func(ctx context.Context) (Sources, error) { return sourcesOf(ctx, g) })
}

func sourcesOf(ctx context.Context, g *graph.Graph) (Sources, error) {
	roots := g.Files().Paths
	options, wasRead := g.Files().Options.(Options)
	if !wasRead || roots == nil {
		return Sources{}, errors.New("the graph was not read from files")
	}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return Sources{}, fmt.Errorf("%s cannot be read a second time", filepath.Base(root))
		}
	}
	if options.NodeTable != "" {
		options.NodeTable = roots[1]
	}
	var opened sync.Map
	again, err := read(ctx, watching(ctx, func(path string) { opened.Store(path, true) }), roots[0], options)
	if err != nil {
		return Sources{}, err
	}
	if again.Digest() != g.Digest() || !slices.Equal(again.IDs(), g.IDs()) {
		return Sources{}, errors.New("the graph or its files have changed since it was read")
	}
	s := Sources{Paths: map[string]string{}}
	for key := range opened.Range {
		path, _ := key.(string)
		name := nameAmong(roots, path)
		if name == "" {
			continue
		}
		if _, taken := s.Paths[name]; taken {
			return Sources{}, fmt.Errorf("two of the graph's files are called %s", prose.Quote(name))
		}
		s.Paths[name] = path
	}
	s.Unread = s.unread(ctx, again)
	return s, ctx.Err()
}

// nameAmong names a file from inside the graph's folder, or else from beside the root that it belongs to.
// A file that only lies next to a root, and was opened for a hint, has no name.
func nameAmong(roots []string, path string) string {
	i := slices.IndexFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
	if i < 0 {
		return ""
	}
	root := roots[i]
	f, _ := onDisk(root) // It is absolute.
	beside := filepath.Dir(roots[0])
	if filepath.Ext(roots[0]) == ".toml" && sharing.IsWithin(path, beside) { // A schema's paths must still hold.
		root = beside
	} else if len(roots) > 1 || !f.isFolder() || f.holdsParts() {
		root = filepath.Dir(root)
	}
	name, _ := filepath.Rel(root, path)
	return filepath.ToSlash(name)
}

func (s Sources) unread(ctx context.Context, g *graph.Graph) (sentences []string) {
	files, edgesAlone := g.Files(), false
	for name, path := range s.Paths {
		if kind := (file{name: name}).extension(); kind == ".zip" || kind == ".tar" {
			sentences = append(sentences, "Ignored whatever else is in the archive "+prose.Quote(name)+".")
		} else if name == files.Edges.Name && files.Weight < len(files.Header) {
			columns, _ := edgesLike(g, files)
			edgesAlone, _ = isOnDisk(formLike(files.Edges, files.Header != nil, columns).output(ctx, path, columns))
		}
	}
	slices.Sort(sentences)
	for _, note := range g.Notes() {
		leftOut := strings.HasPrefix(note, "Ignored ") || strings.HasPrefix(note, "Skipped ")
		harmless := edgesAlone && strings.Contains(note, " of the edges: ") || strings.HasSuffix(note, "the header.")
		if leftOut && !harmless {
			sentences = append(sentences, note)
		}
	}
	return sentences
}
