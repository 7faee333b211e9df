package testgraph

import (
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Stored returns the graph in the fixtures of the stored formats, so it must never change. It has
// weights, an isolated node, and a table with every kind of column, which gives its ids, labels and split.
func Stored() *graph.Graph {
	const day = 24 * 60 * 60 * 1_000_000
	ids, second := []string{"007", "Zoë, Li", "NA", "di"}, []bool{false, true, false, false}
	g := check.Must(graph.NewWeighted(4, []graph.Edge{{U: 0, V: 1}, {U: 1, V: 2}}, []float64{1.5, 2}))
	g = check.Must(g.WithIDs(ids))
	g = check.Must(g.WithLabels(graph.Labels{Of: []int32{1, graph.Unlabeled, 0, 1}, Classes: []string{"red", "blue"}}))
	g = check.Must(g.WithSplit([]graph.Role{graph.Train, graph.Unused, graph.Validation, graph.Test}))
	g = check.Must(g.WithTable(table.Table{ID: "who", Label: "team", Split: "part", Columns: []table.Column{
		{Name: "age", Kind: table.Integer, Integers: []int64{30, 0, 41, 19}, Missing: second},
		{Name: "who", Kind: table.Text, Texts: ids},
		{Name: "score", Kind: table.Real, Reals: []float64{0.25, -3, 1e-9, 2}},
		{Name: "paid", Kind: table.Boolean, Integers: []int64{1, 0, 0, 1}, Levels: []string{"no", "yes"}},
		{Name: "joined", Kind: table.Date, Integers: []int64{0, day, -day, 19_753 * day}, Layout: "02/01/2006"},
		{Name: "team", Kind: table.Category, Integers: []int64{1, 0, 0, 1}, Missing: second,
			Levels: []string{"red", "blue"}},
		{Name: "part", Kind: table.Category, Integers: []int64{0, 0, 1, 2}, Missing: second,
			Levels: []string{"train", "validation", "test"}},
		{Name: "motto", Kind: table.Text, Texts: []string{`say "hi"`, "", "two\nlines", "<b>"}, Missing: second},
	}}))
	return check.Must(g.WithTableFeatures()).WithOrigin(graph.Origin{Method: "mosaic", Guarantee: "None.",
		Seeded: true})
}

// StoredWithoutTable is [Stored] with no table and with features of its own, for which formats must add columns.
func StoredWithoutTable() *graph.Graph {
	g := check.Must(Stored().WithTable(table.Table{}))
	return check.Must(g.WithFeatures(graph.Matrix{Rows: 4, Cols: 2, Data: []float32{0.1, 0, -2, 1e-20, 0, 1, 3, 4}}))
}
