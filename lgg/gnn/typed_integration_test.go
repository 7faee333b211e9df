//go:build integration

package gnn_test

import (
	"cmp"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// BenchmarkDBLP trains with the default options on 40 labels a class, and fails if a mean is under 90%.
func BenchmarkDBLP(b *testing.B) {
	g := realtyped.Open(b, "dblp-hetero")
	for _, model := range []gnn.Model{gnn.RGCN{}, gnn.MetapathSGC{}} {
		b.Run(model.Name(), func(b *testing.B) {
			var scores []float64
			for seed := range uint64(*accuracySeeds) {
				classifier := check.Must(gnn.Train(b.Context(), model, g, gnn.Options{}, random.Seed(seed)))
				scores = append(scores, 100*check.Must(classifier.Accuracy(b.Context(), g, graph.Test)))
			}
			mean, deviation := stat.MeanStdDev(scores, nil)
			b.ReportMetric(mean, "%")
			b.ReportMetric(deviation, "deviation")
			if mean < 90 {
				b.Errorf("the accuracy is %.2f ± %.2f", mean, deviation)
			}
		})
	}
}

// BenchmarkRelationalEpoch times R-GCN on DBLP beside each form that time_rgcn.py has.
func BenchmarkRelationalEpoch(b *testing.B) {
	g, epochs := realtyped.Open(b, "dblp-hetero"), cmp.Or(*timedEpochs, 30)
	for _, form := range []string{"rgcnconv", "hetero", "cached", "trimmed"} {
		b.Run(form, func(b *testing.B) {
			options := gnn.Options{Epochs: epochs, Patience: epochs}
			ours := check.Must(gnn.Train(b.Context(), gnn.RGCN{}, g, options, random.Seed(0))).Training.PerEpoch()
			theirs := reportOf(b, testgraph.Python(b), "testdata/time_rgcn.py",
				testgraph.Data(b, "typed", "dblp-hetero"), form, fmt.Sprint(epochs))
			b.ReportMetric(float64(ours), "ns/op")
			b.ReportMetric(1000*ours.Seconds(), "lgg-ms/epoch")
			b.ReportMetric(1000*theirs.PerStep, "pyg-ms/step")
			b.ReportMetric(1000*theirs.PerEpoch, "pyg-ms/epoch")
			b.ReportMetric(100*theirs.Accuracy, "pyg-%")
		})
	}
}
