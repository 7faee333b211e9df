package mosaic

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Model is all that Mosaic keeps of a graph. It holds no node, edge or seed.
type Model struct {
	params  parameters
	skipped []Step
}

// parameters are what a model's file holds.
type parameters struct {
	Origin   graph.Origin   `json:"origin"`
	MinGroup int            `json:"min_group"`
	Classes  []string       `json:"classes,omitempty"`
	Kinds    []kind         `json:"kinds"`
	Bands    []band         `json:"degree_bands"` // From the lowest degrees up.
	Targets  targets        `json:"whole_graph"`
	Tiles    []tile         `json:"tiles"`          // Those of one community are next to each other.
	Ring     *ring          `json:"ring,omitempty"` // In place of the bands, and of the tiles' triangles.
	Features *features      `json:"features,omitempty"`
	Table    *columns.Model `json:"table,omitempty"`
}

// A tile is a small community, or a pool of small components. A triangle counts at its corner of least degree.
type tile struct {
	Kinds      histogram `json:"nodes_by_kind"`
	Bands      histogram `json:"nodes_by_band,omitempty"`
	Edges      histogram `json:"edges_by_tile,omitempty"` // To itself and to later tiles.
	Triangles  int       `json:"triangles,omitempty"`
	Components int       `json:"components,omitempty"` // Of a pool, which has no bands or edges to other tiles.
}

// A Step is a part of sampling that [Model.Without] can leave out, to show what it does.
type Step string

// The steps.
const (
	Triangles Step = "triangles" // Triadic closure. Without it, neighbours are random within their tiles.
	Polish    Step = "polish"    // Edge swaps that correct triangles, clustering, assortativity and path lengths.
	Mixing    Step = "mixing"    // Label swaps within tiles, until the classes mix as they did.
	Factors   Step = "factors"   // All that features have beyond their class means and marginal distributions.
)

// Without returns the model that leaves out these steps when it samples. Saving forgets that.
func (m *Model) Without(steps ...Step) *Model {
	return &Model{params: m.params, skipped: slices.Concat(m.skipped, steps)}
}

func (m *Model) does(step Step) bool { return !slices.Contains(m.skipped, step) }

// Size returns the number of nodes of the graph that the model describes.
func (m *Model) Size() int { return m.params.nodes() }

func (c *parameters) nodes() (nodes int) {
	for _, t := range c.Tiles {
		nodes += t.Kinds.Total()
	}
	return nodes
}

func (c *parameters) edges() (edges int) {
	for _, t := range c.Tiles {
		edges += t.Edges.Total()
	}
	return edges
}

// stubs returns the sum of the degrees in each tile.
func (c *parameters) stubs() []float64 {
	stubs := make([]float64, len(c.Tiles))
	for r, t := range c.Tiles {
		for _, e := range t.Edges {
			stubs[r] += float64(e.Count)
			stubs[e.Key] += float64(e.Count)
		}
	}
	return stubs
}

// String says how much the model holds.
func (m *Model) String() string {
	layout := "and " + prose.Count(len(m.params.Bands), "band") + " of degrees"
	if m.params.Ring != nil {
		layout = "round a ring"
	}
	return fmt.Sprintf("%s and %s, in %s %s", prose.Count(m.Size(), "node"), prose.Count(m.params.edges(), "edge"),
		prose.Count(len(m.params.Tiles), "tile"), layout)
}

// workspace is the memory that sampling needs for each node beyond that of a graph, in features.
const workspace = 100

// Sample draws a graph of n nodes. At any size it aims at the original's degrees and
// clustering. Edges for which a small sample has no room are dropped, with a note.
//
// Time O(m^1.5 + (n + m)F) for F features.
func (m *Model) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if len(m.params.Tiles) == 0 {
		return nil, errNoTiles
	}
	edges := float64(m.params.edges()) * float64(n) / float64(m.Size())
	if err := limits.CheckSize(n, edges, m.params.Features.width()+workspace); err != nil {
		return nil, err
	}
	ctx, task := progress.Start(ctx, "Sampling Mosaic", 2)
	defer task.End()
	task.Report(0, "edges, labels and features")
	g, _, err := m.sampleNodes(ctx, n, src)
	if err != nil {
		return nil, err
	}
	task.Report(1, "table")
	if g, err = m.params.Table.Assign(ctx, g, given.Rows{}, src.For("table")); err != nil {
		return nil, err
	}
	if m.params.Origin.Method == (Private{}).Name() { // Fixed proportions say nothing of the original's split.
		g = g.EnsureSplit(graph.Shares{Train: 0.6, Validation: 0.2, Test: 0.2}, src.For("split"))
	}
	return g.WithName(m.params.Origin.Method).WithOrigin(m.params.Origin), ctx.Err()
}

// sampleNodes returns a graph that lacks only its table.
func (m *Model) sampleNodes(ctx context.Context, n int, src random.Source) (*graph.Graph, membership, error) {
	draft := m.draft(ctx, n, src)
	g, at, err := m.finish(ctx, draft, src)
	if err != nil {
		return nil, at, err
	}
	if m.does(Mixing) && m.params.Ring == nil {
		matchMixing(ctx, g, at, draft.blockOf, m.params.Kinds, src.For("mixing").Rand())
	}
	if g, err = g.WithLabels(labelsOf(at.kind, m.params.Classes)); err != nil || m.params.Features == nil {
		return g, at, err
	}
	x, err := m.params.Features.draw(ctx, g, at, m.does(Factors), src.For("features"))
	if err != nil {
		return nil, at, err
	}
	g, err = g.WithFeatures(x)
	return g, at, err
}

// draft wires n nodes. It is of no use if ctx has ended.
func (m *Model) draft(ctx context.Context, n int, src random.Source) *mutableGraph {
	if m.params.Ring != nil {
		return m.params.draftRing(ctx, n, m.does(Triangles), src)
	}
	p := m.params.plan(ctx, n, src.For("plan").Rand())
	if ctx.Err() != nil {
		return nil
	}
	draft := newMutableGraph(p, src.For("edges").Rand())
	draft.repair(ctx, grow(ctx, draft, m.does(Triangles)))
	for _, pool := range p.pools {
		draft.wirePool(ctx, pool)
	}
	return draft
}

// finish polishes a draft, and returns a graph without attributes, whose nodes are in random order.
func (m *Model) finish(
	ctx context.Context, draft *mutableGraph, src random.Source,
) (_ *graph.Graph, at membership, _ error) {
	if ctx.Err() != nil {
		return nil, at, ctx.Err()
	}
	n := len(draft.nodes)
	if m.does(Polish) {
		wanted := m.params.Targets
		if math.Abs(math.Log(float64(n)/float64(m.Size()))) > 0.2 { // Paths grow with the size.
			wanted.PathLength, wanted.Diameter = nil, nil
		}
		if err := draft.polish(ctx, wanted, src.For("polish")); err != nil {
			return nil, at, err
		}
	}
	draft.connect(ctx)
	if ctx.Err() != nil {
		return nil, at, ctx.Err()
	}
	to := src.For("shuffle").Shuffled(n)
	at = membership{make([]int32, n), make([]int32, n)}
	for v, node := range draft.nodes {
		at.tile[to[v]], at.kind[to[v]] = node.tile, node.kind
	}
	g, err := draft.freeze(to)
	if err != nil {
		return nil, at, err
	}
	if kept := g.NumEdges(); kept < draft.edges {
		dropped := prose.Count(draft.edges-kept, "edge")
		g = g.WithNotes(fmt.Sprintf("Found no room for %s, and kept %s.", dropped, prose.Count(kept, "edge")))
	}
	return g, at, nil
}
