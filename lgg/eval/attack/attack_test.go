package attack

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestMain(m *testing.M) { testxla.Main(m) }

func score(t *testing.T, measure eval.Measure, original, synthetic *graph.Graph) float64 {
	t.Helper()
	values, err := measure.Score(t.Context(), original, synthetic, random.Seed(1))
	check.OK(t, err)
	return check.Defined(values[0])
}

func TestAttacksSucceedOnlyWhereThereIsSomethingToLearn(t *testing.T) {
	g := testgraph.Planted(1500, 1)
	noise := testgraph.WithShuffledNodes(g)
	// With 600 pairs of each kind, a blind AUC has deviation 0.017; 0.085 is broken once in a million.
	check.Near(t, "AUC where edges are random", score(t, Edge{}, noise, noise), 0.5, 0.085)
	if auc := score(t, Edge{}, g, g); auc < 0.65 {
		t.Errorf("the Self Attack's AUC is %.3f", auc)
	}
	// Knowing the class would explain 9% of the variance.
	self, blind := score(t, Attribute{}, g, g), score(t, Attribute{}, noise, noise)
	if self > 0.98 || blind < 0.995 || blind > 1.05 {
		t.Errorf("the MSE is %.3f, and %.3f where edges are random", self, blind)
	}
}

func TestAttacksOnTooLittleAreUndefined(t *testing.T) {
	bare, tiny := testgraph.Parse("a-b"), testgraph.Planted(6, 1)
	check.Says(t, check.Must(Attribute{}.Score(t.Context(), bare, bare, random.Seed(1)))[0].Reason(), "no features")
	check.Says(t, check.Must(Edge{}.Score(t.Context(), tiny, tiny, random.Seed(1)))[0].Reason(), "fewer than 20")
}

func TestDistancesAreSciPys(t *testing.T) {
	check.Near(t, "distances", distances([]float32{0.5, 0.25, 0.25, 0}, []float32{0.125, 0.75, 0.125, 0}),
		[8]float64{0.403960439, 0.637377439, 0.40625, 0.849244328, 0.5, 1, 1.43333333, 0.5}, 1e-8)
}

func TestOtherFeaturesAreUndefinedAndNoError(t *testing.T) {
	g := testgraph.Planted(300, 1)
	narrow := check.Must(g.WithFeatures(graph.NewMatrix(300, 2)))
	for _, m := range Measures(Options{Paper: true}) {
		values := check.Must(m.Score(t.Context(), g, narrow, random.Seed(1)))
		check.Says(t, values[0].Reason(), "features are not the original's")
	}
}
