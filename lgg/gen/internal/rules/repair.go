package rules

// Rows that break a rule although every column is settled: a computed total is above its limit, say.

import (
	"context"
	"slices"
)

// repair changes what those rows' values were computed from, and returns the rows that it could not mend.
func (e *enforcer) repair(ctx context.Context) []int {
	var rows []int
	for row := range e.rows {
		if !allHold(e.checks, row) {
			rows = append(rows, row)
		}
	}
	e.rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	sources := map[*check][]*column{}
	for _, k := range e.checks {
		sources[k] = sourcesOf(k.columns, nil)
	}
	oneSource := func(k *check) []*column { return sources[k][e.rng.IntN(len(sources[k])):][:1] }
	everything := func(*check) []*column { return e.sequence }
	for _, way := range []struct {
		columns func(broken *check) []*column
		mutual  bool
	}{{oneSource, true}, {oneSource, false}, {everything, false}} {
		if !way.mutual {
			rows = e.yieldUntilFew(rows)
		}
		budget := 100_000 + e.rows // Of tries, since some rows may have no remedy.
		rows = mend(rows, 64, func(_, row int) bool {
			i := slices.IndexFunc(e.checks, func(k *check) bool { return !k.holds(row) })
			budget--
			return i < 0 || budget >= 0 && ctx.Err() == nil && e.trade(row, way.columns(e.checks[i]), way.mutual)
		})
	}
	return rows
}

// sourcesOf adds the columns that may change among some, and among those that they are computed from.
func sourcesOf(columns, sources []*column) []*column {
	for _, c := range columns {
		if !c.free || slices.Contains(sources, c) {
			continue
		}
		sources = append(sources, c)
		if c.definition != nil {
			sources = sourcesOf(c.definition.columns, sources)
		}
	}
	return sources
}

// trade gives a row some values of a random other, if it then breaks less, and reports whether it breaks nothing. The
// other takes the old values in return, if it then breaks no more. If it does not, a mutual trade is undone.
func (e *enforcer) trade(row int, columns []*column, mutual bool) bool {
	other := e.rng.IntN(e.rows)
	own, theirs := valuesAt(e.sequence, row), valuesAt(e.sequence, other)
	if other == row || !e.try(row, own, columns, theirs, 0) {
		return false
	}
	if !e.try(other, theirs, columns, own, 1) && mutual {
		e.restore(row, own)
	}
	return allHold(e.checks, row)
}

func valuesAt(columns []*column, row int) []float64 {
	values := make([]float64, len(columns))
	for i, c := range columns {
		values[i] = c.x[row]
	}
	return values
}

func (e *enforcer) restore(row int, values []float64) {
	for i, c := range e.sequence {
		c.x[row] = values[i]
	}
}

// try gives a row another's values in some columns, and computes the rest again. It reports whether the weight of the
// rules that the row breaks has risen by less than the allowance, and otherwise restores its own.
func (e *enforcer) try(row int, own []float64, columns []*column, offered []float64, allowance int) bool {
	before := e.faults(row)
	for i, c := range e.sequence {
		if !c.Names && slices.Contains(columns, c) {
			c.x[row] = offered[i]
		}
		if c.definition != nil {
			c.definition.define(row)
		}
	}
	if e.faults(row)-before >= allowance {
		e.restore(row, own)
		return false
	}
	return true
}

func (e *enforcer) faults(row int) (weight int) {
	for _, k := range e.checks {
		if !k.holds(row) {
			weight += k.weight()
		}
	}
	return weight
}
