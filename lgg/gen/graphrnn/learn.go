package graphrnn

import (
	"cmp"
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

// Learn trains by teacher forcing, with a fresh order for each graph in each update.
// A graph may have up to 4,096 nodes. Of one that is not connected it sees the
// component where the order starts, and it misses a link that reaches beyond the window.
// An update takes time O(batch · n · window), for n nodes in the largest graph.
func (o GraphRNN) Learn(ctx context.Context, graphs []*graph.Graph, src random.Source) (patch.Network, error) {
	o, err := o.filled()
	largest, unfit := smallgraph.CheckSet(graphs, maxNodes)
	if err := cmp.Or(err, unfit); err != nil {
		return nil, err
	}
	if o.Window == 0 {
		o.Window = widest(graphs, src.For("window"))
	}
	o.Window = min(o.Window, largest)
	m := &network{Options: o, Largest: largest}
	l := newLayers(m.design())
	floats := o.Batch*padded(largest)*(o.Layers*o.Hidden+o.EdgeHidden*(largest+o.Layers*(o.Window+40))+3*l.columns) + 8*l.weights.Count()
	if err := sys.CheckMemory(fmt.Sprintf("GraphRNN on graphs of %d nodes with a window of %d", largest, o.Window), 4*float64(floats)); err != nil {
		return nil, err
	}
	return neural.InSession(ctx, "GraphRNN", l.design, src, func(s *neural.Session) (_ patch.Network, err error) {
		adam, rng := s.NewOptimizer(l.weights, l.weights.Draw(src.For("weights")), neural.Adam{Clip: clip}), src.For("graphs").Rand()
		m.Curve, err = neural.Train(ctx, "GraphRNN", *o.Updates, func(i int) float64 {
			batch := make([]sequence, o.Batch)
			for b := range batch {
				batch[b] = sequenceOf(graphs[rng.IntN(len(graphs))], src.For("orders").At(i).At(b))
			}
			adam.SetRate(o.rate(i))
			return m.record(s, l, adam, batch).Minimize()
		})
		m.Weights = adam.Values()
		return m, err
	})
}

// clip is the length to which a longer gradient is scaled.
const clip = 10

// padded rounds a size up, so that like sets share their programs.
func padded(size int) int { return max(8, neural.Padded(size, 3)) }

// record runs both levels over a batch. The loss is minus the mean log-likelihood of a sequence.
func (m *network) record(s *neural.Session, l layers, adam *neural.Optimizer, batch []sequence) *neural.Tape {
	size, height, longest := len(batch), padded(m.Largest), 0
	rows, bits := make([]float32, (height+1)*size*l.columns), make([]float32, (m.Options.Window+1)*height*size)
	for b, sequence := range batch {
		longest = max(longest, len(sequence))
		copy(rows[b*l.columns:], ones(m.Options.Window))
		for i, row := range sequence {
			for _, j := range row {
				if j < m.Options.Window {
					rows[((i+1)*size+b)*l.columns+j], bits[((j+1)*height+i)*size+b] = 1, 1
				}
			}
		}
	}
	copy(bits, ones(height*size))

	tape := adam.NewTape(append(slices.Repeat([][]int{{size, l.hidden}}, l.layers), []int{height, size, l.edgeHidden})...)
	for i := range longest {
		tape.Run(l.readRow(), func() {
			s.SetFloats("row", rows[i*size*l.columns:], size, l.columns)
			s.FillFloats("place", func(place []float32) { place[i] = 1 }, height, 1, 1)
		})
	}
	tape.Run(l.descend(), func() {})
	for j := range min(longest, m.Options.Window) {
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
