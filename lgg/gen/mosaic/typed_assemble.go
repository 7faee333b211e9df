package mosaic

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// assemble makes the graph of a world that has been drawn.
func (w *world) assemble(scale float64) (*graph.Graph, error) {
	var sets []graph.NodeSet
	var ids, notes []string
	var firsts []int32
	var labels graph.Labels
	var split []graph.Role
	for i, p := range w.sets {
		s := &w.Sets[i]
		made := graph.NodeSet{
			Name: s.Name, Table: p.table, Features: p.own.Features(), Unlisted: p.unlisted,
			Clock: s.Clock, Rules: s.Rules, Public: s.Public != nil, Layout: s.Layout,
		}
		firsts = append(firsts, int32(len(ids)))
		for _, id := range p.ids {
			if len(w.sets) > 1 {
				id = graph.QualifiedID(s.Name, id)
			}
			made.Nodes, ids = append(made.Nodes, int32(len(ids))), append(ids, id)
		}
		labels = appendLabels(labels, p.own)
		split = append(append(split, p.own.Split()...), make([]graph.Role, p.size()-len(p.own.Split()))...)
		sets, notes = append(sets, made), append(notes, p.own.Notes()...)
	}
	var relations []graph.Relation
	for i, r := range w.Relations {
		own, from, to := w.relations[i], firsts[r.Sets[0]], firsts[r.Sets[1]]
		if wanted := scale * float64(r.Rows); r.Copied == nil && !r.Link && float64(len(own.edges)) < 0.9*wanted-1 {
			notes = append(notes, fmt.Sprintf("At this size, %s has room for only %s of about %s.",
				prose.Quote(r.Name), prose.Count(len(own.edges), "row"), prose.Number(wanted, 0)))
		}
		own.incomplete.Edges = shifted(own.incomplete.Edges, from, to)
		relations = append(relations, graph.Relation{
			Name: r.Name, From: sets[r.Sets[0]].Name, To: sets[r.Sets[1]].Name, Directed: r.Directed,
			Edges: shifted(own.edges, from, to), Table: own.table, Link: r.Link, Ends: r.Ends, Weight: r.Weight,
			Clock: r.Clock, Incomplete: own.incomplete, Rules: r.Rules, Public: r.Public, Layout: r.Layout,
		})
	}
	if !slices.ContainsFunc(split, func(role graph.Role) bool { return role != 0 }) {
		split = nil
	}
	g, err := described(len(ids), nil, ids, labels, split)
	if err == nil {
		g, err = g.WithRelations(sets, relations...)
	}
	if err == nil && w.Encodes {
		g, err = g.WithTableFeatures()
	}
	if err != nil {
		return nil, err
	}
	return g.WithName(plainOrigin.Method).WithOrigin(plainOrigin).WithNotes(notes...), nil
}

// described returns a plain graph with ids, labels and a split, of which any may be empty.
func described(
	n int, edges []graph.Edge, ids []string, labels graph.Labels, split []graph.Role,
) (*graph.Graph, error) {
	g, err := graph.New(n, edges)
	if err == nil {
		g, err = g.WithIDs(ids)
	}
	if err == nil {
		g, err = g.WithLabels(labels)
	}
	if err != nil {
		return nil, err
	}
	return g.WithSplit(split)
}

// appendLabels adds the nodes of a further set. Classes of one name are one class.
func appendLabels(all graph.Labels, own *graph.Graph) graph.Labels {
	var places []int32
	for _, class := range own.Labels().Classes {
		if !slices.Contains(all.Classes, class) {
			all.Classes = append(all.Classes, class)
		}
		places = append(places, int32(slices.Index(all.Classes, class)))
	}
	for v := range own.NumNodes() {
		if class := own.Label(v); class == graph.Unlabeled {
			all.Of = append(all.Of, graph.Unlabeled)
		} else {
			all.Of = append(all.Of, places[class])
		}
	}
	return all
}

// shifted adds a number to each end of some edges, unless it is empty.
func shifted(edges []graph.Edge, from, to int32) []graph.Edge {
	edges = slices.Clone(edges)
	for i, e := range edges {
		if e.U != graph.NoNode {
			edges[i].U += from
		}
		if e.V != graph.NoNode {
			edges[i].V += to
		}
	}
	return edges
}
