package frame

// This file leads from the frame of a typed graph's table back to a graph.

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// typedGraph is [Frame.Graph] for a typed graph.
func (f Frame) typedGraph() (g *graph.Graph, err error) {
	if len(f.graphs) > 1 {
		return nil, fmt.Errorf("Graph needs the frame of one graph, and this is of %d", len(f.graphs))
	}
	if len(f.rows) == 0 {
		return nil, fmt.Errorf("no %s is left to make a graph of", f.unit)
	}
	whole, from := f.graphs[0], f.choice
	for _, c := range f.columns {
		if !c.own {
			from = from.and(c.lineage)
		}
	}
	f.rows = slices.Sorted(slices.Values(f.rows))
	switch {
	case f.typed.relation != "":
		g, err = f.withRows(whole, from)
	case f.typed.set != "":
		nodes, followed := f.nodesWithOthers(whole)
		g, _ = whole.Induced(nodes) // They are its own.
		g, err = f.withSet(g, from)
		from.others = from.others || followed
	default:
		g, err = f.withAllSets(whole)
	}
	if err != nil {
		return nil, err
	}
	return inherit(g, whole, from), nil
}

// withRows gives a graph the frame's rows and columns, in the place of its relation's.
func (f Frame) withRows(g *graph.Graph, from lineage) (*graph.Graph, error) {
	r, _ := g.Relation(f.typed.relation) // The frame was made from it.
	r = r.Rows(mapped(f.rows, func(record int) int { return either(r.Directed, record, record/2) }))
	for _, end := range f.typed.links {
		if i := f.index(end.column); i >= 0 && !f.columns[i].own {
			return nil, fmt.Errorf("%s holds the rows' ends, so its new values need a new name",
				prose.Quote(end.column))
		}
	}
	var kept []string
	before := r.Table.Names()
	r.Table, kept = f.tableLike(r.Table)
	if !slices.Contains(kept, r.Weight) {
		r.Weight = ""
	}
	if !slices.Contains(kept, r.Clock.Column) {
		r.Clock = graph.Clock{}
	}
	if len(kept) < len(before) {
		r.Rules = nil
	}
	if !slices.Equal(before, r.Table.Names()) {
		r.Layout.Columns = nil
	}
	r.Public = r.Public && from == lineage{}
	return g.WithRelation(r)
}

// tableLike returns the frame's columns as a graph's table, given that table's cells for the frame's rows.
// It also names the columns that are as they were. Ids, links and ends are left out, unless the table had them.
func (f Frame) tableLike(original table.Table) (t table.Table, kept []string) {
	for _, c := range f.columns {
		if own, absent := original.Column(c.Name); c.own && absent == nil {
			t.Columns, kept = append(t.Columns, own), append(kept, c.Name)
		} else if !c.own {
			t.Columns = append(t.Columns, c.at(f.rows))
		}
	}
	role := func(name string) string { return either(slices.Contains(kept, name), name, "") }
	t.ID, t.Label, t.Split = role(original.ID), role(original.Label), role(original.Split)
	return t, kept
}

// nodesWithOthers returns the frame's nodes and those of other sets, less any that link to one that is gone.
// It reports whether there was a link to follow.
func (f Frame) nodesWithOthers(g *graph.Graph) (nodes []int, followed bool) {
	own := f.set()
	gone, places := make([]bool, g.NumNodes()), f.places()
	for _, v := range own.Nodes {
		gone[v] = places[v] < 0
	}
	for shrunk := either(len(f.rows) < len(own.Nodes), []string{own.Name}, nil); len(shrunk) > 0; shrunk = shrunk[1:] {
		for _, r := range g.Relations() {
			if !r.Link || r.To != shrunk[0] || r.From == r.To || r.From == own.Name {
				continue
			}
			followed = true
			for _, e := range r.Edges {
				if gone[e.V] && !gone[e.U] && !slices.Contains(shrunk[1:], r.From) {
					shrunk = append(shrunk, r.From)
				}
				gone[e.U] = gone[e.U] || gone[e.V]
			}
		}
	}
	return slices.DeleteFunc(table.AllRows(len(gone)), func(v int) bool { return gone[v] }), followed
}

// withSet gives the frame's columns and links to a graph whose set has just the frame's rows.
func (f Frame) withSet(g *graph.Graph, from lineage) (_ *graph.Graph, err error) {
	sets := slices.Clone(g.NodeSets())
	s := &sets[slices.IndexFunc(sets, func(s graph.NodeSet) bool { return s.Name == f.typed.set })]
	relations := slices.DeleteFunc(slices.Clone(g.Relations()), func(r graph.Relation) bool {
		isHeld := func(c column) bool { return c.own && c.link == r.Name }
		return r.Link && r.From == s.Name && !slices.ContainsFunc(f.columns, isHeld)
	})
	before := s.Table
	t, kept := f.tableLike(before)
	if len(kept) < len(before.Columns) || len(relations) < len(g.Relations()) {
		s.Rules = nil
	}
	if !slices.Equal(before.Names(), t.Names()) || len(relations) < len(g.Relations()) {
		s.Layout.Columns = nil
	}
	if !slices.Contains(kept, s.Clock.Column) {
		s.Clock = graph.Clock{}
	}
	s.Table, s.Public = t, s.Public && from == lineage{}
	for i, whole := range f.graphs[0].NodeSets() { // Which of a public table's rows are left may tell a secret.
		sets[i].Public = sets[i].Public && (s.Public || len(sets[i].Nodes) == len(whole.Nodes))
	}
	if len(sets) == 1 {
		g, err = f.asStored(g).withColumns(g)
		if err != nil {
			return nil, err
		}
		s.Table, s.Features = g.Table(), g.Features()
	} else {
		g = f.withoutLostLabels(g, setTable(f.graphs[0], f.set()))
	}
	return g.WithRelations(sets, relations...)
}

// set returns the node set of which the frame was made.
func (f Frame) set() graph.NodeSet {
	s, _ := f.graphs[0].NodeSet(f.typed.set)
	return s
}

// asStored returns the frame of a graph's only set without its links, and with its times as the graph holds them.
func (f Frame) asStored(g *graph.Graph) Frame {
	f.columns = slices.DeleteFunc(slices.Clone(f.columns), func(c column) bool { return c.link != "" })
	times, _ := f.graphs[0].Table().Column(g.NodeSets()[0].Clock.Column)
	if i := f.index(times.Name); i >= 0 && f.columns[i].own {
		f.columns[i].Column = times
	}
	return f
}

// withoutLostLabels removes a graph's labels or split, if the frame once had their column and has lost it.
func (f Frame) withoutLostLabels(g *graph.Graph, before table.Table) *graph.Graph {
	isLost := func(name string) bool { return name != "" && (f.index(name) < 0 || !f.columns[f.index(name)].own) }
	if isLost(before.Label) {
		g, _ = g.WithLabels(graph.Labels{}) // To remove them cannot fail.
	}
	if isLost(before.Split) {
		g, _ = g.WithSplit(nil)
	}
	return g
}

// withAllSets returns the subgraph of a frame that has the nodes of several sets.
func (f Frame) withAllSets(g *graph.Graph) (*graph.Graph, error) {
	if i := slices.IndexFunc(f.columns, func(c column) bool { return !c.own }); i >= 0 {
		return nil, fmt.Errorf("each node set has its own table, so drop %s, or add it to one, such as frame.Of(%q, g)",
			prose.Quote(f.columns[i].Name), g.NodeSets()[0].Name)
	}
	part, _ := g.Induced(f.rows) // They are its own.
	return f.withoutLostLabels(part, graphio.NodeTable(g)), nil
}
