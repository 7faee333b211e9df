package leak_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A typedTrial is a typed graph, with the set whose nodes are its people and the edge list in which leaks are planted.
type typedTrial struct{ name, people, events string }

var typedTrials = []typedTrial{
	{"office", "", ""}, {"bank", "customers", "transfers"},
	{"bitcoin-otc", "", ""}, {"collegemsg", "", ""}, {"us-flights-2010", "", ""}, {"hospital-contacts", "", ""},
	{"atp-tennis", "", ""}, {"movielens-small", "user", ""}, {"nycflights13", "plane", "-"},
	{"dblp-hetero", "paper", "-"}, {"nba", "", "-"},
}

func (t typedTrial) isMadeUp() bool { return !slices.Contains(realtyped.Names, t.name) }

func (t typedTrial) open(tb testing.TB, seed uint64) *graph.Graph {
	tb.Helper()
	if !t.isMadeUp() {
		return realtyped.Open(tb, t.name)
	}
	path := check.Must(dataset.ExampleDraw(t.name+"/graph.toml", seed))
	return check.Must(graphio.Read(tb.Context(), path, graphio.Options{}))
}

// draws returns two graphs of one population, with serial ids: two seeds of a made-up one, or halves of a real one.
func (t typedTrial) draws(tb testing.TB, src random.Source) (original, second *graph.Graph) {
	tb.Helper()
	var both [2]*graph.Graph
	if t.isMadeUp() {
		both = [2]*graph.Graph{t.open(tb, 1), t.open(tb, 2+src.Rand().Uint64N(1000))}
	} else {
		both = testgraph.Halves(t.open(tb, 1), t.people, src)
	}
	return both[0], testgraph.Renamed(both[1], src)
}

// withRealRows returns a synthetic graph with some rows of a real edge list. Their ends
// are synthetic nodes at random, one for each real one. If it replaces, their sources lose their own rows.
func withRealRows(
	synthetic, source *graph.Graph, relation string, rows []int, replaces bool, src random.Source,
) *graph.Graph {
	copied := check.Must(source.Relation(relation)).Rows(rows)
	images := map[int32]int32{}
	for _, s := range source.NodeSets() {
		theirs := check.Must(synthetic.NodeSet(s.Name))
		order := src.For(s.Name).Shuffled(len(theirs.Nodes))
		for row, v := range s.Nodes {
			images[v] = theirs.Nodes[order[row%len(order)]]
		}
		if s.Public {
			nodes := check.Must(synthetic.Nodes(pick(source.IDs(), s.Nodes)...))
			for row, v := range s.Nodes {
				images[v] = int32(nodes[row])
			}
		}
	}
	sources := map[int32]bool{}
	for i, e := range copied.Edges {
		copied.Edges[i], sources[images[e.U]] = graph.Edge{U: images[e.U], V: images[e.V]}, true
	}
	r := check.Must(synthetic.Relation(relation))
	r = r.Where(func(row int) bool {
		e := r.Edges[row]
		return !replaces || !sources[e.U] && (r.Directed || !sources[e.V])
	})
	r.Edges = append(r.Edges, copied.Edges...)
	for i, c := range r.Table.Columns {
		r.Table.Columns[i] = stack(c, check.Must(copied.Table.Column(c.Name)))
	}
	return check.Must(synthetic.WithRelation(r))
}

func pick(ids []string, nodes []int32) (picked []string) {
	for _, v := range nodes {
		picked = append(picked, ids[v])
	}
	return picked
}

func stack(top, bottom table.Column) table.Column {
	all := top.Rows(append(table.AllRows(top.Len()), slices.Repeat([]int{-1}, bottom.Len())...))
	for row := range bottom.Len() {
		at := top.Len() + row
		all.Missing[at] = !bottom.Has(row)
		switch {
		case !bottom.Has(row):
		case all.Kind == table.Real:
			all.Reals[at], _ = bottom.Number(row)
		case all.Kind == table.Text:
			all.Texts[at] = bottom.Cell(row)
		case all.Kind == table.Category:
			if !slices.Contains(all.Levels, bottom.Cell(row)) {
				all.Levels = append(slices.Clip(all.Levels), bottom.Cell(row))
			}
			all.Integers[at] = int64(slices.Index(all.Levels, bottom.Cell(row)))
		default:
			all.Integers[at] = bottom.Integers[row]
		}
	}
	return all
}

// rowsOfOwners returns all the rows of so many owners, among those that have the fewest rows or more.
func rowsOfOwners(
	r graph.Relation, owner func(graph.Edge) graph.Edge, count, fewest int, src random.Source,
) (rows []int) {
	var owners []graph.Edge
	of := map[graph.Edge][]int{}
	for row, e := range r.Edges {
		of[owner(e)] = append(of[owner(e)], row)
		if len(of[owner(e)]) == fewest {
			owners = append(owners, owner(e))
		}
	}
	if len(owners) < count {
		return nil
	}
	for _, i := range src.Shuffled(len(owners))[:count] {
		rows = append(rows, of[owners[i]]...)
	}
	return rows
}

func senderOf(e graph.Edge) graph.Edge { return graph.Edge{U: e.U} }

func pairOf(e graph.Edge) graph.Edge { return graph.Edge{U: min(e.U, e.V), V: max(e.U, e.V)} }

const threeWeeks = 21 * 24 * 3600

// A typedLeak copies some rows of an edge list, under other ids. Their owners have ten rows or more.
type typedLeak struct {
	name          string
	owner         func(graph.Edge) graph.Edge // Nil for single rows.
	counts        []int
	shift, jitter float64 // In seconds.
	timesOnly     bool    // Whether the other columns are reshuffled.
}

var typedLeaks = []typedLeak{
	{name: "Whole rows", counts: []int{10, 100}},
	{name: "Rows with times 5 s off", counts: []int{1000}, jitter: 5},
	{name: "Pairs, three weeks later", owner: pairOf, counts: []int{1, 10}, shift: threeWeeks},
	{name: "Senders, three weeks later", owner: senderOf, counts: []int{1}, shift: threeWeeks},
	{name: "Their times alone", owner: senderOf, counts: []int{1}, shift: threeWeeks, timesOnly: true},
	{
		name: "The same, each time up to 30 s off", owner: senderOf, counts: []int{1, 10},
		shift: threeWeeks, jitter: 30, timesOnly: true,
	},
}

// plant returns nil if the graph cannot carry the leak.
func (l typedLeak) plant(original, honest *graph.Graph, relation string, count int, src random.Source) *graph.Graph {
	r := check.Must(original.Relation(relation))
	rows := src.Rand().Perm(len(r.Edges))[:min(count, len(r.Edges))]
	if l.owner != nil {
		rows = rowsOfOwners(r, l.owner, count, 10, src)
	}
	if len(rows) < count || !r.Timed() && (l.jitter > 0 || l.timesOnly) {
		return nil
	}
	source := testgraph.Retimed(original, l.shift, l.jitter, src)
	if l.timesOnly {
		source = testgraph.Edited(source, nil, func(q *graph.Relation) {
			theirs := check.Must(honest.Relation(q.Name))
			for i, c := range q.Table.Columns {
				if c.Name != q.Clock.Column {
					rng, drawn := src.For(c.Name).Rand(), make([]int, c.Len())
					for row := range drawn {
						drawn[row] = rng.IntN(len(theirs.Edges))
					}
					q.Table.Columns[i] = check.Must(theirs.Table.Column(c.Name)).Rows(drawn)
				}
			}
		})
	}
	return withRealRows(honest, source, relation, rows, l.owner != nil, src)
}

func keysOf(findings leak.Findings) (keys []string) {
	for _, f := range findings {
		keys = append(keys, f.Key)
	}
	return keys
}

// typedAlarms prints a trial's alarms and its time.
func typedAlarms(b *testing.B, trial string, original, synthetic *graph.Graph) leak.Findings {
	b.Helper()
	start := time.Now()
	alarms := alarmsOf(b, trial, original, synthetic)
	fmt.Printf("%s (%.1f s): %s\n", trial, time.Since(start).Seconds(), strings.Join(keysOf(alarms), " "))
	return alarms
}

func BenchmarkTypedCopies(b *testing.B) {
	found := map[string]hitRate{}
	kinds := []string{"renamed and shuffled", "also three weeks later and up to 30 s off"}
	for _, t := range typedTrials {
		for i, kind := range kinds {
			trial := t.name + "/" + kind
			if !isChosen(trial) {
				continue
			}
			g := t.open(b, 1)
			renamed := testgraph.Renamed(g, trialSource(trial))
			copies := []*graph.Graph{renamed, testgraph.Retimed(renamed, threeWeeks, 30, trialSource(trial))}
			found[kind] = found[kind].with(len(typedAlarms(b, trial, g, copies[i])) > 0)
		}
	}
	printHeader("Copy", "Found")
	for _, kind := range kinds {
		printRow(kind, found[kind])
	}
}

func BenchmarkTypedHonest(b *testing.B) {
	alarms := map[string]hitRate{}
	kinds := []string{"second seed", "halves", "reshuffled"}
	for _, t := range typedTrials {
		for round := range 6 {
			kind := map[bool]string{true: "second seed", false: "halves"}[t.isMadeUp()]
			if round >= 3 && !t.isMadeUp() {
				break
			}
			if round == 0 {
				kind = "reshuffled"
			}
			trial := fmt.Sprint(t.name, "/", kind, "/", round)
			if !isChosen(trial) {
				continue
			}
			original, synthetic := t.draws(b, trialSource(trial))
			if kind == "reshuffled" {
				synthetic = testgraph.Reshuffled(original, trialSource(trial))
			}
			found := typedAlarms(b, trial, original, synthetic)
			for _, f := range found {
				fmt.Println("   ", figuresOf(f), f.Leak)
			}
			alarms[kind] = alarms[kind].with(len(found) > 0)
		}
	}
	printHeader("Honest copies", "Alarms")
	for _, kind := range kinds {
		printRow(kind, alarms[kind])
	}
}

func BenchmarkTypedPlanted(b *testing.B) {
	found := map[string]hitRate{}
	for _, t := range typedTrials {
		var original, honest *graph.Graph
		var before []string
		for _, l := range typedLeaks {
			for _, count := range l.counts {
				trial := fmt.Sprint(t.name, "/", l.name, "/", count)
				if t.events == "-" || !isChosen(trial) {
					continue
				}
				if original == nil {
					original, honest = t.draws(b, trialSource(t.name))
					before = keysOf(alarmsOf(b, t.name, original, honest))
				}
				if planted := l.plant(original, honest, t.events, count, trialSource(trial)); planted != nil {
					isNew := func(key string) bool { return !slices.Contains(before, key) }
					key := fmt.Sprint(l.name, count)
					alarms := keysOf(typedAlarms(b, trial, original, planted))
					found[key] = found[key].with(slices.ContainsFunc(alarms, isNew))
				}
			}
		}
	}
	printHeader("Leak", "Strength: found/planted")
	for _, l := range typedLeaks {
		var cells []string
		for _, count := range l.counts {
			cells = append(cells, fmt.Sprint(count, ": ", found[fmt.Sprint(l.name, count)]))
		}
		printRow(l.name, strings.Join(cells, " · "))
	}
}

// BenchmarkTypedScale gives the processor time to inspect a second draw of a bank, which should grow as its rows do.
func BenchmarkTypedScale(b *testing.B) {
	processorSeconds := func() float64 {
		var u syscall.Rusage
		check.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &u))
		return time.Duration(u.Utime.Nano() + u.Stime.Nano()).Seconds()
	}
	for _, customers := range []int{3000, 30_000} {
		b.Run(fmt.Sprint(customers), func(b *testing.B) {
			g, second := realtyped.Bank(b, customers, 1), realtyped.Bank(b, customers, 2)
			second, start := testgraph.Renamed(second, random.Seed(1)), processorSeconds()
			for b.Loop() {
				typedAlarms(b, g.String(), g, second)
			}
			b.ReportMetric((processorSeconds()-start)/float64(b.N), "cpu-s/op")
		})
	}
}
