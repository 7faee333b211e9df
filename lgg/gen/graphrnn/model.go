package graphrnn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

// A model is a trained [GraphRNN].
type model struct {
	Options GraphRNN         `json:"options"`
	Largest int              `json:"largest"` // Nodes in the largest training graph, which no sample exceeds.
	Weights neural.Floats    `json:"weights"`
	Curve   result.LossCurve `json:"loss"`
}

func (m *model) design() design {
	return design{m.Options.Hidden, m.Options.EdgeHidden, m.Options.Layers, padded(m.Options.Window)}
}

// Losses returns minus the log-likelihood, in nats, of a graph in a random breadth-first order.
func (m *model) Losses() []result.LossCurve { return []result.LossCurve{m.Curve} }

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (GraphRNN) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err,
		limits.CheckRange("largest", m.Largest, 1, maxNodes),
		limits.CheckRange("window", m.Options.Window, 1, m.Largest),
	); err != nil {
		return nil, err
	}
	return m, newLayers(m.design()).weights.Check(m.Weights)
}

// drawBatch is how many graphs are drawn side by side.
const drawBatch = 128

func (m *model) Draw(ctx context.Context, count int, src random.Source) ([]*graph.Graph, error) {
	if err := smallgraph.CheckDraws(count, m.Largest); err != nil {
		return nil, err
	}
	l := newLayers(m.design())
	return neural.InSession(ctx, "GraphRNN", l.design, src, func(s *neural.Session) (graphs []*graph.Graph, _ error) {
		s.SetWeights(l.weights, m.Weights)
		for len(graphs) < count {
			for _, rows := range m.drawSequences(s, l, min(drawBatch, count-len(graphs)), src.At(len(graphs)).Rand()) {
				graphs = append(graphs, rows.graph())
			}
		}
		return graphs, nil
	})
}

func (m *model) drawSequences(s *neural.Session, l layers, count int, rng *rand.Rand) []sequence {
	sequences := make([]sequence, count)
	growing := make([]int, count)
	rows := make([]float32, drawBatch*l.columns)
	for b := range growing {
		growing[b] = b
		copy(rows[b*l.columns:], ones(m.Options.Window))
	}
	for layer := range l.layers {
		s.SetFloats(fmt.Sprint("nodes", layer), nil, drawBatch, l.hidden)
	}
	for i := 0; len(growing) > 0; i++ {
		s.SetFloats("row", rows, drawBatch, l.columns)
		s.Run("next row", l.nextRow)
		clear(rows)
		for _, b := range growing {
			sequences[b] = append(sequences[b], nil)
		}
		bits := ones(drawBatch)
		for j := 0; j < min(i+1, m.Options.Window) && i+1 < m.Largest; j++ {
			s.SetFloats("before", bits, drawBatch, 1)
			logits := s.Run("next bit", l.nextBit)[0]
			for _, b := range growing {
				bits[b] = 0
				if rng.Float64() < neural.Chance(logits[b]) {
					sequences[b][i] = append(sequences[b][i], j)
					bits[b], rows[b*l.columns+j] = 1, 1
				}
			}
		}
		growing = slices.DeleteFunc(growing, func(b int) bool { return sequences[b][i] == nil })
	}
	return sequences
}

func (l layers) nextRow(n *neural.Net) []tensor {
	for layer, h := range l.edgeState(l.nodes.advance(n, "nodes", n.Input("row"))) {
		n.Assign(fmt.Sprint("edges", layer), h)
	}
	return nil
}

func (l layers) nextBit(n *neural.Net) []tensor {
	return []tensor{l.edges.advance(n, "edges", n.Input("before"))}
}

// advance is a step whose state is kept in the session under a name.
func (l rnn) advance(n *neural.Net, name string, x tensor) tensor {
	var state []tensor
	for layer := range l.stack {
		state = append(state, n.Input(fmt.Sprint(name, layer)))
	}
	next, output := l.step(n, x, state)
	for layer, h := range next {
		n.Assign(fmt.Sprint(name, layer), h)
	}
	return output
}
