package neural_test

import (
	"context"
	"fmt"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A dense layer learns y = 2x + 1.
func Example() {
	ctx, src := context.Background(), random.Seed(1)
	weights := &neural.Weights{Name: "line"}
	line := weights.Dense(1, 1)

	train := func(s *neural.Session) (neural.Floats, error) {
		s.SetFloats("x", []float32{-1, 0, 1}, 3, 1)
		s.SetFloats("y", []float32{-1, 1, 3}, 3, 1)
		adam := s.NewOptimizer(weights, weights.Draw(src.For("weights")), neural.Adam{Rate: 0.1})
		_, err := neural.Train(ctx, "a line", 300, func(int) float64 {
			return adam.Step("fit", func(n *neural.Net) neural.Tensor {
				return ops.ReduceAllMean(ops.Square(ops.Sub(line(n, n.Input("x")), n.Input("y"))))
			})
		})
		return adam.Values(), err
	}
	learnt, err := neural.InSession(ctx, "example", nil, src.For("dropout"), train)
	fmt.Printf("%.2f %v\n", learnt, err)
	// Output: [2.00 1.00] <nil>
}
