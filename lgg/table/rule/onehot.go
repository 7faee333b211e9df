package rule

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/table"
)

// isFlag reports whether every row has 0 or 1, or false or true.
func (c *column) isFlag() bool {
	isOther := func(x float64) bool { return x != 0 && x != 1 }
	return (c.isQuantity() || c.Kind == table.Boolean) && !slices.ContainsFunc(c.numbers(), isOther)
}

// findOneHots finds the runs of neighbouring flags of which no row has two.
func (f *finder) findOneHots() {
	for rest := f.related; len(rest) > 1; {
		r, evidence := f.runOfFlags(rest)
		if evidence <= f.needed {
			rest = rest[1:]
			continue
		}
		if next, _ := f.runOfFlags(rest[1:]); !r.Exact && next.Exact { // The first only happens to fit.
			r, rest = next, rest[1:]
		}
		f.add(r)
		rest = rest[1+len(r.Others):]
	}
}

// runOfFlags returns the rule of as many of the first columns as obey one. Its evidence is the number of rows in which
// unrelated flags would meet.
func (f *finder) runOfFlags(columns []*column) (r Rule, evidence float64) {
	var run []string
	var sums []float64
	for _, sampled := range columns {
		c := f.all.column(sampled.Name)
		if c.given || !sampled.isFlag() || !c.isFlag() || r.Exact || sums != nil && floats.Dot(sums, c.numbers()) > 0 {
			break
		}
		if sums == nil {
			sums = make([]float64, f.all.rows)
		}
		floats.Add(sums, c.numbers())
		ones := floats.Sum(c.numbers())
		evidence += ones * float64(r.Rows) / float64(f.all.rows)
		run = append(run, c.Name)
		r = Rule{Kind: OneHot, Column: run[0], Others: run[1:], Rows: r.Rows + int(ones)}
		r.Exact, r.Firm = r.Rows == f.all.rows, r.Rows == f.all.rows
	}
	return r, evidence
}

func (f *frame) testOneHot(r Rule) test {
	flags := f.numbersOf(r.Columns())
	return func(row int) (bool, bool) {
		sum := 0.0
		for _, x := range flags {
			sum += x[row]
		}
		return !math.IsNaN(sum), sum == 1 || sum == 0 && !r.Exact
	}
}
