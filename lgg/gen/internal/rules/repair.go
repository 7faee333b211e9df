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
	budget := 100_000 + 2*e.rows // Of tries, since some rows may have no remedy.
	rows = mend(rows, 64, func(_, row int) bool {
		i := slices.IndexFunc(e.checks, func(k *check) bool { return !k.holds(row) })
		if budget--; i < 0 || budget < 0 || ctx.Err() != nil {
			return i < 0
		}
		from := sources[e.checks[i]]
		return e.trade(row, from[e.rng.IntN(len(from)):][:1])
	})
	budget = 100_000 + e.rows
	return mend(rows, 64, func(_, row int) bool {
		budget--
		return allHold(e.checks, row) || budget >= 0 && ctx.Err() == nil && e.trade(row, e.sequence)
	})
}

// sourcesOf adds the columns that may change among some, and among those that they are computed from.
func sourcesOf(columns, sources []*column) []*column {
	for _, c := range columns {
		if !c.free || slices.Contains(sources, c) {
			continue
		}
		if sources = append(sources, c); c.definition != nil {
			sources = sourcesOf(c.definition.columns, sources)
		}
	}
	return sources
}

// trade gives a row some values of a random other, if it then breaks less, and reports whether it breaks nothing. The
// other takes the old values in return, if it then breaks no more.
func (e *enforcer) trade(row int, columns []*column) bool {
	other := e.rng.IntN(e.rows)
	var own, theirs []float64
	for _, c := range columns {
		own, theirs = append(own, c.x[row]), append(theirs, c.x[other])
	}
	if other == row || !e.try(row, columns, theirs, 0) {
		return false
	}
	e.try(other, columns, own, 1)
	return allHold(e.checks, row)
}

// try sets some values of a row and computes the rest again. It reports whether the weight of the rules that the row
// breaks has risen by less than the allowance, and otherwise undoes all.
func (e *enforcer) try(row int, columns []*column, values []float64, allowance int) bool {
	before, saved := e.faults(row), make([]float64, len(e.sequence))
	for i, c := range e.sequence {
		saved[i] = c.x[row]
	}
	for i, c := range columns {
		if !c.Names {
			c.x[row] = values[i]
		}
	}
	for _, c := range e.sequence {
		if c.definition != nil {
			c.definition.define(row)
		}
	}
	if e.faults(row)-before < allowance {
		return true
	}
	for i, c := range e.sequence {
		c.x[row] = saved[i]
	}
	return false
}

func (e *enforcer) faults(row int) (weight int) {
	for _, k := range e.checks {
		if !k.holds(row) {
			weight += k.weight()
		}
	}
	return weight
}
