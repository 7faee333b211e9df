package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A NodeSet is the nodes of one kind, such as customers or films, with a row of its own table for each.
// In a graph of one set, the Table and the Features are the graph's own.
type NodeSet struct {
	Name  string
	Nodes []int32     // Ascending. Row i of everything below is about Nodes[i].
	Table table.Table // Without the columns that link to other rows, which are relations.
	// Features are those that came apart from the table. In a graph of one set they may also encode it.
	Features Matrix
	// Unlisted marks the nodes that only links name, whose rows are blank. It is nil if there are none.
	Unlisted []bool

	Clock  Clock    // Of a set of events, such as flights.
	Rules  []string // What its owner says holds in every row, such as "start <= end".
	Public bool     // Whether its owner says that the table holds no secret.
	Layout Layout
}

// Listed returns the number of nodes that have a row in the set's file.
func (s NodeSet) Listed() int {
	listed := len(s.Nodes)
	for _, unlisted := range s.Unlisted {
		if unlisted {
			listed--
		}
	}
	return listed
}

// String gives the set's name and size.
func (s NodeSet) String() string { return s.Name + ": " + prose.Count(len(s.Nodes), "node") }

// QualifiedID returns the [Graph.ID] of a node in a graph of several sets, where user 1 is not film 1: "users:1".
func QualifiedID(set, id string) string { return set + ":" + id }

// LocalIDs returns the ids that a set's nodes have in its own table.
func (g *Graph) LocalIDs(s NodeSet) []string {
	prefix := ""
	if len(g.sets) > 1 {
		prefix = QualifiedID(s.Name, "")
	}
	ids := make([]string, len(s.Nodes))
	for row, v := range s.Nodes {
		ids[row] = strings.TrimPrefix(g.ID(int(v)), prefix)
	}
	return ids
}

// NodeSets returns the sets of a [Graph.Typed] graph, which hold each node once, or nil for a plain one.
func (g *Graph) NodeSets() []NodeSet {
	if len(g.sets) != 1 {
		return g.sets
	}
	only := g.sets[0]
	only.Table, only.Features = g.table, g.features
	return []NodeSet{only}
}

// NodeSet returns the set of that name. In a graph of one set, the name may be empty.
func (g *Graph) NodeSet(name string) (NodeSet, error) {
	return named(g, "node set", name, g.NodeSets(), func(s NodeSet) string { return s.Name })
}

// Places returns each node's set, as an index into [Graph.NodeSets], and its row there. Time O(n).
func (g *Graph) Places() (sets, rows []int32) {
	sets, rows = make([]int32, g.NumNodes()), make([]int32, g.NumNodes())
	for i, s := range g.sets {
		for row, v := range s.Nodes {
			sets[v], rows[v] = int32(i), int32(row)
		}
	}
	return sets, rows
}

// setsWithout returns the sets less the column of one role, so that no table reveals labels or a split that
// have been replaced.
func (g *Graph) setsWithout(role func(table.Table) string) []NodeSet {
	sets := slices.Clone(g.sets)
	for i, s := range sets {
		if name := role(s.Table); name != "" {
			sets[i].Table = s.Table.Without(name)
		}
	}
	return sets
}

// subset keeps the nodes that have a new number, and puts their rows in that order.
func (s NodeSet) subset(renumbered []int32) NodeSet {
	var rows []int
	for row, v := range s.Nodes {
		if renumbered[v] >= 0 {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return int(renumbered[s.Nodes[a]] - renumbered[s.Nodes[b]]) })
	s.Nodes = num.Pick(s.Nodes, rows, 0)
	for row, v := range s.Nodes {
		s.Nodes[row] = renumbered[v]
	}
	s.Table = s.Table.Rows(rows)
	s.Features = s.Features.subset(rows)
	if s.Unlisted != nil {
		s.Unlisted = num.Pick(s.Unlisted, rows, false)
	}
	return s
}

func (s NodeSet) check() error {
	n := len(s.Nodes)
	switch x := s.Features; {
	case !slices.IsSorted(s.Nodes):
		return fmt.Errorf("its %s must be in ascending order", prose.Count(n, "node"))
	case s.Unlisted != nil && len(s.Unlisted) != n:
		return fmt.Errorf("it marks %d nodes as listed or not, and has %d", len(s.Unlisted), n)
	case x.Cols != 0 && (x.Rows != n || len(x.Data) != n*x.Cols):
		return fmt.Errorf("it has %d rows of features for %d nodes", x.Rows, n)
	case slices.ContainsFunc(x.Data, func(value float32) bool { return !isFinite(value) }):
		return fmt.Errorf("its %d features must be finite", x.Cols)
	}
	if err := s.Table.Check(n); err != nil {
		return err
	}
	return s.Clock.check(s.Table)
}
