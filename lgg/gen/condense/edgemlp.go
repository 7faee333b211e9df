package condense

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// An edgeMLP is the MLP g: three dense layers, with batch normalisation over the
// pairs after the first two. The first is split into U·xᵢ + V·xⱼ, so that it runs once for
// each node. Those two layers have no bias, which the normalisation would remove.
type edgeMLP struct {
	listed       bool // Whether a node's partners are its candidates, and not all nodes.
	weights      *neural.Weights
	u, v, middle neural.Weight
	norms        [2]func(n *net, h, mask tensor) tensor
	last         neural.Layer
}

func newEdgeMLP(d design) edgeMLP {
	w := &neural.Weights{Name: inMLP}
	matrix := func(rows, inputs int) neural.Weight {
		return w.Matrix(rows, d.hidden, neural.Uniform(1/math.Sqrt(float64(inputs))))
	}
	g := edgeMLP{listed: d.slots > 0, weights: w}
	g.u, g.v = matrix(d.features, 2*d.features), matrix(d.features, 2*d.features)
	g.middle = matrix(d.hidden, d.hidden)
	g.norms[0], g.norms[1] = w.BatchNorm(d.hidden), w.BatchNorm(d.hidden)
	g.last = w.Dense(d.hidden, 1)
	return g
}

// own returns the rows of h that are in the current chunk.
func (edgeMLP) own(n *net, h tensor) tensor {
	if chunk := n.Input(inChunk); chunk.Shape().Dim(0) < h.Shape().Dim(0) {
		return neural.Rows(h, chunk)
	}
	return h
}

// second returns V·xⱼ for each partner j of the chunk's nodes.
// It multiplies the nodes' rows or the pairs', whichever are fewer.
func (g edgeMLP) second(n *net, x tensor) tensor {
	if !g.listed {
		return ops.InsertAxes(neural.MatMul(x, n.Weight(g.v)), 0)
	}
	partners := g.own(n, n.Input(inPartners))
	pairs := partners.Shape()
	if x.Shape().Dim(0) <= pairs.Size() {
		return neural.Rows(neural.MatMul(x, n.Weight(g.v)), partners)
	}
	products := neural.MatMul(neural.Rows(x, ops.Reshape(partners, -1)), n.Weight(g.v))
	return ops.Reshape(products, pairs.Dim(0), pairs.Dim(1), -1)
}

// scores returns g[xᵢ; xⱼ] for each node i of the current chunk and each of its partners j.
func (g edgeMLP) scores(n *net, x tensor) tensor {
	h := ops.Add(ops.InsertAxes(neural.MatMul(g.own(n, x), n.Weight(g.u)), 1), g.second(n, x))
	nodes, partners := h.Shape().Dim(0), h.Shape().Dim(1)
	mask := ops.BroadcastToDims(g.own(n, n.Input(inReal)), nodes, partners)
	if !g.listed {
		mask = ops.Mul(mask, ops.Transpose(mask, 0, 1))
	}
	mask = ops.StopGradient(ops.Reshape(mask, -1, 1))
	h = neural.ReLU(g.norms[0](n, ops.Reshape(h, nodes*partners, -1), mask))
	h = neural.ReLU(g.norms[1](n, neural.MatMul(h, n.Weight(g.middle)), mask))
	return ops.Reshape(g.last(n, h), nodes, partners)
}

// weightOf returns a pair's entry of A′, given its scores in both orders.
func weightOf(score, mirrored float32) float64 { return neural.Sigmoid((score + mirrored) / 2) }
