package deepgmg

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A model is a trained [DeepGMG].
type model struct {
	Options DeepGMG          `json:"options"`
	Largest int              `json:"largest"` // Nodes in the largest training graph, which no sample exceeds.
	Weights neural.Floats    `json:"weights"`
	Curve   result.LossCurve `json:"loss"`
}

func (m *model) design() design { return design{m.Options.Hidden, m.Options.Rounds} }

// padded is the largest size rounded up, so that similar sets share their programs.
func (m *model) padded() int { return max(8, neural.Padded(m.Largest, 3)) }

// Losses returns minus the log-likelihood, in nats, of the decisions that build a graph.
func (m *model) Losses() []result.LossCurve { return []result.LossCurve{m.Curve} }

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (DeepGMG) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err, limits.CheckRange("largest", m.Largest, 1, maxNodes)); err != nil {
		return nil, err
	}
	return m, newLayers(m.design()).weights.Check(m.Weights)
}

// drawBatch is how many graphs are drawn side by side.
const drawBatch = 64

func (m *model) Draw(ctx context.Context, count int, src random.Source) ([]*graph.Graph, error) {
	if err := smallgraph.CheckDraws(count, m.Largest); err != nil {
		return nil, err
	}
	l := newLayers(m.design())
	return neural.InSession(ctx, "DeepGMG", l.design, src, func(s *neural.Session) (graphs []*graph.Graph, _ error) {
		s.SetWeights(l.weights, m.Weights)
		for len(graphs) < count {
			for _, k := range m.drawGraphs(s, l, min(drawBatch, count-len(graphs)), src.At(len(graphs)).Rand()) {
				graphs = append(graphs, smallgraph.New(k.nodes, k.edges))
			}
		}
		return graphs, nil
	})
}

func (m *model) drawGraphs(s *neural.Session, l layers, count int, rng *rand.Rand) []partialGraph {
	graphs := slices.Repeat([]partialGraph{oneNode}, count)
	width := m.padded()
	s.SetFloats("states", nil, drawBatch, width, l.hidden)
	for !allDone(graphs) {
		feed(s, graphs, drawBatch, width)
		outputs := s.Run("next decision", func(n *neural.Net) []tensor {
			h, logits, scores := l.step(n, n.Input("states"))
			n.Assign("states", h)
			return []tensor{logits, scores}
		})
		for b, k := range graphs {
			switch {
			case k.done:
			case rng.Float64() >= neural.Chance(outputs[0][2*b+k.head()]) || !k.linking && k.nodes == m.Largest:
				graphs[b] = k.after(no)
			case k.linking:
				graphs[b] = k.after(gumbelMax(outputs[1][b*width:][:k.nodes-1], rng))
			default:
				graphs[b] = k.after(addNode)
			}
		}
	}
	return graphs
}

// gumbelMax draws from the softmax of scores, as the largest once Gumbel noise is added.
func gumbelMax(scores []float32, rng *rand.Rand) (best decision) {
	highest := math.Inf(-1)
	for u, score := range scores {
		if noisy := float64(score) - math.Log(rng.ExpFloat64()); noisy > highest {
			best = decision(u)
			highest = noisy
		}
	}
	return best
}
