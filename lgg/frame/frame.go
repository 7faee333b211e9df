// Package frame asks questions of a graph's node table, as pandas does of a data frame.
//
//	people := frame.Nodes(g).With(ctx, frame.Degree, frame.PageRank)
//	nb.Show(people.Where("age >= 30 and town == 'north'").Sort("-pagerank").Head(10))
//	nb.Show(people.GroupBy("town").Summarize("count", "mean(age)"))
//	nb.Show(people.ColorBy("town").Histogram("age"))
//
// [Of] gives any table of a typed graph. Wherever a method takes a column, it also takes an expression such as
// "spent / age" or "year(joined)", and "name = expression" names the result. Expressions are written as for pandas'
// query:
//
//	values      12   0.5   'text'   '2024-01-31'   true   `an odd name`
//	operators   + - * / // % **   == != < <= > >=   in [a, b]   not in   and or not
//	of a row    abs ceil exp floor log log10 round sqrt   isna notna fillna if   rank
//	            contains startswith endswith len lower   year month day weekday hour start
//	of a group  count sum mean median quantile min max std var nunique mode first corr
//
// A comparison with a missing value is false, except for !=. Summaries skip missing values.
package frame

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Frame is a table whose rows may stand for the nodes or edges of a graph. It never changes: its methods return
// new frames, which share its values. After a mistake they all pass on the first error, which comes out when the
// frame is shown, saved, drawn or asked for values.
type Frame struct {
	columns []column
	rows    []int // The records that the frame shows, in order.
	records int   // How many there are to choose from: rows of a table, nodes of all the graphs, or arcs.

	unit      unit
	graphs    []*graph.Graph // What it was made from, even if it is a summary.
	id, label string         // The columns for which "id" and "label" stand.
	source    string         // The column that names each row's graph, if there are several.
	edges     edgeRecords
	typed     typedRecords
	skeletal  []string // Its parts that saw only the skeleton of a typed graph.
	choice    lineage  // What a row's presence depends on.

	color string
	chart figure.Chart
	err   error
}

// A unit is what the rows of a frame stand for.
type unit string

const (
	ofRows  unit = "row"
	ofNodes unit = "node"
	ofEdges unit = "edge"
)

// A column has a value for each record. To choose rows copies no values.
type column struct {
	table.Column
	via  []int  // Where each record's value is stored, or -1. If it is nil, they are stored in order.
	own  bool   // Whether it is as the graph has it.
	link string // The relation that it is, if it is a link of a node set.
	lineage
}

// A lineage says what a column's values depend on, besides their own rows. That decides what may be released.
type lineage struct {
	others  bool // Edges, or other rows.
	outside bool // Values that were not the graph's.
}

func (l lineage) and(m lineage) lineage { return lineage{l.others || m.others, l.outside || m.outside} }

// at returns the column's values for some records.
func (c column) at(records []int) table.Column {
	if c.via != nil {
		return c.Rows(num.Pick(c.via, records, -1))
	}
	isWhole := len(records) == c.Len()
	for i := 0; i < len(records) && isWhole; i++ {
		isWhole = records[i] == i
	}
	if isWhole {
		return c.Column
	}
	return c.Rows(records)
}

// From returns the frame of any table.
func From(t table.Table) Frame {
	rows := 0
	if len(t.Columns) > 0 {
		rows = t.Columns[0].Len()
	}
	if err := t.Check(rows); err != nil {
		return Frame{err: err}
	}
	f := Frame{rows: table.AllRows(rows), records: rows, unit: ofRows, id: t.ID, label: t.Label}
	for _, c := range t.Columns {
		f.columns = append(f.columns, column{Column: c, own: true})
	}
	return f
}

// Nodes returns a row for each node, with the columns of the node table, and id, label and split if the graph has
// those apart from any column. The names "id" and "label" always find the first two. Features are left out.
//
// The nodes of several graphs follow each other. A first column, graph, tells them apart, and colours the charts.
// For a graph of several node sets, whose tables differ, it has a column set. [Of] gives the columns of one.
func Nodes(graphs ...*graph.Graph) Frame {
	if len(graphs) == 0 || slices.Contains(graphs, nil) {
		return Frame{err: errNoGraph}
	}
	hasSets := slices.ContainsFunc(graphs, func(g *graph.Graph) bool { return len(g.NodeSets()) > 1 })
	if areTyped(graphs) && !hasSets {
		return ofSet(graphs[0].NodeSets()[0].Name, graphs)
	}
	f := ofTables(graphs, mapped(graphs, graphio.NodeTable), mapped(graphs, (*graph.Graph).NumNodes))
	f.unit = ofNodes
	if hasSets {
		sets := column{Column: named(unusedName("set", f.names()), setColumn(graphs)), own: true}
		f.columns = slices.Insert(f.columns, f.index(f.id)+1, sets)
	}
	return f
}

// ofTables returns the frame of a table from each graph, given their numbers of rows.
func ofTables(graphs []*graph.Graph, tables []table.Table, sizes []int) Frame {
	t := tables[0]
	if len(graphs) > 1 {
		t = stacked(graphs, tables, sizes)
	}
	f := From(t)
	if len(t.Columns) == 0 {
		f.rows, f.records = table.AllRows(sizes[0]), sizes[0]
	}
	f.graphs = slices.Clone(graphs)
	if len(graphs) > 1 {
		f.source, f.color = t.Columns[0].Name, t.Columns[0].Name
	}
	return f
}

// stacked matches the tables' columns by name, and their ids and labels whatever those are called.
func stacked(graphs []*graph.Graph, own []table.Table, sizes []int) (all table.Table) {
	var tables []table.Table
	var names []string
	for _, t := range own {
		t.Columns = slices.Clone(t.Columns)
		all.ID, all.Label = cmp.Or(all.ID, t.ID), cmp.Or(all.Label, t.Label)
		for i, c := range t.Columns {
			role := map[string]string{t.ID: all.ID, t.Label: all.Label}[c.Name]
			if role != "" && !slices.Contains(t.Names(), role) {
				t.Columns[i].Name = role
			}
			if !slices.Contains(names, t.Columns[i].Name) {
				names = append(names, t.Columns[i].Name)
			}
		}
		tables = append(tables, t)
	}
	all.Columns = []table.Column{graphColumn(graphs, sizes, unusedName("graph", names))}
	for _, name := range names {
		var parts []table.Column
		for i, t := range tables {
			c, absent := t.Column(name)
			if absent != nil {
				c = table.Column{Name: name, Kind: table.Integer}.Rows(slices.Repeat([]int{-1}, sizes[i]))
			}
			parts = append(parts, c)
		}
		all.Columns = append(all.Columns, concatenate(parts...))
	}
	return all
}

// graphColumn gives the name of each row's graph.
func graphColumn(graphs []*graph.Graph, sizes []int, name string) table.Column {
	c := table.Column{Name: name, Kind: table.Category, Levels: graphNames(graphs)}
	for i, size := range sizes {
		c.Integers = append(c.Integers, slices.Repeat([]int64{int64(i)}, size)...)
	}
	return c
}

func graphNames(graphs []*graph.Graph) (names []string) {
	for _, g := range graphs {
		names = append(names, unusedName(g.Name(), names))
	}
	return names
}

// unusedName returns the name, with a number after it if it is taken.
func unusedName(name string, taken []string) string {
	unused := name
	for i := 2; slices.Contains(taken, unused); i++ {
		unused = fmt.Sprint(name, "_", i)
	}
	return unused
}

// Err returns the first mistake that was made on the way to this frame, if any.
func (f Frame) Err() error { return f.err }

// failed returns a frame of the earlier error, if f has one, and otherwise of this.
func (f Frame) failed(err error) Frame {
	if f.err != nil {
		return f
	}
	return Frame{err: err}
}

// summary returns a frame of new rows that were computed from f's.
func (f Frame) summary(columns ...table.Column) Frame {
	var names []string
	for i, c := range columns {
		columns[i].Name = unusedName(c.Name, names)
		names = append(names, columns[i].Name)
	}
	s := From(table.Table{Columns: columns})
	s.graphs, s.source, s.chart, s.skeletal = f.graphs, f.source, f.chart, f.skeletal
	if slices.Contains(names, f.color) {
		s.color = f.color
	}
	return s
}

func (f Frame) names() []string {
	names := make([]string, len(f.columns))
	for i, c := range f.columns {
		names[i] = c.Name
	}
	return names
}

// index returns the place of the column with just that name, or -1.
func (f Frame) index(name string) int {
	return slices.IndexFunc(f.columns, func(c column) bool { return c.Name == name })
}

// find returns the place of the column that a name stands for, or -1.
func (f Frame) find(name string) int {
	if i := f.index(f.endCalled(name)); i >= 0 {
		return i
	}
	return f.index(map[string]string{"id": f.id, "label": f.label}[name])
}

func (f Frame) unknownColumn(name string) error {
	for word, statistic := range map[string]string{
		"degree": "Degree", "strength": "Strength", "pagerank": "PageRank", "community": "Community",
		"component": "Component", "clustering": "Clustering", "triangles": "Triangles", "core": "Core",
		"eigenvector": "Eigenvector", "closeness": "Closeness", "betweenness": "Betweenness",
	} {
		if name == word && f.unit == ofNodes {
			return fmt.Errorf("there is no column %q yet; add it by With(nb.Ctx, frame.%s)", name, statistic)
		}
	}
	for _, l := range f.typed.links {
		if l.to().index(name) >= 0 {
			return fmt.Errorf("there is no column %q here; across a link there is %s.%[1]s", name, l.column)
		}
	}
	return prose.Unknown("column", name, f.names())
}

// with returns the frame with a column in the place of any of its name, or else at the end.
func (f Frame) with(c column) Frame {
	f.columns = slices.Clone(f.columns)
	if i := f.index(c.Name); i >= 0 {
		f.columns[i] = c
	} else {
		f.columns = append(f.columns, c)
	}
	return f
}

// take returns the frame of the rows at some places.
func (f Frame) take(places []int) Frame {
	f.rows = num.Pick(f.rows, places, -1)
	return f
}

// places returns the row of each record, or -1.
func (f Frame) places() []int {
	places := slices.Repeat([]int{-1}, f.records)
	for place, record := range f.rows {
		places[record] = place
	}
	return places
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
