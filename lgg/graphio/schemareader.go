package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A schemaReader makes a typed graph of the tables that a schema describes.
type schemaReader struct {
	*schemafile.Schema
	draft   // For its notes, and any mark of a simulation.
	file    file
	options Options

	paths []string // Of the files that have been found.
	sets  map[string]*schemaSet
}

func readSchema(ctx context.Context, in input, options Options) (*draft, error) {
	s, err := parseAnySchema(in.file, in.text)
	if err != nil {
		return nil, err
	}
	if err := applyOptions(s, options); err != nil {
		return nil, err
	}
	r := &schemaReader{Schema: s, file: in.file, options: options, sets: map[string]*schemaSet{}}
	r.readings = schemaReadings{map[string]graph.Reading{}, map[string]graph.Declarations{}, map[string]string{}}
	g, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	if place := in.diskPath(); place != "" && slices.Contains([]string{"graph", "metadata"}, in.stem()) {
		g = g.WithName(filepath.Base(filepath.Dir(place)))
	}
	files := graph.Files{Paths: filter(r.paths, isFilled)}
	g = g.WithOrigin(cmp.Or(s.Origin, r.origin)).WithFiles(files).WithNotes(r.notes...)
	return &draft{whole: g, source: s.NodesFrom, readings: r.readings}, nil
}

// applyOptions refuses those that say what a schema does, but lets the option label choose another column.
func applyOptions(s *schemafile.Schema, o Options) error {
	if o.NodeTable+o.ID+o.Source+o.Weight+o.Header != "" || o.keepsRows() || o.OneMode || o.Split != 0 {
		return errors.New("a schema says how to read its tables, so the only options that apply are " +
			"relation, label, dates, decimal and encoding")
	}
	if o.Label == "" {
		return nil
	}
	nodeTables := filter(s.Tables, func(t *schemafile.Table) bool { return t.Files != nil && !t.IsEdgeList() })
	taken := o.Label == "none"
	for _, t := range s.Tables {
		label, qualified := strings.CutPrefix(o.Label, t.Name+".")
		if !qualified && t.Label != label && (len(nodeTables) != 1 || t != nodeTables[0]) || o.Label == "none" {
			label = ""
		}
		if t.Label != label {
			t.Unlabeled = ""
		}
		t.Label, t.Arrays.Labels = label, ""
		taken = taken || label != ""
	}
	if !taken {
		return fmt.Errorf("the option label should be TABLE.COLUMN, and %s names no table of nodes",
			prose.Quote(o.Label))
	}
	return s.Check()
}

// read gives the sets in the schema's order. Of the relations, the edge lists come first and then the links.
func (r *schemaReader) read(ctx context.Context) (*graph.Graph, error) {
	var tables []*schemaTable
	var sets []*schemaSet
	for _, declared := range r.Tables {
		t := &schemaTable{Table: declared}
		tables = append(tables, t)
		if !t.IsEdgeList() {
			r.sets[t.Name] = &schemaSet{schemaTable: t}
			sets = append(sets, r.sets[t.Name])
		}
	}
	for _, t := range tables {
		if err := r.readTable(ctx, t); err != nil {
			return nil, schemafile.InTable(t.Name, err)
		}
	}
	var parts []setPart
	nodes := 0
	for _, s := range sets {
		part, err := r.makeSet(ctx, s, tables, nodes)
		if err != nil {
			return nil, schemafile.InTable(s.Name, err)
		}
		parts = append(parts, part)
		nodes += len(part.ids)
	}
	var edgeLists, links []graph.Relation
	for _, t := range tables {
		if !t.IsEdgeList() {
			links = append(links, r.linksOf(t)...)
			continue
		}
		relation, err := r.edgeList(t)
		if err != nil {
			return nil, schemafile.InTable(t.Name, err)
		}
		edgeLists = append(edgeLists, relation)
	}
	r.noteCycles(links, nodes)
	g, err := assemble(parts, append(edgeLists, links...))
	if err != nil {
		return nil, err
	}
	return g.WithNodeSource(cmp.Or(r.NodesFrom, sourceOf(g.NodeSets()))), ctx.Err()
}

func (r *schemaReader) edgeList(t *schemaTable) (relation graph.Relation, err error) {
	from, to := t.Links[0], t.Links[1]
	relation = graph.Relation{
		Name: t.Name, From: from.To, To: to.To, Directed: t.Directed == nil || *t.Directed,
		Ends: [2]string{from.Column, to.Column}, Weight: t.Weight,
		Table: valuesOf(t.columns), Rules: t.Rules, Public: t.Public, Layout: t.layout,
	}
	sources, targets := r.follow(t, from), r.follow(t, to)
	relation.Edges = make([]graph.Edge, t.rows)
	for row := range relation.Edges {
		relation.Edges[row] = graph.Edge{U: sources[row], V: targets[row]}
	}
	relation.Clock, err = t.clock()
	r.noteRelation(t, relation.Clock)
	t.columns = nil
	return r.withIncompleteApart(relation), err
}

// withIncompleteApart moves the rows that lack an end to the relation's incomplete ones. It first marks the columns
// that only name the rows, which the gaps would hide.
func (d *draft) withIncompleteApart(r graph.Relation) graph.Relation {
	lacksEnd := func(row int) bool { return min(r.Edges[row].U, r.Edges[row].V) == graph.NoNode }
	var rows []int
	for row := range r.Edges {
		if lacksEnd(row) {
			rows = append(rows, row)
		}
	}
	for i, c := range r.Table.Columns {
		isIndex := r.Table.Use(c) == table.AsNumber && onlyNamesRows(r.Table, i) && !r.Layout.Headless
		if c.Name != r.Clock.Column && c.Name != r.Weight &&
			(isIndex || rows != nil && r.Table.Use(c) == table.AsIdentifier) {
			r.Table.Columns[i].Identifier = true
		}
	}
	if rows == nil {
		return r
	}
	d.note("Set aside %s of %s with an empty end, such as row %d. They are written back, and nothing measures them.",
		prose.Count(len(rows), "row"), r.Name, rows[0]+1)
	rest, complete := r.Rows(rows), r.Where(func(row int) bool { return !lacksEnd(row) })
	complete.Incomplete = graph.Incomplete{
		Rows: mapped(rows, func(row int) int32 { return int32(row) }), Edges: rest.Edges, Table: rest.Table,
	}
	return complete
}

func (r *schemaReader) linksOf(t *schemaTable) (relations []graph.Relation) {
	for _, link := range t.Links {
		relation := graph.Relation{
			Name: t.Name + "." + link.Column, From: t.Name, To: link.To, Link: true, Ends: [2]string{1: link.Column},
			Public: t.Public,
		}
		for row, target := range r.follow(t, link) {
			if target != graph.NoNode {
				relation.Edges = append(relation.Edges, graph.Edge{U: r.sets[t.Name].first + int32(row), V: target})
			}
		}
		if empty := t.rows - len(relation.Edges); empty > 0 {
			r.note("The link %s is empty in %s.", relation.Name, prose.Count(empty, "row"))
		}
		relations = append(relations, relation)
	}
	return relations
}

// follow turns a link's codes into nodes, and notes those that point at no row.
func (r *schemaReader) follow(t *schemaTable, link schemafile.Link) []int32 {
	to, nodes := r.sets[link.To], t.column(link.Column).codes
	lacking, rows, example := map[int32]bool{}, 0, ""
	for row, code := range nodes {
		nodes[row] = to.node(code)
		if to.hasList && nodes[row] >= to.first+int32(to.rows) {
			lacking[nodes[row]] = true
			rows++
			example = cmp.Or(example, to.coder.text(code))
		}
	}
	if rows > 0 {
		r.note("In %s, %s.%s has %s that %s lacks, such as %s. Each is a node with a blank row.",
			prose.Count(rows, "row"), t.Name, link.Column, prose.Count(len(lacking),
				"id"), to.Name, prose.Quote(example))
	}
	return nodes
}
