package gen

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Draft is the edges that a model drew, loops and repeats included, before
// they become a graph.
type Draft struct {
	Method     string // For the graph's name and origin, which a generator's name replaces.
	Nodes      int
	Edges      []graph.Edge
	Attributes *Attributes // Optional.

	labels []int32 // If the structure determines them.
}

// Finish returns the graph. It shuffles the nodes, so that their numbers reveal
// nothing, drops loops and repeats with a note of how many, and adds the
// attributes. It overwrites the edges. Time O(n + m).
func (d Draft) Finish(ctx context.Context, src random.Source) (*graph.Graph, error) {
	if err := limits.CheckNodes(d.Nodes); err != nil {
		return nil, err
	}
	to := src.For("shuffle").Shuffled(d.Nodes)
	loops := make([]int, parallel.Workers())
	err := parallel.For(ctx, len(d.Edges), pollEvery, func(b parallel.Block) {
		edges := d.Edges[b.Lo:b.Hi]
		for i, e := range edges {
			if e.U == e.V {
				loops[b.Worker]++
			} else if uint(e.U) < uint(len(to)) && uint(e.V) < uint(len(to)) { // Or graph.New refuses it.
				edges[i] = graph.Edge{U: to[e.U], V: to[e.V]}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	g, err := graph.New(d.Nodes, d.Edges)
	if err != nil {
		return nil, err
	}
	tally := Tally{Edges: g.NumEdges(), Loops: num.Sum(loops)}
	tally.Repeats = len(d.Edges) - tally.Edges - tally.Loops
	g = stamp(g, d.Method, tally)
	if d.labels == nil {
		return d.Attributes.Assign(ctx, g, src)
	}
	labels := make([]int32, d.Nodes)
	for v, class := range d.labels {
		labels[to[v]] = class
	}
	return d.Attributes.AssignLabeled(ctx, g, labels, src)
}

// A Tally counts the edges that a model kept and the draws that it dropped.
type Tally struct{ Edges, Loops, Repeats int }

// Notes returns a sentence on what was dropped, if anything was.
func (t Tally) Notes() []string {
	if t.Loops+t.Repeats == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Dropped %s and %s, and kept %s.",
		prose.Count(t.Loops, "self-loop"), prose.Count(t.Repeats, "repeated edge"), prose.Count(t.Edges, "edge"))}
}

func (t *Tally) add(other Tally) {
	*t = Tally{t.Edges + other.Edges, t.Loops + other.Loops, t.Repeats + other.Repeats}
}

// stamp records how g was made.
func stamp(g *graph.Graph, method string, tally Tally) *graph.Graph {
	origin := graph.Origin{Method: method, Guarantee: NoGuarantee, Seeded: true}
	return g.WithName(method).WithOrigin(origin).WithNotes(tally.Notes()...)
}

// collect cuts [0, n) into blocks of the given size, and joins in order the edges that draw appends for each.
func collect(
	ctx context.Context, n, size int, draw func([]graph.Edge, parallel.Block) []graph.Edge,
) ([]graph.Edge, error) {
	parts := make([][]graph.Edge, parallel.Count(n, size))
	scratch := make([][]graph.Edge, parallel.Workers())
	err := parallel.For(ctx, n, size, func(b parallel.Block) {
		scratch[b.Worker] = draw(scratch[b.Worker][:0], b)
		parts[b.Index] = slices.Clone(scratch[b.Worker])
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(parts...), nil
}
