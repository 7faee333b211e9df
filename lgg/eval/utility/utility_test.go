package utility_test

import (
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
	check.Equal(t, "digest", check.Must(utility.ConcealLabels(t.Context(), testgraph.WithWrongTestLabels(g), random.Seed(1))).Digest(), shown.Digest())
	for _, v := range slices.Concat(g.Labeled(graph.Train), g.Labeled(graph.Validation)) {
		check.Equal(t, "a known label", shown.Label(v), g.Label(v))
	}
}

func TestTransferLearnsFromTheSyntheticGraphAndIsScoredOnTheOriginal(t *testing.T) {
	g, alike := testgraph.Planted(300, 1), testgraph.Planted(300, 2)
	score := func(original, synthetic *graph.Graph) result.Value {
		return check.Must(utility.Transfer{Model: gnn.SGC{}}.Score(t.Context(), original, synthetic, random.Seed(1)))[0]
	}
	misnamed := check.Must(alike.WithLabels(graph.Labels{Of: alike.Labels().Of, Classes: []string{"bee", "cat", "ant"}}))
	good, _ := score(g, alike).Float()
	misled, _ := score(g, misnamed).Float()
	misjudged, _ := score(testgraph.WithWrongTestLabels(g), alike).Float()
	if good < 0.85 || misled > 0.15 || misjudged > 0.15 {
		t.Errorf("%.2f from a good synthetic graph, %.2f from one with wrong classes, and %.2f against wrong test labels", good, misled, misjudged)
	}
	check.Says(t, score(testgraph.Parse("a-b"), alike).Reason(), "no labels")
}

func TestNativeAccuracyIsOnTheSyntheticGraphsOwnTestNodes(t *testing.T) {
	g, alike := testgraph.Planted(300, 1), testgraph.Planted(300, 2)
	score := func(synthetic *graph.Graph) []result.Value {
		return check.Must(utility.Transfer{Model: gnn.SGC{}}.Score(t.Context(), g, synthetic, random.Seed(1)))
	}
	right, wrong := score(alike), score(testgraph.WithWrongTestLabels(alike))
	check.Equal(t, "transfer, whatever the synthetic graph's test labels", wrong[0].String(), right[0].String())
	if native := numbers(t, right[1], wrong[1]); native[0] < 0.85 || native[1] > 0.15 {
		t.Errorf("the native accuracies with right and wrong test labels are %.2f", native)
	}
	untested := check.Must(alike.WithSplit(slices.Repeat([]graph.Role{graph.Train}, 300)))
	check.Says(t, score(untested)[1].Reason(), "no labelled test node")
	check.Says(t, score(check.Must(alike.WithFeatures(graph.Matrix{})))[0].Reason(), "no features")
}

func TestOtherFeaturesAreUndefinedAndNoError(t *testing.T) {
	g := testgraph.Planted(300, 1)
	narrow := check.Must(g.WithFeatures(graph.NewMatrix(300, 2)))
	for _, m := range []eval.Measure{utility.Transfer{}, utility.Link{}} {
		check.Says(t, check.Must(m.Score(t.Context(), g, narrow, random.Seed(1)))[0].Reason(), "8 features and the synthetic graph 2")
	}
}

func TestTransferIsByAGCNUnlessToldOtherwise(t *testing.T) {
	check.Equal(t, "metrics", utility.Transfer{}.Metrics(), utility.Transfer{Model: gnn.GCN{}}.Metrics())
}

func numbers(t *testing.T, values ...result.Value) (all []float64) {
	t.Helper()
	for _, value := range values {
		x, defined := value.Float()
		check.Equal(t, value.String(), defined, true)
		all = append(all, x)
	}
	return all
}

// A GCN on Cora's 140 training nodes is right for 81%, and the labeler knows 500 more.
func TestConcealedLabelsAreMostlyRightOnCora(t *testing.T) {
	testgraph.Data(t, "cora")
	g := check.Must(dataset.Open(t.Context(), "cora", graphio.Options{}))
	shown, tested := check.Must(utility.ConcealLabels(t.Context(), g, random.Seed(1))), g.Labeled(graph.Test)
	if right := len(slices.DeleteFunc(tested, func(v int) bool { return shown.Label(v) != g.Label(v) })); right < 820 {
		t.Errorf("%d of 1,000 test nodes are given their class", right)
	}
}
