package testgraph

import (
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Events draws a graph of one timed relation among so many nodes at most, with repeats, self-loops and tied times.
func Events(t *rapid.T, most int, directed bool) *graph.Graph {
	n := rapid.IntRange(1, most).Draw(t, "nodes")
	people := graph.NodeSet{Name: "people", Nodes: span(0, n)}
	messages := timedRows(t, "messages", people, people)
	messages.Directed = directed
	return check.Must(check.Must(graph.New(n, nil)).WithRelations([]graph.NodeSet{people}, messages))
}

// Shop draws a graph of three node sets whose ids overlap. Its relations are "follows", among users, and
// "ratings", from users to items, which are both timed; and the link "items.maker", which some items lack.
func Shop(t *rapid.T) *graph.Graph {
	var sets []graph.NodeSet
	var ids []string
	for _, name := range []string{"users", "items", "makers"} {
		n := rapid.IntRange(1, 6).Draw(t, name)
		id := table.Column{Name: "id", Kind: table.Integer}
		set := graph.NodeSet{Name: name, Nodes: span(len(ids), n)}
		for row := range n {
			id.Integers = append(id.Integers, int64(row+1))
			ids = append(ids, graph.QualifiedID(name, strconv.Itoa(row+1)))
		}
		set.Table = table.Table{ID: id.Name, Columns: []table.Column{id, column(t, "about "+name, n)}}
		sets = append(sets, set)
	}
	maker := graph.Relation{Name: "items.maker", From: "items", To: "makers", Link: true, Ends: [2]string{1: "maker"}}
	for _, item := range sets[1].Nodes {
		if rapid.Bool().Draw(t, "has a maker") {
			its := rapid.SampledFrom(sets[2].Nodes).Draw(t, "maker")
			maker.Edges = append(maker.Edges, graph.Edge{U: item, V: its})
		}
	}
	follows := timedRows(t, "follows", sets[0], sets[0])
	ratings := timedRows(t, "ratings", sets[0], sets[1])
	nodes := check.Must(check.Must(graph.New(len(ids), nil)).WithIDs(ids))
	return check.Must(nodes.WithRelations(sets, follows, ratings, maker))
}

// timedRows draws a directed relation whose "time" is a number of steps, and whose "row" counts its rows.
func timedRows(t *rapid.T, name string, from, to graph.NodeSet) graph.Relation {
	r := graph.Relation{Name: name, From: from.Name, To: to.Name, Directed: true, Ends: [2]string{"from", "to"}}
	times := table.Column{Name: "time", Kind: table.Integer}
	rows := table.Column{Name: "row", Kind: table.Integer}
	for row := range rapid.IntRange(0, 40).Draw(t, name) {
		u := rapid.SampledFrom(from.Nodes).Draw(t, "from")
		v := rapid.SampledFrom(to.Nodes).Draw(t, "to")
		r.Edges = append(r.Edges, graph.Edge{U: u, V: v})
		times.Integers = append(times.Integers, rapid.Int64Range(0, 30).Draw(t, "time"))
		rows.Integers = append(rows.Integers, int64(row))
	}
	r.Table = table.Table{Columns: []table.Column{times, rows}}
	r.Clock = graph.Clock{Column: times.Name}
	return r
}

func span(first, count int) (nodes []int32) {
	for i := range count {
		nodes = append(nodes, int32(first+i))
	}
	return nodes
}

// Rows lists a relation's rows in order, each as the ids of its ends and then its cells.
func Rows(g *graph.Graph, relation string) (rows []string) {
	r := check.Must(g.Relation(relation))
	for row, e := range r.Edges {
		cells := []string{g.ID(int(e.U)), g.ID(int(e.V))}
		for _, c := range r.Table.Columns {
			cells = append(cells, c.Cell(row))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}
