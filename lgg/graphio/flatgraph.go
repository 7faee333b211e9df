package graphio

import (
	"cmp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A flatGraph is a typed graph as tables, in which links and ends are columns of ids.
type flatGraph struct {
	*graph.Graph
	tables []*flatTable

	ids      map[string]table.Column // Of each set.
	rowOf    []int32                 // Each node's row in its set.
	isNamed  []bool                  // Whether some row of a relation names the node as an end.
	declares bool                    // Some table lists nodes that no file did.
	unnamed  int                     // The nodes that are in no table.
}

// A flatTable has the columns to write, which are nil for a set that needs no file, and their description.
type flatTable struct {
	*schemafile.Table
	columns []table.Column
	layout  graph.Layout

	// These are what a node set's columns do not hold.
	features graph.Matrix
	classes  []string
	split    []graph.Role
}

func flattenTyped(g *graph.Graph) *flatGraph {
	f := &flatGraph{Graph: g, ids: map[string]table.Column{}, isNamed: make([]bool, g.NumNodes())}
	_, f.rowOf = g.Places()
	for _, r := range g.Relations() {
		for _, edges := range [][]graph.Edge{r.Edges, r.Incomplete.Edges} {
			for _, e := range edges {
				f.name(e.V)
				if !r.Link {
					f.name(e.U)
				}
			}
		}
	}
	for _, s := range g.NodeSets() {
		f.ids[s.Name] = idColumn(len(s.Nodes), g.LocalIDs(s))
		if f.imitates() && s.Layout.Arrays != nil && s.Layout.Columns == nil && s.Table.Columns == nil {
			f.ids[s.Name] = placesOf(s)
		}
	}
	var names []string
	for _, s := range g.NodeSets() {
		f.tables = append(f.tables, f.nodeTable(s))
		names = append(names, s.Name)
	}
	for _, r := range filter(g.Relations(), func(r graph.Relation) bool { return !r.Link }) {
		t := f.edgeList(r)
		t.Name = freshName(t.Name, names)
		if g.Origin().Simulated() {
			t.columns = withMarkColumn(t.columns, g.Origin())
			t.Columns[simulationMark] = schemafile.Column{Kind: schemafile.Drop}
		}
		f.tables, names = append(f.tables, t), append(names, t.Name)
	}
	return f
}

// placesOf returns the ids of a set that only arrays list: each node's row there, and higher numbers for the unlisted.
func placesOf(s graph.NodeSet) table.Column {
	places, next := idColumn(len(s.Nodes), nil), map[bool]int64{true: int64(s.Listed())}
	for row, unlisted := range s.Unlisted {
		places.Integers[row] = next[unlisted]
		next[unlisted]++
	}
	return places
}

func (f *flatGraph) name(v int32) {
	if v != graph.NoNode {
		f.isNamed[v] = true
	}
}

// schema says where the nodes came from, unless the tables show it.
func (f *flatGraph) schema() *schemafile.Schema {
	s := &schemafile.Schema{Version: schemafile.Version, Origin: f.Origin()}
	if f.declares || sourceOf(f.NodeSets()) != f.NodeSource() {
		s.NodesFrom = f.NodeSource()
	}
	for _, t := range f.tables {
		s.Tables = append(s.Tables, t.Table)
	}
	return s
}

// idsOf returns a column with the ids of some nodes of a set. It has no value for graph.NoNode.
func (f *flatGraph) idsOf(name, set string, nodes []int32) table.Column {
	c := f.ids[set].Rows(mapped(nodes, func(v int32) int {
		if v == graph.NoNode {
			return -1
		}
		return int(f.rowOf[v])
	}))
	c.Name = name
	return c
}

func (f *flatGraph) edgeList(r graph.Relation) *flatTable {
	edges, values := inFileOrder(r)
	source := freshName(cmp.Or(r.Ends[0], "source"), values.Names())
	target := freshName(cmp.Or(r.Ends[1], "target"), append(values.Names(), source))
	t := &flatTable{layout: r.Layout, Table: &schemafile.Table{
		Name: r.Name, Links: []schemafile.Link{{Column: source, To: r.From}, {Column: target, To: r.To}},
		Weight: r.Weight, Public: r.Public,
	}}
	if !r.Directed {
		t.Directed = new(false)
	}
	t.columns = append([]table.Column{
		f.idsOf(source, r.From, mapped(edges, func(e graph.Edge) int32 { return e.U })),
		f.idsOf(target, r.To, mapped(edges, func(e graph.Edge) int32 { return e.V })),
	}, values.Columns...)
	t.describe(values, r.Clock, r.Rules)
	return t
}

// inFileOrder returns all of a relation's rows, with the incomplete ones in their places.
func inFileOrder(r graph.Relation) ([]graph.Edge, table.Table) {
	edges, whole := r.WithIncomplete()
	rest := r.Incomplete
	if len(rest.Rows) == 0 {
		return edges, whole
	}
	var order []int
	complete := 0
	for i, place := range rest.Rows {
		for ; len(order) < int(place) && complete < len(r.Edges); complete++ {
			order = append(order, complete)
		}
		order = append(order, len(r.Edges)+i)
	}
	order = append(order, table.AllRows(len(r.Edges))[complete:]...)
	return num.Pick(edges, order, graph.Edge{}), whole.Rows(order)
}

func (f *flatGraph) nodeTable(s graph.NodeSet) *flatTable {
	t := &flatTable{layout: s.Layout, Table: &schemafile.Table{Name: s.Name, Public: s.Public}}
	links := filter(f.Relations(), func(r graph.Relation) bool { return r.Link && r.From == s.Name })
	rows := f.rowsToList(s, links)
	nodes := num.Pick(s.Nodes, rows, 0)
	t.takeArrays(f.Graph, s, rows)
	isCounted := areCounting(f.ids[s.Name].Rows(rows).Cells()) && f.ids[s.Name].Cell(rows[0]) == "0" &&
		(t.features.Cols > 0 || t.classes != nil)
	if s.Table.Columns == nil && links == nil && s.Layout.Columns == nil && (len(rows) == 0 || isCounted) {
		return t
	}
	values := s.Table.Rows(rows)
	t.ID, t.Label, t.Split = values.ID, values.Label, values.Split
	isPointedAt := slices.ContainsFunc(f.Relations(), func(r graph.Relation) bool {
		return r.To == s.Name || r.From == s.Name && !r.Link
	})
	if t.ID == "" && (isPointedAt || len(links) == 2 || s.Layout.Columns == nil) { // Two links alone make an edge list.
		t.ID = freshName("id", append(values.Names(), s.Layout.Columns...))
		f.declares = f.declares || s.Layout.Columns != nil
	}
	if t.ID != "" {
		t.columns = []table.Column{f.idsOf(t.ID, s.Name, nodes)}
	}
	values = values.Without(t.ID)
	t.columns = append(t.columns, values.Columns...)
	for _, link := range links {
		t.addLink(f, link, nodes)
	}
	t.describe(values, s.Clock, s.Rules)
	if at := slices.IndexFunc(t.columns, func(c table.Column) bool { return c.Name == t.Label }); at >= 0 {
		t.markUnlabeled(&t.columns[at])
	}
	return t
}

// rowsToList leaves out the nodes that only links name, unless one of them would then be lost, or lose something.
// A synthetic one that nothing names is lost, since the original's table had no blank row.
func (f *flatGraph) rowsToList(s graph.NodeSet, links []graph.Relation) []int {
	rows := table.AllRows(len(s.Nodes))
	if s.Unlisted == nil {
		return rows
	}
	hasMore := func(row int) bool {
		v := int(s.Nodes[row])
		hasValue := func(c table.Column) bool { return c.Name != s.Table.ID && c.Has(row) }
		return s.Unlisted[row] && (!f.isNamed[v] && !f.imitates() || f.Label(v) != graph.Unlabeled ||
			f.Split() != nil && f.Split()[v] != graph.Unused || slices.ContainsFunc(s.Table.Columns, hasValue) ||
			hasOwnFeatures(f.Graph, s) && nonzero(s.Features.Row(row)) != nil)
	}
	linksUnlisted := func(link graph.Relation) bool {
		return slices.ContainsFunc(link.Edges, func(e graph.Edge) bool { return s.Unlisted[f.rowOf[e.U]] })
	}
	if slices.ContainsFunc(rows, hasMore) || slices.ContainsFunc(links, linksUnlisted) {
		f.declares = true
		return rows
	}
	f.unnamed += len(filter(rows, func(row int) bool { return s.Unlisted[row] && !f.isNamed[s.Nodes[row]] }))
	return filter(rows, func(row int) bool { return !s.Unlisted[row] })
}

// imitates reports whether the graph is synthetic, and is to have its original's files.
func (f *flatGraph) imitates() bool {
	return f.Origin().Method != "" && !f.Origin().Released() && !f.Origin().Simulated()
}

func hasOwnFeatures(g *graph.Graph, s graph.NodeSet) bool {
	return s.Features.Cols > 0 && !g.HasTableFeatures()
}

// takeArrays keeps the features, labels and split that some rows of a set have apart from its table.
func (t *flatTable) takeArrays(g *graph.Graph, s graph.NodeSet, rows []int) {
	nodes := mapped(rows, func(row int) int { return int(s.Nodes[row]) })
	if hasOwnFeatures(g, s) && len(rows) > 0 {
		t.features = graph.NewMatrix(len(rows), s.Features.Cols)
		for to, from := range rows {
			copy(t.features.Row(to), s.Features.Row(from))
		}
	}
	if s.Table.Label == "" && slices.ContainsFunc(nodes, func(v int) bool { return g.Label(v) != graph.Unlabeled }) {
		t.classes = num.Pick(g.Labels().Classes, mapped(nodes, g.Label), "")
	}
	if s.Table.Split == "" && g.Split() != nil {
		t.split = num.Pick(g.Split(), nodes, graph.Unused)
	}
}

// addLink adds a link's column, unless that is the table's id.
func (t *flatTable) addLink(f *flatGraph, link graph.Relation, nodes []int32) {
	targets := slices.Repeat([]int32{graph.NoNode}, f.ids[link.From].Len())
	for _, e := range link.Edges {
		targets[f.rowOf[e.U]] = e.V
	}
	name := cmp.Or(link.Ends[1], link.Name)
	c := f.idsOf(name, link.To, mapped(nodes, func(v int32) int32 { return targets[f.rowOf[v]] }))
	if name != t.ID || !slices.Equal(c.Cells(), t.columns[0].Cells()) {
		c.Name = freshName(name, table.Table{Columns: t.columns}.Names())
		t.columns = append(t.columns, c)
	}
	t.Links = append(t.Links, schemafile.Link{Column: c.Name, To: link.To})
}

// markUnlabeled puts back what the file had for no label.
func (t *flatTable) markUnlabeled(c *table.Column) {
	mark := t.layout.Unlabeled
	cells := mapped(table.AllRows(c.Len()), c.Marked)
	if mark == "" || slices.Contains(cells, mark) {
		return
	}
	t.Unlabeled = schemafile.Word(mark)
	marked := idColumn(len(cells), mapped(cells, func(cell string) string { return cmp.Or(cell, mark) }))
	marked.Name = c.Name
	*c = marked
}

// describe declares the columns with values, and puts all in the order that their file had.
func (t *flatTable) describe(values table.Table, clock graph.Clock, rules []string) {
	t.Columns = map[string]schemafile.Column{}
	for _, c := range values.Columns {
		declared := schemafile.Column{Kind: c.Kind, Known: knownOf(c), Layout: c.Layout, Notation: c.Notation}
		if c.Kind == table.Boolean {
			declared.Truths = c.Levels
		} else if c.Identifier && (c.Kind == table.Integer || c.Kind == table.Text) {
			declared.Kind = schemafile.Identifier
		}
		t.Columns[c.Name] = declared
	}
	if t.Time = clock.Column; t.Time != "" && t.Columns[t.Time].Kind != table.Date {
		t.Unit, t.Dated = schemafile.UnitName(clock.Unit), &clock.Dated
	}
	places := map[string]int{}
	for i, name := range t.layout.Columns {
		places[name] = i + 1
	}
	slices.SortStableFunc(t.columns, func(a, b table.Column) int { return places[a.Name] - places[b.Name] })
	names := setOf(table.Table{Columns: t.columns}.Names())
	t.Rules = filter(rules, func(rule string) bool { return shareIn(schemafile.RuleColumns(rule), names) == 1 })
}

// knownOf returns what is public of a column, less any limits that its values break, as a pool of rare ones may.
func knownOf(c table.Column) *table.Known {
	if _, err := c.Contradiction(); err == nil {
		return c.Known
	}
	known := table.Known{Public: c.Known.Public}
	if c.Kind == table.Category && c.Known.Levels != nil {
		values, _ := c.Distinct()
		known.Levels = labelsFrom(values, c.Known.Levels).Classes
	}
	if known.Levels == nil && !known.Public {
		return nil
	}
	return &known
}
