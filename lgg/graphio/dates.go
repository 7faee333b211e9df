package graphio

import (
	"slices"
	"sync"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

// A dateLayout is a way to write a date, with the order that the option dates would name.
type dateLayout struct{ layout, order string }

// dateLayouts lists every day with every time. A time that can drop no digit comes after those that can.
var dateLayouts = sync.OnceValue(func() []dateLayout {
	clocks := []string{"", " 3:04 PM", " 3:04:05 PM"}
	for _, clock := range []string{"15:04", "15:04:05", "15:04:05.000", "15:04:05.000000", "15:04:05.999999"} {
		for _, zone := range []string{"", "-07:00", "Z07:00", " UTC"} {
			clocks = append(clocks, " "+clock+zone, "T"+clock+zone)
		}
	}
	var layouts []dateLayout
	add := func(order string, days ...string) {
		for _, day := range days {
			for _, clock := range clocks {
				layouts = append(layouts, dateLayout{day + clock, order})
			}
		}
	}
	add("", "2006-01-02", "2006/01/02", "2006/1/2", "02.01.2006", "2.1.2006", "2 Jan 2006", "02 Jan 2006",
		"2-Jan-2006", "02-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006")
	add("dmy", "02/01/2006", "2/1/2006", "02-01-2006", "2-1-2006")
	add("mdy", "01/02/2006", "1/2/2006", "01-02-2006", "1-2-2006")
	return layouts
})

const (
	notADate    = "is not a date like those before it"
	eitherOrder = "could have the day or the month first; set the option dates to dmy or mdy"
)

// declaredDates reads the cells as lgg wrote them or, if a spreadsheet has saved them since, as it finds them.
func (c rawColumn) declaredDates(options Options) (table.Column, *cellError) {
	for _, like := range []table.Column{c.Column, {}} {
		column := table.Column{Kind: table.Date, Layout: c.Layout, Notation: c.Notation}
		for _, cell := range c.cells {
			moment := time.UnixMicro(0)
			if cell != "" {
				var err error
				if moment, err = like.ParseTime(cell); err != nil {
					break
				}
			}
			column.Integers = append(column.Integers, moment.UnixMicro())
		}
		if column.Len() == len(c.cells) {
			return column, nil
		}
	}
	column, bad := c.dates(options)
	if bad != nil && !bad.final {
		if other, worse := c.spelledDates(options); worse == nil || worse.final {
			return other, worse
		}
		if mixed, fits := c.mixedTimes(); fits {
			return mixed, nil
		}
	}
	return column, bad
}

// dates reads the cells in a layout that fits them all, and if possible writes them back the same.
func (c rawColumn) dates(options Options) (table.Column, *cellError) {
	var best table.Column
	bestIsExact, bestOrder, worst := false, "", 0
	for _, candidate := range dateLayouts() {
		excluded := options.Dates != "" && candidate.order != "" && candidate.order != options.Dates
		if excluded || bestIsExact && candidate.order == bestOrder {
			continue
		}
		column, exact, bad := c.datesAs(candidate.layout)
		switch {
		case bad >= 0:
			worst = max(worst, bad)
		case best.Kind != "" && !slices.Equal(best.Integers, column.Integers):
			v := 0
			for best.Integers[v] == column.Integers[v] {
				v++
			}
			ambiguous := c.blame(v, eitherOrder)
			ambiguous.final = true
			return best, ambiguous
		case !bestIsExact && (exact || best.Kind == "" || slices.ContainsFunc(column.Integers, hasFraction)):
			best, bestIsExact, bestOrder = column, exact, candidate.order
		}
	}
	if best.Kind == "" {
		bad := c.blame(worst, notADate)
		bad.nearMiss = slices.ContainsFunc(c.cells[:worst], isFilled)
		return best, bad
	}
	return best, nil
}

// compactDates reads dates such as 20240131, if they are too many to be numbers that only look so.
func (c rawColumn) compactDates(Options) (table.Column, *cellError) {
	const daysOfMonth = 31
	column, _, bad := c.datesAs("20060102")
	if bad >= 0 || len(slices.Compact(slices.Sorted(slices.Values(column.Integers)))) <= daysOfMonth+1 {
		return column, &cellError{}
	}
	return column, nil
}

func hasFraction(microseconds int64) bool { return microseconds%1e6 != 0 }

// datesAs returns the dates and whether they are written back the same, or the first row that does not fit.
func (c rawColumn) datesAs(layout string) (column table.Column, exact bool, bad int) {
	column, exact = table.Column{Kind: table.Date, Layout: layout}, true
	for v, cell := range c.cells {
		moment := time.UnixMicro(0)
		if cell != "" {
			var err error
			if moment, err = time.Parse(layout, cell); err != nil {
				return column, false, v
			}
			exact = exact && moment.UTC().Format(layout) == cell
		}
		column.Integers = append(column.Integers, moment.UnixMicro())
	}
	return column, exact, -1
}
