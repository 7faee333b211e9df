package rules

// Orders, as the least and the greatest value that each row of a column may have.

import (
	"container/heap"
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// side is 1 if an order keeps c from being too low, and -1 if it keeps it from being too high.
func (k *check) side(c *column) int { return map[bool]int{true: -1, false: 1}[k.columns[0] == c] }

// limits returns for each row the furthest value of c that an order allows, or a blank.
func (k *check) limits(c *column) []float64 {
	low, high, side := k.columns[0], k.columns[1], k.side(c)
	limits := make([]float64, len(c.x))
	for row := range limits {
		limit := high.calendar.Floor(low.x[row], low.calendar)
		if side < 0 && k.Strict {
			limit = high.x[row]
		} else if side < 0 {
			limit = high.calendar.Ceiling(high.x[row], low.calendar)
		}
		limits[row] = c.beyond(limit, side, k.Strict)
	}
	return limits
}

// A span is the values that a row may have.
type span struct{ least, most float64 }

func (s span) has(x float64) bool { return s.least <= x && x <= s.most }

// bound keeps a column's orders. It leaves alone the values that other rules have put in place.
func (e *enforcer) bound(c *column, orders, others []*check) {
	var pinned []float64
	for _, k := range others {
		if k.Kind == rule.Single {
			pinned = append(pinned, c.find(k.Value))
		} else if k.ZeroIsBlank && k.columns[0] == c {
			pinned = append(pinned, 0)
		}
	}
	var rows []int
	for row, x := range c.x {
		if !isBlank(x) && !c.isComputed(row) && !slices.Contains(pinned, x) {
			rows = append(rows, row)
		}
	}
	hasGaps := func(k *check) bool { return k.Gaps != nil }
	if len(rows) == 0 || !slices.ContainsFunc(orders, hasGaps) && len(e.failing(c, orders)) == 0 {
		return
	}
	values := pick(c.x, ascending(c.x, rows))
	spans := slices.Repeat([]span{{math.Inf(-1), math.Inf(1)}}, e.rows)
	for _, k := range orders {
		limits, side := k.limits(c), k.side(c)
		for row, limit := range limits {
			if side > 0 && limit > spans[row].least {
				spans[row].least = limit
			} else if side < 0 && limit < spans[row].most {
				spans[row].most = limit
			}
		}
		if k.Gaps != nil {
			k.Gaps.apply(c, rows, limits, side, span{values[0], values[len(values)-1]})
		}
	}
	outside := func() []int {
		return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return spans[row].has(c.x[row]) })
	}
	if 50*len(outside()) > len(rows) && !slices.ContainsFunc(orders, hasGaps) {
		moving := offTheirBounds(c, rows, values, spans)
		e.deal(c, moving, pick(c.x, ascending(c.x, moving)), spans)
	}
	all := slices.Concat(orders, others)
	for _, row := range e.swap(c, all, outside()) {
		c.x[row] = nearest(values, c.x[row], spans[row])
	}
}

// offTheirBounds leaves out the rows that equal a bound, unless the sorted values are so few that chance explains it.
func offTheirBounds(c *column, rows []int, values []float64, spans []span) []int {
	const fewValues = 100
	if len(slices.Compact(slices.Clone(values))) <= fewValues {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
		x, s := c.x[row], spans[row]
		return s.has(x) && (x == s.least || x == s.most)
	})
}

// ascending returns some rows in the order of their values. Time O(n).
func ascending(x []float64, rows []int) []int {
	return table.Column{Kind: table.Real, Reals: x}.Sorted(rows, false)
}

func pick(x []float64, rows []int) []float64 { return num.Pick(x, rows, blank) }

// nearest returns the one of some ascending values that lies in a span and nearest to x, or else the span's nearer end.
func nearest(values []float64, x float64, s span) float64 {
	if s.least > s.most { // No value fits, and the upper bound is the one that is kept.
		return s.most
	}
	x = min(max(x, s.least), s.most)
	i := sort.SearchFloat64s(values, x)
	above, below := values[min(i, len(values)-1)], values[max(i-1, 0)]
	switch {
	case s.has(above) && (!s.has(below) || above-x < x-below):
		return above
	case s.has(below):
		return below
	}
	return x
}

// deal gives out a column's values again, from the least up. Each goes to the row that wants the least among those
// that allow it, and a row wants what it drew, mirrored at the bound that this breaks. So the distribution stays, and
// ranks change little. A row whose turn never comes keeps its value.
//
// Reference: Graham, Bell System Technical Journal 45(9), 1966 (list scheduling).
func (e *enforcer) deal(c *column, rows []int, values []float64, spans []span) {
	sign, low, high := 1.0, 0, 0
	for _, row := range rows {
		if c.x[row] < spans[row].least {
			low++
		} else if c.x[row] > spans[row].most {
			high++
		}
	}
	if high > low { // It deals from the greatest down.
		sign = -1
	}
	wanted, floors := make([]float64, e.rows), make([]float64, e.rows)
	for _, row := range rows {
		x, s := c.x[row], spans[row]
		if !s.has(x) {
			x = 2*min(max(x, s.least), s.most) - x
		}
		if !s.has(x) && s.least <= s.most {
			x = s.least + e.rng.Float64()*(s.most-s.least)
		}
		wanted[row], floors[row] = sign*x, min(sign*s.least, sign*s.most)
	}
	rows = slices.Clone(rows)
	e.rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	queue, waiting := ascending(wanted, rows), &byFloor{floors: floors}
	for i, x := range values {
		if sign < 0 {
			x = values[len(values)-1-i]
		}
		for row := waiting.next(&queue, sign*x); row >= 0; row = waiting.next(&queue, sign*x) {
			if spans[row].has(x) {
				c.x[row] = x
				break
			}
		}
	}
}

// byFloor is a heap of the rows whose turn has come, but whose floor has not been reached.
type byFloor struct {
	rows   []int
	floors []float64
}

// next removes and returns the first row whose floor is at most x, or -1.
func (h *byFloor) next(queue *[]int, x float64) int {
	if h.Len() > 0 && h.floors[h.rows[0]] <= x {
		return heap.Pop(h).(int)
	}
	for len(*queue) > 0 {
		row := (*queue)[0]
		*queue = (*queue)[1:]
		if h.floors[row] <= x {
			return row
		}
		heap.Push(h, row)
	}
	return -1
}

func (h *byFloor) Len() int           { return len(h.rows) }
func (h *byFloor) Less(i, j int) bool { return h.floors[h.rows[i]] < h.floors[h.rows[j]] }
func (h *byFloor) Swap(i, j int)      { h.rows[i], h.rows[j] = h.rows[j], h.rows[i] }
func (h *byFloor) Push(row any)       { h.rows = append(h.rows, row.(int)) }

func (h *byFloor) Pop() any {
	row := h.rows[len(h.rows)-1]
	h.rows = h.rows[:len(h.rows)-1]
	return row
}
