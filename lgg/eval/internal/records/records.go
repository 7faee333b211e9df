// Package records reads any graph as the tables of its files, so that a measure of one table serves them all.
package records

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Table is a node set, or a relation that is no link. A plain graph has one, without a name.
type Table struct {
	Name     string
	OfEdges  bool         // Whether it is a relation.
	Directed bool         // Whether its ends play different parts.
	Rows     *graph.Graph // A plain graph with a node for each row. That of a node set has the edges within the set.
	Nodes    []int32      // Of a node set, each row's node in the whole graph.
	Ends     []End        // A relation's two ends, or a node set's links.
	Clock    graph.Clock
	Public   bool
	Rules    []string // Those that are declared.
}

// An End is a column that points at a node set.
type End struct {
	Name, Set string
	Nodes     []int32 // For each row a node of the whole graph, or [graph.NoNode].
}

// Len returns the number of rows.
func (t Table) Len() int { return t.Rows.NumNodes() }

// Times returns each row's time as [graph.Clock.Times] does, or nil.
func (t Table) Times() []int64 { return t.Clock.Times(t.Rows.Table()) }

// RowsOf returns the row of each of some nodes in a node set, or -1.
func (t Table) RowsOf(nodes []int32) []int {
	rows := make([]int, len(nodes))
	for i, v := range nodes {
		row, found := slices.BinarySearch(t.Nodes, v)
		if !found {
			row = -1
		}
		rows[i] = row
	}
	return rows
}

// Of returns a graph's node sets, and then its edge lists. Those end with their rows that lack an end.
// Time O(n + rows) for each column.
func Of(g *graph.Graph) (tables []Table) {
	if !g.Typed() {
		nodes := make([]int32, g.NumNodes())
		for v := range nodes {
			nodes[v] = int32(v)
		}
		return []Table{{Rows: g, Nodes: nodes}}
	}
	sets, rows := g.Places()
	for _, s := range g.NodeSets() {
		t := Table{Name: s.Name, Directed: true, Rows: g.Plain(), Nodes: s.Nodes, Clock: s.Clock, Public: s.Public}
		t.Rules = s.Rules
		if len(g.NodeSets()) > 1 {
			t.Rows = graphOfSet(g, s, sets, rows)
		}
		for _, r := range g.Relations() {
			if r.Link && r.From == s.Name {
				t.Ends = append(t.Ends, endOfLink(r, len(s.Nodes), rows))
			}
		}
		tables = append(tables, t)
	}
	for _, r := range g.Relations() {
		if !r.Link {
			tables = append(tables, ofRelation(r))
		}
	}
	return tables
}

// graphOfSet takes what [graph.Graph.Places] returns. No step can fail, since the graph has checked its parts.
func graphOfSet(g *graph.Graph, s graph.NodeSet, sets, rows []int32) *graph.Graph {
	var edges []graph.Edge
	labels := graph.Labels{Of: make([]int32, len(s.Nodes))}
	for row, v := range s.Nodes {
		for _, w := range g.Neighbors(int(v)) {
			if v < w && sets[v] == sets[w] {
				edges = append(edges, graph.Edge{U: int32(row), V: rows[w]})
			}
		}
		labels.Of[row] = int32(g.Label(int(v)))
		if labels.Of[row] != graph.Unlabeled {
			labels.Classes = g.Labels().Classes
		}
	}
	h, _ := graph.New(len(s.Nodes), edges)
	h, _ = h.WithIDs(g.LocalIDs(s))
	h, _ = h.WithLabels(labels)
	h, _ = h.WithFeatures(s.Features)
	h, _ = h.WithTable(s.Table)
	return h.WithName(s.Name)
}

func endOfLink(r graph.Relation, count int, rows []int32) End {
	end := End{Name: r.Ends[1], Set: r.To, Nodes: slices.Repeat([]int32{graph.NoNode}, count)}
	if end.Name == "" {
		end.Name = r.Name
	}
	for _, e := range r.Edges {
		end.Nodes[rows[e.U]] = e.V
	}
	return end
}

func ofRelation(r graph.Relation) Table {
	edges, values := r.WithIncomplete()
	from := End{Name: r.Ends[0], Set: r.From, Nodes: make([]int32, len(edges))}
	to := End{Name: r.Ends[1], Set: r.To, Nodes: make([]int32, len(edges))}
	if from.Name == "" || to.Name == "" {
		from.Name, to.Name = "from", "to"
	}
	for row, e := range edges {
		from.Nodes[row], to.Nodes[row] = e.U, e.V
	}
	return Table{
		Name: r.Name, OfEdges: true, Directed: r.Directed, Ends: []End{from, to}, Clock: r.Clock, Public: r.Public,
		Rules: r.Rules,
		Rows:  Graph(values, len(edges)).WithName(r.Name),
	}
}

// Graph returns a graph without edges whose node table is t, which must be valid and have so many rows.
func Graph(t table.Table, rows int) *graph.Graph {
	g, _ := graph.New(rows, nil)
	g, _ = g.WithTable(t)
	return g
}

// A Pair is an original and a synthetic graph, in that order, with their tables.
type Pair struct {
	Graphs [2]*graph.Graph
	Tables [2][]Table
	// Partners has for each of the original's tables the index of the synthetic one that stands for it, or -1.
	// Tables of one kind match by name. If each graph has just one of a kind, they match whatever their names.
	Partners []int
}

// NewPair reads and matches the tables of two graphs.
func NewPair(original, synthetic *graph.Graph) Pair {
	tables := [2][]Table{Of(original), Of(synthetic)}
	return Pair{[2]*graph.Graph{original, synthetic}, tables, match(tables[0], tables[1])}
}

func match(original, synthetic []Table) []int {
	partners := make([]int, len(original))
	for i, t := range original {
		theirs, nameOf := ofKind(synthetic, t.OfEdges), func(j int) string { return synthetic[j].Name }
		partners[i] = -1
		if at := graph.Counterpart(t.Name, len(ofKind(original, t.OfEdges)), theirs, nameOf); at >= 0 {
			partners[i] = theirs[at]
		}
	}
	return partners
}

// Find returns the index of the edge list or the node set of that name, or -1.
func Find(tables []Table, name string, ofEdges bool) int {
	return slices.IndexFunc(tables, func(t Table) bool { return t.OfEdges == ofEdges && t.Name == name })
}

func ofKind(tables []Table, ofEdges bool) (indexes []int) {
	for i, t := range tables {
		if t.OfEdges == ofEdges {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// With returns a table with one more column, whose name gets a mark if it is taken.
func With(t table.Table, c table.Column) table.Table {
	for slices.Contains(t.Names(), c.Name) {
		c.Name += "'"
	}
	t.Columns = append(slices.Clip(t.Columns), c)
	return t
}
