package ile

import (
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

type tensor = neural.Tensor

// A design is all that the compiled programs depend on.
type design struct {
	hidden, layers         int  // Of the local PPGN, whose products are half as wide.
	signHidden, signLayers int  // Of SignNet.
	embedding              int  // The width that SignNet gives.
	lean                   bool // Whether it is made for a short training: see [newBlock].
	dropout                float64
	diffusion
}

// facts returns the length of [expansion.conditioning].
func (d design) facts() int { return 1 + d.embedding }

// A denoiser is the GNN: SignNet on the coarse graph, and a local PPGN on the candidates.
type denoiser struct {
	design
	weights *neural.Weights
	checked room // The last that was found to fit in memory.

	signNet          signNet
	nodeIn, edgeIn   entrance
	blocks           []neural.Layer
	nodeOut, edgeOut neural.Layer
}

func newDenoiser(d design) *denoiser {
	w := &neural.Weights{Name: "denoiser"}
	net := &denoiser{design: d, weights: w, signNet: newSignNet(w, d)}
	net.nodeIn, net.edgeIn = newEntrance(w, d), newEntrance(w, d)
	for range d.layers {
		net.blocks = append(net.blocks, newBlock(w, d))
	}
	net.nodeOut, net.edgeOut = w.Dense((d.layers+1)*d.hidden, 1), w.Dense((d.layers+1)*d.hidden, 1)
	return net
}

// perceptron declares two dense layers, or one if the design is lean, each with layer norm and ReLU.
func (d design) perceptron(w *neural.Weights, inputs, hidden, outputs int) neural.Layer {
	layer := func(inputs, outputs int) neural.Layer {
		dense, norm := w.Dense(inputs, outputs), w.LayerNorm(outputs)
		return func(n *neural.Net, h tensor) tensor { return neural.ReLU(norm(n, dense(n, h))) }
	}
	if d.lean {
		return layer(inputs, outputs)
	}
	first, second := layer(inputs, hidden), layer(hidden, outputs)
	return func(n *neural.Net, h tensor) tensor { return second(n, first(n, h)) }
}

// An inputLayer gives nodes, or edges, their initial states.
type entrance struct{ embed, mix neural.Layer }

func newEntrance(w *neural.Weights, d design) entrance {
	return entrance{w.Dense(signals, 2*d.embedding), d.perceptron(w, 4*d.embedding+d.facts(), d.hidden, d.hidden)}
}

func (e entrance) states(n *neural.Net, signal, facts, ends tensor, dropout float64) tensor {
	embedded := n.Dropout(e.embed(n, signal), dropout)
	return e.mix(n, ops.Concatenate([]tensor{embedded, facts, n.Dropout(ends, dropout)}, 1))
}

// scores returns a number for each decision, from its signals and the embedding of the coarse nodes.
func (net *denoiser) scores(n *neural.Net, signal, embedding tensor, dropout float64) tensor {
	nodes, candidates := embedding.Shape().Dim(0), n.Input(inLinks).Shape().Dim(0)
	head := func(h tensor, rows int) tensor { return ops.Slice(h, ops.AxisRange(0, rows)) }
	tail := func(h tensor, from int) tensor { return ops.Slice(h, ops.AxisRangeToEnd(from)) }
	bothWays := func(h tensor) tensor { return ops.Concatenate([]tensor{tail(h, nodes), tail(h, nodes)}, 0) }

	facts, ends := n.Input(inFacts), ops.Reshape(neural.Rows(embedding, n.Input(inParents)), -1, 2*net.embedding)
	states := []tensor{ops.Concatenate([]tensor{
		net.nodeIn.states(n, head(signal, nodes), head(facts, nodes), head(ends, nodes), dropout),
		net.edgeIn.states(n, bothWays(signal), bothWays(facts), tail(ends, nodes), dropout),
	}, 0)}
	for i, block := range net.blocks {
		states = append(states, block(n, states[i]))
	}
	all := n.Dropout(ops.Concatenate(states, 1), dropout)
	arcs := net.edgeOut(n, tail(all, nodes))
	ofNodes := net.nodeOut(n, head(all, nodes))
	ofEdges := neural.Blend(head(arcs, candidates), tail(arcs, candidates), 0.5)
	return ops.Concatenate([]tensor{ofNodes, ofEdges}, 0)
}
