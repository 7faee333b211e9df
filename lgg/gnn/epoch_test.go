package gnn_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// BenchmarkEpoch trains for b.N epochs, with the programs compiled beforehand.
// On the small graph most of an epoch is the runtime's own overhead.
func BenchmarkEpoch(b *testing.B) {
	for _, c := range []struct {
		name         string
		model        gnn.Model
		nodes, batch int
	}{
		{"small/gcn", gnn.GCN{}, 60, 0},
		{"large/gcn", gnn.GCN{}, 6000, 0},
		{"large/gat", gnn.GAT{}, 6000, 0},
		{"large/gcnii", gnn.GCNII{}, 6000, 0},
		{"sampled/sage", gnn.SAGE{}, 6000, 256},
	} {
		b.Run(c.name, func(b *testing.B) {
			g := testgraph.Planted(c.nodes, 1)
			train := func(epochs int) {
				options := gnn.Options{Epochs: epochs, Patience: epochs, Batch: c.batch}
				check.Must(gnn.Train(b.Context(), c.model, g, options, random.Seed(1)))
			}
			train(2)
			b.ReportAllocs()
			b.ResetTimer()
			train(b.N)
		})
	}
}
