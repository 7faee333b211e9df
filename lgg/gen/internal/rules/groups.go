package rules

// Rules among the rows of a group.

import (
	"cmp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

func (e *enforcer) compileInGroups(k *check, c *column) {
	g := e.group(k.Group)
	if k.Kind == rule.Single {
		e.compileSingle(k, c, g)
		return
	}
	var values []float64 // For each row.
	k.value = func(row int) (float64, bool) {
		if values == nil || g.Of[row] == given.None {
			return blank, false
		}
		return values[row], true
	}
	k.prepare = func() {
		values = make([]float64, e.rows)
		for _, rows := range given.Members(g.Of, g.Count) {
			x := blank
			if k.Kind == rule.Numbered {
				slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(c.x[a], c.x[b]) })
			} else if len(rows) > 0 {
				x = e.shared(c, rows, k.Exact)
			}
			for i, row := range rows {
				values[row] = x
				if k.Kind == rule.Numbered {
					values[row] = k.Offset + float64(i)
				}
			}
		}
	}
}

// shared returns the value of a random one of some rows, or of another where that one does not fit. So it fits all of
// them if their bounds are on one side.
func (e *enforcer) shared(c *column, rows []int32, blankCounts bool) float64 {
	x := c.x[rows[e.rng.IntN(len(rows))]]
	for _, row := range rows {
		if isBlank(x) && !blankCounts || !c.fits(c.checks, int(row), x) && (blankCounts || !isBlank(c.x[row])) {
			x = c.x[row]
		}
	}
	return x
}

// compileSingle chooses the row of each group that is to have the value. It prefers one that the other rules allow,
// and then one that drew it.
func (e *enforcer) compileSingle(k *check, c *column, g given.Group) {
	value := c.learn(k.Value)
	var chosen []bool
	k.holds = func(row int) bool {
		return chosen == nil || g.Of[row] == given.None || chosen[row] == same(c.x[row], value)
	}
	k.prepare = func() {
		picks := make([]bool, e.rows)
		for _, rows := range given.Members(g.Of, g.Count) {
			best, most, drawn := -1, -1.0, false
			for _, row := range rows {
				merit := e.rng.Float64()
				if same(c.x[row], value) {
					merit, drawn = merit+1, true
				}
				if c.fits(c.checks, int(row), value) {
					merit += 2
				}
				if merit > most {
					best, most = int(row), merit
				}
			}
			if best >= 0 && (k.Exact || drawn && most >= 3) {
				picks[best] = true
			}
		}
		chosen = picks
	}
}

// Singles returns the model, which may be nil, with only the rules that one row of a group has some value in a column.
// It returns nil if there are none. Since they move many values, they are best kept before other columns are drawn.
func (m *Model) Singles(column string) *Model {
	if m == nil {
		return nil
	}
	isOther := func(r kept) bool { return r.Kind != rule.Single || r.Column != column }
	singles := slices.DeleteFunc(slices.Clone(m.Rules), isOther)
	if len(singles) == 0 {
		return nil
	}
	return &Model{Rules: singles, Sequence: []string{column}, Forms: m.Forms}
}
