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
	draft   // For its notes.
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
	g, err := r.read(ctx)
	if err != nil {
		return nil, err
	}
	if place := in.diskPath(); place != "" && slices.Contains([]string{"graph", "metadata"}, in.stem()) {
		g = g.WithName(filepath.Base(filepath.Dir(place)))
	}
	files := graph.Files{Paths: filter(r.paths, isFilled)}
	return &draft{whole: g.WithOrigin(s.Origin).WithFiles(files).WithNotes(r.notes...), source: s.NodesFrom}, nil
}

// applyOptions refuses those that say what a schema does, but lets the option label choose another column.
func applyOptions(s *schemafile.Schema, o Options) error {
	if o.NodeTable+o.ID+o.Source+o.Weight+o.Header+o.Time != "" || o.Directed || o.TwoMode || o.OneMode || o.Split != 0 {
		return errors.New("a schema says how to read its tables, so the only options that apply are " +
			"relation, label, dates, decimal and encoding")
	}
	if o.Label == "" {
		return nil
	}
	nodeTables := filter(s.Tables, func(t *schemafile.Table) bool { return t.Files != nil && !t.IsEdgeList() })
	taken := o.Label == "none"
	for _, t := range s.Tables {
		label, qualified := cutQualifier(o.Label, t.Name)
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
		return fmt.Errorf("the option label should be TABLE.COLUMN, and %s names no table of nodes", prose.Quote(o.Label))
	}
	return s.Check()
}

func cutQualifier(name, table string) (column string, found bool) {
	if len(name) > len(table)+1 && name[:len(table)+1] == table+"." {
		return name[len(table)+1:], true
	}
	return name, false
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
	t.columns = nil
	return r.withIncompleteApart(relation), err
}

// withIncompleteApart moves the rows that lack an end to the relation's incomplete ones.
func (d *draft) withIncompleteApart(r graph.Relation) graph.Relation {
	lacksEnd := func(row int) bool { return min(r.Edges[row].U, r.Edges[row].V) == graph.NoNode }
	var rows []int
	for row := range r.Edges {
		if lacksEnd(row) {
			rows = append(rows, row)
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
			prose.Count(rows, "row"), t.Name, link.Column, prose.Count(len(lacking), "id"), to.Name, prose.Quote(example))
	}
	return nodes
}

// noteCycles points out tables that link to each other, and rows that a link leads back to.
func (r *schemaReader) noteCycles(links []graph.Relation, nodes int) {
	across := filter(links, graph.Relation.TwoMode)
	for before := -1; before != len(across); { // A link is on no cycle if none leads to it, or none goes on from it.
		before = len(across)
		across = filter(across, func(link graph.Relation) bool {
			return slices.ContainsFunc(across, func(next graph.Relation) bool { return next.From == link.To }) &&
				slices.ContainsFunc(across, func(last graph.Relation) bool { return last.To == link.From })
		})
	}
	r.noteNames("The links %s form a cycle, so none of their tables comes first. Each is read as it is.",
		namesOf(across))
	for _, link := range links {
		if count := nodesOnCycles(link, nodes); count > 0 {
			r.note("The link %s leads from %s back to the same row, so it is no hierarchy. It is read as it is.",
				link.Name, prose.Count(count, "row"))
		}
	}
}

func namesOf(relations []graph.Relation) (names []string) {
	for _, r := range relations {
		names = append(names, r.Name)
	}
	return names
}

// nodesOnCycles counts what is left of a link once nodes that nothing points at are peeled off. Time O(n).
func nodesOnCycles(link graph.Relation, nodes int) int {
	if link.TwoMode() {
		return 0
	}
	next, pointers := slices.Repeat([]int32{graph.NoNode}, nodes), make([]int32, nodes)
	for _, e := range link.Edges {
		next[e.U] = e.V
		pointers[e.V]++
	}
	left := len(link.Edges)
	for _, e := range link.Edges {
		for v := e.U; pointers[v] == 0 && next[v] != graph.NoNode; left-- {
			v, next[v] = next[v], graph.NoNode
			pointers[v]--
		}
	}
	return left
}

// A setPart is a node set, with what the graph holds of its nodes.
type setPart struct {
	graph.NodeSet
	ids              []string
	labels, verbatim graph.Labels
	split            []graph.Role
}

// assemble makes a graph of sets whose nodes follow each other in order.
func assemble(parts []setPart, relations []graph.Relation) (*graph.Graph, error) {
	var d draft
	var sets []graph.NodeSet
	for _, p := range parts {
		for _, id := range p.ids {
			if len(parts) > 1 {
				id = graph.QualifiedID(p.Name, id)
			}
			p.Nodes = append(p.Nodes, int32(len(d.ids)))
			d.ids = append(d.ids, id)
		}
		sets = append(sets, p.NodeSet)
	}
	d.n = len(d.ids)
	first := 0
	for _, p := range parts {
		if p.labels.Classes != nil {
			d.labels, d.verbatim = placeLabels(p.labels, first, d.n), placeLabels(p.verbatim, first, d.n)
		}
		if p.split != nil && d.split == nil {
			d.split = make([]graph.Role, d.n)
		}
		if p.split != nil {
			copy(d.split[first:], p.split)
		}
		first += len(p.ids)
	}
	g, err := graph.New(d.n, nil)
	if err == nil {
		g, err = d.describe(g)
	}
	if err == nil {
		g, err = g.WithRelations(sets, relations...)
	}
	if err == nil && len(sets) == 1 && sets[0].Features.Cols == 0 && sets[0].Table.Columns != nil {
		return g.WithTableFeatures()
	}
	return g, err
}

// placeLabels spreads a set's labels among all n nodes, from its first.
func placeLabels(labels graph.Labels, first, n int) graph.Labels {
	if labels.Classes == nil {
		return graph.Labels{}
	}
	of := slices.Repeat([]int32{graph.Unlabeled}, n)
	copy(of[first:], labels.Of)
	return graph.Labels{Of: of, Classes: labels.Classes}
}

// sourceOf tells how sets came by their nodes. One without a list has only unlisted nodes, and no table.
func sourceOf(sets []graph.NodeSet) graph.NodeSource {
	hasNoList := func(s graph.NodeSet) bool {
		return s.Listed() == 0 && s.Table.Columns == nil && s.Layout.Columns == nil
	}
	switch {
	case all(sets, hasNoList):
		return graph.FromEdges
	case slices.ContainsFunc(sets, func(s graph.NodeSet) bool { return hasNoList(s) || s.Listed() < len(s.Nodes) }):
		return graph.PartlyDeclared
	}
	return graph.Declared
}

// withRows returns a table with blank rows added, up to so many.
func withRows(t table.Table, had, rows int) table.Table {
	if had == rows {
		return t
	}
	return t.Rows(append(countTo[int](had), slices.Repeat([]int{-1}, rows-had)...))
}

// selected returns the named relations of the whole graph, with its files and notes, or all of it if there are none.
func (d *draft) selected(relations string) (*graph.Graph, error) {
	whole := d.whole
	if relations == "" {
		return whole, nil
	}
	names := []string{relations}
	if _, err := whole.Relation(relations); err != nil { // A name may have a comma.
		names = strings.Split(relations, ",")
	}
	g, err := whole.Select(names...)
	if err != nil {
		return nil, err
	}
	if d.source == graph.Declared && whole.NodeSource() == graph.PartlyDeclared && sourceOf(g.NodeSets()) == graph.Declared { // The undeclared sets are gone.
		g = g.WithNodeSource(graph.Declared)
	}
	others := filter(whole.Relations(), func(r graph.Relation) bool { return !slices.Contains(names, r.Name) })
	var left draft
	left.noteNames("Ignored the other relations: %s.", namesOf(others))
	return g.WithFiles(whole.Files()).WithNotes(whole.Notes()...).WithNotes(left.notes...), nil
}
