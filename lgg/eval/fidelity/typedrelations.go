package fidelity

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A TypedRelation compares one relation of a typed graph with the synthetic one that stands for it.
type TypedRelation struct {
	Name   string `json:"name"`
	Link   bool   `json:"link"`
	Absent bool   `json:"absent"` // Whether the synthetic graph lacks it.
	// Lacks names what the original's has and the synthetic one has not: "directions", "times" or "two node sets".
	Lacks []string `json:"lacks"`

	// Statistics are the original's [stats.Relation.Summary] and then the synthetic graph's, with the same metrics and
	// one window for motifs. Distances are those between their distributions. What is lost is undefined, and says so.
	Statistics [2][]result.Measurement `json:"-"`
	Distances  []result.Measurement    `json:"-"`
	// Outcomes judge the distances and the main statistics, by key, where both graphs have them.
	Outcomes map[string]Outcome `json:"-"`
}

// CompareRelations compares each relation of an original with the synthetic graph's. They match by name, or whatever
// their names if each graph has one edge list. A plain graph's edges are one that has no direction or times.
// Its cost is that of [stats.Relation.Describe].
func CompareRelations(
	ctx context.Context, original, synthetic *graph.Graph, o stats.Options,
) (all []TypedRelation, err error) {
	for _, r := range original.Relations() {
		c, err := compareRelation(ctx, original, synthetic, r, o)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// A side is one graph's relation, with its statistics.
type side struct {
	*stats.Relation
	summary stats.RelationSummary
	// events is the relation if it is timed. For a link of a timed node set it leads from each parent to its children,
	// at their times. Otherwise it is nil.
	events *stats.Relation
	times  []int64 // Of the events.
}

func compareRelation(
	ctx context.Context, original, synthetic *graph.Graph, r graph.Relation, o stats.Options,
) (c TypedRelation, err error) {
	c = TypedRelation{Name: r.Name, Link: r.Link, Lacks: []string{}, Outcomes: map[string]Outcome{}}
	own := sideOf(original, r)
	if r.Timed() && o.Window == 0 {
		o.Window = own.Window()
	}
	if own.summary, err = own.Describe(ctx, o); err != nil {
		return c, err
	}
	other, lost := own, result.Undefined("the synthetic graph has lost this relation")
	if synthetic != original {
		h, theirs, found := counterpart(original, synthetic, r)
		c.Absent, other = !found, side{}
		if found {
			other = sideOf(h, theirs)
			c.Lacks = lacksOf(r, theirs, own.events != nil && other.events == nil)
			lost = result.Undefined("the synthetic graph has lost its " + prose.Joined(c.Lacks))
			other.summary, err = other.Describe(ctx, o)
		}
		if err != nil {
			return c, err
		}
	}
	if !c.Absent && len(c.Lacks) == 0 {
		lost = result.Undefined("the synthetic graph's relation is of another kind, and has no such figure")
	}
	c.Statistics[0] = own.summary.Measurements()
	measured := other.summary.Measurements()
	for _, m := range c.Statistics[0] {
		m.Value = valueOf(measured, m.Metric.Key, lost)
		c.Statistics[1] = append(c.Statistics[1], m)
	}
	c.compareDistributions(distributionsOf(original, r), own, other, lost)
	if !c.Absent {
		c.judgeStatistics(own, other)
	}
	return c, nil
}

func valueOf(measurements []result.Measurement, key string, otherwise result.Value) result.Value {
	if i := slices.IndexFunc(measurements, func(m result.Measurement) bool { return m.Metric.Key == key }); i >= 0 {
		return measurements[i].Value
	}
	return otherwise
}

func lacksOf(own, other graph.Relation, lacksTimes bool) []string {
	lacks := []string{}
	if own.TwoMode() && !other.TwoMode() {
		lacks = append(lacks, lostModes)
	}
	if own.Directed && !other.Directed {
		lacks = append(lacks, lostDirections)
	}
	if lacksTimes {
		lacks = append(lacks, "times")
	}
	return lacks
}

const lostModes, lostDirections = "two node sets", "directions"

// counterpart returns the synthetic relation that stands for a real one, in a graph that holds it. It has no
// direction if the real one has none.
func counterpart(original, synthetic *graph.Graph, r graph.Relation) (*graph.Graph, graph.Relation, bool) {
	if !synthetic.Typed() { // This cannot fail, since the edges are its own.
		synthetic, _ = synthetic.WithRelations(nil, graph.Relation{Name: "edges", Edges: pairs.All(synthetic)})
	}
	alike := func(g *graph.Graph) []graph.Relation {
		return slices.DeleteFunc(slices.Clone(g.Relations()), func(q graph.Relation) bool { return q.Link != r.Link })
	}
	theirs := alike(synthetic)
	i := graph.Counterpart(r.Name, len(alike(original)), theirs, func(q graph.Relation) string { return q.Name })
	if i < 0 {
		return nil, r, false
	}
	other := theirs[i]
	if other.Directed && !r.Directed && !other.TwoMode() {
		other.Directed = false
		synthetic, _ = synthetic.WithRelation(other) // It has its own rows.
	}
	return synthetic, other, true
}

func sideOf(g *graph.Graph, r graph.Relation) (s side) {
	s.Relation, _ = stats.Of(g, r.Name) // It is one of g's.
	set, _ := g.NodeSet(r.From)
	if r.Timed() {
		s.events, s.times = s.Relation, r.Times()
	}
	if !r.Link || set.Clock.Column == "" {
		return s
	}
	children := graph.Relation{Name: r.Name, From: r.To, To: r.From, Directed: true, Clock: set.Clock}
	var rows []int
	for _, e := range r.Edges {
		row, _ := slices.BinarySearch(set.Nodes, e.U)
		children.Edges, rows = append(children.Edges, graph.Edge{U: e.V, V: e.U}), append(rows, row)
	}
	times, _ := set.Table.Column(set.Clock.Column) // The graph has checked all that follows.
	children.Table.Columns = []table.Column{times.Rows(rows)}
	h, _ := g.WithRelations(g.NodeSets(), children)
	s.events, _ = stats.Of(h, r.Name)
	s.times = children.Times()
	return s
}
