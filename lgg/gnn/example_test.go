package gnn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The nodes c and f have no features and no label. A GCN gives each its neighbours' class.
func ExampleTrain() {
	g, _ := graph.Parse("a-b-c-a d-e-f-d")
	g, _ = g.WithFeatures(graph.Matrix{Rows: 6, Cols: 2, Data: []float32{1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0}})
	classes := []int32{0, 0, graph.Unlabeled, 1, 1, graph.Unlabeled}
	g, _ = g.WithLabels(graph.Labels{Of: classes, Classes: []string{"cat", "dog"}})
	g, _ = g.WithSplit([]graph.Role{
		graph.Train, graph.Validation, graph.Test, graph.Train, graph.Validation, graph.Test,
	})

	ctx := context.Background()
	classifier, err := gnn.Train(ctx, gnn.GCN{}, g, gnn.Options{Epochs: 30}, random.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := classifier.Predict(ctx, g)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range []int{2, 5} {
		fmt.Println(g.ID(v), predicted.Classes[predicted.Of[v]])
	}
	// Output:
	// c cat
	// f dog
}
