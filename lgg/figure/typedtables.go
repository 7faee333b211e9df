package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// NodeSets tabulates the size, period and columns of each set, such as those of [graph.Graph.NodeSets].
func NodeSets(sets ...graph.NodeSet) Table {
	t := Table{Header: []string{"Node set", "Nodes", "Period", "Label", "Features", "Columns"}}
	for _, s := range sets {
		features := either(s.Features.Cols > 0, countCell(s.Features.Cols), Cell{})
		t.Rows = append(t.Rows, []Cell{
			{Text: s.Name + either(s.Public, " (public)", "")}, countCell(len(s.Nodes)),
			{Text: periodOf(s.Clock, s.Table)}, {Text: s.Table.Label}, features, {Text: columnList(s.Table)},
		})
		if unlisted := len(s.Nodes) - s.Listed(); unlisted > 0 && s.Listed() > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("%s: only links name %s.", s.Name, prose.Count(unlisted, "node")))
		}
	}
	return t.withoutEmptyColumns()
}

// Relations tabulates the ends, direction, size, period and columns of each relation, such as those of
// [graph.Graph.Relations]. A link is a column of the table that it leaves.
func Relations(relations ...graph.Relation) Table {
	t := Table{Header: []string{"Relation", "Joins", "Rows", "Period", "Weight", "Columns"}}
	for _, r := range relations {
		joins := r.From + either(r.Directed, " → ", " – ") + r.To + either(r.Link, " (link)", "")
		t.Rows = append(t.Rows, []Cell{
			{Text: r.Name + either(r.Public, " (public)", "")}, {Text: joins}, countCell(len(r.Edges)),
			{Text: periodOf(r.Clock, r.Table)}, {Text: r.Weight}, {Text: columnList(r.Table)},
		})
		if lacking := len(r.Incomplete.Rows); lacking > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("%s: not counted, for want of an end: %s.",
				r.Name, prose.Count(lacking, "row")))
		}
	}
	return t.withoutEmptyColumns()
}

// Contents returns the [NodeSets] and the [Relations] of a typed graph. The notes say which nodes have labels, what
// loading found, and what a synthetic graph guarantees.
func Contents(g *graph.Graph) (sets, relations Table) {
	sets, relations = NodeSets(g.NodeSets()...), Relations(g.Relations()...)
	sets.Caption, sets.Notes, relations.Notes = g.Name(), labelNotes(g), nil
	for _, note := range slices.Concat(g.Notes(), []string{g.Origin().Guarantee}) {
		if note != "" {
			relations.Notes = append(relations.Notes, note)
		}
	}
	return sets, relations
}

func labelNotes(g *graph.Graph) (notes []string) {
	for _, s := range g.NodeSets() {
		var labeled int
		var roles [graph.Test + 1]int
		for _, v := range s.Nodes {
			if g.Label(int(v)) == graph.Unlabeled {
				continue
			}
			labeled++
			if g.Split() != nil {
				roles[g.Split()[v]]++
			}
		}
		note := fmt.Sprintf("Labelled: %s of %s, in %s", prose.Count(labeled, "node"), s.Name,
			prose.Count(len(g.Labels().Classes), "class"))
		if g.Split() != nil {
			note += fmt.Sprintf("; %s / %s / %s for training, validation and test", countCell(roles[graph.Train]).Text,
				countCell(roles[graph.Validation]).Text, countCell(roles[graph.Test]).Text)
		}
		if labeled > 0 {
			notes = append(notes, note+".")
		}
	}
	return notes
}

// withoutEmptyColumns keeps the first column in any case.
func (t Table) withoutEmptyColumns() Table {
	for i := len(t.Header) - 1; i > 0; i-- {
		if slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" }) {
			continue
		}
		t.Header = slices.Delete(t.Header, i, i+1)
		for j, row := range t.Rows {
			t.Rows[j] = slices.Delete(row, i, i+1)
		}
	}
	return t
}

func columnList(t table.Table) string {
	const most = 8
	names := t.Names()
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// periodOf gives the first and last of a table's times, or nothing if it has none.
func periodOf(clock graph.Clock, t table.Table) string {
	c, absent := t.Column(clock.Column)
	if absent != nil {
		return ""
	}
	first, last := -1, -1
	times := clock.Times(t)
	for row, at := range times {
		if at != graph.NoTime {
			first = either(first < 0 || at < times[first], row, first)
			last = either(last < 0 || at > times[last], row, last)
		}
	}
	if first < 0 {
		return ""
	}
	spell := func(row int) string {
		if !clock.Dated {
			x, _ := c.Number(row)
			return either(x == math.Trunc(x), c.Cell(row), strconv.FormatFloat(x, 'g', 6, 64))
		}
		isBrief := times[last]-times[first] < (72 * time.Hour).Microseconds()
		return time.UnixMicro(times[row]).In(c.Zone()).Format(either(isBrief, "2006-01-02 15:04", time.DateOnly))
	}
	return spell(first) + " to " + spell(last)
}

// skeletonNote is the note of a figure that sees only the skeleton of some graphs. It is empty if all are plain.
func skeletonNote(graphs ...*graph.Graph) string {
	if i := slices.IndexFunc(graphs, (*graph.Graph).Typed); i >= 0 {
		return graphs[i].SkeletonNote("This figure")
	}
	return ""
}

// OfSkeleton returns the figure above small print which says that it sees only the skeleton of any typed graphs.
func (f Figure) OfSkeleton(graphs ...*graph.Graph) Figure {
	if note := skeletonNote(graphs...); note != "" {
		return f.aboveSmallPrint(note)
	}
	return f
}

func (t Table) ofSkeleton(g *graph.Graph) Table {
	if g.Typed() {
		t.Notes = append(t.Notes, g.SkeletonNote("This table"))
	}
	return t
}
