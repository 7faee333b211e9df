package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// edgeRatio is a measure of one's own: the synthetic graph's edges for each of the original's.
type edgeRatio struct{}

func (edgeRatio) Name() string { return "edge_ratio" }

func (edgeRatio) Metrics() []result.Metric {
	return []result.Metric{{Key: "edge_ratio", Title: "Edge ratio", Aspect: result.Fidelity, Decimals: 2}}
}

func (m edgeRatio) Score(_ context.Context, original, synthetic *graph.Graph, _ random.Source) ([]result.Value, error) {
	if original.NumEdges() == 0 {
		return eval.Undefined(m, "the original has no edges"), nil
	}
	return []result.Value{result.Number(float64(synthetic.NumEdges()) / float64(original.NumEdges()))}, nil
}

func ExampleMeasure() {
	var m eval.Measure = edgeRatio{}
	synthetic, _ := graph.Parse("a-b-c-d")
	for _, literal := range []string{"a-b-c-d-a", "a b c d"} {
		original, _ := graph.Parse(literal)
		values, err := m.Score(context.Background(), original, synthetic, random.Seed(1))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(values[0])
	}
	// Output:
	// 0.75
	// undefined, because the original has no edges
}
