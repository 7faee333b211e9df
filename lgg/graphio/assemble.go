package graphio

import (
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
)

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

// sourceOf tells how sets came by their nodes. A table without an id lists nobody: each of its
// rows is an event, which adds a node together with its edges.
func sourceOf(sets []graph.NodeSet) graph.NodeSource {
	hasNoList := func(s graph.NodeSet) bool {
		hasFile := s.Layout.Columns != nil
		return s.Table.ID == "" && (hasFile || s.Listed() == 0 && s.Table.Columns == nil)
	}
	switch {
	case all(sets, hasNoList):
		return graph.FromEdges
	case slices.ContainsFunc(sets, func(s graph.NodeSet) bool { return hasNoList(s) || s.Listed() < len(s.Nodes) }):
		return graph.PartlyDeclared
	}
	return graph.Declared
}

// selected returns the named relations of the whole graph, with its files and notes, or all of it if there are none.
func (d *draft) selected(relations string) (*graph.Graph, error) {
	whole := d.whole
	if relations == "" {
		return d.readings.record(whole)
	}
	names := []string{relations}
	if _, err := whole.Relation(relations); err != nil { // A name may have a comma.
		names = strings.Split(relations, ",")
	}
	g, err := whole.Select(names...)
	if err != nil {
		return nil, err
	}
	wasInferred := d.source == graph.Declared && whole.NodeSource() == graph.PartlyDeclared
	if wasInferred && sourceOf(g.NodeSets()) == graph.Declared { // The undeclared sets are gone.
		g = g.WithNodeSource(graph.Declared)
	}
	others := filter(whole.Relations(), func(r graph.Relation) bool { return !slices.Contains(names, r.Name) })
	var left draft
	left.noteNames("Ignored the other relations: %s.", namesOf(others))
	return d.readings.record(g.WithFiles(whole.Files()).WithNotes(whole.Notes()...).WithNotes(left.notes...))
}
