package check

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Layer maps one vector to another.
type Layer func(x []float64) []float64

// Weights hands out numbers to layers, in the order in which package neural declares them.
type Weights []float32

func (w *Weights) take(count int) (values []float64) {
	for _, x := range (*w)[:count] {
		values = append(values, float64(x))
	}
	*w = (*w)[count:]
	return values
}

// Linear is xW.
func (w *Weights) Linear(inputs, outputs int) Layer {
	matrix := w.take(inputs * outputs)
	return func(x []float64) []float64 {
		y := make([]float64, outputs)
		for i := range inputs {
			floats.AddScaled(y, x[i], matrix[i*outputs:][:outputs])
		}
		return y
	}
}

// Dense is xW + b.
func (w *Weights) Dense(inputs, outputs int) Layer {
	linear, bias := w.Linear(inputs, outputs), w.take(outputs)
	return func(x []float64) []float64 { return floats.AddTo(make([]float64, outputs), linear(x), bias) }
}

// GRU is a gated recurrent unit.
func (w *Weights) GRU(inputs, width int, inertia float64) func(x, h []float64) []float64 {
	fromInput, fromState := w.Dense(inputs, 3*width), w.Dense(width, 3*width)
	return func(x, h []float64) (next []float64) {
		a, b := fromInput(x), fromState(h)
		for i := range width {
			r, z := Sigmoid(a[i]+b[i]), Sigmoid(a[width+i]+b[width+i]+inertia)
			next = append(next, (1-z)*math.Tanh(a[2*width+i]+r*b[2*width+i])+z*h[i])
		}
		return next
	}
}

// Sigmoid is the logistic function.
func Sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Bernoulli returns the probability of an answer, if a yes has these log-odds.
func Bernoulli(logit float64, yes bool) float64 {
	if yes {
		return Sigmoid(logit)
	}
	return Sigmoid(-logit)
}

// ReLU sets x's negative numbers to 0, and returns it.
func ReLU(x []float64) []float64 {
	for i := range x {
		x[i] = max(0, x[i])
	}
	return x
}
