package gnn_test

import (
	"context"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

var models = []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.GATv2{}, gnn.Cheb{}, gnn.SAGE{}, gnn.APPNP{}, gnn.GIN{}, gnn.GCNII{}}

func accuracy(t *testing.T, model gnn.Model, train, test *graph.Graph, seed uint64) float64 {
	t.Helper()
	classifier, err := gnn.Train(t.Context(), model, train, gnn.Options{}, random.Seed(seed))
	check.OK(t, err)
	return check.Must(classifier.Accuracy(t.Context(), test, graph.Test))
}

func TestGCNReachesEightyPerCentOnCora(t *testing.T) {
	g := check.Must(graphio.Read(t.Context(), testgraph.Data(t, "cora", "derived", "cora_public_split.npz"), graphio.Options{}))
	var scores []float64
	for seed := range uint64(10) {
		scores = append(scores, accuracy(t, gnn.GCN{}, g, g, seed+1))
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	if t.Logf("%.2f ± %.2f%%", 100*mean, 100*deviation); mean < 0.8 {
		t.Errorf("the mean of %.3f is under 0.8", scores)
	}
}

func TestEdgesHelpAlsoOnAGraphNotTrainedOn(t *testing.T) {
	train, test := testgraph.Planted(600, 1), testgraph.Planted(900, 2)
	blind := accuracy(t, gnn.MLP{}, train, test, 1)
	for _, model := range models[1:] {
		t.Run(model.Name(), func(t *testing.T) {
			t.Parallel()
			if got := accuracy(t, model, train, test, 1); blind < 0.55 || got < blind+0.15 {
				t.Errorf("it scores %.2f, and the MLP %.2f", got, blind)
			}
		})
	}
}

func TestTrainingDependsOnTheSeedAndNotOnTestLabels(t *testing.T) {
	g := testgraph.Planted(90, 1)
	posteriors := func(g *graph.Graph, seed uint64) []float32 {
		classifier := check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 30}, random.Seed(seed)))
		return check.Must(classifier.Posteriors(t.Context(), g)).Data
	}
	check.Equal(t, "with other test labels", posteriors(testgraph.WithWrongTestLabels(g), 1), posteriors(g, 1))
	check.Equal(t, "the same under another seed", slices.Equal(posteriors(g, 2), posteriors(g, 1)), false)
}

// XLA's CPU plugin, left to itself, would answer with the weights of the classifier before.
func TestClassifiersThatShareAProgramKeepTheirOwnWeights(t *testing.T) {
	g := testgraph.Planted(2700, 1)
	wide := graph.NewMatrix(2700, 1400) // It takes a product of this size.
	for v := range wide.Rows {
		copy(wide.Row(v), g.Features().Row(v))
	}
	g = check.Must(g.WithFeatures(wide))
	var classifiers []*gnn.Classifier
	for seed := range uint64(2) {
		classifiers = append(classifiers, check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 20}, random.Seed(seed))))
	}
	for round := range 40 {
		c := classifiers[round%2]
		check.Near(t, "validation accuracy", check.Must(c.Accuracy(t.Context(), g, graph.Validation)), c.Training.Epochs[c.Training.Best].ValidationScore, 1e-6)
	}
}

func TestAnImputerNeverSeesWhatItGuesses(t *testing.T) {
	g := testgraph.Planted(90, 1)
	imputer := check.Must(gnn.TrainImputer(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 10}, random.Seed(1)))
	x := g.Features()
	x.Data = slices.Clone(x.Data)
	x.Row(7)[0] = 1000
	changed := check.Must(g.WithFeatures(x))
	check.Equal(t, "guess", check.Must(imputer.Impute(t.Context(), changed, []int{7})), check.Must(imputer.Impute(t.Context(), g, []int{7})))
}

type misshapen struct{}

func (misshapen) Name() string                                  { return "misshapen" }
func (misshapen) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor { return net.Linear(x, net.Outputs+1) }

func TestWhatCannotBeTrainedIsAnError(t *testing.T) {
	g := testgraph.Planted(60, 1)
	train := func(ctx context.Context, model gnn.Model, g *graph.Graph, options gnn.Options) error {
		return check.Err(gnn.Train(ctx, model, g, options, random.Seed(1)))
	}
	ctx := t.Context()
	ended, cancel := context.WithCancel(ctx)
	cancel()
	huge := check.Must(g.WithFeatures(graph.Matrix{Rows: 60, Cols: 8, Data: slices.Repeat([]float32{3e38}, 480)}))
	for phrase, err := range map[string]error{
		"no labels":       train(ctx, gnn.GCN{}, testgraph.Parse("a-b"), gnn.Options{}),
		"no features":     train(ctx, gnn.GCN{}, check.Must(g.WithFeatures(graph.Matrix{})), gnn.Options{}),
		"dropout must be": train(ctx, gnn.GCN{}, g, gnn.Options{Dropout: new(1.0)}),
		"no scaling":      train(ctx, gnn.GCN{}, g, gnn.Options{Scaling: "log"}),
		"the loss is":     train(ctx, gnn.GCN{}, huge, gnn.Options{Scaling: gnn.ScaleNone}),
		"misshapen: ":     train(ctx, misshapen{}, g, gnn.Options{}),
		"canceled":        train(ended, gnn.GCN{}, g, gnn.Options{}),
	} {
		check.Fails(t, err, phrase)
	}
}
