package utility_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A synthetic graph with its classes swapped looks perfect to whoever holds it, and teaches all that is wrong.
func ExampleTransfer() {
	pets := func(classes ...string) *graph.Graph {
		g, _ := graph.Parse("a-b-c d-e-f")
		g, _ = g.WithFeatures(graph.Matrix{Rows: 6, Cols: 1, Data: []float32{-1, -1, -1, 1, 1, 1}})
		g, _ = g.WithLabels(graph.Labels{Of: []int32{0, 0, 0, 1, 1, 1}, Classes: classes})
		g, _ = g.WithSplit([]graph.Role{
			graph.Train, graph.Validation, graph.Test, graph.Train, graph.Validation, graph.Test,
		})
		return g
	}
	measure := utility.Transfer{Model: gnn.GCN{}, Training: gnn.Options{Epochs: 30}}
	values, err := measure.Score(context.Background(), pets("cat", "dog"), pets("dog", "cat"), random.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	for i, metric := range measure.Metrics() {
		fmt.Printf("%s: %v\n", metric.Title, values[i])
	}
	// Output:
	// GCN accuracy: 0
	// GCN native accuracy: 1
}
