package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Select returns the graph of the named relations and all nodes of the sets that they join. If that leaves one
// set, its ids lose their prefix and its table becomes the graph's. Time O(n + rows).
func (g *Graph) Select(relations ...string) (*Graph, error) {
	var chosen []Relation
	for _, name := range relations {
		r, err := g.Relation(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(chosen, func(earlier Relation) bool { return earlier.Name == r.Name }) {
			chosen = append(chosen, r)
		}
	}
	if chosen == nil {
		return nil, errors.New("name at least one relation to select")
	}
	return g.only(chosen)
}

// only returns the graph of some relations among g's nodes, without the sets that they leave out.
func (g *Graph) only(relations []Relation) (*Graph, error) {
	var names []string
	for _, r := range relations {
		names = append(names, r.From, r.To)
	}
	h, renumbered, err := g.ofSets(names...)
	if err != nil {
		return nil, err
	}
	for i, r := range relations {
		relations[i] = r.subset(renumbered, true)
	}
	return h.withRelations(relations), nil
}

// ofSets returns the nodes of the named sets without any edge, and each old node's new number.
func (g *Graph) ofSets(names ...string) (h *Graph, renumbered []int32, err error) {
	sets := slices.DeleteFunc(slices.Clone(g.NodeSets()), func(s NodeSet) bool {
		return !slices.Contains(names, s.Name)
	})
	var nodes []int
	renumbered = slices.Repeat([]int32{-1}, g.NumNodes())
	for _, s := range sets {
		for _, v := range s.Nodes {
			renumbered[v] = int32(len(nodes))
			nodes = append(nodes, int(v))
		}
	}
	h = &Graph{skeleton: newSkeleton(len(nodes), nil, nil), provenance: g.provenance.subset()}
	h.nodeData = g.nodeData.subset(nodes)
	if len(g.sets) == 1 {
		h.sets = g.sets
		return h, renumbered, nil
	}
	if !slices.ContainsFunc(h.labels.Of, func(class int32) bool { return class != Unlabeled }) {
		h.labels, h.verbatim, h.split = Labels{}, Labels{}, nil
	}
	if len(sets) == 1 {
		h.ids = g.LocalIDs(sets[0])
	}
	for i, s := range sets {
		sets[i] = s.subset(renumbered)
	}
	h = h.withSets(sets)
	if len(sets) == 1 && h.features.Cols == 0 {
		h, err = h.WithTableFeatures()
	}
	return h, renumbered, err
}

// During returns the graph of the rows from one time up to, and not including, another: During("2024-03", "2024-04")
// is March, in the zone in which the dates are written. See [Clock.Parse]; an empty bound is open. Timed rows outside
// the period go, and so do those that lack a time. A relation without times stays whole, and so does a node set,
// unless it is one of events. Time O(n + rows).
func (g *Graph) During(from, until string) (*Graph, error) {
	timed := false
	outside := make([]bool, g.NumNodes())
	for _, s := range g.NodeSets() {
		if s.Clock.Column == "" {
			continue
		}
		inside, err := period(s.Clock, s.Table, from, until)
		if err != nil {
			return nil, err
		}
		for row, v := range s.Nodes {
			outside[v] = !inside(row)
		}
		timed = true
	}
	relations := slices.Clone(g.relations)
	for i, r := range relations {
		if !r.Timed() {
			continue
		}
		inside, err := period(r.Clock, r.Table, from, until)
		if err != nil {
			return nil, err
		}
		relations[i] = r.Where(inside)
		timed = true
	}
	if !timed {
		return nil, fmt.Errorf("%s has no times. Name their column with --time, or in its schema", g.Name())
	}
	h := g.withRelations(relations)
	h.provenance = g.provenance.subset()
	if slices.Contains(outside, true) {
		h = h.subset(slices.DeleteFunc(table.AllRows(len(outside)), func(v int) bool { return outside[v] }))
	}
	return h, nil
}

// period returns the test of whether a row's time is within two bounds.
func period(c Clock, t table.Table, from, until string) (func(row int) bool, error) {
	column, _ := t.Column(c.Column) // A clock's column exists.
	bounds := [2]int64{NoTime + 1, math.MaxInt64}
	for i, text := range []string{from, until} {
		if text == "" {
			continue
		}
		bound, err := c.parseIn(column.Zone(), text)
		if err != nil {
			return nil, err
		}
		bounds[i] = bound
	}
	if bounds[0] >= bounds[1] {
		return nil, fmt.Errorf("a period ends before its second bound, so %s must come after %s",
			prose.Quote(until), prose.Quote(from))
	}
	times := c.Times(t)
	return func(row int) bool { return bounds[0] <= times[row] && times[row] < bounds[1] }, nil
}

// Through reads a set of events as an edge list, from where one of its links leads to where another does:
// Through("flights.origin", "flights.dest") joins airports. Each event that has both links is a row, with its
// columns and its time. Time O(n + rows).
func (g *Graph) Through(fromLink, toLink string) (*Graph, error) {
	from, fromErr := g.Relation(fromLink)
	to, toErr := g.Relation(toLink)
	if err := errors.Join(fromErr, toErr); err != nil {
		return nil, err
	}
	if !from.Link || !to.Link || from.From != to.From {
		return nil, fmt.Errorf("%s and %s must be two links of one table", prose.Quote(fromLink), prose.Quote(toLink))
	}
	events, _ := g.NodeSet(from.From) // A relation's sets exist.
	sources, targets := g.targetsOf(from), g.targetsOf(to)
	r := Relation{
		Name: events.Name, From: from.To, To: to.To, Directed: true, Ends: [2]string{from.Ends[1], to.Ends[1]},
		Table: events.Table, Clock: events.Clock, Rules: events.Rules, Public: events.Public,
	}
	r.Table.ID, r.Table.Label, r.Table.Split = "", "", ""
	if r.From == events.Name || r.To == events.Name {
		r.Name = strings.Join(r.Ends[:], "_to_")
	}
	for _, v := range events.Nodes {
		r.Edges = append(r.Edges, Edge{sources[v], targets[v]})
	}
	return g.only([]Relation{r.Where(func(row int) bool { return min(r.Edges[row].U, r.Edges[row].V) != NoNode })})
}

// targetsOf returns where a link leads from each node, or [NoNode].
func (g *Graph) targetsOf(link Relation) []int32 {
	targets := slices.Repeat([]int32{NoNode}, g.NumNodes())
	for _, e := range link.Edges {
		targets[e.U] = e.V
	}
	return targets
}
