package columns_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// none is what a plain graph knows of its rows.
var none given.Rows

func Example() {
	g, _ := graph.Parse("a-b-c-d-e-f")
	pay := table.Column{Name: "pay", Kind: table.Integer, Integers: []int64{10, 10, 10, 30, 50, 900}}
	g, _ = g.WithTable(table.Table{Columns: []table.Column{pay}})
	model, _ := columns.Options{MinGroup: 3}.Fit(context.Background(), g, none)
	made, _ := model.Assign(context.Background(), g, none, random.Seed(1))
	fmt.Println(slices.Sorted(slices.Values(made.Table().Columns[0].Integers)))
	// Output: [10 10 10 30 40 40]
}

func TestAnyTableComesBackInItsSchemaAndRange(t *testing.T) {
	ctx := t.Context()
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t)
		fitted := check.Must(columns.Options{MinGroup: rapid.IntRange(1, 4).Draw(t, "k")}.Fit(ctx, g, none))
		if fitted == nil {
			return
		}
		var model columns.Model
		check.OK(t, json.Unmarshal(check.Must(json.Marshal(fitted)), &model))
		check.OK(t, model.Check())
		made := check.Must(model.Assign(ctx, g, none, random.Seed(1))).Table()
		check.Equal(t, "the table before saving", check.Must(fitted.Assign(ctx, g, none, random.Seed(1))).Table(), made)
		check.Equal(t, "columns", made.Names(), g.Table().Names())
		for i, c := range g.Table().Columns {
			var own []float64
			for v := range c.Len() {
				if x, ok := c.Number(v); ok {
					own = append(own, x)
				}
			}
			if g.Table().Use(c) != table.AsID {
				check.Equal(t, c.Name+"'s kind", made.Columns[i].Kind, c.Kind)
			}
			for v := 0; v < c.Len() && g.Table().Use(c) == table.AsNumber; v++ {
				if x, ok := made.Columns[i].Number(v); ok && (x < slices.Min(own) || x > slices.Max(own)) {
					t.Fatalf("%s has %v, outside %v", c.Name, x, own)
				}
			}
		}
	})
}

func TestNoValueComesFromAWideGapAndNoIDFromAnotherColumn(t *testing.T) {
	table := table.Table{Columns: []table.Column{
		{Name: "end", Kind: table.Integer},
		{Name: "user_id", Kind: table.Integer},
		{Name: "order_id", Kind: table.Integer},
	}}
	for v := range int64(300) {
		for i, x := range []int64{map[bool]int64{true: 999_999, false: 1000 + v}[v%5 == 0], 1000 + 7*v, 10_000 + v} {
			table.Columns[i].Integers = append(table.Columns[i].Integers, x)
		}
	}
	g := check.Must(testgraph.Planted(300, 1).WithTable(table))
	model := check.Must(columns.Options{}.Fit(t.Context(), g, none))
	made := check.Must(model.Assign(t.Context(), g, none, random.Seed(1))).Table().Columns
	ends := slices.Sorted(slices.Values(made[0].Integers))
	check.Equal(t, "the ends beside the gap", []any{ends[239] < 1300, ends[240]}, []any{true, int64(999_999)})
	check.Equal(t, "the first fresh id", slices.Min(made[1].Integers), 4000)
}

func chain(n int) *graph.Graph {
	rng := random.Seed(1).Rand()
	table := table.Table{Columns: []table.Column{
		{Name: "c", Kind: table.Real},
		{Name: "b", Kind: table.Integer},
		{Name: "a", Kind: table.Real},
		{Name: "w", Kind: table.Text},
	}}
	c, b, a := &table.Columns[0], &table.Columns[1], &table.Columns[2]
	for v := range n {
		start := float64(rng.IntN(10_000)) / 100
		a.Reals = append(a.Reals, start)
		b.Integers = append(b.Integers, int64(start)+1)
		b.Missing = append(b.Missing, v%3 == 0)
		c.Reals = append(c.Reals, float64(int(start)+1+rng.IntN(2)))
		table.Columns[3].Texts = append(table.Columns[3].Texts, "word")
	}
	return check.Must(testgraph.Planted(n, 1).WithTable(table))
}

func TestAnOrderHoldsInEveryRowEvenAcrossAMissingValue(t *testing.T) {
	g := chain(600)
	model := check.Must(columns.Options{Order: "a ≤ b <= c;"}.Fit(t.Context(), g, none))
	made := check.Must(model.Assign(t.Context(), testgraph.Planted(1500, 2), none, random.Seed(1))).Table().Columns
	for v := range 1500 {
		var row []float64
		for _, c := range slices.Backward(made[:3]) {
			if x, ok := c.Number(v); ok {
				row = append(row, x)
			}
		}
		check.Equal(t, fmt.Sprint(row, " is in order"), slices.IsSorted(row) && row[len(row)-1] <= 101, true)
	}
	for order, says := range map[string]string{
		"a, b":      "first<=second",
		"a<=d":      `no column "d"`,
		"a<=w":      "neither numbers",
		"a<=b;b<=a": "circle",
		"c<=a":      "wrong way round",
	} {
		check.Fails(t, check.Err(columns.Options{Order: order}.Fit(t.Context(), g, none)), says)
	}
}

func TestBinsCoverTheValuesAndNoneHasUnderK(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		k := rapid.IntRange(1, 10).Draw(t, "k")
		sorted := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 40), func(i int) float64 { return float64(i) }), k, 200).
			Draw(t, "values")
		slices.Sort(sorted)
		done := 0
		for _, bin := range columns.Bins(sorted, k, 15, 0) {
			check.Equal(t, "its start", bin.Lo, done)
			check.Equal(t, "it has k values", bin.Hi-bin.Lo >= k, true)
			if bin.Tied {
				first := slices.Index(sorted, bin.Mode)
				check.Equal(t, "its mode occurs k times", sorted[first+k-1], bin.Mode)
			}
			done = bin.Hi
		}
		check.Equal(t, "the end", done, len(sorted))
	})
}

func BenchmarkAssign(b *testing.B) {
	for _, n := range []int{30_000, 300_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			members, friendships := madeup.Club(n)
			files := fstest.MapFS{"e.csv": {Data: []byte(friendships)}, "n.csv": {Data: []byte(members)}}
			options := graphio.Options{NodeTable: "n.csv", Label: "plan", Header: "yes"}
			g := check.Must(graphio.ReadFS(b.Context(), files, "e.csv", options))
			for b.Loop() {
				model := check.Must(columns.Options{}.Fit(b.Context(), g, none))
				check.Must(model.Assign(b.Context(), g, none, random.Seed(1)))
			}
		})
	}
}
