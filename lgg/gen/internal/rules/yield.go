package rules

// A rule that was merely found gives way where keeping it would wreck a column's distribution.

import (
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/table"
)

// mostShift is how far such a rule may move a column's distribution, beyond what chance does.
const mostShift = 0.05

// A shift compares a column with what was drawn for it, in cells: its words, or the ranges between its quantiles.
type shift struct {
	*column
	drawn  []float64
	cuts   []float64
	excess []float64 // The rows that each cell has gained. The last is for blanks.
}

func newShift(c *column, drawn []float64) *shift {
	const ranges = 40
	s := &shift{column: c, drawn: drawn}
	if c.words == nil {
		present := slices.DeleteFunc(slices.Clone(drawn), isBlank)
		present = pick(present, ascending(present, table.AllRows(len(present))))
		for step := 1; step < ranges && len(present) > 0; step++ {
			s.cuts = append(s.cuts, present[step*len(present)/ranges])
		}
		s.cuts = slices.Compact(s.cuts)
	}
	s.excess = make([]float64, len(c.words)+len(s.cuts)+2)
	for row, x := range c.x {
		s.excess[s.cell(x)]++
		s.excess[s.cell(drawn[row])]--
	}
	return s
}

func (s *shift) cell(x float64) int {
	switch {
	case isBlank(x):
		return len(s.excess) - 1
	case s.words != nil:
		return int(x)
	}
	return sort.SearchFloat64s(s.cuts, x)
}

// wrecks reports whether the distance is too great: the total variation of words, or Kolmogorov and Smirnov's.
func (s *shift) wrecks() bool {
	var variation, below, widest float64
	for _, excess := range s.excess {
		variation += math.Abs(excess) / 2
		below += excess
		widest = max(widest, math.Abs(below))
	}
	rows := float64(len(s.drawn))
	if s.words == nil {
		return widest > mostShift*rows+math.Sqrt(rows)
	}
	return variation > mostShift*rows+math.Sqrt(float64(len(s.words))*rows)/2
}

// restsOnStandIns reports whether a rule looks a value up by a drawn key, in which common values stand in for the rare
// ones. The rows that they stand in for may have had values that no common key gives.
func (k *check) restsOnStandIns() bool {
	isDrawn := func(c *column) bool { return c.free && !c.hasPool() }
	return k.Partial && !k.Unifies && slices.ContainsFunc(k.columns[1:], isDrawn)
}

// hasPool reports whether some row has the level that stands for rare ones.
func (c *column) hasPool() bool {
	for place, word := range c.words {
		if poolName.MatchString(word) && slices.Contains(c.x, float64(place)) {
			return true
		}
	}
	return false
}

// waive gives rows the value that they drew again, wherever that takes from a cell that a definition has overfilled
// and gives to one that it has emptied. The definition then passes over those rows.
func (e *enforcer) waive(k *check, drawn []float64) {
	s := newShift(k.columns[0], drawn)
	if !s.wrecks() {
		return
	}
	k.waived = make([]bool, e.rows)
	for _, row := range e.rng.Perm(e.rows) {
		from, to := s.cell(s.x[row]), s.cell(drawn[row])
		if s.excess[from] > 0 && s.excess[to] < 0 {
			s.excess[from]--
			s.excess[to]++
			s.x[row], s.computed[row], k.waived[row] = drawn[row], false, true
		}
	}
	e.yielded = append(e.yielded, k)
}

// mayYield reports whether a rule is only a tendency, or lacks what it takes to be kept.
func (k *check) mayYield() bool { return k.Declared == "" && (!k.Firm || k.restsOnStandIns()) }

// satisfyOrYield is [enforcer.satisfy] for all of a column's checks. While that wrecks the column, it starts again
// without the rule that may yield and that most rows break.
func (e *enforcer) satisfyOrYield(c *column) {
	drawn := slices.Clone(c.x)
	for {
		e.satisfy(c, c.checks)
		if !slices.ContainsFunc(c.checks, (*check).mayYield) || !newShift(c, drawn).wrecks() {
			return
		}
		settled := slices.Clone(c.x)
		copy(c.x, drawn)
		worst := mostBroken(c.checks, table.AllRows(e.rows))
		if worst == nil {
			copy(c.x, settled)
			return
		}
		e.drop(worst)
	}
}

// mostBroken returns the check that may yield and that most of some rows break, or nil if they break none.
func mostBroken(checks []*check, rows []int) (worst *check) {
	most := 0
	for _, k := range checks {
		if !k.mayYield() {
			continue
		}
		if broken := k.broken(rows); broken > most {
			worst, most = k, broken
		}
	}
	return worst
}

func (k *check) broken(rows []int) (count int) {
	for _, row := range rows {
		if !k.holds(row) {
			count++
		}
	}
	return count
}

// drop stops keeping a rule.
func (e *enforcer) drop(k *check) {
	isIt := func(other *check) bool { return other == k }
	e.checks, e.yielded = slices.DeleteFunc(e.checks, isIt), append(e.yielded, k)
	for _, c := range k.columns {
		c.checks = slices.DeleteFunc(c.checks, isIt)
	}
}

// yieldUntilFew drops rules until so few of some rows break one that overwriting them wrecks nothing, or until none
// that they break may yield. It returns the rows that still break one.
func (e *enforcer) yieldUntilFew(rows []int) []int {
	for float64(len(rows)) > mostShift*float64(e.rows)+math.Sqrt(float64(e.rows)) {
		worst := mostBroken(e.checks, rows)
		if worst == nil {
			break
		}
		e.drop(worst)
		rows = slices.DeleteFunc(rows, func(row int) bool { return allHold(e.checks, row) })
	}
	return rows
}
