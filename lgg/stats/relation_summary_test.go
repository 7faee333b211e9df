package stats_test

import (
	"context"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

func byKey(measurements []result.Measurement) map[string]result.Value {
	values := map[string]result.Value{}
	for _, m := range measurements {
		values[m.Metric.Key] = m.Value
	}
	return values
}

// checkValues takes NaN for a value that must be undefined.
func checkValues(t check.T, measurements []result.Measurement, want map[string]float64) {
	t.Helper()
	values := byKey(measurements)
	for key, x := range want {
		value, listed := values[key]
		got, defined := value.Float()
		if !listed || defined == math.IsNaN(x) || math.Abs(got-x) > 1e-9 {
			t.Errorf("%s is %v, want %v", key, value, x)
		}
	}
}

// densePageRank solves the walk's equations among n nodes.
func densePageRank(n int, has func(u, v int) bool) []float64 {
	system := mat.NewDense(n, n, nil)
	for u := range n {
		targets := make([]float64, n)
		for v := range n {
			if has(u, v) {
				targets[v] = 1
			}
		}
		if floats.Sum(targets) == 0 {
			floats.AddConst(1, targets)
		}
		floats.Scale(-0.85/floats.Sum(targets), targets)
		targets[u]++
		system.SetCol(u, targets)
	}
	var ranks mat.VecDense
	if err := ranks.SolveVec(system, mat.NewVecDense(n, slices.Repeat([]float64{0.15 / float64(n)}, n))); err != nil {
		panic(err)
	}
	return ranks.RawVector().Data
}

func TestDirectedPageRankSolvesItsEquations(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		nodes := s.nodes()
		want := densePageRank(len(nodes), func(u, v int) bool {
			return s.has(nodes[u], nodes[v]) && (s.of.Directed || u != v)
		})
		check.Near(t, "error", floats.Distance(check.Must(s.PageRank(t.Context())), want, 1), 0, 1e-10)
	})
	const n = 600 // So that there are several stages.
	for name, has := range map[string]func(u, v int) bool{
		"a path backwards":    func(u, v int) bool { return u == v+1 },
		"a cycle with a tail": func(u, v int) bool { return v == max(u+1, u/(n-1)*n+50)%n },
		"scattered":           func(u, v int) bool { return (u*u+7*v*v+u*v)%401 == 0 },
	} {
		var rows []graph.Edge
		for i := range n * n {
			if has(i/n, i%n) {
				rows = append(rows, graph.Edge{U: int32(i / n), V: int32(i % n)})
			}
		}
		got := check.Must(check.Must(stats.Of(timedGraph(n, rows, make([]int64, len(rows))), "")).PageRank(t.Context()))
		check.Near(t, name, floats.Distance(got, densePageRank(n, has), 1), 0, 1e-10)
	}
}

func TestTheStrongComponentsOfASparseGraphAreGonums(t *testing.T) {
	const n = 2000
	rng, peer := random.Seed(1).Rand(), simple.NewDirectedGraph()
	var rows []graph.Edge
	for u := range int32(n) {
		for range 3 { // Mostly near each other, so that there are many components of many sizes.
			if v := (u + n - 4 + rng.Int32N(9)) % n; v != u {
				rows = append(rows, graph.Edge{U: u, V: v})
				peer.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
			}
		}
	}
	got := check.Must(stats.Of(timedGraph(n, rows, make([]int64, len(rows))), "")).StrongComponents()
	for _, component := range topo.TarjanSCC(peer) {
		part := got.Of[component[0].ID()]
		check.Equal(t, "size", got.Sizes[part], len(component))
		for _, v := range component {
			check.Equal(t, "part", got.Of[v.ID()], part)
		}
	}
}

func TestARelationWithoutNodesHasASummary(t *testing.T) {
	checkValues(t, check.Must(stats.Summary(t.Context(), timedGraph(0, nil, nil))), map[string]float64{
		"edge_rows": 0, "strong_components": 0, "max_pagerank": math.NaN(), "triads_003": 0, "time_span": math.NaN(),
	})
}

func sortedMedian(numbers []float64) float64 {
	if len(numbers) == 0 {
		return math.NaN()
	}
	slices.Sort(numbers)
	return (numbers[(len(numbers)-1)/2] + numbers[len(numbers)/2]) / 2
}

// correlation is NaN if either list is constant.
func correlation(x, y []float64) float64 {
	if len(x) == 0 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return math.NaN()
	}
	return stat.Correlation(x, y, nil)
}

func TestARelationsSummaryFollowsItsDefinitions(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		s := sampleOf(testgraph.Events(t, 8, true), "")
		var reciprocated, pairs float64
		var outs, ins []float64
		for _, e := range s.pairs() {
			outs, ins = append(outs, s.OutDegrees()[e.U]), append(ins, s.InDegrees()[e.V])
			if e.U != e.V {
				pairs++
				reciprocated += float64(min(1, len(s.on(e.V, e.U))))
			}
		}
		burstiness := math.NaN()
		if gaps := s.NodeGaps(); len(gaps) > 1 {
			mean, deviation := stat.PopMeanStdDev(gaps, nil)
			burstiness = (deviation - mean) / (deviation + mean)
		}
		rows := float64(len(s.of.Edges))
		checkValues(t, check.Must(stats.Summary(t.Context(), s.g)), map[string]float64{
			"reciprocity":               reciprocated / pairs,
			"in_out_degree_correlation": correlation(s.OutDegrees(), s.InDegrees()),
			"out_in_assortativity":      correlation(outs, ins),
			"median_gap":                sortedMedian(s.NodeGaps()),
			"median_pair_gap":           sortedMedian(s.PairGaps()),
			"median_reply_time":         sortedMedian(s.ReplyTimes()),
			"reply_share":               float64(len(s.ReplyTimes())) / rows,
			"new_pair_share":            float64(len(s.pairs())) / rows,
			"burstiness":                burstiness,
			"edges":                     float64(s.g.NumEdges()),
		})
	})
}

func TestTheOrderOfRowsChangesNoStatistic(t *testing.T) {
	eachSample(t, func(t *rapid.T, s sample) {
		order := rapid.Permutation(table.AllRows(len(s.of.Edges))).Draw(t, "order")
		shuffled := check.Must(stats.Of(check.Must(s.g.WithRelation(s.of.Rows(order))), s.of.Name))
		got := check.Must(shuffled.Summary(t.Context(), stats.Options{}))
		want := check.Must(s.Summary(t.Context(), stats.Options{}))
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestSeveralSetsHaveNoSkeletonAndALinkCountsChildren(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Shop(t)
		link, makers := check.Must(g.Relation("items.maker")), check.Must(g.NodeSet("makers")).Nodes
		children := make([]float64, len(makers))
		for _, e := range link.Edges {
			children[slices.Index(makers, e.V)]++
		}
		check.Equal(t, "children", check.Must(stats.Of(g, link.Name)).Children(), children)
		summary, items := check.Must(stats.Summary(t.Context(), g)), len(check.Must(g.NodeSet("items")).Nodes)
		childless := floats.Count(func(count float64) bool { return count == 0 }, children)
		checkValues(t, summary, map[string]float64{
			"items.maker.edge_rows":              float64(items),
			"items.maker.rows_with_an_empty_end": float64(items - len(link.Edges)),
			"items.maker.childless_share":        float64(childless) / float64(len(makers)),
			"items.maker.mean_children":          float64(len(link.Edges)) / float64(len(makers)),
		})
		for key := range strings.FieldsSeq("transitivity ratings.triangles ratings.reciprocity follows.butterflies") {
			_, given := byKey(summary)[key]
			check.Equal(t, key+" is given", given, false)
		}
	})
}

// twoModes returns a relation from so many users, who come first, to items.
func twoModes(users, items int, rows []graph.Edge) *graph.Graph {
	nodes := make([]int32, users+items)
	for v := range nodes {
		nodes[v] = int32(v)
	}
	sets := []graph.NodeSet{{Name: "users", Nodes: nodes[:users]}, {Name: "items", Nodes: nodes[users:]}}
	bought := graph.Relation{Name: "bought", From: "users", To: "items", Edges: rows}
	return check.Must(check.Must(graph.New(len(nodes), nil)).WithRelations(sets, bought))
}

func TestASparseProjectionIsThatOfEveryTwoUsers(t *testing.T) {
	const users, items = 400, 300
	rng, rows := random.Seed(1).Rand(), make([]graph.Edge, 1500)
	for i := range rows {
		rows[i] = graph.Edge{U: rng.Int32N(users), V: users + rng.Int32N(items)}
	}
	g := twoModes(users, items, rows)
	var edges []graph.Edge
	var weights []float64
	butterflies := 0
	for u := range int32(users) {
		for v := range u {
			lacks := func(item int32) bool { return !g.HasEdge(int(v), int(item)) }
			if shared := len(slices.DeleteFunc(slices.Clone(g.Neighbors(int(u))), lacks)); shared > 0 {
				edges, weights = append(edges, graph.Edge{U: u, V: v}), append(weights, float64(shared))
				butterflies += shared * (shared - 1) / 2
			}
		}
	}
	want, got := check.Must(graph.NewWeighted(users, edges, weights)), check.Must(g.Project("", "users"))
	check.Equal(t, "projection", got.Digest(), want.Digest())
	triangles := check.Must(stats.CountTriangles(t.Context(), want))
	checkValues(t, check.Must(stats.Summary(t.Context(), g)), map[string]float64{
		"butterflies":                    float64(butterflies),
		"source_projection_edges":        float64(len(edges)),
		"source_projection_mean_weight":  stat.Mean(weights, nil),
		"source_projection_components":   float64(len(stats.Components(want).Sizes)),
		"source_projection_transitivity": check.Defined(triangles.Transitivity()),
	})
}

func TestAProjectionThatIsTooLargeSaysSo(t *testing.T) {
	oneItem := func(users int) *graph.Graph {
		rows := make([]graph.Edge, users)
		for u := range rows {
			rows[u] = graph.Edge{U: int32(u), V: int32(users)}
		}
		return twoModes(users, 1, rows)
	}
	counted := byKey(check.Must(stats.Summary(t.Context(), oneItem(3000))))
	check.Equal(t, "edges", check.Defined(counted["source_projection_edges"]), 3000*2999/2)
	check.Says(t, counted["source_projection_transitivity"].Reason(), "onto users has 4,498,500 edges")
	huge := oneItem(500_000)
	uncounted := byKey(check.Must(stats.Summary(t.Context(), huge)))
	check.Says(t, uncounted["source_projection_edges"].Reason(), "two billion")
	check.Fails(t, check.Err(huge.Project("", "users")), "do not fit in memory")
}

func TestStrengthGrowsAsAPowerOfDegree(t *testing.T) {
	paid := graph.Relation{Name: "paid", Directed: true, Weight: "amount"}
	amounts := table.Column{Name: "amount", Kind: table.Real}
	for u := range int32(6) {
		for v := range u {
			paid.Edges, amounts.Reals = append(paid.Edges, graph.Edge{U: u, V: v}), append(amounts.Reals, float64(3*u))
		}
	}
	paid.Table.Columns = []table.Column{amounts}
	g := check.Must(check.Must(graph.New(6, nil)).WithRelations(nil, paid))
	check.Equal(t, "strengths", check.Must(stats.Of(g, "")).InStrengths(), []float64{45, 42, 36, 27, 15, 0})
	checkValues(t, check.Must(stats.Summary(t.Context(), g)),
		map[string]float64{"out_strength_exponent": 2, "max_out_strength": 75})
	amounts.Reals[0] = -1
	check.Says(t, byKey(check.Must(stats.Summary(t.Context(), g)))["out_strength_exponent"].Reason(), "negative")
}

func TestRowsAreCountedByTheCalendar(t *testing.T) {
	var seconds []int64
	for _, text := range []string{
		"1969-12-28 23:59:59", "1969-12-29 00:00:00", "1970-01-31 09:30:00", "1970-03-01 00:00:00",
	} {
		seconds = append(seconds, check.Must(time.Parse(time.DateTime, text)).Unix())
	}
	g := timedGraph(2, []graph.Edge{{U: 0, V: 1}, {U: 0, V: 1}, {U: 1, V: 0}, {U: 0, V: 1}}, seconds)
	r := check.Must(stats.Of(g, ""))
	months, weeks := check.Must(r.Activity(stats.Month)), check.Must(r.Activity(stats.Week))
	check.Equal(t, "months", [][]int{months.Rows, months.NewPairs}, [][]int{{2, 1, 0, 1}, {1, 1, 0, 0}})
	check.Equal(t, "weeks", weeks.Rows, []int{1, 1, 0, 0, 0, 1, 0, 0, 0, 1})
	check.Equal(t, "names", []string{months.Name(0), weeks.Name(0)}, []string{"1969-12", "1969-12-22"})
	check.Equal(t, "years", check.Must(r.Activity(stats.Year)).Rows, []int{2, 2})
	check.Equal(t, "the usual period", check.Must(r.Activity("")).Period, stats.Day)
	check.Equal(t, "between others' bounds", r.ActivityBetween(months.Bounds[1:4]).Rows, []int{1, 0})
	check.Equal(t, "weekdays", r.RowsByWeekday(), []int{1, 0, 0, 0, 0, 1, 2})
	check.Equal(t, "hours", num.Pick(r.RowsByHour(), []int{0, 9, 23}, 0), []int{2, 1, 1})
	check.Fails(t, check.Err(r.Activity("50")), `"50" is not a period`)
}

func TestStepsHaveNoCalendarAndARowMayLackItsTime(t *testing.T) {
	steps := table.Column{
		Name: "step", Kind: table.Integer, Integers: []int64{-5, 0, 30, 3000},
		Missing: []bool{false, true, false, false},
	}
	g := check.Must(check.Must(graph.New(2, nil)).WithRelations(nil, graph.Relation{
		Name: "calls", Directed: true, Edges: []graph.Edge{{U: 0, V: 1}, {U: 1, V: 0}, {U: 0, V: 1}, {U: 0, V: 1}},
		Table: table.Table{Columns: []table.Column{steps}}, Clock: graph.Clock{Column: steps.Name},
	}))
	r := check.Must(stats.Of(g, ""))
	check.Equal(t, "the usual period", check.Must(r.Activity("")).Period, "100")
	check.Equal(t, "rows", check.Must(r.Activity("2000")).Rows, []int{1, 1, 1})
	check.Equal(t, "hours", r.RowsByHour(), nil)
	check.Fails(t, check.Err(r.Activity(stats.Day)), "are not dates")
	check.Fails(t, check.Err(r.Activity("0.001")), "span over 1,048,576 periods")
	checkValues(t, check.Must(stats.Summary(t.Context(), g)), map[string]float64{
		"rows_without_a_time": 1, "time_span": 3005, "motif_window": 10_000, "pair_motifs": 1, "reply_share": 0,
		"new_pair_share": 1.0 / 3, "reciprocity": 1,
	})
}

func TestCountsAreExactBeyond64Bits(t *testing.T) {
	const many = 5_000_000
	rows, seconds := slices.Repeat([]graph.Edge{{U: 0, V: 1}}, many), make([]int64, many)
	for row := range seconds {
		seconds[row] = int64(row)
	}
	want := num.Binomial(many, 3)
	motifs := check.Must(check.Must(stats.Of(timedGraph(2, rows, seconds), "")).Motifs(t.Context(), many*time.Second))
	check.Equal(t, "motifs", motifs.Counts()[slices.Index(motifs.Names(), "a→b a→b a→b")].String(), want.String())
	census := check.Must(check.Must(stats.Of(timedGraph(many, rows[:1], seconds[:1]), "")).Triads(t.Context()))
	check.Equal(t, "003", census.Counts()[0].String(), want.Sub(want, big.NewInt(many-2)).String())
}

// A walk through the busy pair for each of its triangles would take 10¹⁰ steps.
func TestABusyPairInManyTrianglesIsNotQuadratic(t *testing.T) {
	const many = 100_000
	var rows []graph.Edge
	var seconds []int64
	for i := range int32(many) {
		rows = append(rows, graph.Edge{U: 2 + i, V: 0}, graph.Edge{U: 0, V: 1}, graph.Edge{U: 1, V: 2 + i})
		seconds = append(seconds, 0, int64(1+i), many+1)
	}
	start, r := cpuSeconds(), check.Must(stats.Of(timedGraph(many+2, rows, seconds), ""))
	motifs := check.Must(r.Motifs(t.Context(), 2*many*time.Second))
	check.Equal(t, "cycles", motifs.Floats()[slices.Index(motifs.Names(), "a→b b→c c→a")], many*many)
	check.Equal(t, "it took under five seconds of CPU time", cpuSeconds()-start < 5, true)
}

func TestARelationIsTheSameOnAnyCoresAndStopsWithItsContext(t *testing.T) {
	g := conversations(40_000)
	sparse := timedGraph(40_000, g.Relations()[0].Edges, make([]int64, 40_000))
	check.SameOnAnyCores(t, "description", func() (texts []string) {
		for _, m := range check.Must(stats.Options{}.Summaries(t.Context(), g.WithName("a"), sparse)) {
			texts = append(texts, m.Value.String())
		}
		return texts
	})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r := check.Must(stats.Of(g, ""))
	for _, err := range []error{
		check.Err(r.Triads(ended)), check.Err(r.Motifs(ended, 0)), check.Err(r.PageRank(ended)),
		check.Err(r.Butterflies(ended)), check.Err(stats.Summary(ended, g)),
	} {
		check.Is(t, err, context.Canceled)
	}
	check.Fails(t, check.Err(r.Motifs(t.Context(), 3600)), "whole microseconds")
}

func TestGraphsSideBySideShareAWindow(t *testing.T) {
	rows := slices.Repeat([]graph.Edge{{U: 0, V: 1}}, 3)
	quick, slow := timedGraph(2, rows, []int64{0, 20, 40}), timedGraph(2, rows, []int64{0, 4000, 8000})
	check.Equal(t, "its own", check.Must(stats.Of(quick, "")).Window(), time.Minute)
	summaries := check.Must(stats.Options{}.Summaries(t.Context(), quick.WithName("quick"), slow))
	windows := summaries.Metric("motif_window")
	check.Equal(t, "the quick one's", check.Defined(windows[0].Value), 86400)
	check.Equal(t, "the slow one's", check.Defined(windows[1].Value), 86400)
}

func TestWhatSeesOnlyTheSkeletonSaysSo(t *testing.T) {
	var notices check.Notices
	ctx, g := progress.With(t.Context(), &notices), conversations(800)
	paper := check.Must(stats.Options{Set: stats.Paper}.Summary(ctx, g))
	check.Equal(t, "the paper's statistics", len(paper), len(stats.Paper.Metrics()))
	check.Must(stats.Top(ctx, g, stats.ByPageRank, 1))
	check.Must(stats.Options{}.Distributions(ctx, g))
	check.Says(t, notices.String(), "The set paper sees only", "PageRank sees only", "Each distribution sees only")
	summary := check.Must(stats.Summary(ctx, g))
	check.Equal(t, "its title", strings.HasPrefix(summary[len(summary)-1].Metric.Title, "Skeleton: "), true)
}
