package deepgmg

import (
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

type tensor = neural.Tensor

// A design is all that the compiled programs depend on.
type design struct{ hidden, rounds int }

// A round sends each node a linear message of its own and each neighbour's state, and updates it with their sum.
type round struct {
	message neural.Layer
	update  func(n *neural.Net, x, h tensor) tensor
}

// A gatedSum is the readout Σ σ(gate(h))·value(h) over a graph's nodes.
type gatedSum struct{ gate, value neural.Layer }

func (g gatedSum) over(n *neural.Net, h, mask tensor) tensor {
	return ops.ReduceSum(ops.Mul(ops.Mul(mask, ops.Sigmoid(g.gate(n, h))), g.value(n, h)), 1)
}

type layers struct {
	design
	weights               *neural.Weights
	initReadout, readout  gatedSum
	initNode              neural.Layer
	passes                []round
	inner, out            neural.Layer
	target, source, score neural.Layer
}

// newLayers makes messages and the graph's vector twice as wide as a node's state.
func newLayers(d design) layers {
	w := &neural.Weights{Name: "DeepGMG"}
	h := d.hidden
	readout := func() gatedSum { return gatedSum{w.Dense(h, 1), w.Dense(h, 2*h)} }
	l := layers{design: d, weights: w, initReadout: readout(), initNode: w.Dense(2*h, h)}
	for range d.rounds {
		l.passes = append(l.passes, round{w.Linear(2*h+1, 2*h), w.GRU(2*h, h, updateBias)})
	}
	l.readout = readout()
	l.inner, l.out = w.Dense(3*h, 2*h), w.Dense(2*h, 2)
	l.target = w.Linear(h, h)
	l.source = w.Dense(h, h)
	l.score = w.Linear(h, 1)
	return l
}

// messageScale scales the sums of messages, and updateBias slows the GRU's updates. The weights could undo both.
// But without them the states of a dense graph turn chaotic, and the gradient through time explodes.
const messageScale, updateBias = 0.125, 1

// masked is a score that a softmax makes 0.
const masked = -1e9

// step takes the states, of shape graphs × nodes × hidden. It gives a new node its state
// and passes messages. It returns the logits of another node and of another edge, and
// each node's score as that edge's target.
func (l layers) step(n *neural.Net, h tensor) (next, logits, scores tensor) {
	size, nodes := h.Shape().Dim(0), h.Shape().Dim(1)
	mask := func(mask int) tensor {
		return ops.Reshape(ops.Slice(n.Input("marks"), ops.AxisElem(mask)), size, nodes, 1)
	}
	first := ops.Tanh(l.initNode(n, l.initReadout.over(n, h, mask(maskOld))))
	h = ops.Add(ops.Mul(mask(maskOld), h), ops.Mul(mask(maskNew), ops.InsertAxes(first, 1)))

	adjacency := n.Input("adjacency")
	degrees := ops.ReduceAndKeep(adjacency, ops.ReduceSum, 2)
	for _, r := range l.passes { // A sum of linear messages is one message of the sums.
		sums := ops.Concatenate([]tensor{ops.Einsum("buv,bvh->buh", adjacency, h), ops.Mul(degrees, h), degrees}, 2)
		messages := r.message(n, ops.Reshape(ops.MulScalar(sums, messageScale), size*nodes, -1))
		h = ops.Reshape(r.update(n, messages, ops.Reshape(h, size*nodes, -1)), size, nodes, -1)
	}

	whole := l.readout.over(n, h, ops.Add(mask(maskOld), mask(maskNew)))
	newest := ops.ReduceSum(ops.Mul(mask(maskNewest), h), 1)
	logits = l.out(n, neural.ReLU(l.inner(n, ops.Concatenate([]tensor{whole, newest}, 1))))
	scores = l.score(n, neural.ReLU(ops.Add(l.target(n, h), ops.InsertAxes(l.source(n, newest), 1))))
	return h, logits, ops.Reshape(ops.Add(scores, ops.MulScalar(ops.OneMinus(mask(maskOpen)), masked)), size, nodes)
}

// decide is a step with its loss. It is fed each decision's weight, its outcome, and the weight of each target.
func (l layers) decide() neural.Cell {
	return neural.Cell{Name: "decision", Parts: 1, Step: func(n *neural.Net, state []tensor) ([]tensor, tensor) {
		h, logits, scores := l.step(n, state[0])
		answers := ops.ReduceAllSum(ops.Mul(n.Input("asked"), neural.BinaryCrossEntropy(logits, n.Input("yes"))))
		return []tensor{h}, ops.Sub(answers, ops.ReduceAllSum(ops.Mul(n.Input("chosen"), ops.LogSoftmax(scores, 1))))
	}}
}
