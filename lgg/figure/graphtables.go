package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Columns summarises each column of a node table: its kind, how many values are
// missing and distinct, their range or the commonest, and its use in the features.
func Columns(table table.Table) Table {
	t := Table{Header: []string{"Column", "Kind", "Missing", "Distinct", "Values", "Use"}}
	for _, c := range table.Columns {
		tally := c.Tally()
		missing := c.Len()
		for _, f := range tally {
			missing -= f.Count
		}
		t.Rows = append(t.Rows, []Cell{
			{Text: c.Name}, {Text: string(c.Kind)}, countCell(missing), countCell(len(tally)),
			{Text: describeValues(c, tally)}, {Text: string(table.Use(c))},
		})
	}
	if table.Columns == nil {
		t.Notes = []string{"The graph has no node table."}
	}
	return t
}

func describeValues(c table.Column, tally []table.Frequency) string {
	var rows []int
	for v := range c.Len() {
		if _, ordered := c.Number(v); ordered && c.Kind != table.Boolean {
			rows = append(rows, v)
		}
	}
	if rows == nil {
		return commonest(tally, c.Kind != table.Text)
	}
	slices.SortFunc(rows, func(u, v int) int {
		if c.Kind == table.Real {
			return cmp.Compare(c.Reals[u], c.Reals[v])
		}
		return cmp.Compare(c.Integers[u], c.Integers[v])
	})
	cell := func(v int) string {
		if c.Kind == table.Real {
			return strconv.FormatFloat(c.Reals[v], 'g', 6, 64)
		}
		return c.Cell(v)
	}
	return fmt.Sprintf("%s to %s, median %s", cell(rows[0]), cell(rows[len(rows)-1]), cell(rows[(len(rows)-1)/2]))
}

// commonest lists the first three values.
func commonest(tally []table.Frequency, withCounts bool) string {
	var parts []string
	for _, f := range tally[:min(3, len(tally))] {
		if runes := []rune(f.Value); len(runes) > 24 {
			f.Value = string(runes[:23]) + "…"
		}
		parts = append(parts, f.Value+either(withCounts, " ("+countCell(f.Count).Text+")", ""))
	}
	return strings.Join(parts, ", ") + either(len(tally) > 3, ", …", "")
}

// Leaders tabulates top nodes under their ids, with their classes and the named columns of the node table.
func Leaders(leaders stats.Leaders, columns ...string) Table {
	g := leaders.Graph
	labeled := g.Labels().Classes != nil
	t := Table{Header: slices.Concat([]string{"Node", leaders.Title}, either(labeled, []string{"Class"}, nil), columns)}
	var values []table.Column
	for _, name := range columns {
		c, err := nodeColumns(name, []*graph.Graph{g})
		if err != nil {
			return Table{err: err}
		}
		values = append(values, c[0])
	}
	decimals := 0
	if slices.ContainsFunc(leaders.Scores, func(x float64) bool { return x != math.Trunc(x) }) {
		decimals = max(3, 2-int(math.Floor(math.Log10(math.Abs(leaders.Scores[0])+1e-12))))
	}
	for i, v := range leaders.Nodes {
		row := []Cell{{Text: g.ID(v)}, numberCell(leaders.Scores[i], decimals)}
		if labeled {
			row = append(row, Cell{Text: className(g, v)})
		}
		for _, c := range values {
			row = append(row, Cell{Text: c.Cell(v)})
		}
		t.Rows = append(t.Rows, row)
	}
	return t.ofSkeleton(g)
}

func className(g *graph.Graph, v int) string {
	if g.Label(v) == graph.Unlabeled {
		return ""
	}
	return g.Labels().Classes[g.Label(v)]
}

// Parts tabulates the first ten parts of a partition of g, such as its
// communities: the size of each, its node of highest degree, and its commonest classes.
func Parts(g *graph.Graph, p stats.Partition) Table {
	if len(p.Of) != g.NumNodes() {
		nodes := prose.Count(len(p.Of), "node")
		return Table{err: fmt.Errorf("the partition has %s, and %s has %d", nodes, g.Name(), g.NumNodes())}
	}
	labeled := g.Labels().Classes != nil
	t := Table{Header: append([]string{"Part", "Nodes", "Hub"}, either(labeled, []string{"Classes"}, nil)...)}
	for part, size := range p.Sizes[:min(10, len(p.Sizes))] {
		members := p.Members(part)
		if size == 0 {
			continue
		}
		hub := slices.MaxFunc(members, func(u, v int) int { return g.Degree(u) - g.Degree(v) })
		row := []Cell{{Text: strconv.Itoa(part)}, countCell(size), {Text: g.ID(hub)}}
		if labeled {
			classes := table.Column{Kind: table.Text}
			for _, v := range members {
				classes.Texts = append(classes.Texts, className(g, v))
				classes.Missing = append(classes.Missing, g.Label(v) == graph.Unlabeled)
			}
			row = append(row, Cell{Text: commonest(classes.Tally(), true)})
		}
		t.Rows = append(t.Rows, row)
	}
	note := prose.Count(len(p.Sizes), "part") + " in all"
	if q, defined := stats.Modularity(g, p).Float(); defined {
		note += ", with modularity " + prose.Number(q, 3)
	}
	t.Notes = []string{note + "."}
	return t.ofSkeleton(g)
}

// Overview tabulates the size of each graph and what is known of its nodes. The
// notes say what loading merged or dropped, and what a synthetic graph guarantees.
func Overview(graphs ...*graph.Graph) Table {
	t := Table{Header: []string{
		"Graph", "Nodes", "Edges", "Features", "Classes", "Labelled", "Train / validation / test",
	}}
	for i, s := range graphStyles(graphs) {
		g := graphs[i]
		split := "no split"
		if g.Split() != nil {
			size := func(role graph.Role) string { return countCell(len(g.Labeled(role))).Text }
			split = fmt.Sprintf("%s / %s / %s", size(graph.Train), size(graph.Validation), size(graph.Test))
		}
		t.Rows = append(t.Rows, []Cell{
			{Text: s.title}, countCell(g.NumNodes()), countCell(g.NumEdges()), countCell(g.Features().Cols),
			countCell(len(g.Labels().Classes)), countCell(num.Sum(g.Labels().Sizes())), {Text: split},
		})
		for _, note := range slices.Concat(g.Notes(), []string{g.SkeletonNote("This table"), g.Origin().Guarantee}) {
			if note != "" {
				t.Notes = append(t.Notes, either(len(graphs) > 1, s.title+": ", "")+note)
			}
		}
	}
	return t
}
