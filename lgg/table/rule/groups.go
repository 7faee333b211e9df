package rule

// Rules among the rows that belong together, such as the holders of one account.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A Group is a way in which rows belong together, as those with one parent do.
type Group struct {
	Name  string
	Of    []int32 // For each row: from 0 up to Count, or -1.
	Count int
}

func (f *frame) group(name string) Group {
	if i := slices.IndexFunc(f.groups, func(g Group) bool { return g.Name == name }); i >= 0 {
		return f.groups[i]
	}
	return Group{}
}

func (g Group) sizes() []int {
	sizes := make([]int, g.Count)
	for _, group := range g.Of {
		if group >= 0 {
			sizes[group]++
		}
	}
	return sizes
}

// findInGroups searches all rows, since a sample would part those of a group.
func (f *finder) findInGroups(ctx context.Context, g Group) {
	const mostStates = 12
	sizes, repeats := g.sizes(), 0
	for _, size := range sizes {
		repeats += max(0, size-1)
	}
	for _, sampled := range f.related {
		c := f.all.column(sampled.Name)
		if c.given || float64(repeats) < f.needed || ctx.Err() != nil {
			continue
		}
		if r, holds := fitConstant(c, g, f.needed); holds {
			f.add(r)
		} else if r, holds := fitNumbered(c, g, repeats); holds {
			f.add(r)
		} else if states, _ := sampled.distinct(); len(states) <= mostStates && !c.names {
			states, of := c.distinct()
			f.rules = append(f.rules, findSingles(c.Name, states, of, g, sizes, f.needed)...)
		} else if c.Missing != nil {
			f.rules = append(f.rules, findSingles(c.Name, nil, blanks(c), g, sizes, f.needed)...)
		}
	}
}

// blanks returns -1 for each row without a value, and a state that no rule speaks of for the others.
func blanks(c *column) []int32 {
	of := make([]int32, c.Len())
	for row, isMissing := range c.Missing {
		if isMissing {
			of[row] = -1
		}
	}
	return of
}

func fitConstant(c *column, g Group, needed float64) (Rule, bool) {
	r := Rule{Kind: Constant, Column: c.Name, Group: g.Name}
	if !alike(c.codes(), g, false).holds() {
		return r, false
	}
	values, of := c.distinct()
	l, holds := lookUp(of, len(values), g.Of, g.Count)
	holds = holds && l.judge(&r, needed)
	r.Exact, r.Firm = alike(c.codes(), g, true).holds(), l.evidence > 5*needed
	return r, holds
}

// A verdict says of each row whether a rule speaks of it and, if so, whether it holds.
type verdict struct {
	rows int
	test
}

func (v verdict) holds() bool {
	for row := range v.rows {
		if applies, holds := v.test(row); applies && !holds {
			return false
		}
	}
	return true
}

// alike tests, row after row, whether each has the value of the first in its group. A missing one may count as a value.
func alike(x []float64, g Group, blankCounts bool) verdict {
	first := make([]int32, g.Count) // From 1.
	return verdict{len(x), func(row int) (bool, bool) {
		group := g.Of[row]
		if group < 0 || !blankCounts && math.IsNaN(x[row]) {
			return false, false
		}
		if first[group] == 0 {
			first[group] = int32(row) + 1
			return false, false
		}
		y := x[first[group]-1]
		return true, x[row] == y || math.IsNaN(x[row]) && math.IsNaN(y)
	}}
}

// fitNumbered finds lines that count from 0 or 1 within their order. By chance, each repeat of a group would fit
// less than half the time.
func fitNumbered(c *column, g Group, repeats int) (Rule, bool) {
	r := Rule{Kind: Numbered, Column: c.Name, Group: g.Name, Rows: repeats, Firm: true}
	if c.Kind != table.Integer || c.Missing != nil {
		return r, false
	}
	r.Offset = float64(slices.Min(c.Integers))
	return r, (r.Offset == 0 || r.Offset == 1) && numbered(c.numbers(), g, r.Offset).holds()
}

// numbered tests, row after row, whether each has a number that its group has room for and has not used.
func numbered(x []float64, g Group, first float64) verdict {
	sizes, starts := g.sizes(), make([]int, g.Count+1)
	for group, size := range sizes {
		starts[group+1] = starts[group] + size
	}
	used := make([]bool, len(x))
	return verdict{len(x), func(row int) (bool, bool) {
		group, place := g.Of[row], x[row]-first
		if group < 0 || !(place >= 0 && place < float64(sizes[group])) {
			return group >= 0, false
		}
		wasUsed := used[starts[group]+int(place)]
		used[starts[group]+int(place)] = true
		return true, !wasUsed
	}}
}

// findSingles finds the states, of which the missing value is one, that no group has twice. The evidence is how
// unlikely that is if they fall on rows at random.
func findSingles(name string, states []string, of []int32, g Group, sizes []int, needed float64) (rules []Rule) {
	if states = append([]string{""}, states...); len(states) > 63 {
		return nil
	}
	seen, counts := make([]uint64, g.Count), make([]int, len(states)+1)
	var twice uint64
	rows := 0
	for row, group := range g.Of {
		if group >= 0 {
			bit := uint64(1) << (of[row] + 1)
			twice |= seen[group] & bit
			seen[group] |= bit
			counts[of[row]+1]++
			rows++
		}
	}
	for state, value := range states {
		if twice>>state&1 == 1 || counts[state] == 0 || counts[state] == rows {
			continue
		}
		p, groups := float64(counts[state])/float64(rows), 0
		atMost, exactly := 0.0, combin.LogGeneralizedBinomial(float64(rows), float64(counts[state]))
		for _, size := range sizes {
			if size > 0 {
				groups++
				atMost -= float64(size-1)*math.Log1p(-p) + math.Log1p(p*float64(size-1))
				exactly -= math.Log(float64(size))
			}
		}
		exact := groups == counts[state]
		if exact && exactly > needed || atMost > 2*needed {
			r := Rule{Kind: Single, Column: name, Group: g.Name, Value: value, Rows: rows, Exact: exact, Firm: exact}
			rules = append(rules, r)
		}
	}
	return rules
}

// testInGroups must be called for the rows in order, and once for each.
func testInGroups(r Rule, c *column, g Group) test {
	switch r.Kind {
	case Constant:
		return alike(c.codes(), g, r.Exact).test
	case Numbered:
		return numbered(c.numbers(), g, r.Offset).test
	}
	states, of := c.distinct()
	state, counts := int32(slices.Index(states, r.Value)), make([]int, g.Count)
	for row, group := range g.Of {
		if group >= 0 && of[row] == state && (state >= 0 || r.Value == "") {
			counts[group]++
		}
	}
	return func(row int) (bool, bool) {
		group := g.Of[row]
		return group >= 0, group >= 0 && (counts[group] == 1 || counts[group] == 0 && !r.Exact)
	}
}
