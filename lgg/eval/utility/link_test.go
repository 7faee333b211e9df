package utility_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func complete(n int) *graph.Graph { return testgraph.Joined(n, func(int, int) bool { return true }) }

// Each bound is five standard deviations, which a fair split breaks once in 1.7 million.
func TestEdgesAreSplitFairly(t *testing.T) {
	g := complete(400)
	validation, test := utility.SplitEdges(g, random.Seed(1))
	near := func(what string, got int, p float64, of int) {
		check.Near(t, what, float64(got), p*float64(of), 5*math.Sqrt(p*(1-p)*float64(of)))
	}
	near("validation edges", len(validation), 0.05, g.NumEdges())
	near("test edges", len(test), 0.1, g.NumEdges())
	consecutive := 0
	for i := 1; i < len(test); i++ {
		if test[i] == (graph.Edge{U: test[i-1].U, V: test[i-1].V + 1}) {
			consecutive++
		}
	}
	near("test edges that follow one", consecutive, 0.1, len(test))
	_, again := utility.SplitEdges(g.WithoutEdges(test...), random.Seed(2))
	near("test edges of another seed among the rest", len(again), 0.1, g.NumEdges()-len(test))
}

func TestTestEdgesReachNeitherAGeneratorNorTheChoiceOfEpoch(t *testing.T) {
	g, src := testgraph.Planted(90, 1), random.Seed(1)
	link := utility.Link{Training: gnn.Options{Epochs: 15}}
	_, test := utility.SplitEdges(g, src)
	_, possible := utility.SplitEdges(complete(90), src)
	changed := check.Must(testgraph.Joined(90, func(u, v int) bool {
		pair := graph.Edge{U: int32(min(u, v)), V: int32(max(u, v))}
		return g.HasEdge(u, v) != (slices.Contains(test, pair) || u%9 == 0 && slices.Contains(possible, pair))
	}).WithFeatures(g.Features()))
	seen := func(g *graph.Graph) []string { return testgraph.EdgeList(link.Withhold(g, src)) }
	history := func(g *graph.Graph) result.History {
		return check.Must(link.Train(t.Context(), g, g, src)).Training.History
	}
	auc := func(g *graph.Graph) float64 { return check.Defined(check.Must(link.Score(t.Context(), g, g, src))[0]) }
	check.Equal(t, "what a generator sees", seen(changed), seen(g))
	check.Equal(t, "the baseline's training", history(changed), history(g))
	check.Equal(t, "the same score", auc(changed) == auc(g), false)
}

// With 600 pairs of each kind, a blind AUC has deviation 0.017; 0.085 is broken once in a million.
func TestLinksArePredictedOnlyWhereThereIsSomethingToLearn(t *testing.T) {
	g := testgraph.Planted(1500, 1)
	score := func(original, synthetic *graph.Graph) []float64 {
		return numbers(check.Must(utility.Link{}.Score(t.Context(), original, synthetic, random.Seed(1)))...)
	}
	// Knowing the classes would give an AUC of 0.77 against uniform pairs, and 0.55 against near ones.
	got := score(g, testgraph.Planted(1500, 2))
	if got[0] < 0.65 || got[1] < 0.6 || got[4] > got[0]-0.085 || got[6] > 0.3 {
		t.Errorf("from a good synthetic graph the scores are %.2f", got)
	}
	rng := random.Seed(3).Rand()
	noise := testgraph.Joined(1500, func(int, int) bool { return rng.IntN(1500) < 8 })
	noise = check.Must(noise.WithFeatures(g.Features()))
	check.Near(t, "AUC, AP and the two heuristics where edges are random", score(noise, noise)[:4],
		[]float64{0.5, 0.5, 0.5, 0.5}, 0.085)
}

func TestLinkPredictionOnTooLittleIsUndefined(t *testing.T) {
	featured := func(g *graph.Graph) *graph.Graph {
		return check.Must(g.WithFeatures(graph.NewMatrix(g.NumNodes(), 8)))
	}
	for phrase, g := range map[string]*graph.Graph{
		"no features":    complete(5),
		"fewer than 20":  featured(complete(5)),
		"more than half": featured(complete(20)),
		"at distance 2":  featured(testgraph.Joined(90, func(u, v int) bool { return u/5 == v/5 })),
	} {
		values := check.Must(utility.Link{}.Score(t.Context(), g, g, random.Seed(1)))
		check.Equal(t, "values", len(values), len(utility.Link{}.Metrics()))
		check.Says(t, values[len(values)-1].Reason(), phrase)
	}
}

// BenchmarkLinkPrediction trains the autoencoder at its published size, whose AUC and AP
// are 91.0 and 92.0 on Cora, and 89.5 and 89.9 on CiteSeer. Each figure is the mean of ten seeds.
func BenchmarkLinkPrediction(b *testing.B) {
	for _, name := range []string{"cora", "citeseer"} {
		b.Run(name, func(b *testing.B) {
			g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, name, "derived", name+"_public_split.npz"),
				graphio.Options{}))
			link := utility.Link{Training: gnn.Options{Hidden: 32, Epochs: 200}}
			scores := make([][]float64, len(link.Metrics()))
			for seed := range uint64(10) {
				for i, value := range check.Must(link.Score(b.Context(), g, g, random.Seed(seed))) {
					scores[i] = append(scores[i], 100*check.Defined(value))
				}
			}
			for i, metric := range link.Metrics() {
				b.ReportMetric(stat.Mean(scores[i], nil), metric.Key)
			}
		})
	}
}
