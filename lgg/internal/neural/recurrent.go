package neural

import (
	"fmt"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"
)

// GRU declares a gated recurrent unit as PyTorch defines it: from an input and a
// state, both matrices, to the next state. Its gates are in the order reset, update, candidate.
// Inertia is added to the update gate's bias: the more, the more of its state it keeps at first.
//
// Reference: Cho et al., EMNLP 2014.
func (w *Weights) GRU(inputs, width int, inertia float64) func(n *Net, x, h Tensor) Tensor {
	fromInput, fromState := w.Dense(inputs, 3*width), w.Dense(width, 3*width)
	return func(n *Net, x, h Tensor) Tensor {
		a, b := ops.Split(fromInput(n, x), 1, 3), ops.Split(fromState(n, h), 1, 3)
		reset := ops.Sigmoid(ops.Add(a[0], b[0]))
		update := ops.Sigmoid(ops.AddScalar(ops.Add(a[1], b[1]), inertia))
		candidate := ops.Tanh(ops.Add(a[2], ops.Mul(reset, b[2])))
		return ops.Add(candidate, ops.Mul(update, ops.Sub(h, candidate)))
	}
}

// A Cell is one step of a recurrence. Its function gives the next state, of any
// shapes, and a scalar loss or nil. It must make no random choice, since it is run twice.
type Cell struct {
	Name string
	Step func(n *Net, state []Tensor) (next []Tensor, loss Tensor)
	// Parts is how many tensors the next state has.
	Parts int
}

// A Tape backpropagates through time. XLA's loops have no gradient and an unrolled
// one compiles for minutes, so a tape compiles each cell once in each direction and
// loops in Go. It keeps the state before each step, and works out the rest again.
type Tape struct {
	optimizer *Optimizer
	parts     int
	steps     []tapeStep
}

type tapeStep struct {
	cell  Cell
	show  func()
	parts int // Of the state before it.
}

const tapeGradient, tapeLoss = "gradient on the tape", "loss on the tape"

func stateName(part int) string      { return fmt.Sprint("state ", part) }
func adjointName(part int) string    { return fmt.Sprint("adjoint ", part) }
func keptName(step, part int) string { return fmt.Sprint("state ", part, " at ", step) }

// NewTape starts a recurrence from a state of zeros, whose parts have these dimensions.
func (o *Optimizer) NewTape(state ...[]int) *Tape {
	for part, dimensions := range state {
		o.session.SetFloats(stateName(part), nil, dimensions...)
	}
	return &Tape{optimizer: o, parts: len(state)}
}

// Run takes a step. Show must set the arrays that the cell reads, and is called again on the way back.
func (t *Tape) Run(cell Cell, show func()) {
	s, step := t.optimizer.session, tapeStep{cell, show, t.parts}
	show()
	s.Run(cell.Name+" forwards", func(n *Net) []Tensor {
		next, _ := cell.Step(n, n.state(step.parts))
		for part, value := range next {
			n.Assign("next "+stateName(part), value)
		}
		return nil
	})
	for part := range step.parts {
		s.rename(stateName(part), keptName(len(t.steps), part))
	}
	for part := range cell.Parts {
		s.rename("next "+stateName(part), stateName(part))
	}
	t.steps = append(t.steps, step)
	t.parts = cell.Parts
}

func (n *Net) state(parts int) (state []Tensor) {
	for part := range parts {
		state = append(state, n.Input(stateName(part)))
	}
	return state
}

func (s *Session) rename(from, to string) {
	s.set(to, s.array(from))
	delete(s.arrays, from)
}

// backward returns the sum of the steps' losses, and leaves its gradient in the session.
func (t *Tape) backward() float64 {
	s, w := t.optimizer.session, t.optimizer.weights
	s.SetFloats(tapeGradient, nil, w.count)
	s.SetFloats(tapeLoss, nil)
	for part := range t.parts {
		s.SetFloats(adjointName(part), nil, s.array(stateName(part)).Shape().Dimensions...)
	}
	for i, step := range slices.Backward(t.steps) {
		for part := range step.parts {
			s.rename(keptName(i, part), stateName(part))
		}
		step.show()
		s.Run(step.cell.Name+" backwards", func(n *Net) []Tensor {
			state := n.state(step.parts)
			next, loss := step.cell.Step(n, state)
			if loss == nil {
				loss = ops.ZerosLike(n.Input(tapeLoss))
			}
			n.Assign(tapeLoss, ops.Add(n.Input(tapeLoss), loss))
			for part, value := range next {
				loss = ops.Add(loss, ops.ReduceAllSum(ops.Mul(value, n.Input(adjointName(part)))))
			}
			gradients := ops.Gradient(loss, append(state, n.allOf(w)...)...)
			for part := range state {
				n.Assign(adjointName(part), gradients[part])
			}
			n.Assign(tapeGradient, ops.Add(n.Input(tapeGradient), Joined(gradients[len(state):])))
			return nil
		})
	}
	return float64(s.Floats(tapeLoss)[0])
}

// Minimize takes one step of the optimiser down the sum of the cells' losses, and
// returns that sum before it. The tape is then spent.
func (t *Tape) Minimize() float64 {
	loss := t.backward()
	t.optimizer.StepAlong(tapeGradient)
	return loss
}
