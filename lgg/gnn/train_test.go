package gnn_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

var models = []gnn.Model{
	gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.GATv2{}, gnn.Cheb{}, gnn.SAGE{}, gnn.APPNP{}, gnn.GIN{},
	gnn.GCNII{},
}

func accuracy(t *testing.T, model gnn.Model, train, test *graph.Graph, seed uint64) float64 {
	t.Helper()
	classifier, err := gnn.Train(t.Context(), model, train, gnn.Options{}, random.Seed(seed))
	check.OK(t, err)
	return check.Must(classifier.Accuracy(t.Context(), test, graph.Test))
}

func TestGCNReachesEightyPerCentOnCora(t *testing.T) {
	g := check.Must(graphio.Read(t.Context(), testgraph.Data(t, "cora", "derived", "cora_public_split.npz"),
		graphio.Options{}))
	var scores []float64
	for seed := range uint64(10) {
		scores = append(scores, accuracy(t, gnn.GCN{}, g, g, seed+1))
	}
	mean, deviation := stat.MeanStdDev(scores, nil)
	t.Logf("%.2f ± %.2f%%", 100*mean, 100*deviation)
	if mean < 0.8 {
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

func TestClassifiersThatShareAProgramKeepTheirOwnWeights(t *testing.T) {
	g := testgraph.Planted(2700, 1)
	wide := graph.NewMatrix(2700, 1400)
	for v := range wide.Rows {
		copy(wide.Row(v), g.Features().Row(v))
	}
	g = check.Must(g.WithFeatures(wide))
	var classifiers []*gnn.Classifier
	for seed := range uint64(2) {
		classifiers = append(classifiers,
			check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 20}, random.Seed(seed))))
	}
	for round := range 40 {
		c := classifiers[round%2]
		got := check.Must(c.Accuracy(t.Context(), g, graph.Validation))
		check.Near(t, "validation accuracy", got, c.Training.Epochs[c.Training.Best].ValidationScore, 1e-6)
	}
}

func TestAnImputerNeverSeesWhatItGuesses(t *testing.T) {
	g := testgraph.Planted(90, 1)
	imputer := check.Must(gnn.TrainImputer(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 10}, random.Seed(1)))
	x := g.Features()
	x.Data = slices.Clone(x.Data)
	x.Row(7)[0] = 1000
	changed := check.Must(g.WithFeatures(x))
	check.Equal(t, "guess", check.Must(imputer.Impute(t.Context(), changed, []int{7})),
		check.Must(imputer.Impute(t.Context(), g, []int{7})))
}

func TestOneProgramServesEverySeedAndSimilarGraph(t *testing.T) {
	compiled := func(g *graph.Graph, seed uint64, rate float64) int {
		return check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Hidden: 7, Epochs: 2, LearningRate: rate},
			random.Seed(seed))).Training.Compiled
	}
	check.Equal(t, "at first", compiled(testgraph.Planted(1000, 1), 1, 0.01), 1)
	check.Equal(t, "for another graph, seed and rate", compiled(testgraph.Planted(1020, 2), 2, 0.1), 0)
}

// Each training puts 8 MB on the device, so a leak would add over 600 MB.
func TestMemoryStaysLevelOverAHundredTrainings(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	g := testgraph.Planted(2000, 1)
	g = check.Must(g.WithFeatures(graph.Matrix{
		Rows: 2000, Cols: 500, Data: slices.Repeat(g.Features().Data, 63)[:2000*500],
	}))
	var megabytes []int
	for seed := range uint64(100) {
		classifier := check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 2}, random.Seed(seed)))
		check.Must(classifier.Accuracy(t.Context(), g, graph.Test))
		var size, pages int
		check.Must(fmt.Sscan(string(check.Must(os.ReadFile("/proc/self/statm"))), &size, &pages))
		megabytes = append(megabytes, pages*os.Getpagesize()/1e6)
	}
	early, late := slices.Max(megabytes[10:20]), slices.Max(megabytes[90:])
	t.Logf("%d MB after 20 trainings, and %d MB after 100", early, late)
	if late > early+100 {
		t.Errorf("memory grew: %v", megabytes)
	}
}

func TestTrainingsAtOnceMatchThoseInTurn(t *testing.T) {
	g := testgraph.Planted(90, 1)
	train := func(seed int) []float32 {
		classifier := check.Must(gnn.Train(t.Context(), gnn.GCN{}, g, gnn.Options{Epochs: 20},
			random.Seed(uint64(seed))))
		return check.Must(classifier.Posteriors(t.Context(), g)).Data
	}
	var together [4][]float32
	var wg sync.WaitGroup
	for seed := range together {
		wg.Go(func() { together[seed] = train(seed) })
	}
	wg.Wait()
	for seed, posteriors := range together {
		check.Equal(t, "posteriors", posteriors, train(seed))
	}
}

func TestAwkwardGraphsGiveSensibleClassifiers(t *testing.T) {
	g := testgraph.Planted(600, 1)
	relabeled := func(class func(v int) int32) *graph.Graph {
		labels := graph.Labels{Classes: []string{"ant", "bee", "cat"}}
		for v := range g.NumNodes() {
			labels.Of = append(labels.Of, class(v))
		}
		return check.Must(g.WithLabels(labels))
	}
	halfLabeled := relabeled(func(v int) int32 { return []int32{int32(v % 3), graph.Unlabeled}[v%2] })
	loner := relabeled(func(v int) int32 { return []int32{0, 1, graph.Unlabeled}[v%3] })
	loner.Labels().Of[g.Labeled(graph.Train)[0]] = 2
	for name, g := range map[string]*graph.Graph{"half the labels missing": halfLabeled, "a class of one node": loner} {
		if got := accuracy(t, gnn.GCN{}, g, g, 1); got < 0.85 {
			t.Errorf("with %s the accuracy is %.2f", name, got)
		}
	}
	blank := check.Must(g.WithFeatures(graph.NewMatrix(600, 8)))
	for _, scaling := range []gnn.Scaling{gnn.ScaleLarge, gnn.ScaleStandard, gnn.ScaleRows} {
		classifier := check.Must(gnn.Train(t.Context(), gnn.MLP{}, blank, gnn.Options{Scaling: scaling},
			random.Seed(1)))
		check.Equal(t, "the largest class predicted from zeros",
			slices.Max(check.Must(classifier.Predict(t.Context(), blank)).Sizes()), 600)
	}
}

type misshapen struct{}

func (misshapen) Name() string                                  { return "misshapen" }
func (misshapen) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor { return net.Linear(x, net.Outputs+1) }

// A fickle model asks for a bias only the first time.
type fickle struct{ asked bool }

func (*fickle) Name() string { return "fickle" }

func (m *fickle) Forward(net *gnn.Net, x gnn.Tensor) gnn.Tensor {
	out := net.Linear(x, net.Outputs)
	if m.asked {
		return out
	}
	m.asked = true
	return net.Bias(out)
}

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
		`scaling "ln"`:    gnn.Options{Scaling: "ln"}.Check(),
		"the loss is":     train(ctx, gnn.GCN{}, huge, gnn.Options{Scaling: gnn.ScaleNone}),
		"of the 8 heads":  train(ctx, gnn.GAT{}, g, gnn.Options{Hidden: 12}),
		"alpha must be":   train(ctx, gnn.APPNP{Alpha: 2}, g, gnn.Options{}),
		"same weights":    train(ctx, new(fickle), g, gnn.Options{}),
		"misshapen: ":     train(ctx, misshapen{}, g, gnn.Options{}),
	} {
		check.Fails(t, err, phrase)
	}
	check.Is(t, train(ended, gnn.GCN{}, g, gnn.Options{}), context.Canceled)
}
