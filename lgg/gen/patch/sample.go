package patch

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Sample draws patches until they have n nodes, and joins them with as many edges
// as give the original's share of cut ones. So a network that draws its patches
// too dense makes the whole graph too dense. The last patch is cut short, and the
// original's share of nodes that fitted in no patch stay outside one.
func (m *Model) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if m.network == nil {
		return nil, limits.ErrNotFitted
	}
	nodes, singletons := m.cut.sizes()
	features := m.attributes.NumFeatures()
	inner, cut := m.cut.Inner, len(m.cut.Edges)
	if err := limits.CheckSize(n, float64(n)*float64(inner+cut)/float64(nodes), features); err != nil {
		return nil, err
	}
	single := n * singletons / nodes
	patches, err := m.draw(ctx, n-single, src.For("patches"))
	if err != nil {
		return nil, err
	}
	var edges []graph.Edge
	first := int32(0)
	for _, patch := range patches {
		for e := range patch.Edges() {
			edges = append(edges, graph.Edge{U: first + e.U, V: first + e.V})
		}
		first += int32(patch.NumNodes())
	}
	share := Share{Network: len(edges)}
	between := math.Round(float64(share.Network) * float64(cut) / float64(max(1, inner)))
	if err := limits.CheckSize(n, float64(share.Network)+2*between, features); err != nil { // Stubs double the cost.
		return nil, err
	}
	patches = append(patches, slices.Repeat([]*graph.Graph{smallgraph.New(1, nil)}, single)...)
	edges = append(edges, m.cut.matchStubs(ctx, patches, int(between), src.For("seams").Rand())...)
	share.Edges = len(edges)
	g, err := gen.Draft{Method: m.name, Nodes: n, Edges: edges, Attributes: m.attributes}.Finish(ctx, src)
	if err != nil {
		return nil, err
	}
	return g.WithNotes(share.String()), nil
}

// draw returns patches of n nodes in all.
func (m *Model) draw(ctx context.Context, n int, src random.Source) (patches []*graph.Graph, err error) {
	nodes, singletons := m.cut.sizes()
	drawn, covered := len(m.cut.Stubs)-singletons, nodes-singletons // The real parts give the first guess at a patch's size.
	for round := 0; n > 0; round++ {
		batch, err := m.network.Draw(ctx, 1+n*drawn/covered, src.At(round))
		if err != nil {
			return nil, err
		}
		drawn, covered = len(batch), 0
		for _, patch := range batch {
			covered += patch.NumNodes()
			if n == 0 {
				break
			}
			if patch.NumNodes() > n {
				patch = trimmed(patch, n, src.For("trim"))
			}
			patches = append(patches, patch)
			n -= patch.NumNodes()
		}
		if covered == 0 {
			return nil, fmt.Errorf("the network of %s drew no nodes", m.name)
		}
	}
	return patches, nil
}

// trimmed returns the first n nodes that a breadth-first search meets.
func trimmed(g *graph.Graph, n int, src random.Source) *graph.Graph {
	nodes := make([]int, n)
	for i, v := range smallgraph.BreadthFirst(g, src)[:n] {
		nodes[i] = int(v)
	}
	part, _ := g.Induced(nodes) // They are g's.
	return part
}

// A Share is how many of a synthetic graph's edges the [Network] made, and how many there are.
type Share struct{ Network, Edges int }

const shareNote = "The network made %d of %d edges"

// ShareOf reads the note that [Model.Sample] leaves on a synthetic graph. If g has none, ok is false.
func ShareOf(g *graph.Graph) (s Share, ok bool) {
	for _, note := range g.Notes() {
		if _, err := fmt.Sscanf(note, shareNote, &s.Network, &s.Edges); err == nil {
			return s, true
		}
	}
	return Share{}, false
}

// Fraction returns the share between 0 and 1, or 0 if there are no edges.
func (s Share) Fraction() float64 { return float64(s.Network) / float64(max(1, s.Edges)) }

// String returns the note.
func (s Share) String() string {
	const rest = " (%.1f%%); stub matching between its patches made the rest."
	return fmt.Sprintf(shareNote+rest, s.Network, s.Edges, 100*s.Fraction())
}
