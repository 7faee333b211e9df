package graphvae

import (
	"context"
	"math"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

const (
	// batch is how many graphs an update learns from, and how many are decoded together.
	batch = 32
	// minSlots lets all sets of tiny graphs share their programs.
	minSlots = 12
)

// Learn trains the autoencoder, with as many slots as the largest graph has nodes, up to 100.
// With k slots, an update takes time O(k³) for each round of matching.
func (o GraphVAE) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	largest, err := smallgraph.CheckSet(graphs, maxNodes)
	if err != nil {
		return nil, err
	}
	m := &model{Options: o, Slots: max(minSlots, largest)}
	net := newAutoencoder(m.design())
	return neural.InSession(ctx, "GraphVAE", net.design, src, func(s *neural.Session) (_ patch.Network, err error) {
		m.Weights = net.weights.Draw(src.For("weights"))
		if *o.Updates == 0 {
			return m, nil
		}
		adam := s.NewOptimizer(net.weights, m.Weights, neural.Adam{Rate: o.LearningRate, Beta1: 0.5})
		rng := src.For("graphs").Rand()
		net.feedLossWeights(s, o.KL)
		m.Curve, err = neural.Train(ctx, "GraphVAE", *o.Updates, func(i int) float64 {
			chosen := make([]*graph.Graph, batch)
			for b := range chosen {
				chosen[b] = graphs[rng.IntN(len(graphs))]
			}
			net.feed(s, chosen)
			net.feedNoise(s, src.For("noise").At(i))
			s.SetFloats(inTargets, net.matched(ctx, s, chosen, o), batch, cells(net.slots))
			if o.Preset != gen.Paper {
				adam.SetRate(o.LearningRate * neural.Annealed(i, *o.Updates))
			}
			return adam.Step("train", net.loss)
		})
		m.Weights = adam.Values()
		return m, err
	})
}

func (net *autoencoder) feedNoise(s *neural.Session, src random.Source) {
	s.SetFloats(inNoise, neural.Normal(1).Append(nil, batch*net.latent, src), batch, net.latent)
}

// matched returns the graphs that were fed, each in the slots where it best fits
// its own reconstruction. No gradient flows through that choice.
func (net *autoencoder) matched(ctx context.Context, s *neural.Session, graphs []*graph.Graph, o GraphVAE) []float32 {
	probs := s.Run("reconstruct", func(n *neural.Net) []tensor {
		logits, _ := net.reconstruct(n)
		return []tensor{ops.Sigmoid(logits)}
	})[0]
	size := cells(net.slots)
	targets := make([]float32, len(probs))
	if slices.ContainsFunc(probs, func(p float32) bool { return math.IsNaN(float64(p)) }) {
		return targets // The loss will be NaN too, which ends the training.
	}
	_ = parallel.For(ctx, len(graphs), 1, func(b parallel.Block) { // If ctx has ended, so does the session.
		g := graphs[b.Index]
		target := targets[b.Index*size:][:size]
		reconstruction := probGraph{net.slots, probs[b.Index*size:][:size]}
		place(target, g, reconstruction.match(g, o.Iterations))
		if *o.Polish {
			reconstruction.polish(target)
		}
	})
	return targets
}
