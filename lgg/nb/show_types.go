package nb

// This file has the displays of lgg's own types for which package figure has no function.

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

func graphDisplay(g *graph.Graph) []any {
	if !g.Typed() {
		return []any{figure.Overview(g), figure.Picture(g)}
	}
	sets, relations := figure.Contents(g)
	return []any{sets, relations, figure.Picture(g)}
}

// tableDisplay follows the summary of a node set or a relation with one of each of its columns.
func tableDisplay(summary figure.Table, t table.Table) []any {
	if len(t.Columns) == 0 {
		return []any{summary}
	}
	return []any{summary, figure.Columns(t)}
}

func overview(graphs []*graph.Graph) figure.Table {
	if slices.Contains(graphs, nil) {
		return listTable(reflect.ValueOf(graphs))
	}
	t := figure.Overview(graphs[:shownOf(len(graphs))]...)
	noteRest(&t, len(graphs), "graph")
	return t
}

func edgeTable(edges iter.Seq2[graph.Edge, float64]) figure.Table {
	t, count := figure.Table{Header: []string{"U", "V", "Weight"}}, 0
	for edge, weight := range edges {
		count++
		if count <= mostRows {
			t.Rows = append(t.Rows, cells(edge.U, edge.V, weight))
		}
	}
	t.Rows = t.Rows[:shownOf(count)]
	noteRest(&t, count, "edge")
	return t
}

func labelTable(labels graph.Labels) any {
	if len(labels.Classes) == 0 {
		return "There are no labels."
	}
	sizes := labels.Sizes()
	t := shareTable("Class", "Nodes", sizes, len(labels.Of), func(class int) string { return labels.Classes[class] })
	noteRest(&t, len(sizes), "class")
	if unlabeled := len(labels.Of) - num.Sum(sizes); unlabeled > 0 {
		t.Notes = append(t.Notes, "Without a label: "+prose.Count(unlabeled, "node")+".")
	}
	return t
}

func partitionTable(p stats.Partition) figure.Table {
	t := shareTable("Part", "Nodes", p.Sizes, len(p.Of), strconv.Itoa)
	t.Caption = prose.Count(len(p.Of), "node") + " in " + prose.Count(len(p.Sizes), "part")
	noteRest(&t, len(p.Sizes), "part")
	t.Notes = append(t.Notes, "figure.Parts(g, partition) adds each part's hub and classes, and the modularity.")
	return t
}

// shareTable has a row for each of the first groups, with its size and its share of a total.
func shareTable(group, unit string, sizes []int, total int, name func(int) string) figure.Table {
	t := figure.Table{Header: []string{group, unit, "Share"}}
	for i, size := range sizes[:shownOf(len(sizes))] {
		share := prose.Number(100*float64(size)/float64(max(1, total)), 1) + "%"
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: shortened(name(i))}, {Text: prose.Number(float64(size), 0), Numeric: true},
			{Text: share, Numeric: true},
		})
	}
	return t
}

// columnTables gives a column's kind, and then the range of dates, the quartiles of numbers or the commonest values.
func columnTables(c table.Column) []any {
	described := figure.Columns(table.Table{Columns: []table.Column{c}})
	kept := slices.Index(described.Header, "Values")
	if c.Kind == table.Date {
		kept++
	}
	described.Header, described.Rows[0] = described.Header[:kept], described.Rows[0][:kept]
	switch c.Kind {
	case table.Date:
		return []any{described}
	case table.Integer, table.Real:
		var numbers []float64
		for row := range c.Len() {
			if x, ok := c.Number(row); ok {
				numbers = append(numbers, x)
			}
		}
		return []any{described, numberSummary(numbers)}
	}
	return []any{described, tallyTable(c)}
}

func tallyTable(c table.Column) figure.Table {
	tally := c.Tally()
	counts := make([]int, len(tally))
	for i, frequency := range tally {
		counts[i] = frequency.Count
	}
	t := shareTable("Value", "Count", counts, c.Len(), func(i int) string { return tally[i].Value })
	noteRest(&t, len(tally), "distinct value")
	return t
}

func distributionSummary(d stats.Distribution) []any {
	if d.Undefined != "" {
		return []any{result.Undefined(d.Undefined)}
	}
	t := numberSummary(slices.Clone(d.Values))
	if d.Half != nil {
		t.Notes = append(t.Notes, "The values are estimates, from a sample of nodes.")
	}
	return []any{t}
}

// A denseMatrix is one of gonum's, whose package would slow the build of every cell.
type denseMatrix interface {
	Dims() (rows, columns int)
	At(i, j int) float64
}

// matrixTable shows the top left corner. It leaves a cell empty where at returns nil.
func matrixTable(rows, columns int, at func(i, j int) any) figure.Table {
	t := figure.Table{Header: []string{""}}
	if rows == 0 {
		t.Notes = []string{"The matrix has no rows."}
	}
	shown := min(columns, mostColumns)
	for j := range shown {
		t.Header = append(t.Header, strconv.Itoa(j))
	}
	for i := range shownOf(rows) {
		row := append(cells(i), make([]figure.Cell, shown)...)
		for j := range shown {
			if value := at(i, j); value != nil {
				row[1+j] = cellOf(reflect.ValueOf(value))
			}
		}
		t.Rows = append(t.Rows, row)
	}
	noteRest(&t, rows, "row")
	noteFirst(&t, shown, columns, "column")
	return t
}

func resultTables(settings []result.Rows) (tables []any) {
	for _, rows := range settings {
		tables = append(tables, figure.Results(rows))
	}
	if tables == nil {
		return []any{"There are no results."}
	}
	return tables
}

func learningCurves(histories []result.History) []any {
	if !slices.ContainsFunc(histories, func(h result.History) bool { return len(h.Epochs) > 0 }) {
		return []any{"No epoch was recorded."}
	}
	return []any{figure.Learning(histories...)}
}

// lossFigures returns none for a model that kept no losses.
func lossFigures(curves []result.LossCurve) []any {
	curves = slices.DeleteFunc(slices.Clone(curves), func(c result.LossCurve) bool { return len(c.Points) == 0 })
	if len(curves) == 0 {
		return nil
	}
	return []any{figure.Losses(curves...)}
}

// modelText names a model, and gives none of its parameters.
func modelText(value any) string {
	if s, ok := value.(fmt.Stringer); ok {
		return s.String()
	}
	text := "A fitted " + indirect(reflect.ValueOf(value)).Type().String() + "."
	if _, ok := value.(model); ok {
		text += " lgg.Sample draws a graph from it."
	}
	return text
}
