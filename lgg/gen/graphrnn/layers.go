package graphrnn

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

type tensor = neural.Tensor

// A design is all that the compiled programs depend on.
type design struct {
	hidden, edgeHidden, layers int
	columns                    int // Of a row: the window, padded.
}

// An rnn is an embedding, a stack of GRUs, and two output layers.
type rnn struct {
	embed, inner, out neural.Layer
	stack             []func(n *neural.Net, x, h tensor) tensor
}

func newRNN(w *neural.Weights, inputs, width, layers, outputs int) rnn {
	l := rnn{embed: denseReLU(w, inputs, width/2)}
	l.stack = append(l.stack, w.GRU(width/2, width, 0))
	for range layers - 1 {
		l.stack = append(l.stack, w.GRU(width, width, 0))
	}
	l.inner = denseReLU(w, width, width/2)
	l.out = w.Dense(width/2, outputs)
	return l
}

// denseReLU declares a dense layer and its ReLU. Its biases start positive: the edge-level RNN
// has so few units that with PyTorch's initialisation a whole layer is often dead from the start.
func denseReLU(w *neural.Weights, inputs, outputs int) neural.Layer {
	matrix := w.Matrix(inputs, outputs, neural.Uniform(math.Sqrt(12/float64(inputs+outputs))))
	bias := w.Matrix(1, outputs, neural.Constant(0.25))
	return func(n *neural.Net, x tensor) tensor {
		return neural.ReLU(ops.Add(neural.MatMul(x, n.Weight(matrix)), n.Weight(bias)))
	}
}

// step takes an input and the state of each layer.
func (l rnn) step(n *neural.Net, x tensor, state []tensor) (next []tensor, output tensor) {
	x = l.embed(n, x)
	for i, gru := range l.stack {
		x = gru(n, x, state[i])
		next = append(next, x)
	}
	return next, l.out(n, l.inner(n, x))
}

// layers are the graph-level RNN, which reads a row, and the edge-level RNN, which reads a bit.
type layers struct {
	design
	weights      *neural.Weights
	nodes, edges rnn
}

func newLayers(d design) layers {
	w := &neural.Weights{Name: "GraphRNN"}
	nodes := newRNN(w, d.columns, d.hidden, d.layers, d.edgeHidden)
	edges := newRNN(w, 1, d.edgeHidden, d.layers, 1)
	return layers{d, w, nodes, edges}
}

// edgeState returns the edge level's first state: the graph level's output in its lowest layer, and zeros above.
func (l layers) edgeState(output tensor) []tensor {
	state := []tensor{output}
	for range l.layers - 1 {
		state = append(state, ops.ZerosLike(output))
	}
	return state
}

// readRow is a step of the graph level. The last part of its state gathers the outputs for all rows.
func (l layers) readRow() neural.Cell {
	return neural.Cell{Name: "row", Parts: l.layers + 1, Step: func(n *neural.Net, state []tensor) ([]tensor, tensor) {
		next, output := l.nodes.step(n, n.Input("row"), state)
		placed := ops.Mul(n.Input("place"), ops.InsertAxes(output, 0))
		return append(next, ops.Add(state[l.layers], placed)), nil
	}}
}

// startEdges makes all rows of all graphs one batch for the edge level.
func (l layers) startEdges() neural.Cell {
	return neural.Cell{Name: "descend", Parts: l.layers, Step: func(_ *neural.Net, state []tensor) ([]tensor, tensor) {
		return l.edgeState(ops.Reshape(state[l.layers], -1, l.edgeHidden)), nil
	}}
}

// predictBit is a step of the edge level. For each row it is fed the bit before, the bit itself and its weight.
func (l layers) predictBit() neural.Cell {
	return neural.Cell{Name: "bit", Parts: l.layers, Step: func(n *neural.Net, state []tensor) ([]tensor, tensor) {
		next, logits := l.edges.step(n, n.Input("before"), state)
		return next, ops.ReduceAllSum(ops.Mul(n.Input("weight"), neural.BinaryCrossEntropy(logits, n.Input("bit"))))
	}}
}
