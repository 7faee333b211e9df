package frame

// This file makes the frames of a typed graph's node sets and relations.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Of returns the frame of a typed graph's table: a row for each node of a set, or for each row of a relation. A set's
// links and a relation's two ends are columns of ids, and a dot leads across one to the row that it names, as in
// "payer.owner.age". The names "source" and "target" always find the ends. Times that count from 1970 become dates.
//
// The rows of several graphs follow each other, as for [Nodes]. Time O(n + rows), and no cell of one graph is copied.
func Of(name string, graphs ...*graph.Graph) Frame {
	if len(graphs) == 0 || slices.Contains(graphs, nil) {
		return Frame{err: errNoGraph}
	}
	g := graphs[0]
	if !g.Typed() {
		return Frame{err: fmt.Errorf("%s is a plain graph, whose frames are frame.Nodes and frame.Edges", g.Name())}
	}
	sets := mapped(g.NodeSets(), func(s graph.NodeSet) string { return s.Name })
	relations := mapped(g.Relations(), func(r graph.Relation) string { return r.Name })
	switch {
	case slices.Contains(sets, name):
		return ofSet(name, graphs)
	case slices.Contains(relations, name):
		return ofRelation(name, graphs)
	}
	return Frame{err: prose.Unknown("table", name, slices.Concat(sets, relations))}
}

var errNoGraph = errors.New("there is no graph to make a frame of")

// typedRecords say which table of typed graphs a frame is of. The records of a node set are all the graphs' nodes.
// Those of a relation are its rows or, if it has no direction, their arcs.
type typedRecords struct {
	set, relation string
	links         []link // A relation has one for each end.
}

// A link leads from each record to a node.
type link struct {
	column string
	nodes  []int // The node's record, or -1.
	to     func() Frame
}

func areTyped(graphs []*graph.Graph) bool {
	return !slices.ContainsFunc(graphs, func(g *graph.Graph) bool { return !g.Typed() })
}

func ofSet(name string, graphs []*graph.Graph) Frame {
	f := unlinkedSet(name, graphs)
	if f.err != nil {
		return f
	}
	at := f.index(f.id) + 1
	for _, r := range graphs[0].Relations() {
		if !r.Link || r.From != name {
			continue
		}
		l := link{unusedName(cmp.Or(r.Ends[1], r.Name), f.names()), slices.Repeat([]int{-1}, f.records), nil}
		for g, first := range f.eachGraph {
			own, _ := g.Relation(r.Name) // A graph that lacks the link has no values in it.
			for _, e := range own.Edges {
				l.nodes[first+int(e.U)] = first + int(e.V)
			}
		}
		ids, err := f.addLink(l, r.To)
		if err != nil {
			return f.failed(err)
		}
		ids.others, ids.link = true, r.Name // A link is an edge.
		f.columns = slices.Insert(f.columns, at, ids)
		at++
	}
	return f
}

// addLink lets dotted names cross a link into a set, and returns the column of the ids that it leads to.
func (f *Frame) addLink(l link, set string) (column, error) {
	graphs := f.graphs
	l.to = sync.OnceValue(func() Frame { return ofSet(set, graphs) })
	f.typed.links = append(f.typed.links, l)
	nodes := unlinkedSet(set, graphs)
	if nodes.err != nil {
		return column{}, nodes.err
	}
	ids := nodes.columns[nodes.index(nodes.id)].through(l.nodes)
	ids.Name, ids.Identifier = l.column, false
	return ids, nil
}

// through returns the column whose value for each record is that of another record, or none for -1.
func (c column) through(records []int) column {
	if c.via != nil {
		records = num.Pick(c.via, records, -1)
	}
	c.via = records
	return c
}

// unlinkedSet is the frame of a node set without its links.
func unlinkedSet(name string, graphs []*graph.Graph) Frame {
	var tables []table.Table
	var sizes, nodes []int
	records := 0
	for _, g := range graphs {
		s, err := g.NodeSetLike(name, len(graphs[0].NodeSets()))
		if err != nil {
			return Frame{err: err}
		}
		tables, sizes = append(tables, withDates(setTable(g, s), s.Clock)), append(sizes, len(s.Nodes))
		for _, v := range s.Nodes {
			nodes = append(nodes, records+int(v))
		}
		records += g.NumNodes()
	}
	f := ofTables(graphs, tables, sizes)
	f.unit, f.rows, f.records, f.typed.set = ofNodes, nodes, records, name
	if len(nodes) < records {
		rowOf := f.places()
		f.columns = mapped(f.columns, func(c column) column { return c.through(rowOf) })
	}
	return f
}

// setTable is [graphio.NodeTable] for a node set.
func setTable(g *graph.Graph, s graph.NodeSet) table.Table {
	if len(g.NodeSets()) == 1 {
		return graphio.NodeTable(g)
	}
	rows := mapped(s.Nodes, func(v int32) int { return int(v) })
	part, _ := graph.New(len(rows), nil) // None of this can fail, since it is all a part of g.
	if s.Table.ID == "" {
		part, _ = part.WithIDs(g.LocalIDs(s))
	}
	if slices.ContainsFunc(rows, func(v int) bool { return g.Label(v) != graph.Unlabeled }) {
		part, _ = part.WithLabels(graph.Labels{Of: num.Pick(g.Labels().Of, rows, 0), Classes: g.Labels().Classes})
		if g.Split() != nil {
			part, _ = part.WithSplit(num.Pick(g.Split(), rows, 0))
		}
	}
	part, _ = part.WithTable(s.Table)
	return graphio.NodeTable(part)
}

// withDates returns a table whose times are dates, if they are numbers that count from 1970.
func withDates(t table.Table, clock graph.Clock) table.Table {
	if dates, isDated := clock.Dates(t); isDated {
		t.Columns = slices.Clone(t.Columns)
		t.Columns[slices.Index(t.Names(), dates.Name)] = dates
	}
	return t
}

func ofRelation(name string, graphs []*graph.Graph) Frame {
	var relations []graph.Relation
	for _, g := range graphs {
		r, err := g.RelationLike(name, len(graphs[0].Relations()))
		if err != nil {
			return Frame{err: err}
		}
		if relations = append(relations, r); r.Directed != relations[0].Directed {
			return Frame{err: fmt.Errorf("%s has a direction in only some of the graphs", prose.Quote(name))}
		}
	}
	tables := mapped(relations, func(r graph.Relation) table.Table { return withDates(r.Table, r.Clock) })
	f := ofTables(graphs, tables, mapped(relations, func(r graph.Relation) int { return len(r.Edges) }))
	f.typed.relation = name
	r, ends := relations[0], f.endsOf(relations)
	if !r.Directed {
		f = f.asArcs()
	}
	at := f.index(f.source) + 1
	for side, set := range []string{r.From, r.To} {
		l := link{column: unusedName(cmp.Or(r.Ends[side], endNames[side]), f.names()), nodes: ends[side]}
		ids, err := f.addLink(l, set)
		if err != nil {
			return f.failed(err)
		}
		f.columns = slices.Insert(f.columns, at+side, ids)
	}
	return f
}

var endNames = []string{"source", "target"}

// endsOf returns the records of the nodes at the two ends of each row or arc. Each graph has one of the relations.
func (f Frame) endsOf(relations []graph.Relation) (ends [2][]int) {
	which := 0
	for _, first := range f.eachGraph {
		r := relations[which]
		room := len(r.Edges) * either(r.Directed, 1, 2)
		ends[0], ends[1] = slices.Grow(ends[0], room), slices.Grow(ends[1], room)
		for _, e := range r.Edges {
			u, v := first+int(e.U), first+int(e.V)
			ends[0], ends[1] = append(ends[0], u), append(ends[1], v)
			if !r.Directed {
				ends[0], ends[1] = append(ends[0], v), append(ends[1], u)
			}
		}
		which++
	}
	return ends
}

// asArcs gives each row a second record, for when a condition turns it.
func (f Frame) asArcs() Frame {
	rowOf := mapped(table.AllRows(2*f.records), func(arc int) int { return arc / 2 })
	f.columns = mapped(f.columns, func(c column) column { return c.through(rowOf) })
	f.rows = mapped(f.rows, func(row int) int { return 2 * row })
	f.unit, f.edges.fixed, f.records = ofEdges, make([]bool, f.records), len(rowOf)
	return f
}

// endCalled returns the column of a relation's "source" or "target", and any other name as it is.
func (f Frame) endCalled(name string) string {
	if side := slices.Index(endNames, name); side >= 0 && f.typed.relation != "" && f.index(name) < 0 {
		return f.typed.links[side].column
	}
	return name
}

// across returns the column that a name such as "owner.age" stands for, if it starts with a link.
func (f Frame) across(name string) (c column, isLinked bool, err error) {
	for _, l := range f.typed.links {
		first, rest, hasDot := strings.Cut(name, ".")
		if after, found := strings.CutPrefix(name, l.column+"."); found {
			rest = after
		} else if !hasDot || f.endCalled(first) != l.column {
			continue
		}
		other := l.to()
		if i := other.find(rest); i >= 0 {
			c = other.columns[i]
		} else if c, isLinked, err = other.across(rest); err != nil {
			return c, true, err
		} else if !isLinked {
			return c, true, fmt.Errorf("in %s, %w", other.typed.set, other.unknownColumn(rest))
		}
		c = c.through(l.nodes)
		c.Name, c.own, c.link, c.others = name, false, "", true
		return c, true, nil
	}
	return c, false, nil
}

// typedEdges is [Frame.Edges] for typed graphs.
func (f Frame) typedEdges() Frame {
	var names, links []string
	for _, r := range f.graphs[0].Relations() {
		if isAmong := f.typed.set == "" || r.From == f.typed.set && !r.TwoMode(); isAmong && r.Link {
			links = append(links, r.Name)
		} else if isAmong {
			names = append(names, r.Name)
		}
	}
	if names = either(names == nil, links, names); len(names) != 1 {
		return f.failed(fmt.Errorf("Edges needs one relation among the frame's nodes, and there are %d; "+
			"name one, as in frame.Of(%q, g)", len(names), append(names, f.graphs[0].Relations()[0].Name)[0]))
	}
	e := ofRelation(names[0], f.graphs)
	if e.err != nil {
		return e
	}
	places, ends, all := f.places(), e.typed.links, len(e.rows)
	e.rows = slices.DeleteFunc(e.rows, func(row int) bool {
		return places[ends[0].nodes[row]] < 0 || places[ends[1].nodes[row]] < 0
	})
	for i := 0; i < len(ends) && f.typed.set != ""; i++ {
		ends[i].to = func() Frame { return f } // With the columns that were added to it.
	}
	e.choice, e.chart, e.skeletal = f.choice.and(lineage{others: len(e.rows) < all}), f.chart, f.skeletal
	return e
}

// setColumn names the set of each node of some graphs, or is missing in a plain one.
func setColumn(graphs []*graph.Graph) table.Column {
	return concatenate(mapped(graphs, func(g *graph.Graph) table.Column {
		sets, _ := g.Places()
		names := mapped(g.NodeSets(), func(s graph.NodeSet) string { return s.Name })
		c := table.Column{Kind: table.Category, Levels: names, Integers: integers(sets).Integers}
		return blanked(c, either(g.Typed(), nil, slices.Repeat([]bool{true}, len(sets))))
	})...)
}

// seeingSkeleton records that a part of the frame comes from the skeleton, so that its display can say so.
func (f Frame) seeingSkeleton(part string) Frame {
	if slices.ContainsFunc(f.graphs, (*graph.Graph).Typed) && !slices.Contains(f.skeletal, part) {
		f.skeletal = append(slices.Clip(f.skeletal), part)
	}
	return f
}

// skeletonNotes has a sentence if any part of the frame comes from the skeleton of a typed graph.
func (f Frame) skeletonNotes() []string {
	if len(f.skeletal) == 0 {
		return nil
	}
	g := f.graphs[slices.IndexFunc(f.graphs, (*graph.Graph).Typed)]
	return []string{g.SkeletonNote(either(len(f.skeletal) > 1, "Each of ", "Here ") + prose.Joined(f.skeletal))}
}
