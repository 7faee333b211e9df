package ile

import (
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A signNet embeds nodes by their eigenvectors, whatever the signs: it runs a GIN on
// each vector and on its negative, and adds the two.
//
// Reference: Lim and others, "Sign and Basis Invariant Networks for Spectral Graph Representation Learning", ICLR 2023.
type signNet struct {
	in, skip, merge, out neural.Layer
	layers               []neural.Layer
	own                  []neural.Weight // GIN's 1 + ε, for each layer.
}

func newSignNet(w *neural.Weights, d design) signNet {
	h := d.signHidden
	s := signNet{
		in:    w.Dense(2, h),
		skip:  w.Dense((d.signLayers+1)*h, h),
		merge: d.mlp(w, eigenvectors*h, h, h),
		out:   w.Dense(h, d.embedding),
	}
	for range d.signLayers {
		s.layers = append(s.layers, d.mlp(w, h, h, h))
		s.own = append(s.own, w.Matrix(1, 1, neural.Constant(1)))
	}
	return s
}

// embed returns a row for each coarse node.
func (s signNet) embed(n *neural.Net) tensor {
	spectrum := n.Input(inSpectrum)
	nodes := spectrum.Shape().Dim(0)
	negated := ops.Mul(spectrum, ops.Const(n.Graph(), [][][]float32{{{1, -1}}}))
	states := []tensor{s.in(n, ops.Concatenate([]tensor{spectrum, negated}, 1))}
	for i, layer := range s.layers {
		h := ops.Reshape(states[i], nodes, -1)
		h = ops.Add(ops.Mul(h, n.Weight(s.own[i])), neighborSums(n, h))
		states = append(states, layer(n, ops.ReshapeWithShape(h, states[i].Shape())))
	}
	bothSigns := ops.Reshape(s.skip(n, ops.Concatenate(states, 2)), nodes, 2, -1)
	return s.out(n, s.merge(n, ops.ReduceSum(bothSigns, 1)))
}

// neighborSums returns AH for the coarse graphs. A is symmetric, so the gradient is AV.
func neighborSums(n *neural.Net, h tensor) tensor {
	links := n.Input(inLinks)
	from := ops.Reshape(links, -1, 1)
	to := ops.Reshape(ops.Reverse(links, 1), -1, 1)
	sums := func(h tensor) tensor {
		return ops.Scatter(to, ops.Gather(neural.Stored(h), from), h.Shape(), false, false)
	}
	return neural.WithGradient(sums(h), []tensor{h}, func(v tensor) []tensor { return []tensor{sums(v)} })
}
