package rule

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// isFlag reports whether every row has 0 or 1, or false or true.
func (c *column) isFlag() bool {
	isOther := func(x float64) bool { return x != 0 && x != 1 }
	return (c.isQuantity() || c.Kind == table.Boolean) && !slices.ContainsFunc(c.numbers(), isOther)
}

// findOneHots finds the runs of neighbouring flags of which no row has two. The evidence is the number of rows in
// which unrelated flags would meet.
func (f *finder) findOneHots() {
	var run []string
	var taken []bool
	var rows, evidence float64
	end := func() {
		if len(run) > 1 && evidence > f.needed {
			exact := int(rows) == f.all.rows
			f.add(Rule{Kind: OneHot, Column: run[0], Others: run[1:], Exact: exact, Rows: int(rows), Firm: exact})
		}
		run, rows, evidence = nil, 0, 0
	}
	for _, sampled := range f.related {
		c := f.all.column(sampled.Name)
		if c.given || !sampled.isFlag() || !c.isFlag() {
			end()
			continue
		}
		for row := 0; row < f.all.rows && run != nil; row++ {
			if taken[row] && c.numbers()[row] == 1 {
				end()
			}
		}
		if run == nil {
			taken = make([]bool, f.all.rows)
		}
		ones := 0.0
		for row, x := range c.numbers() {
			taken[row] = taken[row] || x == 1
			ones += x
		}
		evidence += ones * rows / float64(f.all.rows)
		run, rows = append(run, c.Name), rows+ones
	}
	end()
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
