package audit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// One edge changes the number of edges by 1. One node of four can bring 3 with it.
func ExampleSensitivity() {
	for _, unit := range []dp.Unit{dp.Edge, dp.Node} {
		found, err := audit.Sensitivity(context.Background(), 4, unit, audit.Count((*graph.Graph).NumEdges))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(unit, found.Value)
	}
	// Output:
	// edge 1
	// node 3
}

// An edge adds 2 to the sum of the degrees, so noise for a sensitivity of 1 is too little.
func ExampleTrial_Function() {
	a, _ := graph.Parse("a-b c")
	b, _ := graph.Parse("a-b-c")
	claim := dp.Guarantee{Unit: dp.Edge, Epsilon: 1}
	for _, sensitivity := range []int{1, 2} {
		verdict, err := audit.Trial{A: a, B: b, Runs: 5000}.Function(context.Background(), claim,
			func(g *graph.Graph, src *noise.Source) float64 {
				return src.Perturb(2*g.NumEdges(), sensitivity, claim.Epsilon)
			})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("sensitivity", sensitivity, "is refuted:", verdict.Refuted())
	}
	// Output:
	// sensitivity 1 is refuted: true
	// sensitivity 2 is refuted: false
}
