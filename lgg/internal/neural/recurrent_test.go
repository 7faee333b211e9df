package neural

import (
	"math"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Three steps of h ← tanh(wh + x), each with the loss ln(1 + e⁻ʰ), against central differences.
func TestATapeHasTheGradientOfTheWholeRecurrence(t *testing.T) {
	w, xs := &Weights{Name: "w"}, []float32{0.5, -1, 0.25}
	weight := w.Matrix(1, 1, Constant(0))
	cell := Cell{Name: "cell", Parts: 1, Step: func(n *Net, state []Tensor) ([]Tensor, Tensor) {
		h := ops.Tanh(ops.Add(ops.Mul(n.Weight(weight), state[0]), n.Input("x")))
		return []Tensor{h}, ops.ReduceAllSum(BinaryCrossEntropy(h, ops.OnesLike(h)))
	}}
	plain := func(w float64) (loss float64) {
		h := 0.0
		for _, x := range xs {
			h = math.Tanh(w*h + float64(x))
			loss += math.Log1p(math.Exp(-h))
		}
		return loss
	}
	got, err := InSession(t.Context(), "tape", nil, random.Seed(1), func(s *Session) ([]float64, error) {
		tape := s.NewOptimizer(w, Floats{1.5}, Adam{}).NewTape([]int{1, 1})
		for _, x := range xs {
			tape.Run(cell, func() { s.SetFloats("x", []float32{x}, 1, 1) })
		}
		return []float64{tape.backward(), float64(s.Floats(tapeGradient)[0])}, nil
	})
	check.OK(t, err)
	check.Near(t, "loss and gradient", got, []float64{plain(1.5), (plain(1.5001) - plain(1.4999)) / 0.0002}, 1e-5)
}
