package graphvae

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A model is a trained [GraphVAE].
type model struct {
	Options GraphVAE      `json:"options"`
	Slots   int           `json:"slots"`
	Weights neural.Floats `json:"weights"`
	smallgraph.Training
}

func (m *model) design() design { return design{m.Slots, m.Options.Latent, m.Options.Hidden} }

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (GraphVAE) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err, settings.CheckRange("slots", m.Slots, minSlots, maxNodes)); err != nil {
		return nil, err
	}
	return m, newAutoencoder(m.design()).weights.Check(m.Weights)
}

const (
	batch    = 32 // Graphs in an update, and graphs decoded together.
	minSlots = 12 // So that all sets of tiny graphs share their programs.
)

// Learn trains the autoencoder, with as many slots as the largest graph has nodes, up to 100.
// The loss is the cross-entropy of a slot plus that of a pair, in nats, plus the weighted KL divergence.
// With k slots, an update takes time O(k³) for each round of matching.
func (o GraphVAE) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	learn := func(ctx context.Context) (patch.Network, error) { return o.learn(ctx, graphs, src) }
	return kept.Do(ctx, kept.Key{"learn", o, graphs, src}, learn)
}

func (o GraphVAE) learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	largest, err := smallgraph.CheckSet(graphs, maxNodes)
	if err != nil {
		return nil, err
	}
	slots := max(minSlots, largest)
	o = o.suitedTo(graphs, slots)
	m := &model{Options: o, Slots: slots}
	net := newAutoencoder(m.design())
	return neural.InSession(ctx, "GraphVAE", net.design, src, func(s *neural.Session) (_ patch.Network, err error) {
		m.Weights = net.weights.Draw(src.For("weights"))
		if *o.Updates == 0 {
			return m, nil
		}
		adam := s.NewOptimizer(net.weights, m.Weights, neural.Adam{Rate: o.LearningRate, Beta1: 0.5})
		rng := src.For("graphs").Rand()
		net.feedLossWeights(s, o.KL)
		m.Curve, err = s.Train("GraphVAE", *o.Updates, func(i int) float64 {
			chosen := make([]*graph.Graph, batch)
			for b := range chosen {
				chosen[b] = graphs[rng.IntN(len(graphs))]
			}
			net.feed(s, chosen)
			net.feedNoise(s, src.For("noise").At(i))
			s.SetFloats(inTargets, net.matched(ctx, s, chosen, o), batch, cells(net.slots))
			if o.Preset != gen.Paper {
				adam.SetRate(o.LearningRate * neural.CosineAnnealing(i, *o.Updates))
			}
			return adam.Step("train", net.loss)
		}, rng)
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

// Draw decodes count latent vectors from N(0, I). Batch norm sees them 32 at a time, as in training.
func (m *model) Draw(ctx context.Context, count int, src random.Source) ([]*graph.Graph, error) {
	if err := smallgraph.CheckDraws(count, m.Slots); err != nil {
		return nil, err
	}
	net := newAutoencoder(m.design())
	return neural.InSession(ctx, "GraphVAE", net.design, src, func(s *neural.Session) (graphs []*graph.Graph, _ error) {
		_, task := progress.Start(ctx, "Decoding graphs", count)
		defer task.End()
		s.SetWeights(net.weights, m.Weights)
		rng := src.For("entries").Rand()
		for len(graphs) < count {
			task.Report(len(graphs), "")
			net.feedNoise(s, src.For("latent").At(len(graphs)))
			probs := s.Run("decode", func(n *neural.Net) []tensor {
				return []tensor{ops.Sigmoid(net.decode(n, n.Input(inNoise)))}
			})[0]
			for triangle := range slices.Chunk(probs, cells(net.slots)) {
				graphs = append(graphs, probGraph{net.slots, triangle}.discrete(m.Options.Edges, rng))
			}
		}
		return graphs[:count], nil
	})
}

// discrete returns a graph on the slots that more likely than not hold a node, or else a single node.
func (s probGraph) discrete(rule Rule, rng *rand.Rand) *graph.Graph {
	var slots []int
	var edges []graph.Edge
	for a := range s.k {
		if s.at(a, a) <= 0.5 {
			continue
		}
		for u, b := range slots {
			threshold := float32(0.5)
			if rule == Random {
				threshold = rng.Float32()
			}
			if s.at(a, b) > threshold {
				edges = append(edges, pairs.Of(u, len(slots)))
			}
		}
		slots = append(slots, a)
	}
	if rule == Connected {
		edges = append(edges, s.spanningTree(slots)...)
	}
	return smallgraph.New(max(1, len(slots)), edges)
}

// spanningTree returns the tree on some slots whose edges have the largest sum of
// probabilities, by Prim's algorithm. Its nodes are positions in slots. Time O(k²).
func (s probGraph) spanningTree(slots []int) (tree []graph.Edge) {
	nearest := make([]int, len(slots)) // The node of the tree that each other node would join.
	joined := make([]bool, len(slots))
	strength := func(v int) float32 { return s.at(slots[v], slots[nearest[v]]) }
	for newest := 0; len(tree) < len(slots)-1; {
		joined[newest] = true
		best := -1
		for v := range slots {
			if joined[v] {
				continue
			}
			if s.at(slots[v], slots[newest]) > strength(v) {
				nearest[v] = newest
			}
			if best < 0 || strength(v) > strength(best) {
				best = v
			}
		}
		tree = append(tree, pairs.Of(nearest[best], best))
		newest = best
	}
	return tree
}
