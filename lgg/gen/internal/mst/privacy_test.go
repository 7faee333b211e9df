package mst

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A row's value is its own, whatever the others hold, so the sensitivities can be tried on all small tables.
func TestOneRowMovesEachMeasurementByOne(t *testing.T) {
	texts := []string{"", "0", "2", "-7.25", "1e30", "word", "True", "2024-01-31"}
	numbers := column{Name: "x", scale: scale{Kind: table.Real, Decimals: 1}, Ordered: true}
	numbers.Bins = []bin{{Low: -80, High: -10}, {Low: 15, High: 30, Cell: 1}}
	words := column{Name: "x", scale: scale{Kind: table.Category, Levels: []string{"word", "2"}}}
	words.declare(nil, false)
	least, greatest := numbers.limits()
	octaves := binsFrom(numbers.octaves(), least, greatest)
	statistics := func(rows []string) map[string][]int {
		x := table.Column{Name: "x", Kind: table.Text, Texts: rows}
		var cells [2][]uint8
		for v, c := range []column{numbers, words} {
			for _, cell := range c.cells(tableOf(x), 2, 3) {
				cells[v] = append(cells[v], uint8(cell))
			}
		}
		cross, keys := crossTable(cells[0], cells[1], 4, 4), sortedKeys(x, numbers.scale, least, greatest)
		return map[string][]int{
			"forms": countForms(x), "grid": countKeys(without(keys, []bin{{Low: 20, High: 20}}), octaves),
			"pair": cross, "score": {int(distance(cross, slices.Repeat([]float64{0.4, 1.5, 0, 2.6}, 4)))},
		}
	}
	worst := map[string]int{}
	var grow func(rows []string, smaller map[string][]int)
	grow = func(rows []string, smaller map[string][]int) {
		for i := 0; i < len(texts) && len(rows) < 4; i++ {
			more := append([]string{texts[i]}, rows...)
			larger := statistics(more)
			for name, counts := range larger {
				moved := 0
				for cell, count := range counts {
					moved += max(count-smaller[name][cell], smaller[name][cell]-count)
				}
				worst[name] = max(worst[name], moved)
			}
			grow(more, larger)
		}
	}
	grow(nil, statistics(nil))
	check.Equal(t, "the sensitivities", slices.Collect(maps.Values(worst)), []int{1, 1, 1, 1})
}

// Each twin reads off the rows what Fit pays for. An audit refutes a true claim once in a million times.
func TestAnAuditCatchesOnlyTheBrokenTwins(t *testing.T) {
	with := testgraph.Parse("a b")
	trial := audit.Trial{A: with, B: check.Must(with.WithoutNode("b")), Runs: 400}
	claim := dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 1e-3}
	for name, c := range map[string]struct {
		usual, odd string
		read       func(m *Model) float64
		twin       func(x *table.Column)
	}{
		"the levels": {"red", "blue", func(m *Model) float64 { return float64(len(m.Columns[0].Levels)) },
			func(x *table.Column) {
				x.Known = &table.Known{Levels: distinct(*x)}
				x.Kind, x.Levels, x.Integers, x.Texts = table.Category, []string{"red"}, make([]int64, x.Len()), nil
			}},
		"the range": {"5", "9", highest, func(x *table.Column) {
			x.Known = &table.Known{Range: []float64{5, 5 + 4*float64(len(distinct(*x))-1)}}
			x.Kind, x.Integers, x.Texts = table.Integer, slices.Repeat([]int64{5}, x.Len()), nil
		}},
	} {
		verdict := func(prepare func(x *table.Column)) audit.Verdict {
			return check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
				x := table.Column{Name: "x", Kind: table.Text, Texts: slices.Repeat([]string{c.usual}, 150)}
				x.Texts = append(x.Texts, slices.Repeat([]string{c.odd}, g.NumNodes()-1)...)
				prepare(&x)
				budget := dp.NewBudget(claim, dp.Concentrated, src)
				return c.read(check.Must(Fit(t.Context(), tableOf(x), x.Len(), budget)))
			}))
		}
		sound, twin := verdict(func(*table.Column) {}), verdict(c.twin)
		check.Equal(t, fmt.Sprint(name, "\n", sound, "\n", twin), []bool{sound.Refuted(), twin.Refuted()},
			[]bool{false, true})
	}
}

func highest(m *Model) float64 {
	if bins := m.Columns[0].Bins; len(bins) > 0 {
		return float64(bins[len(bins)-1].High)
	}
	return 0
}

// Size pools every marginal, and so shows the most of one row. Its twin spends far more than it claims.
func TestTheMarginalsHaveTheNoiseThatTheBudgetBuys(t *testing.T) {
	with := testgraph.Parse("a b")
	trial := audit.Trial{A: with, B: check.Must(with.WithoutNode("b")), Runs: 1000}
	claim := dp.Guarantee{Unit: dp.Node, Epsilon: 1, Delta: 1e-3}
	for epsilon, isRefuted := range map[float64]bool{1: false, 60: true} {
		verdict := check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
			var flags table.Table
			for _, name := range []string{"x", "y", "z"} {
				flags.Columns = append(flags.Columns, table.Column{
					Name: name, Kind: table.Boolean, Levels: truths[0][:], Integers: make([]int64, 100+g.NumNodes()),
				})
			}
			budget := dp.NewBudget(dp.Guarantee{Epsilon: epsilon, Delta: claim.Delta}, dp.Concentrated, src)
			return math.Round(4 * check.Must(Fit(t.Context(), flags, 100+g.NumNodes(), budget)).Size())
		}))
		check.Equal(t, verdict.String(), verdict.Refuted(), isRefuted)
	}
}
