package graphio_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A typedReference is what pandas counts in a dataset.
type typedReference struct {
	NodeSets  map[string]int `json:"node_sets"`
	Relations map[string]struct {
		From, To    string
		Columns     []string
		Directed    bool
		Rows        int `json:"edge_rows"`
		Empty       int `json:"rows_with_an_empty_end"`
		Pairs       int `json:"distinct_ordered_pairs"`
		Lacking     int `json:"to_ids_not_in_node_table"`
		LackingRows int `json:"rows_with_to_id_not_in_node_table"`
		Time        *struct {
			Column, Unit string
			First, Last  float64
		}
	}
	Other map[string]any
}

func typedReferences(t *testing.T) map[string]typedReference {
	t.Helper()
	var all struct{ Datasets map[string]typedReference }
	testgraph.ReadJSON(t, testgraph.Data(t, "typed", "reference.json"), &all)
	return all.Datasets
}

func TestRealSchemasGiveWhatPandasCounts(t *testing.T) {
	references := typedReferences(t)
	for _, name := range realtyped.Names {
		t.Run(name, func(t *testing.T) {
			g := realtyped.Open(t, name)
			t.Log(strings.Join(g.Notes(), "\n"))
			checkReference(t, g, references[name])
			check.Equal(t, "other counts", otherCounts(name, g), wantedOthers(references[name].Other))
		})
	}
}

func checkReference(t *testing.T, whole *graph.Graph, want typedReference) {
	t.Helper()
	sizes := map[string]int{}
	for _, s := range whole.NodeSets() {
		sizes[s.Name] = cmp.Or(s.Listed(), len(s.Nodes))
	}
	check.Equal(t, "node sets", sizes, want.NodeSets)
	for name, want := range want.Relations {
		g := whole
		if _, err := g.NodeSet("flight"); err == nil && want.Columns[0] == "(row)" {
			name = "flight." + want.Columns[1]
		} else if err == nil {
			g, name = check.Must(g.Through("flight."+want.Columns[0], "flight."+want.Columns[1])), ""
		}
		r := check.Must(g.Relation(name))
		check.Equal(t, name, []any{r.From, r.To, r.Directed, len(r.Edges)},
			[]any{want.From, want.To, want.Directed, want.Rows - want.Empty})
		to := check.Must(g.NodeSet(r.To))
		_, rows := g.Places()
		pairs, lacking, lackingRows := map[graph.Edge]bool{}, map[int32]bool{}, 0
		for _, e := range r.Edges {
			pairs[e] = true
			if to.Listed() > 0 && to.Unlisted != nil && to.Unlisted[rows[e.V]] {
				lacking[e.V] = true
				lackingRows++
			}
		}
		check.Equal(t, name+": pairs, and ids and rows that the table lacks",
			[]int{len(pairs), len(lacking), lackingRows},
			[]int{cmp.Or(want.Pairs, len(pairs)), want.Lacking, want.LackingRows})
		if want.Time != nil {
			unit := map[bool]float64{false: 1e6, true: 86400e6}[strings.HasPrefix(want.Time.Unit, "days")]
			check.Equal(t, name+": times",
				[]any{r.Clock.Column, r.Clock.Dated, slices.Min(r.Times()), slices.Max(r.Times())},
				[]any{
					want.Time.Column, strings.Contains(want.Time.Unit, "1970"),
					int64(math.Round(want.Time.First * unit)), int64(math.Round(want.Time.Last * unit)),
				})
		}
	}
}

// wantedOthers leaves out what is about files that no schema names, or about how NumPy stores an array.
func wantedOthers(other map[string]any) map[string]any {
	delete(other, "labels_dtype")
	if features, found := other["author_features"].(map[string]any); found {
		sizes, _ := other["split_sizes"].(map[string]any)
		other["author_features"] = []any{features["shape"], features["nonzeros"]}
		other["split_sizes"] = []any{sizes["train_40"], sizes["val_40"], sizes["test_40"]}
	}
	return other
}

func sumOf(c table.Column, of func(float64) float64) (sum float64) {
	for row := range c.Len() {
		if x, ok := c.Number(row); ok {
			sum += of(x)
		}
	}
	return sum
}

// tallyOf calls a missing value by the given name.
func tallyOf(c table.Column, missing string) map[string]any {
	counts := map[string]any{}
	for _, cell := range c.Cells() {
		count, _ := counts[cmp.Or(cell, missing)].(float64)
		counts[cmp.Or(cell, missing)] = count + 1
	}
	return counts
}

func countOf[T any](items []T, holds func(T) bool) (count float64) {
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return count
}

// otherCounts returns a dataset's plain counts and sums, as JSON holds them.
func otherCounts(name string, g *graph.Graph) map[string]any {
	r := g.Relations()[0]
	edge := func(name string) table.Column { return check.Must(r.Table.Column(name)) }
	node := func(name string) table.Column { return check.Must(g.Table().Column(name)) }
	sum := func(name string) float64 { return sumOf(edge(name), func(x float64) float64 { return x }) }
	ids := func(set string) []string { return g.LocalIDs(check.Must(g.NodeSet(set))) }
	empty := func(c table.Column) float64 { return countOf(c.Missing, func(missing bool) bool { return missing }) }
	switch name {
	case "bitcoin-otc":
		negative := countOf(edge("rating").Integers, func(x int64) bool { return x < 0 })
		return map[string]any{"negative_ratings": negative, "rating_sum": sum("rating")}
	case "collegemsg":
		different := slices.Compact(slices.Sorted(slices.Values(testgraph.Rows(g, ""))))
		return map[string]any{"rows_that_repeat_an_earlier_row": float64(len(r.Edges) - len(different))}
	case "us-flights-2010":
		return map[string]any{
			"carriers": float64(len(edge("Carrier").Tally())), "Departures_sum": sum("Departures"),
			"Seats_sum": sum("Seats"), "Passengers_sum": sum("Passengers"),
		}
	case "hospital-contacts":
		return map[string]any{"Status": tallyOf(node("Status"), "")}
	case "atp-tennis":
		seasons, blanks := map[string]any{}, map[string]any{}
		for _, part := range r.Layout.Parts {
			seasons[part.Name[len("atp_matches_"):][:4]] = float64(part.Rows)
		}
		for _, c := range g.Table().Columns {
			blanks[c.Name] = empty(c)
		}
		return map[string]any{
			"rows_per_season": seasons, "match_columns": float64(len(r.Table.Columns) + 2),
			"empty_player_cells": blanks,
			"surface":            tallyOf(edge("surface"), "(empty)"), "hand": tallyOf(node("hand"), ""),
		}
	case "movielens-small":
		movies := ids("movie")
		return map[string]any{
			"rating_sum": sum("rating"),
			"movies_without_a_rating": countOf(table.AllRows(g.NumNodes()),
				func(v int) bool { return g.Degree(v) == 0 }),
			"ids_that_are_both_a_user_and_a_movie": countOf(ids("user"),
				func(id string) bool { return slices.Contains(movies, id) }),
		}
	case "nycflights13":
		return map[string]any{"dest_not_in_airports": anys(ids("airport")[check.Must(g.NodeSet("airport")).Listed():])}
	case "nba":
		blanks := -empty(node("SALARY"))
		for _, c := range g.Table().Columns {
			blanks += empty(c)
		}
		return map[string]any{
			"node_rows": float64(g.NumNodes()), "node_columns": float64(len(g.Table().Columns)), "empty_cells": blanks,
			"SALARY":                tallyOf(table.Column{Kind: table.Text, Texts: classes(g)}, "-1"),
			"country":               tallyOf(node("country"), ""),
			"ids_above_2_to_the_53": countOf(node("user_id").Integers, func(id int64) bool { return id > 1<<53 }),
		}
	}
	x := check.Must(g.NodeSet("author")).Features
	largest := func(set string) float64 { return float64(len(ids(set)) - 1) }
	return map[string]any{
		"largest_id": map[string]any{"author": largest("author"), "conference": largest("conference"),
			"term": largest("term")},
		"class_sizes": reals(g.Labels().Sizes()...),
		"author_features": []any{reals(x.Rows, x.Cols),
			countOf(x.Data, func(value float32) bool { return value == 1 })},
		"split_sizes": reals(len(g.Labeled(graph.Train)), len(g.Labeled(graph.Validation)),
			len(g.Labeled(graph.Test))),
	}
}

func anys[T any](items []T) (values []any) {
	for _, item := range items {
		values = append(values, item)
	}
	return values
}

func reals(counts ...int) (values []any) {
	for _, count := range counts {
		values = append(values, float64(count))
	}
	return values
}
