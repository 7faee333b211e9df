package census_test

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/census"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// town returns n people of three classes, with uneven degrees. Most links lead to a classmate or a friend's friend.
func town(n int, closing float64) *graph.Graph {
	rng := random.Seed(3).Rand()
	labels := graph.Labels{Classes: []string{"a", "b", "c"}, Of: make([]int32, n)}
	friends := make([][]int32, n)
	var edges []graph.Edge
	for v := range int32(n) {
		labels.Of[v] = v % 3
		for range int(math.Exp(1.1 + 0.8*rng.NormFloat64())) {
			u := rng.Int32N(int32(n/3))*3 + v%3
			switch {
			case len(friends[v]) > 0 && rng.Float64() < closing:
				via := friends[friends[v][rng.IntN(len(friends[v]))]]
				u = via[rng.IntN(len(via))]
			case rng.Float64() < 0.3:
				u = rng.Int32N(int32(n))
			}
			friends[u], friends[v] = append(friends[u], v), append(friends[v], u)
			edges = append(edges, graph.Edge{U: u, V: v})
		}
	}
	return withColumns(check.Must(check.Must(graph.New(n, edges)).WithLabels(labels)))
}

func TestACopyKeepsDegreesColumnsAndTriangles(t *testing.T) {
	g := town(12_000, 0.4)
	errs := map[string]float64{} // The means of three runs.
	for seed := range uint64(3) {
		h, _ := copyOf(t, g, 4, seed)
		for key, x := range errorsOf(t, g, h) {
			errs[key] += x / 3
		}
	}
	check.Near(t, "edges", errs["edges"], 1, 0.05)
	check.Near(t, "degrees", errs["degrees"], 0, 0.05)
	check.Near(t, "triangles", errs["triangles"], 1, 0.15)
	for _, name := range g.Table().Names() {
		for _, measure := range []string{" distance", " by degree", " assortativity"} {
			check.Near(t, name+measure, errs[name+measure], 0, 0.08)
		}
	}
	if newman(g, "class") < 0.6 {
		t.Error("the town's classes do not keep to themselves")
	}
}

func TestAModelIsSampledAlikeAfterItIsStoredAndAtAnySize(t *testing.T) {
	g := withRows(town(3000, 0.4), 0.5, 2)
	h, m := copyOf(t, g, 4, 1)
	var stored census.Model
	check.OK(t, json.Unmarshal(check.Must(json.Marshal(m)), &stored))
	check.OK(t, stored.Check())
	check.Equal(t, "the digest", check.Must(stored.Sample(t.Context(), m.Size(), random.Seed(1))).Digest(), h.Digest())
	for _, n := range []int{1, 2, 3, 10, 9000} {
		check.Equal(t, "nodes", check.Must(m.Sample(t.Context(), n, random.Seed(1))).NumNodes(), n)
	}
	large := check.Must(m.Sample(t.Context(), 9000, random.Seed(1)))
	perNode := float64(h.NumEdges()) / float64(h.NumNodes())
	check.Near(t, "edges for each node", float64(large.NumEdges())/9000, perNode, 0.05)
	check.Near(t, "assortativity", newman(large, "class"), newman(h, "class"), 0.05)

	ended, end := context.WithCancel(t.Context())
	end()
	check.Is(t, check.Err(m.Sample(ended, 3000, random.Seed(1))), context.Canceled)
	stored.Mixing.Counts[0].Values = nil
	check.Fails(t, stored.Check(), "measurement")
}

func TestTinyGraphsAndBudgetsGiveAModel(t *testing.T) {
	for _, g := range append(testgraph.Ladder()[1:], town(60, 0.5)) {
		for _, epsilon := range []float64{0.05, 1000} {
			_, m := copyOf(t, withRows(g, 0.5, 1), epsilon, 1)
			check.OK(t, m.Check())
		}
	}
}

const day = 24 * 3600 * 1e6

// withRows gives a share of g's edges rows both ways, and leads the others to their end of higher degree. The rows of
// each arc have about that mean. They grow commoner through the year 2024, and nine in ten are by card.
func withRows(g *graph.Graph, mutual, repeats float64) *graph.Graph {
	rng := random.Seed(5).Rand()
	first := float64(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()) / day
	sent := table.Column{Name: "sent", Kind: table.Date, Known: &table.Known{Range: []float64{first, first + 366}}}
	ways := []string{"card", "cash", "cheque"}
	way := table.Column{Name: "way", Kind: table.Category, Levels: ways, Known: &table.Known{Levels: ways}}
	amount := table.Column{Name: "amount", Kind: table.Real, Known: &table.Known{Range: []float64{0, 1e6}}}
	r := graph.Relation{Name: "payments", Directed: true, Clock: graph.Clock{Column: "sent", Dated: true}}
	for _, e := range pairs.All(g) {
		if g.Degree(int(e.U)) > g.Degree(int(e.V)) {
			e.U, e.V = e.V, e.U
		}
		arcs := []graph.Edge{e}
		if rng.Float64() < mutual {
			arcs = append(arcs, graph.Edge{U: e.V, V: e.U})
		}
		for _, arc := range arcs {
			for more := true; more; more = rng.Float64() > 1/repeats {
				r.Edges = append(r.Edges, arc)
				sent.Integers = append(sent.Integers, int64((first+366*math.Sqrt(rng.Float64()))*day))
				way.Integers = append(way.Integers, rng.Int64N(10)/9)
				amount.Reals = append(amount.Reals, math.Exp(4+rng.NormFloat64()))
			}
		}
	}
	r.Table.Columns = []table.Column{sent, way, amount}
	return check.Must(g.WithRelations(nil, r))
}

// A rowSummary has what a copy should keep of a relation.
type rowSummary struct {
	rows, arcs, returned, upward float64
	columns                      table.Table
}

func summaryOf(g *graph.Graph) (s rowSummary) {
	r := g.Relations()[0]
	arcs := map[graph.Edge]bool{}
	for _, e := range r.Edges {
		arcs[e] = true
	}
	for e := range arcs {
		if arcs[graph.Edge{U: e.V, V: e.U}] {
			s.returned += 1 / float64(len(arcs))
		}
		if g.Degree(int(e.V)) > g.Degree(int(e.U)) {
			s.upward += 1 / float64(len(arcs))
		}
	}
	s.rows, s.arcs, s.columns = float64(len(r.Edges)), float64(len(arcs)), r.Table
	return s
}

// distance returns Kolmogorov and Smirnov's between a column of two relations.
func (s rowSummary) distance(other rowSummary, name string) float64 {
	a, b := check.Must(s.columns.Column(name)), check.Must(other.columns.Column(name))
	return stat.KolmogorovSmirnov(a.SortedNumbers(), nil, b.SortedNumbers(), nil)
}

func TestACopyKeepsDirectionsRepeatsTimesAndColumns(t *testing.T) {
	g := withRows(town(12_000, 0), 0.3, 3)
	h, _ := copyOf(t, g, 4, 1)
	want, got := summaryOf(g), summaryOf(h)
	check.Near(t, "rows", got.rows/want.rows, 1, 0.15)
	check.Near(t, "arcs", got.arcs/want.arcs, 1, 0.06)
	check.Near(t, "the share returned", got.returned, want.returned, 0.04)
	check.Near(t, "the share that lead to a higher degree", got.upward, want.upward, 0.08)
	check.Near(t, "times", got.distance(want, "sent"), 0, 0.05)
	check.Near(t, "amounts", got.distance(want, "amount"), 0, 0.08)
	way := check.Must(got.columns.Column("way")).Tally()[0]
	check.Equal(t, "the commonest way", way.Value, "card")
	check.Near(t, "its share", float64(way.Count)/got.rows, 0.9, 0.04)
	check.Equal(t, "the rows are in order of time", slices.IsSorted(h.Relations()[0].Times()), true)
	for _, c := range got.columns.Columns {
		check.OK(t, check.Err(c.Contradiction()))
	}
}

// This fails under about one seed in 4,000.
func TestNoiseInventsNoRepeatsAndNoReplies(t *testing.T) {
	h, _ := copyOf(t, withRows(town(3000, 0), 0, 1), 2, 1)
	got := summaryOf(h)
	check.Equal(t, "rows", got.rows, got.arcs)
	check.Equal(t, "the share returned", got.returned, 0)
}

func TestRepeatsThatStopAtTwoGainNoTail(t *testing.T) {
	g := testgraph.Edited(withRows(town(6000, 0), 0, 1), nil, func(r *graph.Relation) {
		rows := table.AllRows(len(r.Edges))
		*r = r.Rows(slices.Concat(rows, rows[:len(rows)/2]))
	})
	h, _ := copyOf(t, g, 4, 1)
	check.Near(t, "rows for each arc", summaryOf(h).rows/summaryOf(h).arcs, 1.5, 0.1)
}

func TestAColumnOfTheRowsNeedsADomain(t *testing.T) {
	g := testgraph.Edited(withRows(town(60, 0), 0, 1), nil, func(r *graph.Relation) {
		r.Table.Columns = slices.Clone(r.Table.Columns)
		r.Table.Columns[2].Known = nil
	})
	check.Fails(t, check.Err(census.Take(t.Context(), g, budget(1, 1))), `"amount"`, "declared range")
}
