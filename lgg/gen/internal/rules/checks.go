package rules

// Each rule as functions of a sheet's rows.

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A check is a rule on one sheet.
type check struct {
	kept
	columns []*column
	holds   func(row int) bool
	// value gives what the first column should be, if the rule says. It is blank if an operand is.
	value func(row int) (x float64, says bool)
	// keyFor, if it is not nil, gives a value of the second column that goes with that of the first.
	keyFor func(row int) (x float64, found bool)
	// prepare, if it is not nil, is called when it is the first column's turn.
	prepare func()
	waived  []bool // If it is not nil, the rows that a definition passes over.
}

// weight says how much it matters that the rule holds.
func (k *check) weight() int {
	switch {
	case k.Declared != "":
		return 1 << 20
	case k.Firm:
		return 1 << 10
	}
	return 1
}

// compile returns nil for a rule whose columns are absent, or not of the kinds that it needs.
func (e *enforcer) compile(r kept) *check {
	k := &check{kept: r, columns: e.columns(r.Rule)}
	if k.columns == nil {
		return nil
	}
	c, others := k.columns[0], k.columns[1:]
	arithmetic := []rule.Kind{rule.Order, rule.Linear, rule.Product, rule.Numbered, rule.OnDays}
	isUnfit := func(c *column) bool { return !c.isNumber() || c.words != nil && r.Kind != rule.Linear }
	if slices.Contains(arithmetic, r.Kind) && slices.ContainsFunc(k.columns, isUnfit) {
		return nil
	}
	switch r.Kind {
	case rule.Order:
		high := others[0]
		k.holds = func(row int) bool {
			low := high.calendar.Floor(c.x[row], c.calendar)
			return !(low > high.x[row] || r.Strict && low == high.x[row])
		}
	case rule.Requires:
		k.holds = func(row int) bool { return isBlank(c.x[row]) || !isBlank(others[0].x[row]) }
	case rule.Presence:
		k.compilePresence(c, others[0])
	case rule.Linear:
		k.compileLinear(c, others)
	case rule.Product:
		k.value = func(row int) (float64, bool) { return c.round(others[0].x[row] * others[1].x[row]), true }
		k.holds = func(row int) bool {
			applies, holds := k.Compares(c.x[row], others[0].x[row], others[1].x[row])
			return holds || !applies
		}
	case rule.Equal:
		k.value = copier(c, others[0])
	case rule.OnDays:
		allows := r.Allows()
		k.holds = func(row int) bool { return allows(c.x[row]) }
	case rule.Unequal:
		k.holds = func(row int) bool { return differ(c, others[0], row) }
	case rule.OfTime:
		e.compileOfTime(k, c, others[0])
	case rule.Fixed:
		e.compileFixed(k, c, others)
	default:
		e.compileInGroups(k, c)
	}
	if k.holds == nil {
		k.holds = k.agrees()
	}
	return k
}

// agrees returns a test of whether a row has the value that the rule gives. A column that cannot be changed may have
// a value that the rule never gives, such as the one for rare levels, and the rule then says nothing.
func (k *check) agrees() func(row int) bool {
	c, given := k.columns[0], map[float64]bool{}
	for _, value := range k.Values {
		given[c.find(value)] = true
	}
	return func(row int) bool {
		x, says := k.value(row)
		return !says || x == c.x[row] || isBlank(x+c.x[row]) || !c.free && k.Values != nil && !given[c.x[row]]
	}
}

// define gives a row the value that the rule computes, and reports whether it has one to give.
func (k *check) define(row int) bool {
	c := k.columns[0]
	x, says := k.value(row)
	if k.waived != nil && k.waived[row] {
		return false
	}
	if !says || math.IsInf(x, 0) || c.words != nil && (x < 0 || x >= float64(len(c.words))) {
		return false
	}
	if isBlank(x) && !k.Empties || isBlank(c.x[row]) && !k.Fills && !isBlank(x) {
		return false
	}
	c.x[row] = x
	return true
}

func (k *check) compilePresence(c, by *column) {
	filled := map[float64]bool{}
	for state, isFilled := range k.Filled {
		filled[by.find(state)] = isFilled
	}
	k.holds = func(row int) bool {
		wanted, known := filled[by.x[row]]
		return !known || wanted == (!isBlank(c.x[row]) && (!k.ZeroIsBlank || c.x[row] != 0))
	}
}

func (k *check) compileLinear(c *column, others []*column) {
	var operands [][]float64
	for _, other := range others {
		operands = append(operands, other.x)
	}
	k.value = func(row int) (float64, bool) {
		sum, _ := k.WeightedSum(operands, row)
		return c.round(sum + k.Offset), true
	}
	k.holds = func(row int) bool {
		sum, size := k.WeightedSum(operands, row)
		return isBlank(c.x[row]+sum) || k.Relates(c.x[row], sum, size)
	}
}

// differ reports whether two columns of words, or two of numbers, have not the same value in a row.
func differ(a, b *column, row int) bool {
	x, y := a.x[row], b.x[row]
	if isBlank(x+y) || a.words == nil || b.words == nil {
		return x != y
	}
	return a.words[int(x)] != b.words[int(y)]
}

// copier returns a function that gives another column's value as one of c.
func copier(c, from *column) func(row int) (float64, bool) {
	if c.words == nil && from.words == nil {
		return func(row int) (float64, bool) { return from.x[row], true }
	}
	known := map[float64]float64{}
	return func(row int) (float64, bool) {
		x := from.x[row]
		if isBlank(x) {
			return blank, true
		}
		own, seen := known[x]
		if !seen {
			text := strconv.FormatFloat(x, 'f', -1, 64)
			if from.words != nil {
				text = from.words[int(x)]
			}
			own = c.learn(text)
			known[x] = own
		}
		return own, !isBlank(own)
	}
}

func (e *enforcer) compileOfTime(k *check, c, time *column) {
	part, _ := k.Part.Reader() // The model was checked.
	if k.Values == nil && !k.Unifies {
		k.value = func(row int) (float64, bool) { return part(time.x[row]), c.words == nil }
		return
	}
	values := map[key]float64{}
	for _, text := range sortedKeys(k.Values) {
		number, _ := strconv.Atoi(text) // Anything else is damage, which does no harm as 0.
		values[key{float64(number)}] = c.learn(k.Values[text])
	}
	e.lookUp(k, values, func(row int) key { return key{part(time.x[row])} }, func(key) bool { return false })
}

func sortedKeys(values map[string]string) []string { return slices.Sorted(maps.Keys(values)) }

// poolName matches the level that stands for a category's rare ones.
var poolName = regexp.MustCompile(`^other_*$`)

func (e *enforcer) compileFixed(k *check, c *column, by []*column) {
	if k.Bands != nil {
		var values []float64
		for _, band := range k.Bands {
			values = append(values, c.learn(band.Value))
		}
		k.value = func(row int) (float64, bool) {
			x := by[0].x[row]
			if isBlank(x) || len(values) == 0 {
				return blank, true
			}
			return values[sort.Search(len(values)-1, func(i int) bool { return k.Bands[i+1].Least > x })], true
		}
		return
	}
	values, keys := map[key]float64{}, map[float64][]float64{}
	for _, text := range sortedKeys(k.Values) {
		var at key
		for i, part := range strings.SplitN(text, rule.Joint, len(by)) {
			at[i] = by[i].find(part)
		}
		if !at.isBlank() {
			values[at] = c.learn(k.Values[text])
			keys[values[at]] = append(keys[values[at]], at[0])
		}
	}
	k.keyFor = func(row int) (float64, bool) {
		if fitting := keys[c.x[row]]; fitting != nil {
			return fitting[e.rng.IntN(len(fitting))], true
		}
		return blank, false
	}
	e.lookUp(k, values, keyOf(by), func(at key) bool {
		for i, c := range by {
			if c.words != nil && poolName.MatchString(c.words[int(at[i])]) {
				return true
			}
		}
		return false
	})
}

// lookUp completes a check that has values for some keys. If it unifies, every other key but a pool takes the value of
// one of its rows.
func (e *enforcer) lookUp(k *check, values map[key]float64, keyAt func(row int) key, isPool func(key) bool) {
	c := k.columns[0]
	k.value = func(row int) (float64, bool) {
		at := keyAt(row)
		if at.isBlank() {
			return blank, true
		}
		x, known := values[at]
		return x, known
	}
	if !k.Unifies || !k.Defines {
		return
	}
	k.prepare = func() {
		seen := map[key]int{}
		for row, x := range c.x {
			at := keyAt(row)
			if _, known := values[at]; at.isBlank() || isBlank(x) || known && seen[at] == 0 || !known && isPool(at) {
				continue
			}
			seen[at]++
			if e.rng.IntN(seen[at]) == 0 {
				values[at] = x
			}
		}
	}
}
