package graphio

// This file reads one file for a method that can keep all of it, though the user gave no option to say so.

import (
	"context"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The notes of a plain graph whose file holds more.
const (
	noteDirected   = "The file is directed; directions were ignored."
	noteSimplified = "To keep every row and column, give --directed, --time COLUMN or --two-mode."
)

// strayRows is the share of an edge list's rows that may repeat an edge, in a file that is meant as a plain graph.
const strayRows = 0.05

// ReadWhole is [Read] for a method that keeps directions, repeats and the edges' columns, and sets the options that
// those need. To take undirected rows for directed ones loses nothing, so it does unless the file says otherwise.
//
// Without an option that keeps the rows, a graph stays plain if its edges have no columns, and are listed once in
// each direction, or once in a file that does not say that it is directed. Up to 5% more rows are taken for slips.
// Any other is typed, and its only column of dates gives its times. If it cannot be, a note says why.
func ReadWhole(ctx context.Context, path string, options Options) (*graph.Graph, error) {
	directed := options
	directed.Directed = true
	if options.Time != "" {
		if g, err := Read(ctx, path, directed); err == nil {
			return g, nil
		}
	}
	plain, err := Read(ctx, path, options)
	if err != nil || plain.Typed() {
		return plain, err
	}
	isSimplified := slices.Contains(plain.Notes(), noteSimplified)
	if hasWeightColumn := plain.Weighted() && plain.Files().Edges.Name != ""; !isSimplified && !hasWeightColumn {
		return plain, nil
	}
	g, err := Read(ctx, path, directed)
	switch {
	case err != nil && isSimplified:
		note := "It was read as a plain graph, since its rows cannot be kept: " + err.Error() + "."
		return plain.WithNotes(note), ctx.Err()
	case err != nil || !holdsMore(g.Relations()[0], plain):
		return plain, ctx.Err()
	}
	flags := "--directed"
	if directed.Time = onlyTimes(g.Relations()[0].Table); directed.Time != "" {
		flags += " --time " + directed.Time
		if g, err = Read(ctx, path, directed); err != nil {
			return nil, err
		}
	}
	return g.WithNotes("Kept every row and column, as with " + flags + "."), nil
}

// holdsMore reports whether a file's rows say more than its plain graph does.
func holdsMore(r graph.Relation, plain *graph.Graph) bool {
	if len(r.Table.Columns) > 0 {
		return true
	}
	rows, arcs := 0, map[graph.Edge]bool{}
	for _, e := range r.Edges {
		if e.U != e.V {
			rows, arcs[e] = rows+1, true
		}
	}
	repeats := func(distinct int) bool { return float64(rows) > (1+strayRows)*float64(distinct) }
	if len(arcs) == 2*plain.NumEdges() {
		return repeats(len(arcs))
	}
	return repeats(plain.NumEdges()) || slices.Contains(plain.Notes(), noteDirected)
}

// onlyTimes names a table's column of dates, or of Unix times that are called so. It is empty unless there is one.
func onlyTimes(t table.Table) string {
	times := filter(t.Columns, func(c table.Column) bool {
		return c.Kind == table.Date || strings.Contains(strings.ToLower(c.Name), "time") && graph.ClockOf(c).Dated
	})
	if len(times) != 1 {
		return ""
	}
	return times[0].Name
}

// HoldsRows reports whether the destination can hold a typed graph's rows, and not only its skeleton.
func (d Destination) HoldsRows() bool {
	format, _ := d.format()
	return slices.Contains(tableFormats, format)
}
