package graphio

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/table"
)

// mixedTimes reads times in ISO 8601 that stop at the day, the minute, the second or a fraction of it. Each is
// written back as briefly as the column's cells are. It reports false if they are not all such.
func (c rawColumn) mixedTimes() (table.Column, bool) {
	const day = "2006-01-02"
	for _, before := range []string{" ", "T"} {
		for _, zone := range []string{"", "Z07:00"} {
			minutes := day + before + "15:04"
			like := table.Column{Kind: table.Date, Layout: minutes + ":05.999999" + zone, Notation: &table.Notation{
				Midnight: day, Minutes: minutes + zone,
			}}
			column, bad := datesLike(like, c.cells)
			if bad >= 0 {
				continue
			}
			if !slices.ContainsFunc(c.cells, func(cell string) bool { return len(cell) == len(day) }) {
				column.Notation.Midnight = ""
			}
			return column, true
		}
	}
	return table.Column{}, false
}
