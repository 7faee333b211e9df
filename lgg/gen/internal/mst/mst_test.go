package mst

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// shareOf returns the 35% of an ε, with δ = 1e-6, that a table gets beside its graph. At ε = 2, ρ is about 0.03.
func shareOf(epsilon float64, seed int) *dp.Budget {
	guarantee := dp.Guarantee{Unit: dp.Node, Epsilon: epsilon, Delta: 1e-6}
	return dp.NewBudget(guarantee, dp.Concentrated, noise.Seeded(random.Seed(uint64(seed)))).Take("the table", 35)
}

// copyOf fits a model, stores it and reads it back, and draws as many rows as it has counted.
func copyOf(tb testing.TB, original table.Table, budget *dp.Budget) (*Model, table.Table) {
	tb.Helper()
	fitted := check.Must(Fit(tb.Context(), original, original.Columns[0].Len(), budget))
	check.Is(tb, check.Err(budget.Fraction("more", 1, 1<<40).Spend()), dp.ErrOverspent)
	var m Model
	check.OK(tb, json.Unmarshal(check.Must(json.Marshal(fitted)), &m))
	check.OK(tb, m.Check())
	n := int(math.Round(m.Size()))
	drawn := m.Sample(n, random.Seed(1))
	check.OK(tb, drawn.Check(n))
	return &m, drawn
}

func tableOf(columns ...table.Column) table.Table { return table.Table{Columns: columns} }

func textColumn(name string, n int, rng *rand.Rand, draw func(*rand.Rand) string) table.Column {
	c := table.Column{Name: name, Kind: table.Text, Texts: make([]string, n)}
	for row := range c.Texts {
		c.Texts[row] = draw(rng)
	}
	return c
}

// A shape is a made-up column, and the kind that it should come out as.
type shape struct {
	name string
	kind table.Kind
	draw func(*rand.Rand) string
}

func whole(x float64) string { return strconv.FormatFloat(x, 'f', 0, 64) }

func logNormal(rng *rand.Rand, mean, deviation float64) float64 {
	return math.Exp(mean + deviation*rng.NormFloat64())
}

// class is one of 18, of which the rarest has one row in 270.
func class(rng *rand.Rand) int {
	for {
		if k := int(rng.ExpFloat64() * 4.2); k < 18 {
			return k * 7 % 18
		}
	}
}

func mixed(share float64, value string, draw func(*rand.Rand) string) func(*rand.Rand) string {
	return func(rng *rand.Rand) string {
		if rng.Float64() < share {
			return value
		}
		return draw(rng)
	}
}

func cents(rng *rand.Rand) string { return fmt.Sprintf("%.2f", logNormal(rng, 4, 1.5)) }

var shapes = []shape{
	{"views", table.Integer, func(r *rand.Rand) string {
		return whole(5 + logNormal(r, 6, 1)/math.Pow(r.Float64(), 1.2))
	}},
	{"amount", table.Real, cents},
	{"unix", table.Integer, func(r *rand.Rand) string { return whole(1.7e9 + 3e6*r.ExpFloat64()) }},
	{"one-day", table.Integer, func(r *rand.Rand) string { return whole(1.7e12 + 8.64e7*r.Float64()) }},
	{"balance", table.Real, func(r *rand.Rand) string {
		return fmt.Sprintf("%.2f", r.NormFloat64()*logNormal(r, 5, 2))
	}},
	{"mostly-0", table.Real, mixed(0.6, "0", cents)},
	{"price", table.Real, mixed(0.1, "9.99", mixed(0.1, "NA", cents))},
	{"age", table.Integer, func(r *rand.Rand) string { return whole(18 + 35*(r.Float64()+r.Float64())) }},
	{"count", table.Integer, func(r *rand.Rand) string { return whole(math.Floor(math.Pow(r.Float64(), -0.9))) }},
	{"class", table.Integer, func(r *rand.Rand) string { return strconv.Itoa(class(r)) }},
	{"bit", table.Integer, mixed(0.05, "1", func(*rand.Rand) string { return "0" })},
	{"id", table.Integer, func(r *rand.Rand) string { return strconv.FormatInt(r.Int64(), 10) }},
	{"score", table.Real, func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64()) }},
	{"p-value", table.Real, func(r *rand.Rand) string { return fmt.Sprint(logNormal(r, -20, 6)) }},
	{"latitude", table.Real, func(r *rand.Rand) string { return fmt.Sprintf("%.5f", 51.5+0.05*r.NormFloat64()) }},
	{"born", table.Date, func(r *rand.Rand) string {
		return time.Unix(int64(4e8*r.NormFloat64()), 0).UTC().Format(time.DateOnly)
	}},
	{"seen", table.Date, func(r *rand.Rand) string {
		return time.Unix(1.7e9-int64(1e6*r.ExpFloat64()), 0).UTC().Format(time.RFC3339)
	}},
	{"paid", table.Date, func(r *rand.Rand) string {
		return time.Unix(1.7e9-int64(3e7*r.ExpFloat64()), 0).UTC().Format("20060102")
	}},
	{"flag", table.Boolean, mixed(0.3, "True", func(*rand.Rand) string { return "False" })},
	{"word", table.Category, func(r *rand.Rand) string { return "w" + strconv.Itoa(class(r)) }},
}

func madeUp(n, seed int, shapes []shape) (t table.Table) {
	rng := random.Seed(uint64(seed)).Rand()
	for _, s := range shapes {
		t.Columns = append(t.Columns, textColumn(s.name, n, rng, s.draw))
	}
	return t
}

// errorOf returns the total variation of a category or of truth values from a column of text. For numbers and dates,
// it is the KS distance or the difference in the share of missing values, whichever is more.
func errorOf(original, drawn table.Column) float64 {
	if drawn.Kind == table.Category || drawn.Kind == table.Boolean || drawn.Kind == table.Text {
		return variation(original.Cells(), drawn.Cells())
	}
	var want, got []float64
	for _, text := range original.Cells() {
		if at, err := time.Parse(cmp.Or(drawn.Layout, time.RFC3339), text); err == nil {
			want = append(want, float64(at.UnixMicro())/day)
		} else if x, err := strconv.ParseFloat(text, 64); err == nil {
			want = append(want, x)
		}
	}
	for row := range drawn.Len() {
		if x, ok := drawn.Number(row); ok {
			got = append(got, x)
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	filled := float64(len(want))/float64(original.Len()) - float64(len(got))/float64(drawn.Len())
	return max(math.Abs(filled), stat.KolmogorovSmirnov(want, nil, got, nil))
}

func variation[T comparable](a, b []T) (total float64) {
	gaps := map[T]float64{}
	for _, x := range a {
		gaps[x] += 1 / float64(len(a))
	}
	for _, x := range b {
		gaps[x] -= 1 / float64(len(b))
	}
	for gap := range maps.Values(gaps) {
		total += math.Abs(gap) / 2
	}
	return total
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// inFives calls do with each shape's column and its copy, from tables of five columns of which nothing is declared.
func inFives(tb testing.TB, n, seed int, do func(s shape, original, drawn table.Column)) {
	tb.Helper()
	for start := 0; start < len(shapes); start += 5 {
		five := shapes[start : start+5]
		original := madeUp(n, seed, five)
		_, drawn := copyOf(tb, original, shareOf(2, seed*len(shapes)+start))
		for i, s := range five {
			do(s, original.Columns[i], drawn.Columns[i])
		}
	}
}

func TestEachShapeOfColumnIsKeptWithNothingDeclared(t *testing.T) {
	errors := map[string][]float64{}
	for seed := range 5 {
		inFives(t, 7000, seed, func(s shape, original, drawn table.Column) {
			check.Equal(t, "the kind of "+s.name, drawn.Kind, s.kind)
			errors[s.name] = append(errors[s.name], errorOf(original, drawn))
		})
	}
	for name, errors := range errors {
		if median(errors) > 0.06 {
			t.Errorf("%s has the errors %.3f", name, errors)
		}
	}
}

func distinct(c table.Column) []string {
	return slices.Compact(slices.Sorted(slices.Values(c.Cells())))
}

func shapesNamed(names ...string) (chosen []shape) {
	for _, name := range names {
		chosen = append(chosen, shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })])
	}
	return chosen
}

func TestAFewWholeValuesComeOutAsJustThose(t *testing.T) {
	for _, label := range []string{"", "class"} {
		original := madeUp(15_000, 1, shapesNamed("class", "bit"))
		original.Label = label
		m, drawn := copyOf(t, original, shareOf(4, 1))
		for i, c := range original.Columns {
			check.Equal(t, "the values of "+c.Name, distinct(drawn.Columns[i]), distinct(c))
			check.Equal(t, c.Name+" is ordered", m.Variables()[i].Ordered, c.Name != label)
		}
		check.Equal(t, "the label", drawn.Label, label)
	}
}

func TestOneOddRowChangesNoKindAndNeverComesOut(t *testing.T) {
	chosen := shapesNamed("age", "amount", "born", "flag", "word")
	odds := []string{"", "NA", "Ada Lovelace", "3.14159265", "-98765432101", "2024-01-31T09:30:00Z", "\xff"}
	for seed, odd := range odds {
		original := madeUp(5000, 1, chosen)
		for _, c := range original.Columns {
			c.Texts[0] = odd
		}
		m, drawn := copyOf(t, original, shareOf(8, seed))
		for i, c := range drawn.Columns {
			check.Equal(t, "the kind, the missing values and whether the odd value appears in "+c.Name,
				[]any{c.Kind, c.Missing, slices.Contains(c.Cells(), odd)}, []any{chosen[i].kind, []bool(nil), false})
		}
		check.Equal(t, "the decimals and the layout", []any{m.Columns[1].Decimals, m.Columns[2].Layout},
			[]any{2, time.DateOnly})
		check.Equal(t, "the spelling", drawn.Columns[3].Levels, []string{"False", "True"})
		check.Equal(t, "the levels are sorted", slices.IsSorted(drawn.Columns[4].Levels), true)
	}
}

func TestWhatIsReadOffTheRowsIsNotUsed(t *testing.T) {
	rng := random.Seed(1).Rand()
	team := table.Column{Name: "team", Kind: table.Category, Levels: []string{"red", "blue"}}
	for range 2000 {
		team.Integers = append(team.Integers, rng.Int64N(2))
	}
	paid := table.Column{Name: "paid", Kind: table.Boolean, Levels: []string{"no", "yes"}, Integers: team.Integers}
	pay := table.Column{Name: "pay", Kind: table.Integer, Integers: team.Integers}
	want, _ := copyOf(t, tableOf(team, paid, pay), shareOf(2, 1))
	team.Levels, team.Integers = []string{"unused", "blue", "red"}, slices.Clone(team.Integers)
	for row, level := range team.Integers {
		team.Integers[row] = 2 - level
	}
	paid.Levels, pay.Notation = []string{"NO", "YES"}, &table.Notation{Positive: "$#"}
	got, _ := copyOf(t, tableOf(team, paid, pay), shareOf(2, 1))
	check.Equal(t, "the model", string(check.Must(json.Marshal(got))), string(check.Must(json.Marshal(want))))
}

func TestRareWordsAreMissingIfTheyAreManyAndIdentifiersAlways(t *testing.T) {
	name := func(r *rand.Rand) string { return fmt.Sprintf("name %x", r.Uint64()) }
	original := madeUp(7000, 1, []shape{
		{"name", "", mixed(0.05, "Smith", name)}, {"town", "", mixed(0.7, "Oslo", name)},
		{"country", "", mixed(0.99, "Norway", name)}, {"marked", "", cents},
		{"rooms", "", mixed(0.2, "4+", func(r *rand.Rand) string { return whole(3 * r.Float64()) })},
		{"size", "", mixed(0.2, "unknown", cents)},
	})
	original.Columns[3].Identifier = true
	var notices check.Notices
	check.Must(Fit(progress.With(t.Context(), &notices), original, 7000, shareOf(2, 1)))
	check.Says(t, notices.String(), `"name" is left empty`)
	_, drawn := copyOf(t, original, shareOf(2, 1))
	for i, want := range [][]string{{""}, {"", "Oslo"}, {"Norway"}, {""}, {"0", "1", "2", "3", "4+"}} {
		check.Equal(t, "the values of "+drawn.Columns[i].Name, distinct(drawn.Columns[i]), want)
	}
	check.Equal(t, "the kind of numbers with a word among them", drawn.Columns[5].Kind, table.Real)
	check.Near(t, "their error", errorOf(original.Columns[5], drawn.Columns[5]), 0, 0.06)
}

// declared returns columns of which the kind and a range or the levels are public.
func declared(n int) table.Table {
	rng := random.Seed(1).Rand()
	within := func(low, high float64) *table.Known { return &table.Known{Range: []float64{low, high}} }
	stars := table.Column{Name: "stars", Kind: table.Integer, Known: within(1, 5)}
	size := table.Column{Name: "size", Kind: table.Category, Known: &table.Known{Levels: []string{"S", "M", "L"}}}
	size.Levels = size.Known.Levels
	pay := table.Column{Name: "pay", Kind: table.Real, Known: within(0.005, 1e12)}
	hired := table.Column{Name: "hired", Kind: table.Date, Layout: "02.01.2006", Known: within(18_000, 20_000)}
	for range n {
		stars.Integers, size.Integers = append(stars.Integers, 1+rng.Int64N(5)), append(size.Integers, rng.Int64N(2))
		pay.Reals = append(pay.Reals, math.Ceil(logNormal(rng, 8, 2))/100)
		hired.Integers = append(hired.Integers, (18_000+rng.Int64N(2001))*day)
	}
	return tableOf(stars, size, pay, hired)
}

func TestDeclaredDomainsHoldAtAnySize(t *testing.T) {
	for n, bound := range map[int]float64{0: 1, 1: 1, 200: 1, 7000: 0.06} {
		original := declared(n)
		m, drawn := copyOf(t, original, shareOf(2, 1))
		check.Equal(t, "the variables", len(m.Variables()), 4)
		check.Near(t, "the size", m.Size(), float64(n), 100)
		check.Equal(t, "the levels", drawn.Columns[1].Levels, []string{"S", "M", "L"})
		for i, c := range drawn.Columns {
			c.Known = original.Columns[i].Known
			check.OK(t, check.Err(c.Contradiction()))
			if bound < 1 {
				check.Near(t, "the error of "+c.Name, errorOf(original.Columns[i], c), 0, bound)
			}
		}
	}
}

func TestADeclaredListCostsNothing(t *testing.T) {
	budget := shareOf(2, 1)
	check.Must(buyDomains(t.Context(), tableOf(declared(100).Columns[:2]...), budget))
	check.Must(budget.Spend())
}

func TestATableWithoutColumnsIsCounted(t *testing.T) {
	m := check.Must(Fit(t.Context(), table.Table{}, 5000, shareOf(2, 1)))
	check.OK(t, m.Check())
	check.Near(t, "the size, whose deviation is 4", m.Size(), 5000, 25)
	check.Equal(t, "the sample", m.Sample(10, random.Seed(1)), table.Table{})
}

func TestFitRefusesWhatItCannotDo(t *testing.T) {
	pure := dp.NewBudget(dp.Guarantee{Unit: dp.Node, Epsilon: 1}, dp.Pure, noise.Seeded(random.Seed(1)))
	check.Fails(t, check.Err(Fit(t.Context(), declared(9), 9, pure)), "needs a δ")
	check.Fails(t, check.Err(Fit(t.Context(), declared(9), 8, shareOf(2, 1))), "each of the 8 rows")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check.Is(t, check.Err(Fit(ctx, declared(9), 9, shareOf(2, 1))), context.Canceled)
}

// chain returns columns of four words, in each of which a row repeats the column before it, three times in four.
func chain(n, columns int) (t table.Table) {
	rng := random.Seed(1).Rand()
	for i := range columns {
		c := textColumn(fmt.Sprint("c", i), n, rng, func(r *rand.Rand) string { return string("abcd"[r.IntN(4)]) })
		for row := range c.Texts {
			if i > 0 && rng.IntN(4) > 0 {
				c.Texts[row] = t.Columns[i-1].Texts[row]
			}
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

func TestTheTreeFindsAChainOfFiftyColumns(t *testing.T) {
	m, _ := copyOf(t, chain(30_000, 50), shareOf(2, 1))
	check.Equal(t, "the links", len(m.Tree), 49)
	for _, l := range m.Tree {
		check.Equal(t, "the child", l.Child, l.Parent+1)
		check.Near(t, "the chance of a repeat", l.Shares[1][1], 0.8125, 0.06)
	}
}

func TestTheCopyDependsOnTheSeedsAlone(t *testing.T) {
	check.SameOnAnyCores(t, "the copy", func() table.Table {
		_, drawn := copyOf(t, declared(300), shareOf(2, 1))
		return drawn
	})
}

func TestNumbersKeepTheirCorrelationAndTheirCells(t *testing.T) {
	original := madeUp(7000, 1, shapesNamed("amount", "price"))
	for row, text := range original.Columns[0].Texts {
		if row%10 > 0 {
			original.Columns[1].Texts[row] = "-" + text
		}
	}
	m, drawn := copyOf(t, original, shareOf(2, 1))
	want, got := m.Cells(original), m.Cells(drawn)
	for v, variable := range m.Variables() {
		counts := make([]float64, len(variable.Shares))
		for _, cell := range got[v] {
			counts[cell]++
		}
		check.Near(t, "the sample's shares", normalized(counts), variable.Shares, 2*mostOrdered/m.Size())
		check.Near(t, "their distance from the real ones", variation(want[v], got[v]), 0, 0.04)
	}
	correlation := func(cells [][]int32) float64 {
		var x, y []float64
		for row := range cells[0] {
			x, y = append(x, float64(cells[0][row])), append(y, float64(cells[1][row]))
		}
		return stat.Correlation(x, y, nil)
	}
	check.Near(t, "the correlation of the cells", correlation(got), correlation(want), 0.1)
}

func TestAnyCellsGiveAValidModelAndSample(t *testing.T) {
	odd := []string{
		"", "0", "-0", "1", "007", "9223372036854775807", "-9223372036854775808", "1e308", "-1e308", "1e999", "5e-324",
		"0.1", "0000-01-01", "9999-12-31T23:59:59-12:00", "23:59", "12:00:00.5", "1969-12-31 23:59",
		"yes", "True", "x", "e",
	}
	check.Property(t, func(r *rapid.T) {
		var original table.Table
		rng, n := random.Seed(1).Rand(), rapid.IntRange(0, 60).Draw(r, "rows")
		for i := range rapid.IntRange(1, 3).Draw(r, "columns") {
			cells := rapid.SliceOfN(rapid.SampledFrom(odd), 1, 4).Draw(r, "cells")
			draw := func(rng *rand.Rand) string { return cells[rng.IntN(len(cells))] }
			original.Columns = append(original.Columns, textColumn(fmt.Sprint("c", i), n, rng, draw))
		}
		original.Label = rapid.SampledFrom([]string{"", "c0"}).Draw(r, "label")
		m, drawn := copyOf(t, original, shareOf(rapid.SampledFrom([]float64{0.01, 30, 1e4}).Draw(r, "ε"), n))
		check.Equal(r, "the variables with cells", len(m.Cells(drawn)), len(m.Cells(original)))
	})
}

func TestCheckRefusesADamagedModel(t *testing.T) {
	for want, damage := range map[string]func(m *Model){
		"rows":             func(m *Model) { m.Rows = 0 },
		"impossible cells": func(m *Model) { m.Columns[0].Missing = 99 },
		"impossible bin":   func(m *Model) { m.Columns[1].Levels = nil },
		"kind or step":     func(m *Model) { m.Columns[3].Step = 0 },
		"without values":   func(m *Model) { m.Columns[0].Bins = m.Columns[0].Bins[:1] },
		"unknown kind":     func(m *Model) { m.Columns[0].Kind = "colour" },
		"no valid tree":    func(m *Model) { m.Tree[0].Child = 0 },
		"label":            func(m *Model) { m.Label = "label" },
	} {
		m, _ := copyOf(t, declared(3000), shareOf(2, 1))
		damage(m)
		check.Fails(t, m.Check(), want)
	}
}

func FuzzModel(f *testing.F) {
	m, _ := copyOf(f, declared(1000), shareOf(2, 1))
	f.Add(check.Must(json.Marshal(m)))
	f.Fuzz(func(t *testing.T, text []byte) {
		var m Model
		if json.Unmarshal(text, &m) == nil && m.Check() == nil {
			drawn := m.Sample(20, random.Seed(1))
			check.OK(t, drawn.Check(20))
			m.Cells(drawn)
		}
	})
}
