package rule

// Rules by which a column's value follows from those of others.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Joint stands between the two values of a key in [Rule.Values].
const Joint = "\x1f"

// A Band is a range of numbers, with both its ends, in which another column has one value.
type Band struct {
	Least float64 `json:"least"`
	Most  float64 `json:"most,omitempty"`
	Value string  `json:"value"`
}

// A lookup is the one value that the rows with each key have.
type lookup struct {
	values   []int32 // For each key.
	sizes    []int
	rows     int
	evidence float64
}

// lookUp takes each row's value and key, and how many there are of each. It reports false if a key has two values.
//
// The evidence is how unlikely each repeat of a key is to bring the same value. The commonest key is
// left out, since two columns that are mostly 0 together need not otherwise be related.
func lookUp(of []int32, values int, in []int32, keys int) (l lookup, holds bool) {
	l.values, l.sizes = make([]int32, keys), make([]int, keys)
	counts := make([]int, values)
	for row, key := range in {
		if key < 0 || of[row] < 0 {
			continue
		}
		if l.sizes[key] > 0 && l.values[key] != of[row] {
			return l, false
		}
		l.values[key] = of[row]
		l.sizes[key]++
		counts[of[row]]++
		l.rows++
	}
	if l.rows == 0 {
		return l, false
	}
	commonest := slices.Index(l.sizes, slices.Max(l.sizes))
	for key, size := range l.sizes {
		if size > 1 && key != commonest {
			l.evidence -= float64(size-1) * math.Log(float64(counts[l.values[key]])/float64(l.rows))
		}
	}
	return l, true
}

// judge fills in a rule's rows and firmness, and reports whether it has the needed evidence.
func (l lookup) judge(r *Rule, needed float64) bool {
	keys, lone := 0, 0
	for _, size := range l.sizes {
		keys += min(size, 1)
		if size == 1 {
			lone++
		}
	}
	r.Rows = l.rows - keys
	r.Firm = l.evidence > 5*needed && 10*lone <= keys
	return l.evidence > needed
}

func fitFixed(r Rule, c, by *column, needed float64) (Rule, bool) {
	values, of := c.distinct()
	keys, in := by.distinct()
	l, holds := lookUp(of, len(values), in, len(keys))
	if !holds || !l.judge(&r, needed) {
		return r, false
	}
	r.Values = map[string]string{}
	for key, size := range l.sizes {
		if size > 0 {
			r.Values[keys[key]] = values[l.values[key]]
		}
	}
	return r, true
}

// restsOnCoincidences reports whether a rule looks values up by a key that under a twentieth of the rows repeat. Two
// transfers in one second are likely to be of one kind, however little a time says of any other.
func (r Rule) restsOnCoincidences() bool {
	return r.Kind == Fixed && r.Bands == nil && 20*r.Rows < r.Rows+len(r.Values)
}

// testFixed passes over a value of by that the rule does not know, and a word in c that it does not: both may be
// the name under which rare values were pooled.
func testFixed(r Rule, c, by *column) test {
	values, of := c.distinct()
	keys, in := by.distinct()
	known := map[string]bool{}
	for _, value := range r.Values {
		known[value] = true
	}
	for _, band := range r.Bands {
		known[band.Value] = true
	}
	wanted, judged := make([]string, len(keys)), make([]bool, len(values))
	for i, key := range keys {
		wanted[i] = r.Values[key]
	}
	for row := 0; row < len(in) && r.Values == nil; row++ {
		x := by.numbers()[row]
		i := sort.Search(len(r.Bands), func(i int) bool { return r.Bands[i].Most >= x })
		if i < len(r.Bands) && r.Bands[i].Least <= x {
			wanted[in[row]] = r.Bands[i].Value
		}
	}
	for i, value := range values {
		judged[i] = known[value] || !c.HoldsWords()
	}
	return func(row int) (bool, bool) {
		if in[row] < 0 || of[row] < 0 {
			return false, false
		}
		return wanted[in[row]] != "" && judged[of[row]], wanted[in[row]] == values[of[row]]
	}
}

// fitBands finds the few ranges of by that fix c, as ranges of age fix an age group. The numbers need not repeat. The
// evidence is the information in c, less what it takes to say where the ranges end.
func fitBands(r Rule, c, by *column, needed float64) (Rule, bool) {
	const mostValues = 24
	if !by.isOperand() || len(r.Others) > 1 {
		return r, false
	}
	values, of := c.distinct()
	if len(values) > mostValues {
		return r, false
	}
	if by.sorted == nil {
		by.sorted = table.FromFloats(slices.Clone(by.numbers())).Sorted(table.AllRows(by.Len()), false)
	}
	counts, keys := make([]float64, len(values)), 0
	for _, row := range by.sorted {
		x, last := by.numbers()[row], len(r.Bands)-1
		if math.IsNaN(x) || of[row] < 0 {
			continue
		}
		isNew := last < 0 || x > r.Bands[last].Most
		switch value := values[of[row]]; {
		case last >= 0 && r.Bands[last].Value == value:
			r.Bands[last].Most = x
		case !isNew || last > len(values):
			return r, false
		default:
			r.Bands = append(r.Bands, Band{x, x, value})
		}
		if isNew {
			keys++
		}
		counts[of[row]]++
		r.Rows++
	}
	evidence := -float64(len(r.Bands)) * math.Log(float64(r.Rows))
	for _, count := range counts {
		evidence -= count * math.Log(max(count, 1)/float64(r.Rows))
	}
	r.Firm = evidence > 5*needed
	return r, keys > 2*len(r.Bands) && evidence > needed
}

// testEqual compares numbers as numbers, and anything else as text.
func testEqual(c, other *column) test {
	if c.isOperand() && other.isOperand() {
		x, y := c.numbers(), other.numbers()
		return func(row int) (bool, bool) { return !math.IsNaN(x[row] + y[row]), x[row] == y[row] }
	}
	values, of := c.distinct()
	others, in := other.distinct()
	return func(row int) (bool, bool) {
		applies := of[row] >= 0 && in[row] >= 0
		return applies, applies && values[of[row]] == others[in[row]]
	}
}

// fitEqual takes as evidence the rows that differ from the one before, which unrelated columns would rarely match.
func fitEqual(r Rule, c, other *column, needed float64) (Rule, bool) {
	test := testEqual(c, other)
	var rows []int
	for row := range c.Len() {
		if applies, holds := test(row); applies && !holds {
			return r, false
		} else if applies {
			rows = append(rows, row)
		}
	}
	r.Rows, r.Firm = len(rows), true
	return r, float64(variety(c.codes(), rows)) > needed
}

// fitUnequal takes as evidence the rows in which unrelated columns would be equal.
func fitUnequal(r Rule, c, other *column, needed float64) (Rule, bool) {
	test, counts := testEqual(c, other), map[string][2]float64{}
	for row := range c.Len() {
		if applies, same := test(row); same {
			return r, false
		} else if applies {
			r.Rows++
		}
	}
	for side, column := range []*column{c, other} {
		values, of := column.distinct()
		sizes := make([]float64, len(values))
		for row, place := range of {
			if c.Has(row) && other.Has(row) {
				sizes[place]++
			}
		}
		for place, value := range values {
			both := counts[value]
			both[side] = sizes[place]
			counts[value] = both
		}
	}
	matches := 0.0
	for _, both := range counts {
		matches += both[0] * both[1]
	}
	r.Firm = matches > 5*needed*float64(r.Rows)
	return r, matches > needed*float64(r.Rows)
}

// variety returns how many of some rows differ from the one half way round from them.
func variety(x []float64, rows []int) (differing int) {
	for i, row := range rows {
		if x[row] != x[rows[(i+len(rows)/2)%len(rows)]] {
			differing++
		}
	}
	return differing / 2
}

// key returns the column by which a rule looks values up, which joins two if it has two.
func (f *frame) key(r Rule) *column {
	if len(r.Others) == 1 {
		return f.column(r.Others[0])
	}
	return joined(f.column(r.Others[0]), f.column(r.Others[1]), 0)
}

// joined returns a column of the pairs of a's value and b's so many rows later. It has only its distinct values.
func joined(a, b *column, shift int) *column {
	firsts, first := a.distinct()
	seconds, second := b.distinct()
	pairs, places := &column{of: slices.Repeat([]int32{-1}, len(first))}, map[[2]int32]int32{}
	for row := range first {
		pair := [2]int32{first[row], second[(row+shift)%len(second)]}
		if min(pair[0], pair[1]) < 0 {
			continue
		}
		place, seen := places[pair]
		if !seen {
			place = int32(len(pairs.values))
			places[pair] = place
			pairs.values = append(pairs.values, firsts[pair[0]]+Joint+seconds[pair[1]])
		}
		pairs.of[row] = place
	}
	return pairs
}

// findJointKeys finds, for each column that nothing else gives, the two that fix it with the fewest pairs of values.
func (f *finder) findJointKeys(ctx context.Context) {
	const mostTried = 3
	type candidate struct {
		a, b  *column
		pairs int
	}
	keys, open := f.keyColumns(), f.openColumns()
	found := map[*column][]candidate{}
	for i := 0; i < len(keys) && open != nil && ctx.Err() == nil; i++ {
		for _, b := range keys[i+1:] {
			pairs := joined(keys[i], b, 0)
			for _, c := range open {
				values, of := c.distinct()
				if c == keys[i] || c == b || 2*len(pairs.values) > f.sample.rows {
					continue
				}
				if l, holds := lookUp(of, len(values), pairs.of, len(pairs.values)); holds && l.evidence > f.needed {
					found[c] = append(found[c], candidate{keys[i], b, len(pairs.values)})
				}
			}
		}
	}
	for _, c := range open {
		slices.SortStableFunc(found[c], func(x, y candidate) int { return x.pairs - y.pairs })
		for _, by := range found[c][:min(len(found[c]), mostTried)] {
			if min(conflicts(c, by.a, by.b), conflicts(c, by.b, by.a)) < 2*f.needed {
				continue
			}
			r := Rule{Kind: Fixed, Column: c.Name, Others: []string{by.a.Name, by.b.Name}}
			if r, holds := f.all.fit(r, f.needed); holds {
				f.add(r)
				break
			}
		}
	}
}

// keyColumns returns up to 24 columns whose values repeat. Words come first, and then those with the most values.
func (f *finder) keyColumns() (keys []*column) {
	const most = 24
	for _, c := range f.related {
		if values, _ := c.distinct(); !c.names && len(values) > 1 && 5*len(values) <= f.sample.rows {
			keys = append(keys, c)
		}
	}
	rank := func(c *column) int { return map[bool]int{true: 0, false: 1}[c.HoldsWords()] }
	slices.SortStableFunc(keys, func(a, b *column) int { return cmp.Or(rank(a)-rank(b), len(b.values)-len(a.values)) })
	return keys[:min(len(keys), most)]
}

// openColumns returns those of the table's own that no rule gives yet.
func (f *finder) openColumns() (open []*column) {
	for _, c := range f.related {
		gives := func(r Rule) bool {
			isFormula := r.isEquation() || r.Kind == Product || r.Kind == OneHot
			return r.Kind == Fixed && r.Column == c.Name || isFormula && slices.Contains(r.Columns(), c.Name)
		}
		if !c.given && !c.names && !f.computed[c.Name] && !slices.ContainsFunc(f.rules, gives) {
			open = append(open, c)
		}
	}
	return open
}

// conflicts counts the rows in which c has a second value for a pair, once b is taken from far-off rows.
func conflicts(c, a, b *column) (rows float64) {
	_, of := c.distinct()
	pairs := joined(a, b, len(of)/2+1)
	last := make([]int32, len(pairs.values))
	for row, pair := range pairs.of {
		if pair < 0 || of[row] < 0 {
			continue
		}
		if last[pair] > 0 && last[pair] != of[row]+1 {
			rows++
		}
		last[pair] = of[row] + 1
	}
	return rows
}
