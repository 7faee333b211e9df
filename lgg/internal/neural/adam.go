package neural

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"
)

// Adam is the optimiser of Kingma and Ba (ICLR 2015), with the variants that PyTorch has.
type Adam struct {
	Rate    float64
	Beta1   float64 // How much of its momentum it keeps at each step. Zero means 0.9.
	Beta2   float64 // How much of its variance it keeps at each step. Zero means 0.999.
	L2      float64 // Added to the gradient, times the weights: the weight decay of PyTorch's Adam.
	Decay   float64 // The weights shrink by Rate × Decay at each step: that of AdamW.
	Clip    float64 // If not zero, a longer gradient, with its L2 term, is scaled to this Euclidean length.
	AMSGrad bool    // Divide by the largest variance so far.

	// OnHost works out the bias corrections in Go, in float64, as PyTorch does, which changes
	// the last bits. It uploads them with L2 at each step, so that one program serves every L2.
	// The steps must then be taken by [Optimizer.Step] or [Optimizer.StepAndReport].
	OnHost bool
}

// An Optimizer changes one set of weights. A session may have several.
type Optimizer struct {
	adam    Adam
	weights *Weights
	session *Session

	// suffix ends the names of its arrays. It holds the constants that a program
	// compiles in, so that a program for other constants does not fit.
	suffix string
}

// NewOptimizer gives the weights their values, and starts Adam afresh on them.
func (s *Session) NewOptimizer(w *Weights, values Floats, adam Adam) *Optimizer {
	adam.Beta1 = cmp.Or(adam.Beta1, 0.9)
	adam.Beta2 = cmp.Or(adam.Beta2, 0.999)
	constants := adam
	constants.Rate = 0
	if adam.OnHost {
		constants.L2 = 0
	}
	o := &Optimizer{adam: adam, weights: w, session: s, suffix: fmt.Sprint(" of ", w.Name, constants)}
	s.SetWeights(w, values)
	s.SetFloats("momentum"+o.suffix, nil, w.count)
	s.SetFloats("variance"+o.suffix, nil, w.count)
	if adam.AMSGrad {
		s.SetFloats("peak"+o.suffix, nil, w.count)
	}
	s.SetFloats("steps"+o.suffix, nil)
	delete(s.steps, o.suffix)
	o.SetRate(adam.Rate)
	return o
}

// SetRate changes the learning rate, without compiling.
func (o *Optimizer) SetRate(rate float64) {
	o.adam.Rate = rate
	o.session.SetFloats("rate"+o.suffix, []float32{float32(rate)})
}

// Values returns the weights as they are now.
func (o *Optimizer) Values() Floats { return o.session.Floats(o.weights.Name) }

// Step runs a program that takes one step down a loss, and returns the loss before it.
func (o *Optimizer) Step(purpose string, loss func(*Net) Tensor) float64 {
	return float64(o.StepAndReport(purpose, func(n *Net) []Tensor { return []Tensor{loss(n)} })[0])
}

// StepAndReport takes one step down the first tensor that build returns, and returns the numbers of them all.
func (o *Optimizer) StepAndReport(purpose string, build func(*Net) []Tensor) []float32 {
	if o.adam.OnHost {
		o.session.steps[o.suffix]++
		steps := float64(o.session.steps[o.suffix])
		rate := o.adam.Rate / (1 - math.Pow(o.adam.Beta1, steps))
		correction := 1 / (1 - math.Pow(o.adam.Beta2, steps))
		o.session.SetFloats("host"+o.suffix, []float32{float32(rate), float32(correction), float32(o.adam.L2)}, 3)
	}
	return o.session.Run(purpose, func(n *Net) []Tensor {
		report := build(n)
		n.Minimize(o, report[0])
		return []Tensor{Joined(report)}
	})[0]
}

// StepAlong takes one step by a gradient that has been gathered in the array of that name.
func (o *Optimizer) StepAlong(gradient string) {
	o.session.Run("step along "+gradient, func(n *Net) []Tensor { // Down a plane with that gradient.
		n.Minimize(o, ops.ReduceAllSum(ops.Mul(Joined(n.allOf(o.weights)), ops.Reshape(n.Input(gradient), -1))))
		return nil
	})
}

// Minimize makes each run of the program take one step of o down a scalar loss.
func (n *Net) Minimize(o *Optimizer, loss Tensor) {
	state := func(part string) Tensor { return n.Input(part + o.suffix) }
	update := func(part string, value Tensor) Tensor {
		n.Assign(part+o.suffix, value)
		return value
	}
	var rate, correction, l2 Tensor // The first is over 1 − β₁ᵗ, and the second is 1/(1 − β₂ᵗ).
	if o.adam.OnHost {
		uploaded := func(i int) Tensor { return ops.Reshape(ops.Slice(state("host"), ops.AxisElem(i))) }
		rate, correction, l2 = uploaded(0), uploaded(1), uploaded(2)
	} else {
		steps := update("steps", ops.AddScalar(state("steps"), 1))
		bias := func(beta float64) Tensor { return ops.Neg(ops.Expm1(ops.MulScalar(steps, math.Log(beta)))) }
		rate = ops.Div(state("rate"), bias(o.adam.Beta1))
		correction = ops.Reciprocal(bias(o.adam.Beta2))
		if o.adam.L2 != 0 {
			l2 = ops.Scalar(n.graph, loss.DType(), o.adam.L2)
		}
	}

	gradient := n.penalizedGradient(o, loss, l2)
	if o.adam.Clip != 0 {
		length := ops.AddScalar(ops.Sqrt(ops.ReduceAllSum(ops.Square(gradient))), 1e-6)
		gradient = ops.Div(gradient, ops.MaxScalar(ops.DivScalar(length, o.adam.Clip), 1))
	}
	momentum := update("momentum", Blend(gradient, state("momentum"), o.adam.Beta1))
	variance := update("variance", Blend(ops.Square(gradient), state("variance"), o.adam.Beta2))
	if o.adam.AMSGrad {
		variance = update("peak", ops.Max(variance, state("peak")))
	}
	weights := n.Input(o.weights.Name)
	if o.adam.Decay != 0 {
		weights = ops.Mul(weights, ops.OneMinus(ops.MulScalar(state("rate"), o.adam.Decay)))
	}
	move := ops.Div(ops.Mul(rate, momentum), ops.AddScalar(ops.Sqrt(ops.Mul(correction, variance)), 1e-8))
	n.Assign(o.weights.Name, ops.Sub(weights, move))
}

// penalizedGradient is [Net.Gradient] plus each weight times its own L2 or else the given one, which may be nil.
// Adding that to each matrix and to the joined vector round differently, and seeded results depend on which is done.
func (n *Net) penalizedGradient(o *Optimizer, loss, l2 Tensor) Tensor {
	w := o.weights
	gradients := ops.Gradient(loss, n.allOf(w)...)
	if l2 != nil && !o.adam.OnHost && !slices.ContainsFunc(w.matrices, func(m Weight) bool { return m.l2 != 0 }) {
		return ops.Add(Joined(gradients), ops.Mul(n.Input(w.Name), l2))
	}
	for i, m := range w.matrices {
		if m.l2 != 0 {
			gradients[i] = ops.Add(gradients[i], ops.MulScalar(n.Weight(m), m.l2))
		} else if l2 != nil {
			gradients[i] = ops.Add(gradients[i], ops.Mul(l2, n.Weight(m)))
		}
	}
	return Joined(gradients)
}
