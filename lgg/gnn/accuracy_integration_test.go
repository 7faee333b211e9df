//go:build integration

package gnn_test

import (
	"flag"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

var accuracySeeds = flag.Int("seeds", 10, "the seeds of each accuracy")

// A recipe is how a model was trained for its published accuracy. If that is 0, PyG's takes its place.
type recipe struct {
	model     gnn.Model
	options   gnn.Options
	published float64
}

func recipes(name string) []recipe {
	plain, narrow := gnn.Options{Epochs: 200}, gnn.Options{Hidden: 16, InputDropout: 0.5, Epochs: 200, Patience: 200}
	attentive := gnn.Options{Dropout: new(0.6), InputDropout: 0.6, LearningRate: 0.005, Epochs: 1000, Patience: 100}
	deep := gnn.Options{Dropout: new(0.6), InputDropout: 0.6, Epochs: 1500, Patience: 100}
	return append(map[string][]recipe{
		"cora": {
			{gnn.SGC{}, gnn.Options{Layers: 3, LearningRate: 0.1, Epochs: 200}, 81.0},
			{gnn.GCN{}, narrow, 81.5},
			{gnn.GAT{AttentionDropout: 0.6}, attentive, 83.0},
			{gnn.GATv2{AttentionDropout: 0.6}, attentive, 83.0}, // GAT's figures.
			{gnn.Cheb{Terms: 3}, narrow, 81.2},
			{gnn.GCNII{Depth: 16}, deep, 85.5},
		},
		"citeseer": {
			{gnn.SGC{}, gnn.Options{LearningRate: 0.1, WeightDecay: new(5e-3), Epochs: 200}, 71.9},
			{gnn.GCN{}, narrow, 70.3},
			{gnn.GAT{AttentionDropout: 0.6}, attentive, 72.5},
			{gnn.GATv2{AttentionDropout: 0.6}, attentive, 72.5},
			{gnn.Cheb{}, narrow, 69.8},
			{gnn.GCNII{Depth: 16}, deep, 73.4},
		},
	}[name], recipe{gnn.MLP{}, plain, 0}, recipe{gnn.SAGE{}, plain, 0}, recipe{gnn.APPNP{}, plain, 0},
		recipe{gnn.GIN{}, plain, 0})
}

// BenchmarkAccuracy trains on the public splits with normalised rows, and fails
// if a mean is over 1.5 points from its reference. The seeds are fixed.
func BenchmarkAccuracy(b *testing.B) {
	for _, name := range []string{"cora", "citeseer"} {
		for _, r := range recipes(name) {
			b.Run(name+"/"+r.model.Name(), func(b *testing.B) {
				g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, name, "derived", name+"_public_split.npz"),
					graphio.Options{}))
				r.options.Scaling = gnn.ScaleRows
				var scores []float64
				for seed := range uint64(*accuracySeeds) {
					classifier := check.Must(gnn.Train(b.Context(), r.model, g, r.options, random.Seed(seed)))
					scores = append(scores, 100*check.Must(classifier.Accuracy(b.Context(), g, graph.Test)))
				}
				reference, source := r.published, "published"
				if reference == 0 {
					options := settings.Assignments(r.options)
					peer := trainInPyG(b, r.model.Name(), saved(b, g), *accuracySeeds, options...)
					reference, source = 100*peer.Accuracy, "pyg"
				}
				mean, deviation := stat.MeanStdDev(scores, nil)
				b.ReportMetric(mean, "%")
				b.ReportMetric(deviation, "deviation")
				b.ReportMetric(reference, source)
				if math.Abs(mean-reference) > 1.5 {
					b.Errorf("the accuracy is %.2f ± %.2f, against %.2f (%s)", mean, deviation, reference, source)
				}
			})
		}
	}
}
