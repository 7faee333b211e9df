package graph_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

func people() *graph.Graph {
	const day = 24 * 60 * 60 * 1e6
	return check.Must(testgraph.Parse("a b c d").WithTable(table.Table{ID: "name", Label: "team", Columns: []table.Column{
		{Name: "name", Kind: table.Text, Texts: []string{"a", "b", "c", "d"}},
		{Name: "age", Kind: table.Integer, Integers: []int64{20, 0, 30, 40}, Missing: []bool{false, true, false, false}},
		{Name: "userId", Kind: table.Integer, Integers: []int64{901, 902, 907, 903}},
		{Name: "shop_id", Kind: table.Integer, Integers: []int64{7, 7, 3, 7}},
		{Name: "paid", Kind: table.Boolean, Integers: []int64{1, 0, 0, 1}, Levels: []string{"no", "yes"}},
		{Name: "city", Kind: table.Category, Integers: []int64{1, 0, 0, 0}, Levels: []string{"Oslo", "Rome"}, Missing: []bool{false, false, false, true}},
		{Name: "joined", Kind: table.Date, Integers: []int64{0, day, 2 * day, -day}},
		{Name: "bio", Kind: table.Text, Texts: []string{"w", "x", "y", "z"}},
		{Name: "team", Kind: table.Category, Integers: []int64{0, 0, 1, 1}, Levels: []string{"red", "blue"}},
	}}))
}

func TestTableFeaturesFollowTheStatedEncoding(t *testing.T) {
	g := check.Must(people().WithTableFeatures())
	check.Equal(t, "names", g.Table().FeatureNames(),
		[]string{"age", "age is missing", "shop_id = 3", "shop_id = 7", "paid", "city = Oslo", "city = Rome", "joined"})
	check.Equal(t, "features", g.Features().Data, []float32{
		20, 0, 0, 1, 1, 0, 1, 0,
		30, 1, 0, 1, 0, 1, 0, 1,
		30, 0, 1, 0, 0, 1, 0, 2,
		40, 0, 0, 1, 1, 0, 0, -1,
	})
}

func TestReplacedLabelsLeaveNoCopyInTheTable(t *testing.T) {
	g := people()
	hidden := check.Must(g.WithLabels(graph.Labels{}))
	check.Fails(t, check.Err(hidden.Table().Column("team")), "no column")
	check.Equal(t, "the first graph's labels", check.Must(g.Table().Column("team")).Cells(), []string{"red", "red", "blue", "blue"})
}

func TestRealCellsNeverLookLikeIntegers(t *testing.T) {
	c := table.Column{Kind: table.Real, Reals: []float64{0, 2, -0.25, 1e21, 1e-7}}
	check.Equal(t, "cells", c.Cells(), []string{"0.0", "2.0", "-0.25", "1e+21", "1e-07"})
}
