package graph_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// setRows lists a node set's rows by their nodes' ids.
func setRows(g *graph.Graph, name string) map[string]string {
	set := check.Must(g.NodeSet(name))
	rows := map[string]string{}
	for row, id := range g.LocalIDs(set) {
		for _, c := range set.Table.Columns {
			rows[id] += c.Cell(row) + ";"
		}
	}
	return rows
}

func TestTheSkeletonIsTheUnionOfTheRelations(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t)
		want := map[graph.Edge]bool{}
		for _, r := range g.Relations() {
			for _, e := range r.Edges {
				if e.U != e.V {
					want[graph.Edge{U: min(e.U, e.V), V: max(e.U, e.V)}] = true
				}
			}
		}
		got := map[graph.Edge]bool{}
		for e := range g.Edges() {
			got[e] = true
		}
		check.Equal(t, "edges", got, want)
	})
}

func TestShufflingAndASnapshotKeepEveryRowWithItsNodes(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t)
		var data bytes.Buffer
		check.OK(t, g.Shuffled(random.Seed(1)).WriteSnapshot(&data))
		h := check.Must(graph.FromSnapshot(data.Bytes()))
		for _, r := range g.Relations() {
			check.Equal(t, r.Name, testgraph.Rows(h, r.Name), testgraph.Rows(g, r.Name))
		}
		for _, s := range g.NodeSets() {
			check.Equal(t, s.Name, setRows(h, s.Name), setRows(g, s.Name))
		}
		check.OK(t, check.Err(h.WithRelations(h.NodeSets(), h.Relations()...)))
	})
}

func TestWhatANodeOrAnEdgeTakesAwayLeavesNoRow(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t)
		without := func(gone func(ends []string) bool) []string {
			return slices.DeleteFunc(testgraph.Rows(g, "follows"), func(row string) bool {
				return gone(strings.Fields(row)[:2])
			})
		}
		want := without(func(ends []string) bool { return slices.Contains(ends, "users:1") })
		check.Equal(t, "less a node", fmt.Sprint(testgraph.Rows(check.Must(g.WithoutNode("users:1")), "follows")),
			fmt.Sprint(want))
		want = without(func(ends []string) bool {
			return slices.Contains(ends, "users:1") && slices.Contains(ends, "users:2")
		})
		check.Equal(t, "less an edge", fmt.Sprint(testgraph.Rows(g.WithoutEdges(graph.Edge{U: 1}), "follows")),
			fmt.Sprint(want))
	})
}

func TestNoPlainFormOfATypedGraphHasItsRows(t *testing.T) {
	g := flights()
	for name, h := range map[string]*graph.Graph{
		"Plain": g.Plain(), "Skeleton": g.Skeleton(), "Topology": g.Topology(),
		"WithEdges": check.Must(g.WithEdges(nil, nil)),
	} {
		check.Equal(t, name, len(h.Relations())+len(h.NodeSets()), 0)
	}
	check.Fails(t, check.Err(g.WithEdge("airports:A", "airports:B")), "typed")
	check.Fails(t, check.Err(g.WithNode("new")), "typed")
	check.Fails(t, check.Err(g.Plain().Relation("")), "plain graph", "--directed")
	check.Fails(t, check.Err(g.Relation("")), "flights.origin, flights.dest")
	check.Says(t, g.SkeletonNote("sbm"), "sbm sees only", "which set a node is in")
}

func TestSelectingOneSetGivesBackItsIDsAndTable(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t).Shuffled(random.Seed(2))
		follows := check.Must(g.Select("follows"))
		want := strings.ReplaceAll(fmt.Sprint(testgraph.Rows(g, "follows")), "users:", "")
		check.Equal(t, "rows", fmt.Sprint(testgraph.Rows(follows, "")), want)
		check.Equal(t, "users", setRows(follows, ""), setRows(g, "users"))
		check.Equal(t, "columns", follows.Table().Names(), []string{"id", "about users"})

		two := check.Must(g.Select("items.maker"))
		check.Equal(t, "links", testgraph.Rows(two, ""), testgraph.Rows(g, "items.maker"))
		check.Equal(t, "makers", setRows(two, "makers"), setRows(g, "makers"))
		check.Equal(t, "sets", len(two.NodeSets()), 2)
	})
}

func TestAProjectionCountsSharedNeighbours(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t).Shuffled(random.Seed(3))
		raters := map[int32]map[string]bool{}
		for _, e := range check.Must(g.Relation("ratings")).Edges {
			if raters[e.V] == nil {
				raters[e.V] = map[string]bool{}
			}
			raters[e.V][strings.TrimPrefix(g.ID(int(e.U)), "users:")] = true
		}
		want := map[[2]string]float64{}
		for _, users := range raters {
			for a := range users {
				for b := range users {
					if a < b {
						want[[2]string{a, b}]++
					}
				}
			}
		}
		users := check.Must(g.Project("ratings", "users"))
		got := map[[2]string]float64{}
		for e, weight := range users.Edges() {
			a, b := users.ID(int(e.U)), users.ID(int(e.V))
			got[[2]string{min(a, b), max(a, b)}] = weight
		}
		check.Equal(t, "weights", got, want)
		check.Equal(t, "source", users.NodeSource(), graph.Projected)
		check.Fails(t, check.Err(g.Project("follows", "users")), "two node sets")
	})
}

func TestAPeriodHasItsStartAndNotItsEnd(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Events(t, 5, true)
		times := g.Relations()[0].Table.Columns[0].Integers
		var want []string
		for row, text := range testgraph.Rows(g, "") {
			if 10 <= times[row] && times[row] < 20 {
				want = append(want, text)
			}
		}
		h := check.Must(g.During("10", "20"))
		check.Equal(t, "rows", testgraph.Rows(h, ""), want)
		check.Equal(t, "nodes", h.NumNodes(), g.NumNodes())
		check.Fails(t, check.Err(g.During("10", "10")), "must come after")
		check.Fails(t, check.Err(g.During("2024-03", "")), "plain numbers")
	})
}

// flights has three airports, and flights in January, in February, in February to nowhere, and at no known time.
func flights() *graph.Graph {
	day := func(month time.Month) int64 { return time.Date(2024, month, 1, 0, 0, 0, 0, time.UTC).UnixMicro() }
	days := table.Column{
		Name: "day", Kind: table.Date, Layout: time.DateOnly,
		Integers: []int64{day(1), day(2), day(2), 0}, Missing: []bool{false, false, false, true},
	}
	sets := []graph.NodeSet{
		{Name: "airports", Nodes: []int32{0, 1, 2}},
		{
			Name: "flights", Nodes: []int32{3, 4, 5, 6},
			Table: table.Table{Columns: []table.Column{days}}, Clock: graph.ClockOf(days),
		},
	}
	link := func(column string, edges ...graph.Edge) graph.Relation {
		return graph.Relation{
			Name: "flights." + column, From: "flights", To: "airports", Link: true, Ends: [2]string{1: column},
			Edges: edges,
		}
	}
	nodes := testgraph.Parse("airports:A airports:B airports:C flights:1 flights:2 flights:3 flights:4")
	return check.Must(nodes.WithRelations(sets,
		link("origin", graph.Edge{U: 3}, graph.Edge{U: 4, V: 1}, graph.Edge{U: 5, V: 1}, graph.Edge{U: 6, V: 2}),
		link("dest", graph.Edge{U: 3, V: 1}, graph.Edge{U: 4, V: 2}, graph.Edge{U: 6})))
}

func TestEventsReadAsAnEdgeList(t *testing.T) {
	routes := check.Must(flights().Through("flights.origin", "flights.dest"))
	check.Equal(t, "rows", testgraph.Rows(routes, ""), []string{"A B 2024-01-01", "B C 2024-02-01", "C A "})
	check.Equal(t, "order", routes.Relations()[0].Chronological(), []int{0, 1})
	check.Equal(t, "February", testgraph.Rows(check.Must(routes.During("2024-02", "")), ""), []string{"B C 2024-02-01"})
	check.Equal(t, "events", setRows(check.Must(flights().During("", "2024-02")), "flights"),
		map[string]string{"1": "2024-01-01;"})
}

func TestNumbersAreUnixTimesOnlyIfTheyFallInOurDays(t *testing.T) {
	const moment = 1_289_241_911_728_000
	for _, c := range []struct {
		column table.Column
		want   int64
		dated  bool
	}{
		{table.FromFloats([]float64{1289241911.728}), moment, true},
		{table.Column{Kind: table.Integer, Integers: []int64{moment / 1000}}, moment, true},
		{table.Column{Kind: table.Integer, Integers: []int64{moment}}, moment, true},
		{table.Column{Kind: table.Integer, Integers: []int64{moment * 1000}}, moment, true},
		{table.Column{Kind: table.Integer, Integers: []int64{140, 347640}}, 140e6, false},
	} {
		c.column.Name = "time"
		clock := graph.ClockOf(c.column)
		check.Equal(t, "time", clock.Times(table.Table{Columns: []table.Column{c.column}})[0], c.want)
		check.Equal(t, "dated", clock.Dated, c.dated)
	}
}

func TestRelationsThatDoNotFitTheirSetsAreRefused(t *testing.T) {
	for phrase, spoil := range map[string]func(sets []graph.NodeSet, r *graph.Relation){
		"in no node set":      func(sets []graph.NodeSet, _ *graph.Relation) { sets[0].Nodes = []int32{0, 1} },
		"listed twice":        func(sets []graph.NodeSet, _ *graph.Relation) { sets[0].Nodes = []int32{0, 1, 2, 3} },
		"ascending":           func(sets []graph.NodeSet, _ *graph.Relation) { sets[0].Nodes = []int32{1, 0, 2} },
		"name of its own":     func(sets []graph.NodeSet, _ *graph.Relation) { sets[1].Name = "airports" },
		"airport":             func(_ []graph.NodeSet, r *graph.Relation) { r.To = "airport" },
		"not of flights":      func(_ []graph.NodeSet, r *graph.Relation) { r.Edges = []graph.Edge{{U: 0, V: 3}} },
		"one edge from each":  func(_ []graph.NodeSet, r *graph.Relation) { r.Edges = []graph.Edge{{U: 3}, {U: 3}} },
		"a time that is gone": func(_ []graph.NodeSet, r *graph.Relation) { r.Clock.Column = "a time that is gone" },
	} {
		g := flights()
		sets, r := slices.Clone(g.NodeSets()), g.Relations()[0]
		spoil(sets, &r)
		check.Fails(t, check.Err(g.WithRelations(sets, r)), phrase)
	}
}

func TestTheSkeletonAddsUpTheWeightsOfAPair(t *testing.T) {
	seats := table.Column{Name: "seats", Kind: table.Integer, Integers: []int64{100, 20, 3, 4000}}
	g := check.Must(testgraph.Parse("a b").WithRelations(nil, graph.Relation{
		Name: "flights", Directed: true, Edges: []graph.Edge{{V: 1}, {V: 1}, {U: 1}, {}},
		Table: table.Table{Columns: []table.Column{seats}}, Weight: "seats",
	}))
	check.Equal(t, "weights", [][]float64{g.Weights(0), g.Weights(1)}, [][]float64{{123}, {123}})
}

func TestAPeriodIsInTheZoneOfItsDates(t *testing.T) {
	sent := table.Column{
		Name: "sent", Kind: table.Date, Notation: &table.Notation{Offset: 9 * 60 * 60},
		Integers: []int64{time.Date(2024, time.February, 29, 16, 0, 0, 0, time.UTC).UnixMicro()},
	}
	g := check.Must(testgraph.Parse("a b").WithRelations(nil, graph.Relation{
		Name: "calls", Edges: []graph.Edge{{V: 1}}, Clock: graph.ClockOf(sent),
		Table: table.Table{Columns: []table.Column{sent}},
	}))
	check.Equal(t, "March", testgraph.Rows(check.Must(g.During("2024-03", "")), ""),
		[]string{"a b 2024-03-01T01:00:00+09:00"})
}
