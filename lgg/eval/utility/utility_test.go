package utility_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestMain(m *testing.M) { testxla.Main(m) }

func TestConcealedLabelsDoNotDependOnTestLabels(t *testing.T) {
	g := testgraph.Planted(300, 1)
	shown := check.Must(utility.ConcealLabels(t.Context(), g, random.Seed(1)))
	other := check.Must(utility.ConcealLabels(t.Context(), testgraph.WithWrongTestLabels(g), random.Seed(1)))
	check.Equal(t, "digest", other.Digest(), shown.Digest())
	for _, v := range slices.Concat(g.Labeled(graph.Train), g.Labeled(graph.Validation)) {
		check.Equal(t, "a known label", shown.Label(v), g.Label(v))
	}
}

// medians returns the median of each accuracy over eleven seeds, each with its own pair of graphs.
//
// One run can stop at a poor epoch. Of 100, two scored under 0.85 from a good synthetic graph, and at most one
// over 0.15 with either kind of wrong labels. At a rate of 3%, six of eleven do so three times in ten million.
func medians(t *testing.T, accuracies func(g, alike *graph.Graph, src random.Source) []result.Value) []float64 {
	t.Helper()
	var runs [][]float64
	for seed := range uint64(11) {
		values := accuracies(testgraph.Planted(300, 2*seed), testgraph.Planted(300, 2*seed+1), random.Seed(seed))
		runs = append(runs, numbers(values...))
	}
	middle := make([]float64, len(runs[0]))
	for i := range middle {
		slices.SortFunc(runs, func(a, b []float64) int { return cmp.Compare(a[i], b[i]) })
		middle[i] = runs[len(runs)/2][i]
	}
	return middle
}

func transfer(t *testing.T, original, synthetic *graph.Graph, src random.Source) []result.Value {
	t.Helper()
	return check.Must(utility.Transfer{Model: gnn.SGC{}}.Score(t.Context(), original, synthetic, src))
}

func TestTransferLearnsFromTheSyntheticGraphAndIsScoredOnTheOriginal(t *testing.T) {
	got := medians(t, func(g, alike *graph.Graph, src random.Source) []result.Value {
		misnamed := graph.Labels{Of: alike.Labels().Of, Classes: []string{"bee", "cat", "ant"}}
		return []result.Value{
			transfer(t, g, alike, src)[0],
			transfer(t, g, check.Must(alike.WithLabels(misnamed)), src)[0],
			transfer(t, testgraph.WithWrongTestLabels(g), alike, src)[0],
		}
	})
	if got[0] < 0.85 || got[1] > 0.15 || got[2] > 0.15 {
		t.Errorf("from a good synthetic graph, from one with wrong classes, and against wrong test labels: %.2f", got)
	}
	unlabeled := transfer(t, testgraph.Parse("a-b"), testgraph.Planted(300, 2), random.Seed(1))
	check.Says(t, unlabeled[0].Reason(), "no labels")
}

func TestNativeAccuracyIsOnTheSyntheticGraphsOwnTestNodes(t *testing.T) {
	native := medians(t, func(g, alike *graph.Graph, src random.Source) []result.Value {
		right, wrong := transfer(t, g, alike, src), transfer(t, g, testgraph.WithWrongTestLabels(alike), src)
		check.Equal(t, "transfer, whatever the synthetic test labels", check.Defined(wrong[0]), check.Defined(right[0]))
		return []result.Value{right[1], wrong[1]}
	})
	if native[0] < 0.85 || native[1] > 0.15 {
		t.Errorf("the native accuracies with right and wrong test labels are %.2f", native)
	}
	g, alike := testgraph.Planted(300, 1), testgraph.Planted(300, 2)
	untested := check.Must(alike.WithSplit(slices.Repeat([]graph.Role{graph.Train}, 300)))
	check.Says(t, transfer(t, g, untested, random.Seed(1))[1].Reason(), "no labelled test node")
	featureless := check.Must(alike.WithFeatures(graph.Matrix{}))
	check.Says(t, transfer(t, g, featureless, random.Seed(1))[0].Reason(), "no features")
}

func TestOtherFeaturesAreUndefinedAndNoError(t *testing.T) {
	g := testgraph.Planted(300, 1)
	narrow := check.Must(g.WithFeatures(graph.NewMatrix(300, 2)))
	for _, m := range []eval.Measure{utility.Transfer{}, utility.Link{}} {
		values := check.Must(m.Score(t.Context(), g, narrow, random.Seed(1)))
		check.Says(t, values[0].Reason(), "8 features and the synthetic graph 2")
	}
}

func TestTransferIsByAGCNUnlessToldOtherwise(t *testing.T) {
	check.Equal(t, "metrics", utility.Transfer{}.Metrics(), utility.Transfer{Model: gnn.GCN{}}.Metrics())
}

func numbers(values ...result.Value) (all []float64) {
	for _, value := range values {
		all = append(all, check.Defined(value))
	}
	return all
}

// A GCN on Cora's 140 training nodes is right for 81%, and the labeler knows 500 more.
func TestConcealedLabelsAreMostlyRightOnCora(t *testing.T) {
	testgraph.Data(t, "cora")
	g := check.Must(dataset.Open(t.Context(), "cora", graphio.Options{}))
	shown := check.Must(utility.ConcealLabels(t.Context(), g, random.Seed(1)))
	right := len(slices.DeleteFunc(g.Labeled(graph.Test), func(v int) bool { return shown.Label(v) != g.Label(v) }))
	if right < 820 {
		t.Errorf("%d of 1,000 test nodes are given their class", right)
	}
}
