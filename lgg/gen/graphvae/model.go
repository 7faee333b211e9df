package graphvae

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A model is a trained [GraphVAE].
type model struct {
	Options GraphVAE         `json:"options"`
	Slots   int              `json:"slots"`
	Weights neural.Floats    `json:"weights"`
	Curve   result.LossCurve `json:"loss"`
}

func (m *model) design() design { return design{m.Slots, m.Options.Latent, m.Options.Hidden} }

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
	return smallgraph.New(max(1, len(slots)), edges)
}

// Losses returns the cross-entropy of a slot plus that of a pair, in nats, plus the weighted divergence.
func (m *model) Losses() []result.LossCurve { return []result.LossCurve{m.Curve} }

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (GraphVAE) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err, limits.CheckRange("slots", m.Slots, minSlots, maxNodes)); err != nil {
		return nil, err
	}
	return m, newAutoencoder(m.design()).weights.Check(m.Weights)
}
