package gnn

import (
	"context"
	"fmt"
	"math/rand/v2"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// A typedModel tells a typed graph's sets and relations apart when it classifies nodes.
// Its Forward is the same model for one set and one undirected relation.
type typedModel interface {
	Model
	// forwardTyped returns a row for each node that is to be classified.
	forwardTyped(net *Net) Tensor
}

// ReadsTypes reports whether a model tells a typed graph's node sets and relations apart, as [RGCN] and
// [MetapathSGC] do. Any other sees only the skeleton, and cannot classify a graph of several sets.
func ReadsTypes(model Model) bool {
	_, typed := model.(typedModel)
	return typed
}

// DefaultModel returns [RGCN] for a typed graph, and [GCN] for a plain one.
func DefaultModel(g *graph.Graph) Model {
	if g.Typed() {
		return RGCN{}
	}
	return GCN{}
}

// noteSkeleton gives the notice that a module sees only the skeleton of g, if there is more to see.
func (m *module) noteSkeleton(ctx context.Context, g *graph.Graph) {
	if g.Typed() && m.schema == nil && m.readsEdges {
		progress.Notice(ctx, g.SkeletonNote(Title(m.model)))
	}
}

// typedView is [wholeView] for a module with a schema. Its nodes are those of the labelled set, and it must be
// narrowed to a field before it is shown.
func typedView(s *schema, g *graph.Graph, scaling Scaling) (view, error) {
	n, err := newNetwork(s, g, scaling)
	if err != nil {
		return view{}, err
	}
	v := view{g: g, network: n}
	for _, node := range n.sets[n.Labeled].Nodes {
		v.nodes = append(v.nodes, int(node))
	}
	return v, nil
}

// narrowed returns the view of the field of some distinct nodes, which are its rows. See [network.around].
func (v view) narrowed(nodes []int, hops, fanout int, rng *rand.Rand) view {
	rows, err := v.network.rowsOf(v.g, nodes)
	if err != nil {
		panic(err) // The session makes it an error.
	}
	v.nodes, v.field, v.partial = nodes, v.network.around(rows, hops, fanout, rng), fanout > 0
	return v
}

// padField pads the rows of each set at each number of hops, so that they never shrink with the distance.
func (s *session) padField() {
	s.heights = nil
	for hop, counts := range s.field.counts {
		heights := make([]int, len(counts))
		for set, count := range counts {
			heights[set] = s.padded(fmt.Sprint("rows of set ", set, " at ", hop), max(64, count), 4)
			if hop > 0 {
				heights[set] = max(heights[set], s.heights[hop-1][set])
			}
		}
		s.heights = append(s.heights, heights)
	}
	s.rows = s.heights[0][s.schema.Labeled]
}

// featuresOf returns the features of a set's nodes within so many hops, after any dropout.
func (n *Net) featuresOf(set, hop int) Tensor {
	r := recipe(fmt.Sprint("features of set ", set, " at ", hop), func(s *session) neural.Array {
		x, width := s.field.features[set], s.schema.width(set)
		return neural.NewArray(s.Device, func(to []float32) {
			for place, row := range s.field.members[set][:s.field.counts[hop][set]] {
				copy(to[place*width:], x.Row(int(row)))
			}
		}, s.heights[hop][set], width)
	})
	x := n.input(r)
	if n.session.form == reusedFeatures {
		n.fixed[x] = r
	}
	return n.drop(x, n.session.inputDropout)
}

// nearer returns, of a row for each of a set's nodes in the field, those within so many hops.
func (n *Net) nearer(h Tensor, set, hop int) Tensor {
	if height := n.session.heights[hop][set]; height < rowsOf(h) {
		return ops.Slice(h, ops.AxisRange(0, height))
	}
	return h
}

// meanAlong returns for each receiver within so many hops the mean of its neighbours' rows in a channel, or zero
// if it has none. H has the rows of the senders within one hop more.
func (n *Net) meanAlong(channel, hop int, h Tensor) Tensor {
	c := n.session.schema.Channels[channel]
	m := matrix{name: fmt.Sprint("channel ", channel, " at ", hop)}
	m.entries = func(s *session) (*neural.Sparse, int, int) {
		return s.field.means(channel, hop), s.heights[hop][c.To], s.heights[hop+1][c.From]
	}
	return n.multiply(m, n.session.heights[hop][c.To], h)
}

func rowsOf(h Tensor) int { return h.Shape().Dimensions[0] }
