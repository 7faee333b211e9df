package mst

import (
	"cmp"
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

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/internal/check"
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
	{"views", table.Integer, func(r *rand.Rand) string { return whole(5 + logNormal(r, 6, 1)/math.Pow(r.Float64(), 1.2)) }},
	{"amount", table.Real, cents},
	{"unix", table.Integer, func(r *rand.Rand) string { return whole(1.7e9 + 3e6*r.ExpFloat64()) }},
	{"one-day", table.Integer, func(r *rand.Rand) string { return whole(1.7e12 + 8.64e7*r.Float64()) }},
	{"balance", table.Real, func(r *rand.Rand) string { return fmt.Sprintf("%.2f", r.NormFloat64()*logNormal(r, 5, 2)) }},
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
		five := slices.Concat(shapes, shapes)[start : start+5]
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
