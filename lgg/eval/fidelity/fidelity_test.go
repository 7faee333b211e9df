package fidelity_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func score(ctx context.Context, m eval.Measure, original, synthetic *graph.Graph, seed uint64) map[string]result.Value {
	values := map[string]result.Value{}
	for i, value := range check.Must(m.Score(ctx, original, synthetic, random.Seed(seed))) {
		values[m.Metrics()[i].Key] = value
	}
	return values
}

// number returns a value, or -1 if it is undefined.
func number(v result.Value) float64 {
	if x, ok := v.Float(); ok {
		return x
	}
	return -1
}

// denseMMD is the definition of MMD², or -1 if the kernel has no width.
func denseMMD(x, y [][]float64) float64 {
	var gaps []float64
	for i, a := range x {
		for _, b := range x[:i] {
			if gap := floats.Distance(a, b, 2); gap > 0 {
				gaps = append(gaps, gap)
			}
		}
	}
	if gaps == nil {
		return -1
	}
	slices.Sort(gaps)
	mean := func(x, y [][]float64) (sum float64) {
		for _, a := range x {
			for _, b := range y {
				sum += math.Exp(-math.Pow(floats.Distance(a, b, 2)/gaps[(len(gaps)-1)/2], 2) / 2)
			}
		}
		return sum / float64(len(x)*len(y))
	}
	return mean(x, x) + mean(y, y) - 2*mean(x, y)
}

func logDegrees(g *graph.Graph) (rows [][]float64) {
	for v := range g.NumNodes() {
		rows = append(rows, []float64{math.Log1p(float64(g.Degree(v)))})
	}
	return rows
}

func TestDegreeDistancesAgreeWithTheirDefinitions(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g, h := testgraph.Bare(r, 40), testgraph.Bare(r, 40)
		if g.NumNodes() == 0 || h.NumNodes() == 0 {
			return
		}
		var ks, area, gap float64
		for d := range 40 {
			for i, x := range []*graph.Graph{g, h} {
				counts := append(stats.DegreeCounts(x), make([]int, 40)...)
				gap += float64(1-2*i) * float64(counts[d]) / float64(x.NumNodes())
			}
			ks = max(ks, math.Abs(gap))
			area += math.Abs(gap) * math.Log(float64(d+2)/float64(d+1))
		}
		got := score(t.Context(), fidelity.Distributions{}, g, h, 1)
		check.Near(r, "KS, Wasserstein and MMD²",
			[]float64{number(got["degree_ks"]), number(got["degree_wasserstein"]), number(got["degree_mmd2"])},
			[]float64{ks, area, denseMMD(logDegrees(g), logDegrees(h))}, 1e-9)
	})
}

func TestBinningHardlyMovesMMD(t *testing.T) {
	graphs := []*graph.Graph{testgraph.Planted(900, 1), testgraph.Planted(700, 2)}
	var rows [2][][]float64
	for i, g := range graphs {
		for _, b := range check.Must(stats.Betweenness(t.Context(), g)) {
			rows[i] = append(rows[i], []float64{math.Log1p(float64(g.NumNodes()) * b)})
		}
	}
	got := score(t.Context(), fidelity.Distributions{}, graphs[0], graphs[1], 1)
	check.Near(t, "binned over dense", number(got["betweenness_mmd2"])/denseMMD(rows[0], rows[1]), 1, 0.01)
}

func TestRenumberingTheNodesMakesNoDistance(t *testing.T) {
	g := testgraph.Planted(200, 1)
	for key, value := range score(t.Context(), fidelity.Distributions{}, g, testgraph.WithShuffledNodes(g), 1) {
		check.Near(t, key, number(value), 0, 1e-12)
	}
}

// covers fails unless, for each metric, the sampled measure's interval holds the exact value for most seeds.
// With 95% intervals, 5 misses in 20 happen 3 times in 1,000.
func covers(t *testing.T, exact, sampled eval.Measure, g, h *graph.Graph) {
	t.Helper()
	misses, inexact := map[string]int{}, 0
	truths := score(t.Context(), exact, g, h, 0)
	for seed := range uint64(20) {
		for key, value := range score(t.Context(), sampled, g, h, seed) {
			low, high := value.Bounds()
			if truth := number(truths[key]); truth < low || truth > high {
				misses[key]++
			}
			if low < high {
				inexact++
			}
		}
	}
	for key, count := range misses {
		if count >= 5 {
			t.Errorf("the interval of %s missed %v in %d of 20 runs", key, truths[key], count)
		}
	}
	check.Equal(t, "something was estimated", inexact >= 20, true)
}

func TestIntervalsOfSampledDistancesHoldTheExactOnes(t *testing.T) {
	g, h := testgraph.Planted(600, 1), testgraph.Planted(500, 2)
	covers(t, fidelity.Distributions{Exact: true}, fidelity.Distributions{Sources: 128}, g, h)
}

func featureRows(g *graph.Graph) (rows [][]float64) {
	for v := range g.NumNodes() {
		rows = append(rows, nil)
		for _, x := range g.Features().Row(v) {
			rows[v] = append(rows[v], float64(x))
		}
	}
	return rows
}

// moved returns g with each feature x replaced by scale·x + shift.
func moved(g *graph.Graph, scale, shift float32) *graph.Graph {
	x := graph.NewMatrix(g.NumNodes(), g.Features().Cols)
	for i, value := range g.Features().Data {
		x.Data[i] = scale*value + shift
	}
	return check.Must(g.WithFeatures(x))
}

func TestFeatureMMDAgreesWithItsDefinitionFarFromTheOrigin(t *testing.T) {
	g, h := moved(testgraph.Planted(150, 1), 1, 1e4), moved(testgraph.Planted(90, 2), 1.5, 1e4)
	got := score(t.Context(), fidelity.Features{}, g, h, 1)["feature_mmd2"]
	check.Near(t, "MMD²", number(got), denseMMD(featureRows(g), featureRows(h)), 1e-6)
	low, high := got.Bounds()
	check.Equal(t, "exact", low, high)
}

func TestTheIntervalOfSampledFeaturesHoldsTheExactValue(t *testing.T) {
	g := testgraph.Planted(100, 1)
	covers(t, fidelity.Features{Exact: true}, fidelity.Features{}, g, moved(testgraph.Planted(3000, 2), 1.3, 0.1))
}

func TestClassDistancesByHand(t *testing.T) {
	labeled := func(literal string, classes []string, of ...int32) *graph.Graph {
		return check.Must(testgraph.Parse(literal).WithLabels(graph.Labels{Of: of, Classes: classes}))
	}
	g := labeled("a-b-c-d", []string{"x", "y"}, 0, 0, 1, 1)                         // xx, xy and yy.
	h := labeled("a-b-c-d-e", []string{"z", "y", "x"}, 1, 2, 1, 0, graph.Unlabeled) // xy twice, and yz.
	got := score(t.Context(), fidelity.Classes{}, g, h, 1)
	check.Near(t, "sizes", number(got["class_size_distance"]), 0.25, 1e-12)
	check.Near(t, "mixing", number(got["class_mixing_distance"]), 2.0/3, 1e-12)
}

func TestEveryPairOfCornerCasesIsMeasuredAndRanked(t *testing.T) {
	graphs := append(testgraph.Ladder(), testgraph.Planted(30, 1),
		moved(testgraph.Planted(30, 1), 0, 1).WithName("flat"), testgraph.Planted(1, 1).WithName("lone"))
	for _, g := range graphs {
		var rows result.Rows
		for _, h := range graphs {
			for _, m := range fidelity.Measures(stats.Options{Set: stats.Full}) {
				values := score(t.Context(), m, g, h, 1)
				for _, metric := range m.Metrics() {
					reason := values[metric.Key].Reason()
					if reason == "the result is not a finite number" || reason == "it was not measured" {
						t.Errorf("%s of %s against %s: %s", metric.Key, h.Name(), g.Name(), reason)
					}
					row := result.Row{Graph: g.Name(), Method: h.Name()}
					row.Metric, row.Value = metric, values[metric.Key]
					rows = append(rows, row)
					if h == g {
						row.Method = result.Original
						rows = append(rows, row)
					}
				}
			}
		}
		ranking := rows.Rankings()[0]
		check.Equal(t, "the best synthetic graph for "+g.Name(), ranking.Ranks[slices.Index(ranking.Methods, g.Name())],
			slices.Min(ranking.Ranks))
	}
}

func TestScoresDoNotDependOnTheCores(t *testing.T) {
	g, h := testgraph.Planted(400, 1), testgraph.Planted(300, 2)
	for _, m := range fidelity.Measures(stats.Options{Set: stats.Full, Sources: 200}) {
		check.SameOnAnyCores(t, m.Name(), func() string { return fmt.Sprint(score(t.Context(), m, g, h, 1)) })
	}
}
