package graphvae

import (
	"math"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

type tensor = neural.Tensor

// A design is all that the compiled programs depend on.
type design struct {
	slots, latent int
	hidden        int // The paper's is 128.
}

// The names of the arrays. Each has a row, or slots of them, for each graph of a batch.
const (
	inDegrees = "degrees"   // Of each node, one-hot; zeros where there is no node.
	inMeans   = "means"     // The adjacency matrix, with each row scaled to sum 1.
	inNoise   = "noise"     // Standard normal, as wide as the latent vector.
	inTargets = "targets"   // The matched graph, as a lower triangle.
	inCosts   = "costs"     // The weight in the loss of each entry of a triangle.
	inKL      = "KL weight" // A scalar.
)

// An autoencoder is a GNN encoder and an MLP decoder.
type autoencoder struct {
	design
	weights *neural.Weights

	convolutions []stage
	gate, value  neural.Layer
	posterior    neural.Layer
	decoder      []stage
	out          neural.Layer
}

// A stage is a linear layer with batch norm and ReLU.
type stage struct {
	linear neural.Layer
	norm   func(n *neural.Net, h, mask tensor) tensor
}

func (s stage) apply(n *neural.Net, h, mask tensor) tensor {
	return neural.ReLU(s.norm(n, s.linear(n, h), mask))
}

func newAutoencoder(d design) *autoencoder {
	w := &neural.Weights{Name: "autoencoder"}
	h := d.hidden
	net := &autoencoder{design: d, weights: w}
	newStage := func(inputs, outputs int) stage { return stage{w.Linear(inputs, outputs), w.BatchNorm(outputs)} }
	net.convolutions = []stage{newStage(2*d.slots, h/4), newStage(h/4*2, h/2)}
	net.gate = w.Dense(h/2, h)
	net.value = w.Dense(h/2, h)
	net.posterior = w.Dense(h, 2*d.latent)
	net.decoder = []stage{newStage(d.latent, h), newStage(h, 2*h), newStage(2*h, 4*h)}
	net.out = w.Dense(4*h, cells(d.slots))
	return net
}

// feed gives the encoder a batch of graphs.
func (net *autoencoder) feed(s *neural.Session, graphs []*graph.Graph) {
	k := net.slots
	degrees, means := make([]float32, len(graphs)*k*k), make([]float32, len(graphs)*k*k)
	for b, g := range graphs {
		for v := range g.NumNodes() {
			row := (b*k + v) * k
			degrees[row+g.Degree(v)] = 1
			for _, u := range g.Neighbors(v) {
				means[row+int(u)] = 1 / float32(g.Degree(v))
			}
		}
	}
	s.SetFloats(inDegrees, degrees, len(graphs)*k, k)
	s.SetFloats(inMeans, means, len(graphs), k, k)
}

// encode returns the mean and the log variance of each graph's latent vector. A
// convolution reads a node and the mean of its neighbours, and pooling is a gated sum over √k.
func (net *autoencoder) encode(n *neural.Net) (mean, logVariance tensor) {
	h, means := n.Input(inDegrees), n.Input(inMeans)
	graphs := means.Shape().Dim(0)
	present := ops.ReduceAndKeep(h, ops.ReduceSum, 1)
	byGraph := func(h tensor) tensor { return ops.Reshape(h, graphs, net.slots, -1) }
	for _, convolution := range net.convolutions {
		around := ops.ReshapeWithShape(ops.Einsum("gij,gjf->gif", means, byGraph(h)), h.Shape())
		h = convolution.apply(n, ops.Concatenate([]tensor{h, around}, 1), present)
	}
	gated := ops.Mul(ops.Mul(ops.Sigmoid(net.gate(n, h)), ops.Tanh(net.value(n, h))), present)
	pooled := ops.DivScalar(ops.ReduceSum(byGraph(gated), 1), math.Sqrt(float64(net.slots)))
	both := ops.Split(net.posterior(n, pooled), 1, 2)
	return both[0], both[1]
}

// decode returns the logits of a [probGraph] for each latent vector.
func (net *autoencoder) decode(n *neural.Net, h tensor) tensor {
	for _, layer := range net.decoder {
		h = layer.apply(n, h, nil)
	}
	return net.out(n, h)
}

// reconstruct encodes and decodes. It also returns the sum of the posteriors' divergences from N(0, I).
func (net *autoencoder) reconstruct(n *neural.Net) (logits, divergence tensor) {
	mean, logVariance := net.encode(n)
	deviation := ops.Exp(ops.DivScalar(logVariance, 2))
	terms := ops.Sub(ops.Add(ops.Square(mean), ops.Square(deviation)), ops.AddScalar(logVariance, 1))
	z := ops.Add(mean, ops.Mul(deviation, n.Input(inNoise)))
	return net.decode(n, z), ops.DivScalar(ops.ReduceAllSum(terms), 2)
}

// loss is a graph's mean cross-entropy over the slots, plus that over their pairs, plus the weighted divergence.
func (net *autoencoder) loss(n *neural.Net) tensor {
	logits, divergence := net.reconstruct(n)
	entropies := ops.Sub(ops.Softplus(logits), ops.Mul(n.Input(inTargets), logits))
	total := ops.Add(ops.ReduceAllSum(ops.Mul(entropies, n.Input(inCosts))), ops.Mul(divergence, n.Input(inKL)))
	return ops.DivScalar(total, float64(logits.Shape().Dim(0)))
}

// feedLossWeights sets the weights of the loss's terms. With kl = 1 the terms of the pairs
// and the divergence are in the same proportion as in the ELBO.
func (net *autoencoder) feedLossWeights(s *neural.Session, kl float64) {
	pairs := float32(cells(net.slots - 1))
	s.FillFloats(inCosts, func(costs []float32) {
		for i := range costs {
			costs[i] = 1 / pairs
		}
		for a := range net.slots {
			costs[cell(a, a)] = 1 / float32(net.slots)
		}
	}, 1, cells(net.slots))
	s.SetFloats(inKL, []float32{float32(kl) / pairs})
}
