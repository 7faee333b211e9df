package mosaic

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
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
	f := &fitting{world: &world{typedParameters: &typedParameters{Encodes: g.HasTableFeatures()}}, original: g, options: o}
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

// checkSmallSets refuses a graph whose private sets are all under MinGroup, unless it is public. It tells of each
// other set that is too small to count as people.
func (f *fitting) checkSmallSets(ctx context.Context) error {
	k, largest := f.options.MinGroup, -1
	var small []string
	for s, m := range f.Sets {
		if m.Public != nil {
			continue
		}
		size := f.sets[s].size()
		isParent := func(r relation) bool { return r.Link && r.Sets[1] == s && !r.oneMode() }
		if size < k || size < 2*k && slices.ContainsFunc(f.Relations, isParent) {
			small = append(small, prose.Quote(m.Name)+" has "+prose.Count(size, "row"))
		}
		largest = max(largest, size)
	}
	if largest >= 0 && largest < k && !f.original.Public() {
		return fmt.Errorf("%s, too few for one group of min_group = %d", prose.Joined(small), k)
	}
	for _, one := range small {
		progress.Notice(ctx, one+", too few to count as people, so the rows that point at one of them are not hidden "+
			"as one person's. If it holds no secret, declare it public = true, and it is copied.")
	}
	return nil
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

// findPeople makes each node one of the rows of its private parents, and of theirs. A link within a set, such as that
// to a manager, joins two people and is left out.
func (f *fitting) findPeople() {
	f.people = make([]given.People, len(f.Sets))
	for _, s := range f.parentsFirst() {
		for _, link := range f.linksFrom(s) {
			if r := &f.Relations[link]; !r.oneMode() && f.Sets[s].Public == nil {
				f.people[s] = append(f.people[s], f.peopleAt(r.Sets[1], f.parents(link), 2*f.options.MinGroup)...)
			}
		}
	}
}

// peopleAt returns whom some rows are about, given the node of a set at which each is. It leaves out any list with
// fewer than least people, in which no group of MinGroup could be told from the rest.
func (f *fitting) peopleAt(s int, nodes []int32, least int) (people given.People) {
	if f.Sets[s].Public != nil {
		return nil
	}
	lists := given.People{nodes}
	for _, owners := range f.people[s] {
		lists = append(lists, gathered(owners, nodes))
	}
	for _, list := range lists {
		named := slices.DeleteFunc(upTo(len(list)), func(row int32) bool { return list[row] == given.None })
		if (given.People{list}).Crowd().Reaches(least, named) {
			people = append(people, list)
		}
	}
	return people
}

// peopleOn returns whom some edges of a relation are about. If neither end has people enough for two groups, those
// count that have enough for one.
func (f *fitting) peopleOn(r *relation, edges []graph.Edge) (people given.People) {
	ends := endsOf(edges)
	for least := 2 * f.options.MinGroup; people == nil && least > 0; least -= f.options.MinGroup {
		people = slices.Concat(f.peopleAt(r.Sets[0], ends[0], least), f.peopleAt(r.Sets[1], ends[1], least))
	}
	return people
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
