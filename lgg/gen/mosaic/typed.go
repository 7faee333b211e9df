package mosaic

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A TypedModel is all that Mosaic keeps of a typed graph. It holds the public tables whole, and no other row.
//
// Each private set is divided into tiles of nodes with like neighbours and like parts to play (typed_tiles.go), and
// everything else is counted by tile. [TypedModel.Sample] then adds one layer after another:
//
//  1. Each set gets its nodes, labels and features, and the skeleton of the edges within it, as in a plain [Model].
//  2. Those edges get their relations and directions (typed_dyads.go).
//  3. Links, and edges between two sets, are wired tile to tile (typed_wiring.go).
//  4. Each pair gets its number of rows (typed_repeats.go), and each row its time (typed_times.go).
//  5. The tables are drawn, parents before children and edge lists last (typed_tables.go).
type TypedModel struct{ params typedParameters }

type typedParameters struct {
	Sets      []set      `json:"sets"`
	Relations []relation `json:"relations"`
	Encodes   bool       `json:"encodes,omitempty"` // Whether the graph's features are those of its table.
}

// A sheet is what a node set and a relation both have.
type sheet struct {
	Name   string       `json:"name"`
	Rules  []string     `json:"rules,omitempty"`
	Layout graph.Layout `json:"layout,omitzero"`
	Clock  graph.Clock  `json:"clock,omitzero"`

	Timing *timing        `json:"timing,omitempty"` // If it draws the clock's column, which Table then lacks.
	Table  *columns.Model `json:"table,omitempty"`
	Echoes []echo         `json:"echoes,omitempty"`
}

// A set is described by either Nodes or Public.
type set struct {
	sheet
	Nodes  *parameters `json:"nodes,omitempty"`
	Public *publicSet  `json:"public,omitempty"`

	Dyads    *dyads         `json:"dyads,omitempty"`
	Unlisted mix            `json:"unlisted,omitempty"` // 1 for a node without a row, by tile and by kind.
	IDs      *columns.Model `json:"ids,omitempty"`      // For those that get none from the table.
	Shown    []string       `json:"shown,omitempty"`    // The columns on which other tables depend.
}

// A relation is wired, or copied, or else is among its set's dyads.
type relation struct {
	sheet
	Sets     [2]int    `json:"sets"`
	Ends     [2]string `json:"ends"`
	Directed bool      `json:"directed,omitempty"`
	Link     bool      `json:"link,omitempty"`
	Weight   string    `json:"weight,omitempty"`
	Public   bool      `json:"public,omitempty"`
	BySource bool      `json:"by_source,omitempty"` // Whether its file lists each source's rows together.
	Twins    bool      `json:"twins,omitempty"`     // Whether a row answers the one at its place on the reverse pair.
	Rows     int       `json:"rows"`

	Copied     *publicRows `json:"copied,omitempty"`
	Wiring     *wiring     `json:"wiring,omitempty"`
	Loops      mix         `json:"loops,omitempty"` // 1 for a node with an edge to itself, by tile.
	Hierarchy  *hierarchy  `json:"hierarchy,omitempty"`
	Kin        mix         `json:"kin,omitempty"`      // 1 for an edge that joins two siblings.
	Shortcut   []int       `json:"shortcut,omitempty"` // The links of a path that always leads where this one does.
	Repeats    *repeats    `json:"repeats,omitempty"`
	Incomplete *incomplete `json:"incomplete,omitempty"`
}

func (r *relation) oneMode() bool { return r.Sets[0] == r.Sets[1] }

// A world is an original or a synthetic graph, as the layers see it. Nodes are numbered within their sets.
type world struct {
	*typedParameters
	sets      []population
	relations []edgeRows
}

// A population is the nodes of one set.
type population struct {
	own      *graph.Graph // With its labels, its features and the skeleton of its dyads.
	at       membership   // Nil for a public set.
	unlisted []bool       // Nil if there are none.
	ids      []string
	table    table.Table
	times    []int64
}

func (p *population) size() int { return p.own.NumNodes() }

func (p *population) isListed(v int) bool { return p.unlisted == nil || !p.unlisted[v] }

// edgeRows are the rows of one relation.
type edgeRows struct {
	edges      []graph.Edge
	times      []int64
	table      table.Table
	incomplete graph.Incomplete
}

func fitTyped(ctx context.Context, g *graph.Graph, o columns.Options, src random.Source) (*TypedModel, error) {
	ctx, task := progress.Start(ctx, "Fitting Mosaic", 3)
	defer task.End()
	f, err := newFitting(ctx, g, o)
	if err != nil {
		return nil, err
	}
	task.Report(0, "tiles")
	if err := f.fitSets(ctx, src.For("sets")); err != nil {
		return nil, err
	}
	task.Report(1, "relations")
	for i := range f.Relations {
		if err := f.fitRelation(ctx, i, src.For("relations").At(i)); err != nil {
			return nil, err
		}
	}
	f.fitShortcuts()
	f.fitEventTimes()
	task.Report(2, "tables")
	if err := f.fitTables(ctx); err != nil {
		return nil, err
	}
	return &TypedModel{*f.typedParameters}, ctx.Err()
}

func (s *set) size() int {
	if s.Public != nil {
		return len(s.Public.IDs)
	}
	return s.Nodes.nodes()
}

// nodes returns the numbers of private and of public nodes.
func (c *typedParameters) nodes() (private, public int) {
	for _, s := range c.Sets {
		if s.Public == nil {
			private += s.size()
		} else {
			public += s.size()
		}
	}
	return private, public
}

// Size returns the number of nodes of the graph that the model describes, in all its sets.
func (m *TypedModel) Size() int {
	private, public := m.params.nodes()
	return private + public
}

// String says how much the model holds.
func (m *TypedModel) String() string {
	var parts []string
	for _, s := range m.params.Sets {
		if s.Public != nil {
			parts = append(parts, fmt.Sprintf("%s: %s, public", s.Name, prose.Count(s.size(), "node")))
			continue
		}
		tiles := prose.Count(len(s.Nodes.Tiles), "tile")
		parts = append(parts, fmt.Sprintf("%s: %s in %s", s.Name, prose.Count(s.size(), "node"), tiles))
	}
	for _, r := range m.params.Relations {
		parts = append(parts, r.Name+": "+prose.Count(r.Rows, "row"))
	}
	return prose.Joined(parts)
}

// Sample draws a typed graph of n nodes in all. The public sets keep their size, and the others grow or shrink by one
// factor, as their rows do. Each is rounded by itself, so with several the total can be a few nodes off.
//
// Time O(m^1.5) for m pairs, and O(rows log rows) for each column.
func (m *TypedModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	scale, err := m.params.scaleFor(n)
	if err != nil {
		return nil, err
	}
	ctx, task := progress.Start(ctx, "Sampling Mosaic", 3)
	defer task.End()
	w := &world{&m.params, make([]population, len(m.params.Sets)), make([]edgeRows, len(m.params.Relations))}
	task.Report(0, "nodes")
	for i := range w.Sets {
		if err := w.drawSet(ctx, i, scale, src.For("sets").At(i)); err != nil {
			return nil, err
		}
	}
	task.Report(1, "relations")
	for i := range w.Relations {
		if err := w.drawRelation(ctx, i, scale, src.For("relations").At(i)); err != nil {
			return nil, err
		}
	}
	w.drawShortcuts()
	if err := w.drawEventTimes(ctx, src.For("events")); err != nil {
		return nil, err
	}
	task.Report(2, "tables")
	if err := w.drawTables(ctx, scale, src.For("tables")); err != nil {
		return nil, err
	}
	return w.assemble(scale)
}

// scaleFor returns the factor that gives n nodes. Where all sets are public, only the rows can grow.
func (c *typedParameters) scaleFor(n int) (float64, error) {
	if len(c.Sets) == 0 {
		return 0, errors.New("the model has no node sets")
	}
	if err := limits.CheckNodes(n); err != nil {
		return 0, err
	}
	private, public := c.nodes()
	scale := float64(n) / float64(public)
	if private > 0 && n <= public {
		return 0, fmt.Errorf("the public tables are copied, and have %s already, so ask for more than %d",
			prose.Count(public, "node"), n)
	} else if private > 0 {
		scale = float64(n-public) / float64(private)
	}
	const bytesPerRow, bytesPerCell = 200, 48
	var bytes, most float64
	add := func(rows, columns int) {
		most = max(most, scale*float64(rows))
		bytes += scale * float64(rows) * float64(bytesPerRow+bytesPerCell*columns)
	}
	for _, s := range c.Sets {
		if s.Nodes != nil {
			add(s.size(), len(s.Layout.Columns)+(s.Nodes.Features.width()+workspace)/10)
		}
	}
	for _, r := range c.Relations {
		add(r.Rows, len(r.Layout.Columns))
	}
	what := "a graph with a table of about " + prose.Number(most, 0) + " rows"
	if most > math.MaxInt32/2 {
		return 0, errors.New(what + " is more than lgg can number")
	}
	return scale, sys.CheckMemory(what, bytes)
}
