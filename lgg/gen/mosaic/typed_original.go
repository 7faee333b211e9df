package mosaic

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A fitting is an original while its model is filled in.
type fitting struct {
	*world
	original *graph.Graph
	options  columns.Options
	people   []given.People // Whom each set's nodes belong to, besides themselves.
}

// newFitting takes a typed graph apart, and starts its model with all that is copied: names, layouts and public data.
func newFitting(ctx context.Context, g *graph.Graph, o columns.Options) (*fitting, error) {
	c := &typedParameters{Encodes: g.HasTableFeatures()}
	f := &fitting{world: &world{typedParameters: c}, original: g, options: o}
	setAt := map[string]int{}
	for i, s := range g.NodeSets() {
		setAt[s.Name] = i
		f.Sets = append(f.Sets, set{sheet: sheet{Name: s.Name, Rules: s.Rules, Layout: s.Layout, Clock: s.Clock}})
		if s.Public || len(s.Nodes) == 0 { // An empty table has no secret.
			f.Sets[i].Public = &publicSet{}
		}
	}
	_, rowOf := g.Places()
	for _, r := range g.Relations() {
		f.addRelation(r, [2]int{setAt[r.From], setAt[r.To]}, rowOf)
	}
	for i, s := range g.NodeSets() {
		if err := f.addSet(i, s); err != nil {
			return nil, err
		}
	}
	f.findPeople()
	return f, f.checkSmallSets(ctx)
}

func (f *fitting) addRelation(r graph.Relation, sets [2]int, rowOf []int32) {
	local := func(edges []graph.Edge) []graph.Edge {
		ends, renumbered := endsOf(edges), make([]graph.Edge, len(edges))
		from, to := gathered(rowOf, ends[0]), gathered(rowOf, ends[1])
		for i := range renumbered {
			renumbered[i] = graph.Edge{U: from[i], V: to[i]}
		}
		return renumbered
	}
	own := edgeRows{edges: local(r.Edges), times: r.Times(), table: r.Table, incomplete: r.Incomplete}
	own.incomplete.Edges = local(r.Incomplete.Edges)
	m := relation{
		sheet: sheet{Name: r.Name, Rules: r.Rules, Layout: r.Layout, Clock: r.Clock},
		Sets:  sets, Ends: r.Ends, Directed: r.Directed, Link: r.Link, Weight: r.Weight, Rows: len(r.Edges),
		BySource: isBySource(own.edges, len(rowOf)) && !slices.IsSorted(own.times),
	}
	joinsPublic := f.Sets[sets[0]].Public != nil && f.Sets[sets[1]].Public != nil
	if joinsPublic && (r.Public || r.Link) || len(r.Edges) == 0 {
		m.Public, m.Copied = r.Public && joinsPublic, &publicRows{Ends: endsOf(own.edges), Table: r.Table}
	}
	f.Relations, f.relations = append(f.Relations, m), append(f.relations, own)
}

// isBySource reports whether each of n nodes has all its rows together.
func isBySource(edges []graph.Edge, n int) bool {
	seen := make([]bool, n)
	for i, e := range edges {
		if seen[e.U] && edges[i-1].U != e.U {
			return false
		}
		seen[e.U] = true
	}
	return true
}

func (f *fitting) addSet(i int, s graph.NodeSet) error {
	g := f.original
	nodes := places(s.Nodes)
	var labels graph.Labels
	var split []graph.Role
	if slices.ContainsFunc(nodes, func(v int) bool { return g.Label(v) != graph.Unlabeled }) {
		labels = graph.Labels{Of: num.Pick(g.Labels().Of, nodes, 0), Classes: g.Labels().Classes}
	}
	if g.Split() != nil {
		split = num.Pick(g.Split(), nodes, 0)
	}
	var edges []graph.Edge
	for _, r := range f.dyadRelations(i) {
		edges = append(edges, f.relations[r].edges...)
	}
	ids := g.LocalIDs(s)
	own, err := described(len(nodes), edges, ids, labels, split)
	if err == nil {
		own, err = own.WithTable(s.Table)
	}
	if err == nil && !g.HasTableFeatures() {
		x := s.Features
		if len(nodes) < f.options.MinGroup && !s.Public { // Their means would give them away.
			x = graph.NewMatrix(x.Rows, x.Cols)
		}
		own, err = own.WithFeatures(x)
	}
	if err != nil {
		return err
	}
	own = own.WithPublic(g.Public())
	if !s.Public {
		own = own.WithoutContactClasses()
	}
	p := population{own: own, unlisted: s.Unlisted, ids: ids, table: own.Table(), times: s.Clock.Times(s.Table)}
	f.sets = append(f.sets, p)
	return nil
}

// dyadRelations returns the edge lists within a private set, up to as many as a dyad has room for.
func (c *typedParameters) dyadRelations(s int) (within []int) {
	for i, r := range c.Relations {
		isWithin := r.Sets == [2]int{s, s} && !r.Link && r.Copied == nil && c.Sets[s].Public == nil
		if isWithin && len(within) < mostDyadRelations {
			within = append(within, i)
		}
	}
	return within
}

// linksFrom returns the relations that are columns of a set's table.
func (c *typedParameters) linksFrom(s int) (links []int) {
	for i, r := range c.Relations {
		if r.Link && r.Sets[0] == s {
			links = append(links, i)
		}
	}
	return links
}

// parentsFirst orders the sets so that each comes after those that it links to, unless they link back to it.
// The public ones come before all others.
func (c *typedParameters) parentsFirst() (order []int) {
	seen := make([]bool, len(c.Sets))
	for s := range c.Sets {
		if seen[s] = c.Sets[s].Public != nil; seen[s] {
			order = append(order, s)
		}
	}
	var visit func(s int)
	visit = func(s int) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, link := range c.linksFrom(s) {
			visit(c.Relations[link].Sets[1])
		}
		order = append(order, s)
	}
	for s := range c.Sets {
		visit(s)
	}
	return order
}

// parents returns the node that each child links to, or -1.
func (w *world) parents(link int) []int32 {
	parents := slices.Repeat([]int32{given.None}, w.sets[w.Relations[link].Sets[0]].size())
	for _, e := range w.relations[link].edges {
		parents[e.U] = e.V
	}
	return parents
}

// picked returns the rows at some places, in that order.
func (r edgeRows) picked(at []int32) edgeRows {
	order := places(at)
	r.edges, r.table = num.Pick(r.edges, order, graph.Edge{}), r.table.Rows(order)
	if r.times != nil {
		r.times = num.Pick(r.times, order, 0)
	}
	return r
}

// listed returns the nodes that have a row in their set's table.
func (p *population) listed() []int {
	return slices.DeleteFunc(table.AllRows(p.size()), func(v int) bool { return !p.isListed(v) })
}
