package rule

// A date stands for its whole day, and a month or a quarter for all its days.

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/table"
)

const microsecondsPerDay = 24 * 60 * 60 * 1e6

// MonthsIn returns how many months each of a column's values stands for: 1, 3, or 0 if they are written with a day.
func MonthsIn(c table.Column) int {
	if c.Kind != table.Date {
		return 0
	}
	c.Missing, c.Integers = nil, nil
	for _, day := range []int{1, 2, 32, 92} { // Of 2001.
		c.Integers = append(c.Integers, time.Date(2001, 1, day, 12, 0, 0, 0, time.UTC).UnixMicro())
	}
	switch first := c.Cell(0); {
	case first != c.Cell(1) || first == c.Cell(3):
		return 0
	case first != c.Cell(2):
		return 1
	}
	return 3
}

// PeriodStart returns the start of the month or quarter that holds a time, or that of one so many periods later.
// Both are in microseconds.
func PeriodStart(x float64, months, later int) float64 {
	t := time.UnixMicro(int64(x)).UTC()
	month := (int(t.Month())-1)/months*months + later*months
	return float64(time.Date(t.Year(), time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).UnixMicro())
}

// A Calendar says how a column's dates compare with another's. That of a column of numbers changes nothing.
type Calendar struct {
	Days   bool    `json:"days,omitempty"` // Each value is a whole day, or longer.
	Months int     `json:"months,omitempty"`
	Zoned  bool    `json:"zoned,omitempty"`  // The times name their zone,
	Offset float64 `json:"offset,omitempty"` // which is so many microseconds east of UTC.
}

// CalendarOf takes a column, and the layout of its rule of [Dates] if it has one. Time O(n).
func CalendarOf(c table.Column, layout string) Calendar {
	if layout != "" {
		k := Calendar{Months: MonthsIn(table.Column{Kind: table.Date, Layout: layout})}
		k.Days = !strings.Contains(layout, "15") && !strings.Contains(layout, "04")
		return k
	}
	if c.Kind != table.Date {
		return Calendar{}
	}
	k := Calendar{Days: true, Months: MonthsIn(c)}
	if n := c.Notation; n != nil && n.Offset != 0 {
		k.Offset = float64(n.Offset) * 1e6
	}
	layout = cmp.Or(c.Layout, time.RFC3339)
	k.Zoned = strings.Contains(layout, "07") || strings.Contains(layout, "MST") || strings.Contains(layout, "UTC")
	for row := 0; row < len(c.Integers) && k.Days; row++ {
		k.Days = !c.Has(row) || (c.Integers[row]+int64(k.Offset))%microsecondsPerDay == 0
	}
	return k
}

// shift is what turns a time of another calendar into one of this. A date
// or time that names no zone is taken to be in the other's.
func (k Calendar) shift(of Calendar) float64 {
	if k.Zoned && of.Zoned {
		return 0
	}
	return of.Offset - k.Offset
}

// Floor returns the least value of the calendar that is not before the value x of another. Both are in days.
func (k Calendar) Floor(x float64, of Calendar) float64 {
	if !k.matters(of) || math.IsNaN(x) {
		return x
	}
	x = math.Round(x*microsecondsPerDay) + k.shift(of)
	switch {
	case k.Months > 0:
		x = PeriodStart(x, k.Months, 0)
	case k.Days:
		x = math.Floor((x+k.Offset)/microsecondsPerDay)*microsecondsPerDay - k.Offset
	}
	return x / microsecondsPerDay
}

// Ceiling returns the last second in another calendar that is not after the value x of this. Both are in days.
func (k Calendar) Ceiling(x float64, in Calendar) float64 {
	if !k.matters(in) || math.IsNaN(x) {
		return x
	}
	switch x = math.Round(x * microsecondsPerDay); {
	case k.Months > 0:
		x = PeriodStart(x, k.Months, 1) - 1e6
	case k.Days:
		x += microsecondsPerDay - 1e6
	}
	return (x - k.shift(in)) / microsecondsPerDay
}

// matters reports whether [Calendar.Floor] changes any value of the other calendar.
func (k Calendar) matters(of Calendar) bool {
	return k.Days && !of.Days || k.Months > of.Months || k.Offset != of.Offset
}
