package rule_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// numbers makes a column of real numbers, in which NaN is missing.
func numbers(name string, rows int, value func(row int) float64) table.Column {
	c, filled := table.Column{Name: name, Kind: table.Real}, make([]int, rows)
	for row := range rows {
		c.Reals, filled[row] = append(c.Reals, value(row)), row
		if math.IsNaN(c.Reals[row]) {
			filled[row] = -1
		}
	}
	return c.Rows(filled)
}

// between lists the rules between columns.
func between(rules []rule.Rule) (found []string) {
	for _, r := range rules {
		if r.Others != nil {
			found = append(found, fmt.Sprint(r.Kind, " ", strings.Join(r.Columns(), " ")))
		}
	}
	return found
}

func orders(rows int, seed uint64) table.Table {
	rng := random.Seed(seed).Rand()
	cents := func(x float64) float64 { return math.Round(100*x) / 100 }
	when := func(filled bool, x float64) float64 { return map[bool]float64{true: x, false: math.NaN()}[filled] }
	var t table.Table
	add := func(name string, value func(row int) float64) []float64 {
		t.Columns = append(t.Columns, numbers(name, rows, value))
		return t.Columns[len(t.Columns)-1].Reals
	}
	town := add("town", func(int) float64 { return 5000 + float64(rng.IntN(20)) })
	add("country", func(row int) float64 { return 6000 + math.Floor(town[row]/4) })
	status := add("status", func(int) float64 { return -1 - float64(rng.IntN(3)) })
	add("reason", func(row int) float64 { return when(status[row] == -1 && rng.IntN(2) == 0, 8000+rng.Float64()) })
	net := add("net", func(int) float64 { return cents(100 + 100*rng.Float64()) })
	rate := add("rate", func(int) float64 { return cents(1 + rng.Float64()) })
	gross := add("gross", func(row int) float64 { return cents(net[row] * rate[row]) })
	tip := add("tip", func(int) float64 { return cents(5 + 5*rng.Float64()) })
	add("paid", func(row int) float64 { return cents(gross[row] + tip[row]) })
	return t
}

func TestThePlantedRulesAreFoundAndNoOthers(t *testing.T) {
	for _, rows := range []int{500, 20_000} {
		rules := check.Must(rule.Find(t.Context(), orders(rows, 1)))
		check.Equal(t, "rules", between(rules), []string{
			"fixed country town", "presence reason status", "order net gross", "order net paid", "order gross paid",
			"product gross net rate", "sum paid gross tip",
		})
		check.Equal(t, "rules that a second draw breaks", len(rule.Check(orders(rows, 2), rules)), 0)
	}
}

func TestBrokenRowsAreCounted(t *testing.T) {
	rules, other := check.Must(rule.Find(t.Context(), orders(500, 1))), orders(500, 2)
	for row := range 7 {
		other.Columns[1].Reals[row]++
	}
	for row := range 3 {
		other.Columns[7].Reals[row] += 0.05
	}
	other.Columns[0].Reals[100] = 5000.5 // No rule but that of whole numbers knows this town.
	broken := map[string]int{}
	for _, b := range rule.Check(other, rules) {
		broken[fmt.Sprint(b.Rule.Kind, " ", b.Rule.Column)] = b.Broken
	}
	check.Equal(t, "rows", broken, map[string]int{"fixed country": 7, "sum paid": 3, "whole town": 1})
	check.Equal(t, "breaches without the columns", len(rule.Check(table.Table{}, rules)), 0)
}

func TestARuleMustHoldInTheRowsThatWereNotSearched(t *testing.T) {
	for _, row := range []int{0, 7777, 19_999} {
		all := orders(20_000, 1)
		all.Columns[7].Reals[row]++
		found := between(check.Must(rule.Find(t.Context(), all)))
		check.Equal(t, "the sum is a rule", slices.Contains(found, "sum paid gross tip"), false)
	}
}

// At the stated rate, one of these 30 tables would have a rule once in 30 choices of seeds.
func TestUnrelatedColumnsHaveNoRules(t *testing.T) {
	for seed := range uint64(30) {
		rng := random.Seed(seed).Rand()
		var unrelated table.Table
		for i := range 40 {
			values, zeros, missing := 1<<(1+i%10), []float64{0, 0.5, 0.98}[i%3], []float64{0, 0, 0.02, 0.9}[i%4]
			unrelated.Columns = append(unrelated.Columns, numbers(fmt.Sprint(i), 20+10*int(seed), func(int) float64 {
				if rng.Float64() < missing {
					return math.NaN()
				}
				return map[bool]float64{false: float64(rng.IntN(values))}[rng.Float64() < zeros]
			}))
		}
		check.Equal(t, "rules", between(check.Must(rule.Find(t.Context(), unrelated))), nil)
	}
}

// Standing orders go out at dawn, so the few that share a second share their purpose.
func TestAKeyThatHardlyRepeatsFixesNothing(t *testing.T) {
	const rows, days, hour = 9000, 30, 3600
	rng := random.Seed(1).Rand()
	sent := numbers("sent", rows, func(int) float64 { return float64(24*hour*rng.IntN(days) + rng.IntN(2*hour)) })
	purpose := numbers("purpose", rows, func(row int) float64 { return float64(int(sent.Reals[row]) / hour % 2) })
	found := between(check.Must(rule.Find(t.Context(), table.Table{Columns: []table.Column{sent, purpose}})))
	check.Equal(t, "rules", slices.Contains(found, "fixed purpose sent"), false)
}

// In the larger table, a product seldom comes twice among the rows that are searched first.
func TestAKeyThatMostRowsHaveAloneStillFixesAColumn(t *testing.T) {
	for rows, products := range map[int]int{1000: 2000, 100_000: 80_000} {
		rng := random.Seed(1).Rand()
		shelves := rng.Perm(products)
		product := numbers("product", rows, func(int) float64 { return float64(rng.IntN(products)) })
		shelf := numbers("shelf", rows, func(row int) float64 { return float64(shelves[int(product.Reals[row])] % 9) })
		found := between(check.Must(rule.Find(t.Context(), table.Table{Columns: []table.Column{product, shelf}})))
		check.Equal(t, "rules", slices.Contains(found, "fixed shelf product"), true)
	}
}

func TestDatesAreKnownAmongPlaceholders(t *testing.T) {
	for layout, impossible := range map[string]string{
		"20060102": "20190229", "02012006": "31042019", "060102": "191301", "200601": "201913",
		"2006-01-02": "2019-02-30", "02/01/2006": "31/11/2019", "1/2/2006 15:04": "2/30/2019 10:00",
		"02-Jan-2006": "31-Jun-2019",
	} {
		c := table.Column{Name: "paid", Kind: table.Text, Texts: []string{"0", "unknown"}}
		for day := range 100 {
			c.Texts = append(c.Texts, time.Date(2015, 1, 17*day, 0, 0, 0, 0, time.UTC).Format(layout))
		}
		dates := table.Table{Columns: []table.Column{c}}
		rules := check.Must(rule.Find(t.Context(), dates))
		check.Equal(t, layout+" is broken by its own table", len(rule.Check(dates, rules)), 0)
		c.Texts[5], c.Texts[6] = impossible, "0"
		breaches := rule.Check(dates, rules)
		check.Equal(t, layout, len(breaches) == 1 && breaches[0].Broken == 1, true)
	}
}

func TestTheSearchEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check.Is(t, check.Err(rule.Find(ctx, orders(100, 1))), context.Canceled)
}

func TestDeclaredRulesAreReadAsWritten(t *testing.T) {
	var all table.Table
	for i, name := range []string{"a", "b", "c d", "e and f"} { // The rows are 1 2 3 4, 2 4 6 8 and 3 6 9 12.
		multiple := func(row int) float64 { return float64((i + 1) * (row + 1)) }
		all.Columns = append(all.Columns, numbers(name, 3, multiple))
	}
	for text, want := range map[string]string{
		"b > a":                  `["a" is less than "b"] 0`,
		"a ≤ c d <= b":           `["a" is at most "c d" "c d" is at most "b"] 3`,
		"e and f == 2*b":         `["e and f" is 2 × "b"] 0`,
		"a + b == `c d`":         `["c d" is "b" + "a"] 0`,
		"a*b = b":                `it goes round in a circle`,
		"`e and f` == a * b":     `["e and f" is "a" times "b"] 2`,
		"a >= 2 AND b != a":      `["a" is at least 2 "b" differs from "a"] 1`,
		"-a < b/2 - 4":           `["a" is more than -0.5 × "b" + 4] 2`,
		"a - b <= '1970-01-02'":  `["a" is at most "b" + 1] 0`,
		"a <= z":                 `no column "z"`,
		"a / b <= 1":             "a rule compares",
		"if a > 1 then b is set": "a rule compares",
	} {
		rules, err := rule.Parse(text, all)
		if err != nil {
			check.Fails(t, err, text, want)
			continue
		}
		broken := 0
		for _, b := range rule.Check(all, rules) {
			broken += b.Broken
		}
		check.Equal(t, text, fmt.Sprint(rules, broken), want)
	}
}
