package graphio

import (
	"context"
	"io/fs"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
)

// Like returns options that read a synthetic copy as its original was read. A file is read as an edge list with the
// original's direction, times and node sets. A folder that has no schema is read by the original's, less its limits.
func (o Options) Like(original *graph.Graph) Options {
	if !original.Typed() {
		o.OneMode = !o.TwoMode
		return o
	}
	if r, several := original.Relation(""); several == nil && !r.Link {
		o.TwoMode, o.Directed, o.Time = r.TwoMode(), r.Directed, r.Clock.Column
		o.OneMode, o.Source, o.Target, o.Weight = !r.TwoMode(), r.Ends[0], r.Ends[1], r.Weight
		for _, name := range []*string{&o.Source, &o.Target, &o.Time, &o.Weight} {
			if at := slices.Index(r.Layout.Columns, *name); r.Layout.Headless && at >= 0 {
				*name = strconv.Itoa(at + 1)
			}
		}
	}
	o.likeSchema = schemaLike(original)
	return o
}

// schemaLike describes files with the names and the columns of a graph's own.
func schemaLike(original *graph.Graph) string {
	f, w := flattenTyped(original), folderWriter{}
	for _, t := range f.tables {
		w.addTable(f, t)
		t.Separator, t.Decimal = "", ""
		t.Arrays = schemafile.Arrays{
			Features: t.layout.Arrays["features"], Labels: t.layout.Arrays["labels"], Train: t.layout.Arrays["train"],
			Validation: t.layout.Arrays["validation"], Test: t.layout.Arrays["test"],
		}
		for name, c := range t.Columns {
			t.Columns[name] = schemafile.Column{Kind: c.Kind, Layout: c.Layout, Truths: c.Truths, Notation: c.Notation}
		}
	}
	s := f.schema()
	s.Version, s.Origin, s.NodesFrom = 0, graph.Origin{}, graph.Declared
	return s.String()
}

// readLike reads a folder by its original's schema.
func readLike(ctx context.Context, folder fs.FS, o Options) (*draft, error) {
	like := input{file: file{folder, schemafile.Name}, text: o.likeSchema}
	return readSchema(ctx, like, Options{Dates: o.Dates, Decimal: o.Decimal, Encoding: o.Encoding})
}
