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

// A network is a trained [DeepGMG].
type network struct {
	Options DeepGMG          `json:"options"`
	Largest int              `json:"largest"` // Nodes in the largest training graph, which no sample exceeds.
	Weights neural.Floats    `json:"weights"`
	Curve   result.LossCurve `json:"loss"`
}

func (m *network) design() design { return design{m.Options.Hidden, m.Options.Rounds} }

// room is the largest size rounded up, so that similar sets share their programs.
func (m *network) room() int { return max(8, neural.Padded(m.Largest, 3)) }

// Losses returns minus the log-likelihood, in nats, of the decisions that build a graph.
func (m *network) Losses() []result.LossCurve { return []result.LossCurve{m.Curve} }

func (m *network) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (DeepGMG) Restore(data []byte) (_ patch.Network, err error) {
	m := &network{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.filled()
	if err := errors.Join(err, limits.CheckRange("largest", m.Largest, 1, maxNodes)); err != nil {
		return nil, err
	}
	return m, newLayers(m.design()).weights.Check(m.Weights)
}

// drawn is how many graphs are drawn side by side.
const drawn = 64

func (m *network) Draw(ctx context.Context, count int, src random.Source) ([]*graph.Graph, error) {
	if err := smallgraph.CheckDraws(count, m.Largest); err != nil {
		return nil, err
	}
	l := newLayers(m.design())
	return neural.InSession(ctx, "DeepGMG", l.design, src, func(s *neural.Session) (graphs []*graph.Graph, _ error) {
		s.SetWeights(l.weights, m.Weights)
		for len(graphs) < count {
			for _, k := range m.drawSketches(s, l, min(drawn, count-len(graphs)), src.At(len(graphs)).Rand()) {
				graphs = append(graphs, smallgraph.New(k.nodes, k.edges))
			}
		}
		return graphs, nil
	})
}

func (m *network) drawSketches(s *neural.Session, l layers, count int, rng *rand.Rand) []sketch {
	graphs, room := slices.Repeat([]sketch{firstSketch}, count), m.room()
	s.SetFloats("states", nil, drawn, room, l.hidden)
	for !allDone(graphs) {
		show(s, graphs, drawn, room)
		outputs := s.Run("next decision", func(n *neural.Net) []tensor {
			h, logits, scores := l.step(n, n.Input("states"))
			n.Assign("states", h)
			return []tensor{logits, scores}
		})
		for b, k := range graphs {
			switch {
			case k.done:
			case rng.Float64() >= neural.Chance(outputs[0][2*b+k.question()]) || !k.linking && k.nodes == m.Largest:
				graphs[b] = k.after(no)
			case k.linking:
				graphs[b] = k.after(pick(outputs[1][b*room:][:k.nodes-1], rng))
			default:
				graphs[b] = k.after(addNode)
			}
		}
	}
	return graphs
}

// pick draws from the softmax of scores, as the largest once Gumbel noise is added.
func pick(scores []float32, rng *rand.Rand) (best decision) {
	highest := math.Inf(-1)
	for u, score := range scores {
		if noisy := float64(score) - math.Log(rng.ExpFloat64()); noisy > highest {
			best, highest = decision(u), noisy
		}
	}
	return best
}
