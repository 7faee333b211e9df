package graphrnn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A model is a trained [GraphRNN].
type model struct {
	Options GraphRNN      `json:"options"`
	Largest int           `json:"largest"` // Nodes in the largest training graph, which no sample exceeds.
	Weights neural.Floats `json:"weights"`
	smallgraph.Training
}

func (m *model) design() design {
	return design{m.Options.Hidden, m.Options.EdgeHidden, m.Options.Layers, padded(m.Options.Window)}
}

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (GraphRNN) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err,
		settings.CheckRange("largest", m.Largest, 1, maxNodes),
		settings.CheckRange("window", m.Options.Window, 1, m.Largest),
	); err != nil {
		return nil, err
	}
	return m, newLayers(m.design()).weights.Check(m.Weights)
}

// Learn trains by teacher forcing, with a fresh order for each graph in each update.
// A graph may have up to 4,096 nodes. Of one that is not connected it sees the
// component where the order starts, and it misses a link that reaches beyond the window.
// The loss is the negative log-likelihood, in nats, of a graph in a random breadth-first order.
// An update takes time O(batch · n · window), for n nodes in the largest graph.
func (o GraphRNN) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	learn := func(ctx context.Context) (patch.Network, error) { return o.learn(ctx, graphs, src) }
	return kept.Do(ctx, kept.Key{"learn", o, graphs, src}, learn)
}

func (o GraphRNN) learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	largest, err := smallgraph.CheckSet(graphs, maxNodes)
	if err != nil {
		return nil, err
	}
	if o.Window == 0 {
		o.Window = maxBandwidth(graphs, src.For("window"))
	}
	o.Window = min(o.Window, largest)
	m := &model{Options: o, Largest: largest}
	l := newLayers(m.design())
	perNode := o.Layers*o.Hidden + o.EdgeHidden*(largest+o.Layers*(o.Window+40)) + 3*l.columns
	floats := o.Batch*padded(largest)*perNode + 8*l.weights.Count()
	what := fmt.Sprintf("GraphRNN on graphs of %d nodes with a window of %d", largest, o.Window)
	if err := sys.CheckMemory(what, 4*float64(floats)); err != nil {
		return nil, err
	}
	return neural.InSession(ctx, "GraphRNN", l.design, src, func(s *neural.Session) (_ patch.Network, err error) {
		adam := s.NewOptimizer(l.weights, l.weights.Draw(src.For("weights")), neural.Adam{Clip: o.clip()})
		rng := src.For("graphs").Rand()
		m.Curve, err = s.Train("GraphRNN", *o.Updates, func(i int) float64 {
			batch := make([]sequence, o.Batch)
			for b := range batch {
				batch[b] = sequenceOf(graphs[rng.IntN(len(graphs))], src.For("orders").At(i).At(b))
			}
			adam.SetRate(o.rate(i))
			return m.unroll(s, l, adam, batch).Minimize()
		}, rng)
		m.Weights = adam.Values()
		return m, err
	})
}

// padded rounds a size up, so that similar sets share their programs.
func padded(size int) int { return max(8, neural.Padded(size, 3)) }

// unroll runs both levels over a batch.
func (m *model) unroll(s *neural.Session, l layers, adam *neural.Optimizer, batch []sequence) *neural.Tape {
	size := len(batch)
	height := padded(m.Largest)
	window := m.Options.Window
	longest := 0
	rows, bits := make([]float32, (height+1)*size*l.columns), make([]float32, (window+1)*height*size)
	for b, sequence := range batch {
		longest = max(longest, len(sequence))
		copy(rows[b*l.columns:], ones(window))
		for i, row := range sequence {
			for _, j := range row {
				if j < window {
					rows[((i+1)*size+b)*l.columns+j] = 1
					bits[((j+1)*height+i)*size+b] = 1
				}
			}
		}
	}
	copy(bits, ones(height*size))

	states := slices.Repeat([][]int{{size, l.hidden}}, l.layers)
	tape := adam.NewTape(append(states, []int{height, size, l.edgeHidden})...)
	for i := range longest {
		tape.Run(l.readRow(), func() {
			s.SetFloats("row", rows[i*size*l.columns:], size, l.columns)
			s.FillFloats("place", func(place []float32) { place[i] = 1 }, height, 1, 1)
		})
	}
	tape.Run(l.startEdges(), func() {})
	for j := range min(longest, window) {
		tape.Run(l.predictBit(), func() {
			s.SetFloats("before", bits[j*height*size:], height*size, 1)
			s.SetFloats("bit", bits[(j+1)*height*size:], height*size, 1)
			s.FillFloats("weight", func(weights []float32) {
				for b, sequence := range batch {
					for i := j; i < len(sequence); i++ {
						weights[i*size+b] = 1 / float32(size)
					}
				}
			}, height*size, 1)
		})
	}
	return tape
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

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
				if rng.Float64() < neural.Sigmoid(logits[b]) {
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
