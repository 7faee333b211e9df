package edge_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestMain(m *testing.M) { testxla.Main(m) }

var (
	src     = random.Seed(1)
	brief   = gnn.Options{Epochs: 80, LearningRate: 0.05}
	ratings = edge.Column{Relation: "ratings", Name: "rating"}
)

// changed returns g with its ratings changed. The function may write to their edges and their first column.
func changed(g *graph.Graph, change func(r *graph.Relation, values []float64)) *graph.Graph {
	r := check.Must(g.Relation("ratings"))
	r = r.Rows(table.AllRows(len(r.Edges)))
	change(&r, r.Table.Columns[0].Reals)
	return check.Must(g.WithRelation(r))
}

func untimed(g *graph.Graph) *graph.Graph {
	return changed(g, func(r *graph.Relation, _ []float64) { r.Clock = graph.Clock{} })
}

func scoresOf(t *testing.T, task edge.Task, trainedOn, testedOn *graph.Graph) edge.Scores {
	t.Helper()
	model := check.Must(task.Train(t.Context(), task.Withhold(trainedOn, src), brief, src))
	return check.Must(model.Test(t.Context(), testedOn, src))
}

func between(t *testing.T, s edge.Scores, predictor, metric string, low, high float64) {
	t.Helper()
	if x := check.Defined(s.Value(predictor, metric)); x < low || x > high {
		t.Errorf("%s of %s for %s is %.3f, and not from %v to %v", metric, predictor, s.Subject, x, low, high)
	}
}

// Half of a rating's variance is its user's, and half its item's.
func TestAColumnsModelTransfersAndBeatsTheBaselines(t *testing.T) {
	g, other := testgraph.Market(150, 1), testgraph.Market(150, 2).Shuffled(src)
	for _, s := range []edge.Scores{scoresOf(t, ratings, g, other), scoresOf(t, ratings, untimed(g), untimed(other))} {
		between(t, s, "model", "r2", 0.75, 1)
		between(t, s, "source", "r2", 0.15, 0.6)
		between(t, s, "overall", "r2", -0.1, 0)
	}
	signs := ratings
	signs.As = edge.Sign
	s := scoresOf(t, signs, g, other)
	between(t, s, "model", "accuracy", 0.78, 1)
	between(t, s, "model", "auc", 0.85, 1)
	between(t, s, "overall", "balanced_accuracy", 0.5, 0.5)
}

// A feature that held a row's own value would give an R² near 1.
func TestNothingPredictsNoise(t *testing.T) {
	rng := src.Rand()
	g := changed(testgraph.Market(150, 1), func(_ *graph.Relation, values []float64) {
		for row := range values {
			values[row] = rng.NormFloat64()
		}
	})
	for _, g := range []*graph.Graph{g, untimed(g)} {
		between(t, scoresOf(t, ratings, g, g), "model", "r2", -0.2, 0.05)
	}
}

func TestWhatIsLeftDoesNotDependOnTheTestRows(t *testing.T) {
	market := testgraph.Market(150, 1)
	for _, c := range []struct {
		task edge.Task
		g    *graph.Graph
	}{{ratings, market}, {ratings, untimed(market)}, {edge.Future{Relation: "ratings"}, market}} {
		left := c.task.Withhold(c.g, src)
		kept, all := check.Must(left.Relation("ratings")), check.Must(c.g.Relation("ratings"))
		check.Near(t, "share left", float64(len(kept.Edges))/float64(len(all.Edges)), 0.85, 0.04)
		other := changed(c.g, func(r *graph.Relation, values []float64) {
			for row, value := range values {
				if slices.Contains(kept.Table.Columns[0].Reals, value) {
					continue
				}
				values[row] = 99
				if r.Timed() && r.Times()[row] <= slices.Max(kept.Times()) {
					t.Errorf("row %d is for testing, and is not later than all that are left", row)
				} else if !r.Timed() && slices.Contains(kept.Edges, r.Edges[row]) {
					t.Errorf("row %d is for testing, and another of its pair is left", row)
				}
			}
		})
		check.Equal(t, "digest", c.task.Withhold(other, src).Digest(), left.Digest())
	}
}

func TestAModelPredictsANewRow(t *testing.T) {
	g := testgraph.Market(150, 1)
	model := check.Must(ratings.Train(t.Context(), g, brief, src)).(*edge.ColumnModel)
	quality := g.NodeSets()[1].Table.Columns[1].Reals
	worst, best := slices.Index(quality, slices.Min(quality)), slices.Index(quality, slices.Max(quality))
	got := check.Must(model.Predict(t.Context(), g, []graph.Edge{{V: int32(150 + worst)}, {V: int32(150 + best)}}))
	check.Near(t, "difference", got.Reals[1]-got.Reals[0], quality[best]-quality[worst], 1.5)
	check.Fails(t, check.Err(model.Predict(t.Context(), g, []graph.Edge{{V: 1}})), "not of users and items")
}

// calls has 4,000 rows among 300 people, each of which is what next makes of those before.
func calls(next func(earlier []graph.Edge) graph.Edge) *graph.Graph {
	r, times := graph.Relation{Name: "calls", Directed: true}, table.Column{Name: "time", Kind: table.Integer}
	for row := range 4000 {
		r.Edges, times.Integers = append(r.Edges, next(r.Edges)), append(times.Integers, int64(row/3))
	}
	r.Table.Columns, r.Clock = []table.Column{times}, graph.Clock{Column: "time"}
	return check.Must(check.Must(graph.New(300, nil)).WithRelations(nil, r))
}

// answered has calls of which most return one from the batch before, which EdgeBank cannot see.
func answered(seed uint64, share float64) *graph.Graph {
	rng := random.Seed(seed).Rand()
	return calls(func(earlier []graph.Edge) graph.Edge {
		if len(earlier) >= 250 && rng.Float64() < share {
			e := earlier[len(earlier)-250]
			return graph.Edge{U: e.V, V: e.U}
		}
		return graph.Edge{U: rng.Int32N(300), V: rng.Int32N(300)}
	})
}

func TestTheFuturesModelTransfersAndBeatsEdgeBank(t *testing.T) {
	other := answered(2, 0.6)
	model := check.Must(edge.Future{}.Train(t.Context(), answered(1, 0.6), brief, src)).(*edge.FutureModel)
	s := check.Must(model.Test(t.Context(), other, src))
	between(t, s, "model", "auc", 0.75, 0.87) // The best is about 0.6 + 0.4/2.
	between(t, s, "edgebank", "auc", 0.6, 0.73)
	between(t, s, "edgebank", "historical_auc", 0.13, 0.25)
	e := other.Relations()[0].Edges[3850]
	got := check.Must(model.Predict(t.Context(), other, []graph.Edge{{U: e.V, V: e.U}, {U: e.V, V: e.V}}))
	if got[0] < 0.5 || got[1] > 0.5 {
		t.Errorf("a reply that is due and a new pair score %v", got)
	}
}

// The bound is five standard errors of an AUC on 600 rows, which is broken once in a million runs.
func TestNothingPredictsRandomCalls(t *testing.T) {
	g, margin := answered(1, 0), 5/math.Sqrt(6*600)
	between(t, scoresOf(t, edge.Future{}, g, g), "model", "auc", 0.5-margin, 0.5+margin)
}

// The references are from the protocol of EdgeBank's own code, written apart in NumPy.
func TestEdgeBankScoresAsItsProtocolSaysOnCollegeMessages(t *testing.T) {
	g := realtyped.Open(t, "collegemsg")
	model := check.Must(edge.Future{}.Train(t.Context(), answered(1, 0.6), gnn.Options{Epochs: 1}, src))
	s := check.Must(model.Test(t.Context(), g, src))
	between(t, s, "edgebank", "ap", 0.764-0.006, 0.764+0.006)
	between(t, s, "edgebank_window", "ap", 0.758-0.006, 0.758+0.006)
}

func TestAnUnfitGraphIsRefusedWithItsReason(t *testing.T) {
	g := testgraph.Market(40, 1)
	atOnce := changed(g, func(r *graph.Relation, _ []float64) { clear(r.Table.Columns[1].Integers) })
	for phrase, c := range map[string]struct {
		task edge.Task
		g    *graph.Graph
	}{
		"so name one":             {edge.Future{}, g},
		"is a plain graph":        {edge.Future{}, g.Plain()},
		"has no times":            {edge.Future{Relation: "knows"}, g},
		"is a link":               {edge.Future{Relation: "items.maker"}, g},
		"too few different times": {edge.Future{Relation: "ratings"}, atOnce},
		`no column "stars"`:       {edge.Column{Relation: "ratings", Name: "stars"}, g},
		"by which they are split": {edge.Column{Relation: "ratings", Name: "time"}, g},
		`no kind "size"`:          {edge.Column{Relation: "ratings", Name: "rating", As: "size"}, g},
	} {
		err := c.task.Check(c.g, src)
		check.Fails(t, err, phrase)
		check.Equal(t, "is an UnfitError", errors.As(err, new(edge.UnfitError)), true)
	}
}
