package gnn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Each of the 30 bounds is five standard errors, so a fair sampler breaks one once in 50,000.
func TestASampledRowOfTheMatrixIsUnbiased(t *testing.T) {
	const draws = 4000
	g, rng := denseCases()[1], random.Seed(1).Rand()
	s := sampler{whole: check.Must(wholeView(g)), fanout: 5, hops: 1}
	entries := graph.NewMatrix(g.NumNodes(), draws)
	for draw := range draws {
		v := s.around([]int{0}, rng)
		columns, values := v.matrix(gcnPropagation).Row(0)
		check.Equal(t, "entries, with the loop", len(columns), 6)
		for k, j := range columns {
			entries.Row(v.nodes[j])[draw] = values[k]
		}
	}
	for v, want := range denseGCNPropagation(adjacency(g)).RawRowView(0) {
		mean, deviation := stat.MeanStdDev(widen(entries.Row(v)), nil)
		check.Near(t, "mean entry", mean, want, 1e-7+5*deviation/math.Sqrt(draws))
	}
}

func TestASampleOfAllNeighborsTrainsAsTheWholeGraphDoes(t *testing.T) {
	g, options := testgraph.Planted(90, 1), Options{Epochs: 5, Dropout: new(0.0)}
	whole := check.Must(Train(t.Context(), GCN{}, g, options, random.Seed(1))).Training.Epochs
	options.Batch, options.Fanout = 90, 90
	for i, sampled := range check.Must(Train(t.Context(), GCN{}, g, options, random.Seed(1))).Training.Epochs[:4] {
		// In batches validation follows the step, and on the whole graph it comes before.
		check.Near(t, "losses", []float64{sampled.TrainLoss, sampled.ValidationLoss},
			[]float64{whole[i].TrainLoss, whole[i+1].ValidationLoss}, 1e-5)
	}
}

func TestAGraphTooLargeForOneStepIsSampled(t *testing.T) {
	defer func(old float64) { wholeGraphLimit = old }(wholeGraphLimit)
	wholeGraphLimit = 1000
	g, options := testgraph.Planted(2400, 1), Options{Epochs: 10, Fanout: 5}
	var heard check.Notices
	c := check.Must(Train(progress.With(t.Context(), &heard), GCN{}, g, options, random.Seed(1)))
	check.Says(t, heard.String(), "sampled neighbourhoods")
	accuracy := check.Must(c.Accuracy(t.Context(), g, graph.Test))
	if accuracy < 0.85 || c.Training.Batch != defaultBatch || c.Training.Compiled > 4 {
		t.Errorf("the accuracy is %.2f, from batches of %d and %d programs", accuracy, c.Training.Batch,
			c.Training.Compiled)
	}
	other := check.Must(Train(t.Context(), GCN{}, testgraph.WithWrongTestLabels(g), options, random.Seed(1)))
	check.Equal(t, "the same weights with other test labels", slices.Equal(other.weights, c.weights), true)
}

// BenchmarkRedditsSize trains GraphSAGE for one epoch on a made-up graph, and tests it.
// Run it alone: the peak memory is that of the whole process, making the graph included.
func BenchmarkRedditsSize(b *testing.B) {
	g := check.Must(madeup.Reddit.Graph())
	c := check.Must(Train(b.Context(), SAGE{}, g, Options{Epochs: 1}, random.Seed(1)))
	b.ReportMetric(100*check.Must(c.Accuracy(b.Context(), g, graph.Test)), "%")
	b.ReportMetric(float64(c.Training.PerEpoch()), "ns/op")
	b.ReportMetric(float64(g.NumEdges()), "edges")
	b.ReportMetric(float64(c.Training.Batch), "batch")
	peak := float64(check.Must(sys.PeakMemory())) / 1e9
	b.ReportMetric(peak, "GB")
	if peak > 12 {
		b.Errorf("it took %.1f GB", peak)
	}
}
