package rules

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// An enforcer holds a synthetic table while it is changed.
type enforcer struct {
	*sheet
	rng      *rand.Rand
	sequence []*column
	checks   []*check // All but the definitions.
	yielded  []*check // Those that are not kept, or not in every row.
}

// Enforce returns a table with the rules kept. It never changes the ids, the label or the split, and passes over a
// rule whose columns are absent. Where the given columns leave no way to keep a firm rule, or one yields (yield.go),
// a notice says so. A nil model changes nothing.
//
// Time O(nr) for r rules, and O(n log n) for a column that has an order.
func (m *Model) Enforce(ctx context.Context, t table.Table, known given.Rows, src random.Source) (table.Table, error) {
	if m == nil {
		return t, ctx.Err()
	}
	e := m.enforcer(newSheet(t, known, m.Forms), src.Rand())
	e.alignKeys()
	for _, c := range e.sequence {
		e.settle(c)
		if ctx.Err() != nil {
			return t, ctx.Err()
		}
	}
	broken := e.repair(ctx)
	e.polish(ctx)
	e.notice(ctx, broken)
	t.Columns = slices.Clone(t.Columns)
	for _, c := range e.sequence {
		t.Columns[slices.Index(t.Names(), c.Name)] = c.written(e.rng)
	}
	return t, ctx.Err()
}

// enforcer gives each rule to the column that it defines, or else to the last of its columns.
func (m *Model) enforcer(s *sheet, rng *rand.Rand) *enforcer {
	e := &enforcer{sheet: s, rng: rng}
	for _, name := range m.Sequence {
		if c := s.column(name); c != nil && c.free {
			e.sequence = append(e.sequence, c)
		}
	}
	for _, r := range m.Rules {
		k, last := e.compile(r), -1
		for i := 0; k != nil && i < len(k.columns); i++ {
			last = max(last, slices.Index(e.sequence, k.columns[i]))
		}
		switch {
		case last < 0:
		case r.Defines && k.value != nil && e.sequence[last] == k.columns[0]:
			k.columns[0].definition = k
		default:
			e.sequence[last].checks = append(e.sequence[last].checks, k)
			e.checks = append(e.checks, k)
		}
	}
	return e
}

// alignKeys moves each town to a row that drew its country, as far as it can. The country is computed afterwards, and
// so keeps more of what it was drawn to go with. Where common towns stand in for many rare ones, the countries' shares
// are the truer, so a town that is left over gives way.
func (e *enforcer) alignKeys() {
	moved := map[*column]bool{}
	for _, c := range slices.Backward(e.sequence) {
		k := c.definition
		if k == nil || k.Kind != rule.Fixed || len(k.columns) != 2 || k.Bands != nil || c.words == nil {
			continue
		}
		by := k.columns[1]
		if !by.free || moved[by] {
			continue
		}
		moved[by] = true
		for _, row := range e.exchange(by, []*check{k}, e.failing(by, []*check{k})) {
			if x, found := k.keyFor(row); found && k.Partial {
				by.x[row] = x
			}
		}
	}
}

// settle makes a column obey the rules whose other columns are settled.
func (e *enforcer) settle(c *column) {
	for _, exact := range []bool{true, false} {
		for _, k := range c.checks {
			if k.prepare != nil && k.Exact == exact {
				k.prepare()
			}
		}
	}
	k := c.definition
	if k == nil {
		e.satisfyOrYield(c)
		return
	}
	if k.prepare != nil { // It chooses among the values that were drawn.
		e.satisfy(c, c.checks)
		k.prepare()
	} else if !k.Fills {
		e.satisfy(c, slices.DeleteFunc(slices.Clone(c.checks), func(k *check) bool { return !k.isOfBlanks() }))
	}
	drawn := slices.Clone(c.x)
	c.computed = make([]bool, e.rows)
	for row := range c.computed {
		c.computed[row] = k.define(row)
	}
	if k.restsOnStandIns() {
		e.waive(k, drawn)
	}
	e.satisfyOrYield(c)
}

func (k *check) isOfBlanks() bool { return k.Kind == rule.Presence || k.Kind == rule.Requires }

// satisfy changes the values that were not computed. It takes the least harmful way first.
func (e *enforcer) satisfy(c *column, checks []*check) {
	orders := slices.DeleteFunc(slices.Clone(checks), func(k *check) bool { return k.Kind != rule.Order })
	days := slices.DeleteFunc(slices.Clone(checks), func(k *check) bool { return k.Kind != rule.OnDays })
	others := slices.DeleteFunc(slices.Clone(checks), func(k *check) bool { return k.Kind == rule.Order })
	e.shift(c, days, e.failing(c, days))
	e.borrow(c, others, e.swap(c, others, e.exchange(c, others, e.failing(c, others))))
	if len(orders) > 0 {
		e.bound(c, orders, others)
		e.shift(c, checks, e.failing(c, days))
	}
	firm := slices.DeleteFunc(slices.Clone(checks), func(k *check) bool { return !k.Firm })
	if left := e.borrow(c, checks, e.failing(c, checks)); len(left) > 0 && len(firm) < len(checks) {
		e.borrow(c, firm, e.failing(c, firm))
	}
}

func (c *column) isComputed(row int) bool { return c.computed != nil && c.computed[row] }

func allHold(checks []*check, row int) bool {
	for _, k := range checks {
		if !k.holds(row) {
			return false
		}
	}
	return true
}

// fits reports whether a row would pass some checks with another value.
func (c *column) fits(checks []*check, row int, x float64) bool {
	c.x[row], x = x, c.x[row]
	holds := allHold(checks, row)
	c.x[row] = x
	return holds
}

// failing returns the rows that fail a check and were not computed, in a random order.
func (e *enforcer) failing(c *column, checks []*check) (rows []int) {
	for row := 0; row < e.rows && len(checks) > 0; row++ {
		if !c.isComputed(row) && !allHold(checks, row) {
			rows = append(rows, row)
		}
	}
	e.rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

// mend calls try up to so many times for each of some rows, and returns those for which it never succeeded. It gives
// up once 200 in a row have failed.
func mend(rows []int, tries int, try func(i, row int) bool) (left []int) {
	const patience = 200
	failures := 0
	for i, row := range rows {
		done := false
		for n := 0; n < tries && !done && failures < patience; n++ {
			done = try(i, row)
		}
		failures++
		if done {
			failures = 0
		} else {
			left = append(left, row)
		}
	}
	return left
}

// shift moves the date of each of some rows to the nearest day, within two months, on which it passes the checks.
func (e *enforcer) shift(c *column, checks []*check, rows []int) {
	for _, row := range rows {
		side := float64(2*e.rng.IntN(2) - 1)
		for step := 2; step < 2*62; step++ {
			if x := c.round(c.x[row] + side*float64(step/2)); c.fits(checks, row, x) {
				c.x[row] = x
				break
			}
			side = -side
		}
	}
}

// exchange lets each failing row take the value of a later one, which touches no row that was right.
func (e *enforcer) exchange(c *column, checks []*check, rows []int) []int {
	return mend(rows, 64, func(i, row int) bool {
		if allHold(checks, row) {
			return true
		}
		other := rows[i+e.rng.IntN(len(rows)-i)]
		if !c.fits(checks, row, c.x[other]) {
			return false
		}
		c.x[row], c.x[other] = c.x[other], c.x[row]
		return true
	})
}

// swap lets each failing row swap with any other, if both are then right.
func (e *enforcer) swap(c *column, checks []*check, rows []int) []int {
	return mend(rows, 32, func(_, row int) bool {
		if allHold(checks, row) {
			return true
		}
		other := e.rng.IntN(e.rows)
		if c.isComputed(other) || !c.fits(checks, row, c.x[other]) || !c.fits(checks, other, c.x[row]) {
			return false
		}
		c.x[row], c.x[other] = c.x[other], c.x[row]
		return true
	})
}

// borrow gives each failing row a copy of another's value, or else a value that a rule asks for.
func (e *enforcer) borrow(c *column, checks []*check, rows []int) (left []int) {
	take := func(row int, x float64) bool {
		fits := (!c.Names || isBlank(x)) && c.fits(checks, row, x)
		if fits {
			c.x[row] = x
		}
		return fits
	}
	rows = mend(rows, 256, func(_, row int) bool { return allHold(checks, row) || take(row, c.x[e.rng.IntN(e.rows)]) })
	for _, row := range rows {
		if !slices.ContainsFunc(checks, func(k *check) bool {
			x, asks := k.asks(c, row)
			return asks && !k.holds(row) && take(row, x)
		}) {
			left = append(left, row)
		}
	}
	return left
}

// asks returns a value of c that may be too rare to borrow, and that could make the rule hold.
func (k *check) asks(c *column, row int) (float64, bool) {
	switch {
	case k.keyFor != nil && k.columns[1] == c:
		return k.keyFor(row)
	case k.columns[0] != c:
		return blank, false
	case k.Kind == rule.Single:
		return c.find(k.Value), true
	case k.Kind == rule.Presence && k.ZeroIsBlank && c.form.Layout == "":
		return 0, c.words == nil
	case k.isOfBlanks():
		return blank, true
	case k.value != nil:
		x, says := k.value(row)
		return x, says && !isBlank(x) && (k.Kind != rule.Linear || c.words == nil)
	}
	return blank, false
}

// notice tells of the firm rules that some rows still break.
func (e *enforcer) notice(ctx context.Context, rows []int) {
	const most = 3
	told := 0
	for i, k := range slices.Concat(e.checks, e.yielded) {
		if i == len(e.checks) {
			rows = table.AllRows(e.rows)
		}
		broken := k.broken(rows)
		if broken > 0 && k.Firm && told < most {
			told++
			progress.Notice(ctx, fmt.Sprintf("In the original, %s. The synthetic table cannot keep that in %s.",
				k.Rule, prose.Count(broken, "row")))
		}
	}
}
