package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// types are what a typed graph has beyond its skeleton. The only set of a graph keeps no table or features here.
type types struct {
	sets      []NodeSet
	relations []Relation
}

// Typed reports whether the graph has relations, and so may have directions, repeats, times, columns on its edges
// and several kinds of node. Its [Graph.Neighbors] and [Graph.Edges] are those of its skeleton: the union of the
// relations, less directions, self-loops and repeats.
func (g *Graph) Typed() bool { return len(g.relations) > 0 }

// Plain returns g without its node sets and relations. The skeleton stays, with the nodes' ids, labels and split,
// and with their table and features if they were of one set. A plain graph is returned as it is.
func (g *Graph) Plain() *Graph {
	if !g.Typed() {
		return g
	}
	h := *g
	h.types = types{}
	return &h
}

// WithRelations replaces g's edges by those of one or more relations. The sets must hold each node once. Without
// sets, all nodes are in one called "nodes", and keep their table and features. Otherwise those of the sets take
// their place. If any relation has weights, an edge of the skeleton has the sum of its rows'. Time O(n + rows).
func (g *Graph) WithRelations(sets []NodeSet, relations ...Relation) (*Graph, error) {
	if sets == nil {
		sets = []NodeSet{{Name: "nodes", Nodes: numbers(g.NumNodes()), Table: g.table, Features: g.features}}
	}
	relations = slices.Clone(relations)
	for i := range relations {
		r := &relations[i]
		if len(sets) == 1 {
			r.From, r.To = cmp.Or(r.From, sets[0].Name), cmp.Or(r.To, sets[0].Name)
		}
		r.Directed = r.Directed || r.Link || r.TwoMode()
	}
	if err := (types{sets, relations}).check(g.NumNodes()); err != nil {
		return nil, err
	}
	h := g.withSets(sets).withRelations(relations)
	h.takeAsPrivate()
	return h, nil
}

// WithRelation replaces the relation that has r's name by r, such as some of its [Relation.Rows].
// Every node stays.
func (g *Graph) WithRelation(r Relation) (*Graph, error) {
	if _, err := g.Relation(r.Name); err != nil {
		return nil, err
	}
	relations := slices.Clone(g.relations)
	for i := range relations {
		if relations[i].Name == r.Name {
			relations[i] = r
		}
	}
	h, err := g.WithRelations(g.NodeSets(), relations...)
	if err != nil {
		return nil, err
	}
	h.provenance.Notes = nil
	return h, nil
}

// withSets gives the graph sets that have passed their check.
func (g *Graph) withSets(sets []NodeSet) *Graph {
	h := *g
	h.sets = slices.Clone(sets)
	var only NodeSet
	if len(sets) == 1 {
		only = sets[0]
		h.sets[0].Table, h.sets[0].Features = table.Table{}, Matrix{}
	}
	if !sameMemory(only.Table.Columns, g.table.Columns) || !sameMemory(only.Features.Data, g.features.Data) {
		h.first, h.derived, h.everDerived = table.Table{}, false, false
		h.reading = g.reading.forTable(g.table, only.Table)
	}
	h.table, h.features = only.Table, only.Features
	return &h
}

func sameMemory[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// withRelations gives the graph relations that have passed their check, and their skeleton.
func (g *Graph) withRelations(relations []Relation) *Graph {
	edges := slices.Clip(relations[0].Edges)
	for _, r := range relations[1:] {
		edges = append(edges, r.Edges...)
	}
	h := *g
	h.skeleton, h.relations = newSkeleton(g.NumNodes(), edges, nil), relations
	if slices.ContainsFunc(relations, func(r Relation) bool { return r.Weight != "" }) {
		var weights []float64
		for _, r := range relations {
			weights = append(weights, r.Weights()...)
		}
		h.skeleton = h.weighted(edges, weights, 0, func(a, b float64) float64 { return a + b })
	}
	return &h
}

func (t types) check(n int) error {
	if len(t.relations) == 0 {
		return errors.New("a typed graph needs a relation")
	}
	setOf, err := t.checkSets(n)
	if err != nil {
		return err
	}
	names := namesOf(t.sets, func(s NodeSet) string { return s.Name })
	for i, r := range t.relations {
		if r.Name == "" || slices.ContainsFunc(t.relations[:i], func(q Relation) bool { return q.Name == r.Name }) {
			return fmt.Errorf("each relation needs a name of its own, and one is called %s", prose.Quote(r.Name))
		}
		for _, end := range []string{r.From, r.To} {
			if !slices.Contains(names, end) {
				return fmt.Errorf("the relation %s: %w", prose.Quote(r.Name), prose.Unknown("node set", end, names))
			}
		}
		if err := r.check(setOf, int32(slices.Index(names, r.From)), int32(slices.Index(names, r.To))); err != nil {
			return fmt.Errorf("the relation %s: %w", prose.Quote(r.Name), err)
		}
	}
	return nil
}

// checkSets returns each node's set.
func (t types) checkSets(n int) ([]int32, error) {
	setOf := slices.Repeat([]int32{-1}, n)
	for i, s := range t.sets {
		if s.Name == "" || slices.ContainsFunc(t.sets[:i], func(other NodeSet) bool { return other.Name == s.Name }) {
			return nil, fmt.Errorf("each node set needs a name of its own, and one is called %s", prose.Quote(s.Name))
		}
		if err := s.check(); err != nil {
			return nil, fmt.Errorf("the node set %s: %w", prose.Quote(s.Name), err)
		}
		for _, v := range s.Nodes {
			if uint(v) >= uint(n) || setOf[v] >= 0 {
				return nil, fmt.Errorf("the node set %s has node %d, which is listed twice or is not one of 0 to %d",
					prose.Quote(s.Name), v, n-1)
			}
			setOf[v] = int32(i)
		}
	}
	if v := slices.Index(setOf, -1); v >= 0 {
		return nil, fmt.Errorf("node %d is in no node set", v)
	}
	return setOf, nil
}

// subset takes distinct nodes, of the n that there were.
func (t types) subset(nodes []int, n int) (kept types) {
	if t.relations == nil {
		return kept
	}
	renumbered := slices.Repeat([]int32{-1}, n)
	for to, from := range nodes {
		renumbered[from] = int32(to)
	}
	for _, s := range t.sets {
		kept.sets = append(kept.sets, s.subset(renumbered))
	}
	for _, r := range t.relations {
		kept.relations = append(kept.relations, r.subset(renumbered, len(nodes) == n))
	}
	return kept
}

// named finds one of a graph's node sets or relations. An empty name stands for the only one.
func named[T any](g *Graph, noun, name string, all []T, nameOf func(T) string) (none T, err error) {
	names := namesOf(all, nameOf)
	switch at := slices.Index(names, name); {
	case at >= 0:
		return all[at], nil
	case len(all) == 0:
		return none, fmt.Errorf("%s is a plain graph, and has no %s. "+
			"Load it from a schema, or with --directed, --time or --two-mode", g.Name(), noun)
	case name != "":
		return none, prose.Unknown(noun, name, names)
	case len(all) > 1:
		return none, fmt.Errorf("%s has %s, so name one: %s",
			g.Name(), prose.Count(len(all), noun), strings.Join(names, ", "))
	}
	return all[0], nil
}

func namesOf[T any](all []T, nameOf func(T) string) (names []string) {
	for _, one := range all {
		names = append(names, nameOf(one))
	}
	return names
}

// numbers returns those from 0 to n-1.
func numbers(n int) []int32 {
	all := make([]int32, n)
	for v := range all {
		all[v] = int32(v)
	}
	return all
}

// SkeletonNote returns the sentence with which a method that reads only the skeleton says what it misses of a
// typed graph. It is empty for a plain one.
func (g *Graph) SkeletonNote(method string) string {
	if !g.Typed() {
		return ""
	}
	missed := []string{"repeated rows"}
	for _, part := range []struct {
		name string
		has  func(Relation) bool
	}{
		{"directions", func(r Relation) bool { return r.Directed && !r.TwoMode() }},
		{"times", Relation.Timed},
		{"the edges' columns", func(r Relation) bool { return len(r.Table.Columns) > 0 }},
		{"which set a node is in", Relation.TwoMode},
		{"which relation an edge is of", func(Relation) bool { return len(g.relations) > 1 }},
	} {
		if slices.ContainsFunc(g.relations, part.has) {
			missed = append(missed, part.name)
		}
	}
	return fmt.Sprintf("%s sees only the simple undirected skeleton of %s, without %s.",
		method, g.Name(), prose.Joined(missed))
}
