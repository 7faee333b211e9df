package neural

import (
	"fmt"
	"math/rand/v2"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/random"
)

// Weights declares matrices that are learnt together. It holds no numbers: in a
// session those are the array of its name, matrix after matrix and row after row,
// so that XLA compiles one update and not one for each.
type Weights struct {
	Name     string
	matrices []Weight
	starts   []Initializer
	count    int
}

// A Weight is a learnt matrix.
type Weight struct {
	set                *Weights
	offset, rows, cols int
	l2                 float64
}

// An Initializer draws the first value of a weight's entry.
type Initializer func(*rand.Rand) float64

// Uniform starts in ±limit.
func Uniform(limit float64) Initializer {
	return func(rng *rand.Rand) float64 { return limit * (2*rng.Float64() - 1) }
}

// Normal starts around zero.
func Normal(deviation float64) Initializer {
	return func(rng *rand.Rand) float64 { return deviation * rng.NormFloat64() }
}

// Constant starts at a value.
func Constant(value float64) Initializer { return func(*rand.Rand) float64 { return value } }

// Matrix declares a weight.
func (w *Weights) Matrix(rows, columns int, start Initializer) Weight {
	return w.MatrixWithL2(rows, columns, start, 0)
}

// MatrixWithL2 declares a weight with a weight decay of its own, which replaces [Adam.L2] unless it is zero.
func (w *Weights) MatrixWithL2(rows, columns int, start Initializer, l2 float64) Weight {
	m := Weight{w, w.count, rows, columns, l2}
	w.matrices = append(w.matrices, m)
	w.starts = append(w.starts, start)
	w.count += rows * columns
	return m
}

// Count returns how many numbers have been declared.
func (w *Weights) Count() int { return w.count }

// Draw returns starting values. They are drawn in Go, so that they are the same on any backend.
func (w *Weights) Draw(src random.Source) Floats {
	values := make(Floats, 0, w.count)
	for i, m := range w.matrices {
		values = w.starts[i].Append(values, m.rows*m.cols, src.At(i))
	}
	return values
}

// Append adds so many draws to values.
func (start Initializer) Append(values []float32, count int, src random.Source) []float32 {
	rng := src.Rand()
	for range count {
		values = append(values, float32(start(rng)))
	}
	return values
}

// Check refuses values, as from a file, that are not as many as were declared.
func (w *Weights) Check(values Floats) error {
	if len(values) != w.count {
		return fmt.Errorf("there are %d weights of %s, and there should be %d", len(values), w.Name, w.count)
	}
	return nil
}

// SetWeights gives the weights their values. [Session.Floats] of their name reads them back.
func (s *Session) SetWeights(w *Weights, values Floats) {
	if err := w.Check(values); err != nil {
		panic(err)
	}
	s.SetFloats(w.Name, values, w.count)
}

// Weight returns a weight's matrix.
func (n *Net) Weight(m Weight) Tensor {
	if n.matrices[m] == nil {
		values := ops.Slice(n.Input(m.set.Name), ops.AxisRange(m.offset, m.offset+m.rows*m.cols))
		n.matrices[m] = ops.Reshape(values, m.rows, m.cols)
	}
	return n.matrices[m]
}

func (n *Net) allOf(w *Weights) (matrices []Tensor) {
	for _, m := range w.matrices {
		matrices = append(matrices, n.Weight(m))
	}
	return matrices
}

// Gradient returns the gradient of a scalar loss, laid out as the weights' values are.
func (n *Net) Gradient(w *Weights, loss Tensor) Tensor {
	return Joined(ops.Gradient(loss, n.allOf(w)...))
}
