package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Clock says which column of a table gives its rows' times, and what that column's numbers mean.
type Clock struct {
	Column string `json:"column"` // Of dates or numbers. It is empty if there are no times.
	// Unit is what 1 stands for in a column of numbers. If it is 0 they are steps of unknown length.
	Unit time.Duration `json:"unit,omitempty"`
	// Dated says that the times are in the calendar: they are dates, or numbers that count from 1970 in UTC.
	Dated bool `json:"dated,omitempty"`
}

// NoTime is the time of a row that has none.
const NoTime = math.MinInt64

// ClockOf returns the clock of a column of dates or numbers. Numbers are Unix times, in seconds or their thousandths,
// millionths or billionths, if that puts them all between 1973 and 2100. Any others are steps of unknown length.
func ClockOf(c table.Column) Clock {
	if c.Kind == table.Date {
		return Clock{Column: c.Name, Dated: true}
	}
	const earliest, latest = 1e8, 4_102_444_800
	least, most := extremes(c)
	for unit := time.Second; unit > 0 && least <= most; unit /= 1000 {
		if earliest <= least*unit.Seconds() && most*unit.Seconds() <= latest {
			return Clock{Column: c.Name, Unit: unit, Dated: true}
		}
	}
	return Clock{Column: c.Name}
}

// Times returns the time of each row of a table in microseconds, which count from 1970 if the clock is Dated, and
// [NoTime] for a row without one. A step of unknown length counts as a second. The result is nil if the table has no
// times, and may be the column's own memory.
func (c Clock) Times(t table.Table) []int64 {
	column, absent := t.Column(c.Column)
	if absent != nil {
		return nil
	}
	if column.Kind == table.Date && column.Missing == nil {
		return column.Integers
	}
	unit := c.unit()
	times := make([]int64, column.Len())
	for row := range times {
		switch {
		case !column.Has(row):
			times[row] = NoTime
		case column.Kind == table.Date:
			times[row] = column.Integers[row]
		case column.Kind == table.Real:
			times[row] = c.microseconds(column.Reals[row])
		case unit >= time.Microsecond:
			times[row] = column.Integers[row] * unit.Microseconds()
		default:
			times[row] = column.Integers[row] / int64(time.Microsecond/unit)
		}
	}
	return times
}

func (c Clock) unit() time.Duration { return cmp.Or(c.Unit, time.Second) }

func (c Clock) microseconds(number float64) int64 {
	return int64(math.Round(number * (float64(c.unit()) / float64(time.Microsecond))))
}

// calendarLayouts are the ways to type a time, from a year alone to a moment with its zone.
var calendarLayouts = []string{
	"2006", "2006-01", time.DateOnly, "2006-01-02 15:04", time.DateTime, "2006-01-02T15:04:05", time.RFC3339,
}

// Parse returns the time, as [Clock.Times] counts it, at which a year, month, day or moment starts: "2024",
// "2024-03", "2024-03-01" or "2024-03-01 09:30", in UTC. A clock that is not Dated takes one of its numbers.
func (c Clock) Parse(text string) (int64, error) { return c.parseIn(time.UTC, text) }

func (c Clock) parseIn(zone *time.Location, text string) (int64, error) {
	if !c.Dated {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || !c.canHold(number) {
			return 0, fmt.Errorf("the times in %s are plain numbers, and %s is not one of their size",
				prose.Quote(c.Column), prose.Quote(text))
		}
		return c.microseconds(number), nil
	}
	for _, layout := range calendarLayouts {
		if moment, err := time.ParseInLocation(layout, text, zone); err == nil {
			return moment.UnixMicro(), nil
		}
	}
	return 0, fmt.Errorf("%s is not a time such as 2024, 2024-03, 2024-03-01 or 2024-03-01 09:30", prose.Quote(text))
}

// canHold reports whether a number's time, and its distance from any other such time, fit in 64 bits.
func (c Clock) canHold(number float64) bool { return math.Abs(number)*c.unit().Seconds()*1e6 < 1<<62 }

func (c Clock) check(t table.Table) error {
	if c.Column == "" {
		return nil
	}
	column, err := t.Column(c.Column)
	switch {
	case err != nil || column.Kind == table.Date:
		return err
	case !slices.Contains([]table.Kind{table.Integer, table.Real}, column.Kind):
		return fmt.Errorf("its times, %s, must be dates or numbers, and are of kind %s",
			prose.Quote(c.Column), column.Kind)
	case c.Unit < 0:
		return fmt.Errorf("the unit of its times cannot be %v", c.Unit)
	}
	if least, most := extremes(column); least <= most && !c.canHold(max(-least, most)) {
		return fmt.Errorf("its times, %s, run from %g to %g, which is too far for steps of %v",
			prose.Quote(c.Column), least, most, c.unit())
	}
	return nil
}

// extremes returns a column's least and greatest number, or +Inf and -Inf if it has none.
func extremes(c table.Column) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for row := range c.Len() {
		if x, ok := c.Number(row); ok {
			least, most = min(least, x), max(most, x)
		}
	}
	return least, most
}
