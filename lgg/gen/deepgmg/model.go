package deepgmg

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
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

// A model is a trained [DeepGMG].
type model struct {
	Options DeepGMG       `json:"options"`
	Largest int           `json:"largest"` // Nodes in the largest training graph, which no sample exceeds.
	Weights neural.Floats `json:"weights"`
	smallgraph.Training
}

func (m *model) design() design { return design{m.Options.Hidden, m.Options.Rounds} }

// padded is the largest size rounded up, so that similar sets share their programs.
func (m *model) padded() int { return max(8, neural.Padded(m.Largest, 3)) }

func (m *model) MarshalJSON() ([]byte, error) { return json.Marshal(*m) }

// Restore implements [patch.Learner].
func (DeepGMG) Restore(data []byte) (_ patch.Network, err error) {
	m := &model{}
	if err := json.Unmarshal(data, m); err != nil {
		return nil, err
	}
	m.Options, err = m.Options.withDefaults()
	if err := errors.Join(err, settings.CheckRange("largest", m.Largest, 1, maxNodes)); err != nil {
		return nil, err
	}
	return m, newLayers(m.design()).weights.Check(m.Weights)
}

// Learn minimises the negative log-likelihood, in nats, of the decisions that build a graph, in a
// fresh order at each update. Gradients flow back through all of them. A graph may have up to 256
// nodes. An update takes time O(batch · (n + m) · n²), for the most nodes n and edges m of a graph.
func (o DeepGMG) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	learn := func(ctx context.Context) (patch.Network, error) { return o.learn(ctx, graphs, src) }
	return kept.Do(ctx, kept.Key{"learn", o, graphs, src}, learn)
}

func (o DeepGMG) learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.withDefaults()
	if err != nil {
		return nil, err
	}
	largest, err := smallgraph.CheckSet(graphs, maxNodes)
	if err != nil {
		return nil, err
	}
	m := &model{Options: o, Largest: largest}
	l := newLayers(m.design())
	edges := 0
	for _, g := range graphs {
		edges = max(edges, g.NumEdges())
	}
	floats := o.Batch*(m.padded()*o.Hidden*(2*largest+edges+60*o.Rounds)+edges*edges) + 8*l.weights.Count()
	what := fmt.Sprintf("DeepGMG on graphs of %d nodes and %d edges", largest, edges)
	if err := sys.CheckMemory(what, 4*float64(floats)); err != nil {
		return nil, err
	}
	return neural.InSession(ctx, "DeepGMG", l.design, src, func(s *neural.Session) (_ patch.Network, err error) {
		adam := s.NewOptimizer(l.weights, l.weights.Draw(src.For("weights")), neural.Adam{Clip: o.clip()})
		rng := src.For("graphs").Rand()
		m.Curve, err = s.Train("DeepGMG", *o.Updates, func(i int) float64 {
			batch := make([][]decision, o.Batch)
			for b := range batch {
				batch[b] = decisionsOf(graphs[rng.IntN(len(graphs))], o.NodeOrder, src.For("orders").At(i).At(b))
			}
			adam.SetRate(o.rate(i))
			return m.unroll(s, l, adam, batch).Minimize()
		}, rng)
		m.Weights = adam.Values()
		return m, err
	})
}

// unroll records the steps of a batch of sequences, and their mean loss.
func (m *model) unroll(s *neural.Session, l layers, adam *neural.Optimizer, batch [][]decision) *neural.Tape {
	size := len(batch)
	width := m.padded()
	tape := adam.NewTape([]int{size, width, l.hidden})
	next := slices.Repeat([]partialGraph{oneNode}, size)
	for t := 0; !allDone(next); t++ {
		graphs := slices.Clone(next)
		asked := make([]float32, 2*size)
		yes := make([]float32, 2*size)
		chosen := make([]float32, size*width)
		for b, k := range graphs {
			if k.done {
				continue
			}
			d := batch[b][t]
			at := 2*b + k.head()
			asked[at] = 1 / float32(size)
			next[b] = k.after(d)
			if d != no {
				yes[at] = 1
			}
			if d >= 0 {
				chosen[b*width+int(d)] = 1 / float32(size)
			}
		}
		tape.Run(l.decide(), func() {
			feed(s, graphs, size, width)
			s.SetFloats("asked", asked, size, 2)
			s.SetFloats("yes", yes, size, 2)
			s.SetFloats("chosen", chosen, size, width)
		})
	}
	return tape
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
			case rng.Float64() >= neural.Sigmoid(outputs[0][2*b+k.head()]) || !k.linking && k.nodes == m.Largest:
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
