package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A typedTable is what a node set and an edge list both have.
type typedTable struct {
	name   string
	rows   int
	ends   []string // The columns that point at node sets.
	table  table.Table
	layout graph.Layout
	public bool
}

// typedTables returns a graph's node sets and edge lists, or nothing for a plain one.
func typedTables(g *graph.Graph) (tables []typedTable) {
	for _, s := range g.NodeSets() {
		t := typedTable{s.Name, len(s.Nodes), nil, s.Table, s.Layout, s.Public}
		for _, r := range g.Relations() {
			if r.Link && r.From == s.Name {
				t.ends = append(t.ends, r.Ends[1])
			}
		}
		tables = append(tables, t)
	}
	for _, r := range g.Relations() {
		if !r.Link {
			rows := len(r.Edges) + len(r.Incomplete.Edges)
			tables = append(tables, typedTable{r.Name, rows, r.Ends[:], r.Table, r.Layout, r.Public})
		}
	}
	return tables
}

// namesOf returns those of a graph's tables, relations and columns, and of its columns as seen across a link.
func namesOf(g *graph.Graph) []string {
	names := g.Table().Names()
	var ends, columns []string
	for _, t := range typedTables(g) {
		names, ends, columns = append(names, t.name), append(ends, t.ends...), append(columns, t.table.Names()...)
	}
	for _, r := range g.Relations() {
		names = append(names, r.Name)
	}
	for _, end := range ends {
		for _, column := range columns {
			names = append(names, end+"."+column)
		}
	}
	return slices.Concat(names, ends, columns)
}

// mayBeCopied reports whether one of a typed original's files holds no secret: it is the schema, or its table is
// public or empty.
func (r *Report) mayBeCopied(f File) bool {
	name := filepath.Base(f.Name)
	isOpen, isPrivate := isSchemaOf(r.original, name), false
	for _, t := range typedTables(r.original) {
		isPart := func(part graph.LayoutPart) bool { return part.Name == name }
		if filepath.Base(t.layout.File.Name) == name || slices.ContainsFunc(t.layout.Parts, isPart) {
			isOpen, isPrivate = true, isPrivate || !t.public && t.rows > 0
		}
	}
	return isOpen && !isPrivate
}

// isSchemaOf reports whether a file's name is that of the schema by which a graph was read.
func isSchemaOf(g *graph.Graph, name string) bool {
	if !g.Typed() || g.Files().Paths == nil {
		return false
	}
	names := []string{"graph.toml", "metadata.json", filepath.Base(g.Files().Paths[0])}
	return slices.Contains(names, name) && slices.Contains([]string{".toml", ".json"}, filepath.Ext(name))
}

// isSelection reports whether a graph was cut to some of its relations as it was read.
func isSelection(g *graph.Graph) bool {
	options, _ := g.Files().Options.(graphio.Options)
	return options.Relation != ""
}

const readBothWhole = "Read both graphs whole, with a schema or with --directed or --time, and evaluate again"

// findUncompared has a sentence for each part of the copy whose real counterpart was not read, if there is one, so
// that no test could know it for real.
func (r *Report) findUncompared() (sentences []string) {
	var dropped, own []string
	for _, t := range typedTables(r.original) {
		dropped, own = append(dropped, t.layout.Dropped...), append(own, t.name)
	}
	isKept := func(name string) bool {
		return !slices.ContainsFunc(dropped, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if found := slices.DeleteFunc(namesOf(r.synthetic), isKept); len(found) > 0 {
		sentences = append(sentences, "The copy has "+prose.List(slices.Compact(slices.Sorted(slices.Values(found))))+
			", which the original's schema drops.")
	}
	known := slices.Concat(namesOf(r.original), dropped)
	for i, t := range typedTables(r.synthetic) {
		added := slices.DeleteFunc(slices.Concat(t.table.Names(), t.ends), func(name string) bool {
			return name == "" || slices.Contains(known, name)
		})
		if len(dropped) > 0 && len(added) > 0 {
			sentences = append(sentences, fmt.Sprintf("The copy's table %s has %s, which could hold what the "+
				"original's schema drops.", prose.Quote(t.name), prose.List(added)))
		}
		columns := t.table.Without(t.table.ID).Names()
		isOnlySet := i == 0 && len(r.synthetic.NodeSets()) == 1
		switch {
		case !r.original.Typed() && len(columns) > 0 && !isOnlySet:
			sentences = append(sentences, fmt.Sprintf("The copy's table %s has %s, and the original was read as a "+
				"plain graph, without such a table.", prose.Quote(t.name), prose.List(columns)))
		case isSelection(r.original) && !slices.Contains(own, t.name):
			sentences = append(sentences, "The copy has the table "+prose.Quote(t.name)+
				", which is not among the original's relations that were chosen.")
		}
	}
	return sentences
}

// describeTables has the sheet count a typed graph's rows, and list each table's columns.
func (s *dataSheet) describeTables(g *graph.Graph) {
	links := 0
	for _, relation := range g.Relations() {
		links += len(relation.Edges)
	}
	s.Links, s.Columns = prose.Count(links, "link"), nil
	for _, t := range typedTables(g) {
		for _, end := range t.ends {
			if end != "" {
				s.Columns = append(s.Columns, [2]string{t.name + ": " + end, "ids of other rows"})
			}
		}
		for _, c := range t.table.Columns {
			s.Columns = append(s.Columns, [2]string{t.name + ": " + c.Name, plainKinds[c.Kind]})
		}
	}
}
