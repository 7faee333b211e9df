package deepgmg

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Learn raises the likelihood of the decisions that build each graph, in a fresh order
// at each update. Gradients flow back through all of them. An update takes time
// O(batch · (n + m) · n²), for the most nodes n and edges m that a graph has.
// A graph may have up to 256 nodes.
func (o DeepGMG) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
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
		adam := s.NewOptimizer(l.weights, l.weights.Draw(src.For("weights")), neural.Adam{Clip: 10})
		rng := src.For("graphs").Rand()
		m.Curve, err = neural.Train(ctx, "DeepGMG", *o.Updates, func(i int) float64 {
			batch := make([][]decision, o.Batch)
			for b := range batch {
				batch[b] = decisionsOf(graphs[rng.IntN(len(graphs))], o.NodeOrder, src.For("orders").At(i).At(b))
			}
			adam.SetRate(o.rate(i))
			return m.unroll(s, l, adam, batch).Minimize()
		})
		m.Weights = adam.Values()
		return m, err
	})
}

// unroll follows a batch of sequences. The loss is minus the mean log-likelihood of one.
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
			question := 2*b + k.head()
			asked[question] = 1 / float32(size)
			next[b] = k.after(d)
			if d != no {
				yes[question] = 1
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
