package graph

import (
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Dates returns a table's column of times as dates, and reports whether the clock is Dated and the table has them.
func (c Clock) Dates(t table.Table) (table.Column, bool) {
	own, absent := t.Column(c.Column)
	if absent != nil || !c.Dated || own.Kind == table.Date {
		return own, own.Kind == table.Date
	}
	dates := table.Column{Name: c.Column, Kind: table.Date, Missing: own.Missing, Layout: time.DateTime}
	dates.Integers = c.Times(t)
	for row, at := range dates.Integers {
		if at == NoTime {
			dates.Integers[row] = 0
		}
	}
	if slices.ContainsFunc(dates.Integers, func(at int64) bool { return at%time.Second.Microseconds() != 0 }) {
		dates.Layout += ".999999"
	}
	return dates, true
}
