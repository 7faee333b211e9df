package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Nodes returns the numbers of the nodes with the given ids. Time O(n + len(ids)).
func (g *Graph) Nodes(ids ...string) ([]int, error) {
	numbers := make(map[string]int, len(ids))
	for _, id := range ids {
		numbers[id] = -1
	}
	for v := range g.NumNodes() {
		if id := g.ID(v); numbers[id] < 0 {
			numbers[id] = v
		}
	}
	nodes := make([]int, len(ids))
	for i, id := range ids {
		nodes[i] = numbers[id]
		if nodes[i] < 0 {
			return nil, fmt.Errorf("%s has no node %s", g.Name(), prose.Quote(id))
		}
	}
	return nodes, nil
}

var errTypedEdit = errors.New("a new node or edge of a typed graph needs a node set or a relation. " +
	"Give it in WithRelations, or edit the graph's Plain form")

// WithEdge joins the two nodes with these ids, by an edge of weight 1. It is an
// error if they are joined already. Time O(n + m), as for every edit.
func (g *Graph) WithEdge(a, b string) (*Graph, error) {
	ends, err := g.Nodes(a, b)
	switch {
	case err != nil:
		return nil, err
	case g.Typed():
		return nil, errTypedEdit
	case a == b:
		return nil, fmt.Errorf("an edge cannot join %s to itself", prose.Quote(a))
	case g.HasEdge(ends[0], ends[1]):
		return nil, fmt.Errorf("%s and %s are joined already", prose.Quote(a), prose.Quote(b))
	}
	return g.edited(nil, []Edge{{int32(ends[0]), int32(ends[1])}}), nil
}

// WithoutEdge removes the edge between the two nodes with these ids. It is an error if there is none.
func (g *Graph) WithoutEdge(a, b string) (*Graph, error) {
	ends, err := g.Nodes(a, b)
	if err != nil {
		return nil, err
	}
	if !g.HasEdge(ends[0], ends[1]) {
		return nil, fmt.Errorf("%s and %s are not joined", prose.Quote(a), prose.Quote(b))
	}
	return g.WithoutEdges(Edge{int32(ends[0]), int32(ends[1])}), nil
}

// WithoutEdges returns the graph less the given edges. Edges that it lacks are ignored.
// A typed graph loses every row between their ends, in either direction.
func (g *Graph) WithoutEdges(edges ...Edge) *Graph {
	gone := make(map[Edge]bool, len(edges))
	for _, e := range edges {
		gone[e.ascending()] = true
	}
	if !g.Typed() {
		return g.edited(gone, nil)
	}
	relations := slices.Clone(g.relations)
	for i, r := range relations {
		relations[i] = r.Where(func(row int) bool { return !gone[r.Edges[row].ascending()] })
	}
	h := g.withRelations(relations)
	h.provenance.Notes = nil
	return h
}

func (e Edge) ascending() Edge { return Edge{min(e.U, e.V), max(e.U, e.V)} }

// WithEdges gives the same nodes other edges and weights, which it takes as [NewWeighted] does.
// The result is [Graph.Plain].
func (g *Graph) WithEdges(edges []Edge, weights []float64) (*Graph, error) {
	bare, err := NewWeighted(g.NumNodes(), edges, weights)
	if err != nil {
		return nil, err
	}
	h := *g.Plain()
	h.skeleton, h.provenance.Notes = bare.skeleton, nil
	return &h, nil
}

// WithNode adds a last node with a new id, joined to the given ones. It has no
// label, no role, features of 0 and missing values in the node table.
func (g *Graph) WithNode(id string, neighbors ...string) (*Graph, error) {
	if g.Typed() {
		return nil, errTypedEdit
	}
	if _, err := g.Nodes(id); err == nil || id == "" {
		return nil, fmt.Errorf("a new node needs an id of its own, which %s is not", prose.Quote(id))
	}
	others, err := g.Nodes(neighbors...)
	if err != nil {
		return nil, err
	}
	h := g.subset(append(g.nodesExcept(-1), -1))
	h.ids[g.NumNodes()] = id
	for i, c := range h.table.Columns {
		if c.Name == h.table.ID {
			h.table.Columns[i] = table.Column{Name: c.Name, Kind: table.Text, Texts: h.ids}
		}
	}
	edges := make([]Edge, len(others))
	for i, v := range others {
		edges[i] = Edge{int32(v), int32(g.NumNodes())}
	}
	return h.edited(nil, edges), nil
}

// WithoutNode removes the node with this id, and its edges. The others keep their ids.
func (g *Graph) WithoutNode(id string) (*Graph, error) {
	nodes, err := g.Nodes(id)
	if err != nil {
		return nil, err
	}
	return g.subset(g.nodesExcept(nodes[0])), nil
}

func (g *Graph) nodesExcept(gone int) []int {
	nodes := make([]int, 0, g.NumNodes()+1)
	for v := range g.NumNodes() {
		if v != gone {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

// edited returns the graph with some edges gone and others added, at weight 1.
func (g *Graph) edited(gone map[Edge]bool, added []Edge) *Graph {
	edges := append(make([]Edge, 0, g.NumEdges()+len(added)), added...)
	var weights []float64
	if g.Weighted() {
		weights = slices.Repeat([]float64{1}, len(added))
	}
	for e, weight := range g.Edges() {
		if !gone[e] {
			edges = append(edges, e)
			if g.Weighted() {
				weights = append(weights, weight)
			}
		}
	}
	h := *g
	h.skeleton = newSkeleton(g.NumNodes(), edges, weights)
	h.provenance.Notes = nil
	return &h
}
