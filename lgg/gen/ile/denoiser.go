package ile

import (
	"fmt"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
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

// conditions returns the length of [expansion.conditioning].
func (d design) conditions() int { return 1 + d.embedding }

// A denoiser is the GNN: SignNet on the coarse graph, and a local PPGN on the candidates.
type denoiser struct {
	design
	weights *neural.Weights
	checked capacity // The last that was found to fit in memory.

	signNet          signNet
	nodeIn, edgeIn   inputLayer
	blocks           []neural.Layer
	nodeOut, edgeOut neural.Layer
}

func newDenoiser(d design) *denoiser {
	w := &neural.Weights{Name: "denoiser"}
	net := &denoiser{design: d, weights: w, signNet: newSignNet(w, d)}
	net.nodeIn, net.edgeIn = newInputLayer(w, d), newInputLayer(w, d)
	for range d.layers {
		net.blocks = append(net.blocks, newBlock(w, d))
	}
	net.nodeOut, net.edgeOut = w.Dense((d.layers+1)*d.hidden, 1), w.Dense((d.layers+1)*d.hidden, 1)
	return net
}

// mlp declares two dense layers, or one if the design is lean, each with layer norm and ReLU.
func (d design) mlp(w *neural.Weights, inputs, hidden, outputs int) neural.Layer {
	layer := func(inputs, outputs int) neural.Layer {
		dense := w.Dense(inputs, outputs)
		norm := w.LayerNorm(outputs)
		return func(n *neural.Net, h tensor) tensor { return neural.ReLU(norm(n, dense(n, h))) }
	}
	if d.lean {
		return layer(inputs, outputs)
	}
	first, second := layer(inputs, hidden), layer(hidden, outputs)
	return func(n *neural.Net, h tensor) tensor { return second(n, first(n, h)) }
}

// An inputLayer gives nodes, or edges, their initial states.
type inputLayer struct{ embed, mix neural.Layer }

func newInputLayer(w *neural.Weights, d design) inputLayer {
	return inputLayer{w.Dense(signals, 2*d.embedding), d.mlp(w, 4*d.embedding+d.conditions(), d.hidden, d.hidden)}
}

func (e inputLayer) states(n *neural.Net, signal, conditions, ends tensor, dropout float64) tensor {
	embedded := n.Dropout(e.embed(n, signal), dropout)
	return e.mix(n, ops.Concatenate([]tensor{embedded, conditions, n.Dropout(ends, dropout)}, 1))
}

// scores returns a number for each decision, from its signals and the embedding of the coarse nodes.
func (net *denoiser) scores(n *neural.Net, signal, embedding tensor, dropout float64) tensor {
	nodes := embedding.Shape().Dim(0)
	candidates := n.Input(inLinks).Shape().Dim(0)
	head := func(h tensor, rows int) tensor { return ops.Slice(h, ops.AxisRange(0, rows)) }
	tail := func(h tensor, from int) tensor { return ops.Slice(h, ops.AxisRangeToEnd(from)) }
	bothWays := func(h tensor) tensor { return ops.Concatenate([]tensor{tail(h, nodes), tail(h, nodes)}, 0) }

	conditions := n.Input(inConditions)
	ends := ops.Reshape(neural.Rows(embedding, n.Input(inParents)), -1, 2*net.embedding)
	states := []tensor{ops.Concatenate([]tensor{
		net.nodeIn.states(n, head(signal, nodes), head(conditions, nodes), head(ends, nodes), dropout),
		net.edgeIn.states(n, bothWays(signal), bothWays(conditions), tail(ends, nodes), dropout),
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

// maxCapacity keeps every index within 32 bits.
var maxCapacity = capacity{1 << 26, 1 << 26, 1 << 26}

// check refuses a capacity at which the GNN would not fit in memory.
func (net *denoiser) check(r capacity) error {
	if net.checked == r {
		return nil
	}
	net.checked = r
	what := fmt.Sprintf("a GNN of width %d on %d candidate edges and their triangles", net.hidden, r.Candidates)
	if !maxCapacity.holds(r) {
		return fmt.Errorf("%s is too large; lower patch, batch or radius", what)
	}
	floats := float64(net.hidden) * (float64(r.entries())*float64(16*net.layers+8) + 2*float64(r.Tiles))
	return sys.CheckMemory(what, 4*(floats+8*float64(net.weights.Count())))
}

// abortOn ends the session, which turns the panic back into an error.
func abortOn(err error) {
	if err != nil {
		panic(err)
	}
}

const inEmbedding = "embedding"

// embed runs SignNet, whose result serves every step of denoising.
func (net *denoiser) embed(s *neural.Session) {
	s.Run("embed", func(n *neural.Net) []tensor {
		n.Assign(inEmbedding, net.signNet.embed(n))
		return nil
	})
}

// denoise returns the estimates of the decisions, and keeps them for self-conditioning.
func (net *denoiser) denoise(s *neural.Session) []float32 {
	s.Run("denoise", func(n *neural.Net) []tensor {
		n.Assign(inEstimate, net.denoised(n, n.Input(inEmbedding), 0))
		return nil
	})
	return s.Floats(inEstimate)
}
