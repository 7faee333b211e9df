package figure

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// SetColumn names each node's set, in a graph that has several.
const SetColumn = "set"

// A NodeColumn is a column by which a graph's nodes can be coloured or sized.
type NodeColumn struct {
	Name string       // It is "set.column" if the column's own name would not tell it from another.
	Own  table.Column // As its table has it.
	Set  int          // The place of the only node set that has it, or -1 if it is for all the nodes.
}

// NodeColumns returns those of a graph's node table. For a graph of several node sets it returns [SetColumn], "label"
// if the labels are in no table, and then each set's columns but that of its ids.
func NodeColumns(g *graph.Graph) (columns []NodeColumn) {
	if !hasSets(g) {
		return mapped(g.Table().Columns, func(c table.Column) NodeColumn { return NodeColumn{c.Name, c, -1} })
	}
	add := func(name string, levels []string, of []int32) {
		c := table.Column{Name: name, Kind: table.Category, Levels: levels}
		c.Integers = mapped(table.AllRows(len(levels)), func(level int) int64 { return int64(level) })
		columns = append(columns, NodeColumn{name, c.Rows(mapped(of, func(level int32) int { return int(level) })), -1})
	}
	sets := g.NodeSets()
	setOf, _ := g.Places()
	add(SetColumn, mapped(sets, func(s graph.NodeSet) string { return s.Name }), setOf)
	hasLabelColumn := slices.ContainsFunc(sets, func(s graph.NodeSet) bool { return s.Table.Label != "" })
	if g.Labels().Classes != nil && !hasLabelColumn {
		add("label", g.Labels().Classes, g.Labels().Of)
	}
	for i, s := range sets {
		for _, c := range s.Table.Without(s.Table.ID).Columns {
			columns = append(columns, NodeColumn{c.Name, c, i})
		}
	}
	uses := map[string]int{}
	for _, c := range columns {
		uses[c.Name]++
	}
	for i, c := range columns {
		if c.Set >= 0 && uses[c.Name] > 1 {
			columns[i].Name = sets[c.Set].Name + "." + c.Name
		}
	}
	return columns
}

func hasSets(g *graph.Graph) bool { return len(g.NodeSets()) > 1 }

// Of returns the column with a row for each of its graph's nodes. Those of other sets have no value.
func (c NodeColumn) Of(g *graph.Graph) table.Column {
	if c.Set < 0 {
		return c.Own
	}
	rows := slices.Repeat([]int{-1}, g.NumNodes())
	for row, v := range g.NodeSets()[c.Set].Nodes {
		rows[v] = row
	}
	return c.Own.Rows(rows)
}

// shortIDs returns each node's id within its own set.
func shortIDs(g *graph.Graph) []string {
	ids := make([]string, g.NumNodes())
	for _, s := range g.NodeSets() {
		for row, id := range g.LocalIDs(s) {
			ids[s.Nodes[row]] = id
		}
	}
	return ids
}
