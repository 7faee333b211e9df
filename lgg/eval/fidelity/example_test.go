package fidelity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Both graphs have two cats and two dogs. In the synthetic graph, one edge of the two has moved between the classes.
func ExampleClasses() {
	pets := graph.Labels{Of: []int32{0, 0, 1, 1}, Classes: []string{"cat", "dog"}}
	original, _ := graph.Parse("a-b c-d")
	original, _ = original.WithLabels(pets)
	synthetic, _ := graph.Parse("a-b-c d")
	synthetic, _ = synthetic.WithLabels(pets)

	measure := fidelity.Classes{}
	values, err := measure.Score(context.Background(), original, synthetic, random.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	for i, metric := range measure.Metrics() {
		fmt.Printf("%s: %v\n", metric.Title, values[i])
	}
	// Output:
	// Class sizes, distance: 0
	// Class mixing, distance: 0.5
}
