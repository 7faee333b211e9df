package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Period is a length of time by which rows are counted. The empty one stands for the shortest that cuts the rows'
// span into at most 200. Times that are not dates can also be counted by a number of seconds or steps, such as "50".
type Period string

// The periods, in UTC. A week starts on Monday. Times that are not dates have no months or years, and count from 0.
const (
	Minute Period = "minute"
	Hour   Period = "hour"
	Day    Period = "day"
	Week   Period = "week"
	Month  Period = "month"
	Year   Period = "year"
)

const (
	day          = 24 * time.Hour
	usualPeriods = 200
	mostPeriods  = 1 << 20
)

var (
	periods       = []Period{Minute, Hour, Day, Week, Month, Year}
	periodLengths = map[Period]time.Duration{Minute: time.Minute, Hour: time.Hour, Day: day, Week: 7 * day}
)

// Activity is the number of rows in each of some periods.
type Activity struct {
	Clock  graph.Clock
	Period Period
	// Period i is from Bounds[i] up to, and not including, Bounds[i+1], as [graph.Clock.Times] counts.
	Bounds   []int64
	Rows     []int
	NewPairs []int // The pairs whose first row is in each period.
}

// Name returns the start of period i, as exactly as the period needs: "2024-03" for a month.
func (a Activity) Name(i int) string {
	layouts := map[Period]string{Year: "2006", Month: "2006-01", Week: time.DateOnly, Day: time.DateOnly}
	return formatTime(a.Clock, a.Bounds[i], cmp.Or(layouts[a.Period], "2006-01-02 15:04"))
}

// formatTime writes a date in UTC, and any other time as its seconds or steps.
func formatTime(c graph.Clock, t int64, layout string) string {
	if !c.Dated {
		return strconv.FormatFloat(seconds(0, t), 'f', -1, 64)
	}
	return time.UnixMicro(t).UTC().Format(layout)
}

// String gives the numbers of periods and rows.
func (a Activity) String() string {
	return prose.Count(num.Sum(a.Rows), "row") + " in " + prose.Count(len(a.Rows), "period")
}

// Span returns the earliest and the latest time, as [graph.Clock.Times] counts, and whether any row has one.
func (r *Relation) Span() (first, last int64, ok bool) {
	first, last = math.MaxInt64, graph.NoTime
	for _, t := range r.of.Times() {
		if t != graph.NoTime {
			first, last = min(first, t), max(last, t)
		}
	}
	return first, last, first <= last
}

// Activity counts the rows in each period from the first row's to the last's. It refuses over a million periods.
func (r *Relation) Activity(period Period) (Activity, error) {
	if !r.of.Timed() {
		return Activity{}, fmt.Errorf("%s has no times. Name their column with --time, or in its schema", r.of.Name)
	}
	first, last, ok := r.Span()
	if !ok {
		return Activity{Clock: r.of.Clock, Period: period}, nil
	}
	period, bounds, err := period.Cover(r.of.Clock, first, last)
	if err != nil {
		return Activity{}, err
	}
	a := r.ActivityBetween(bounds)
	a.Period = period
	return a, nil
}

// ActivityBetween counts the rows between ascending bounds, such as those of another relation's [Activity].
// Rows outside them are left out. Time O(rows · log periods).
func (r *Relation) ActivityBetween(bounds []int64) Activity {
	count := max(0, len(bounds)-1)
	a := Activity{Clock: r.of.Clock, Bounds: bounds, Rows: make([]int, count), NewPairs: make([]int, count)}
	onPair := r.timeline().onPair
	for pair := range onPair.count() {
		for i, t := range onPair.at(pair) {
			after, _ := slices.BinarySearch(bounds, t+1)
			if 0 < after && after <= count {
				a.Rows[after-1]++
				a.NewPairs[after-1] += oneIf(i == 0)
			}
		}
	}
	return a
}

func usualPeriod(c graph.Clock, first, last int64) Period {
	for _, period := range periods {
		if _, err := period.bounds(c, first, last, usualPeriods); err == nil || c.Dated && period == Year {
			return period
		}
	}
	steps := roundUp(max(1, seconds(first, last)/(usualPeriods-1)))
	return Period(strconv.FormatFloat(steps, 'f', -1, 64))
}

// roundUp returns the least power of ten that is at least x.
func roundUp(x float64) float64 { return math.Pow10(int(math.Ceil(math.Log10(x) - 1e-9))) }

// bounds returns those of the periods that cover two times, unless there are more than so many.
func (p Period) bounds(c graph.Clock, first, last int64, most int) ([]int64, error) {
	start, next, err := p.steps(c, first)
	if err != nil {
		return nil, err
	}
	bounds := []int64{start}
	for start <= last {
		if len(bounds) > most {
			return nil, fmt.Errorf("the times span over %s of %s", prose.Count(most, "period"), prose.Quote(string(p)))
		}
		start = next(start)
		bounds = append(bounds, start)
	}
	return bounds, nil
}

// steps returns the start of the period that holds a time, and the function that leads from one start to the next.
func (p Period) steps(c graph.Clock, t int64) (start int64, next func(int64) int64, err error) {
	if months := map[Period]int{Month: 1, Year: 12}[p]; months > 0 && c.Dated {
		year, month, _ := time.UnixMicro(t).UTC().Date()
		month -= (month - 1) % time.Month(months)
		next = func(t int64) int64 { return time.UnixMicro(t).UTC().AddDate(0, months, 0).UnixMicro() }
		return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC).UnixMicro(), next, nil
	}
	length, origin := periodLengths[p].Microseconds(), int64(0)
	switch {
	case c.Dated && length == 0:
		return 0, nil, fmt.Errorf("%s is not a period: minute, hour, day, week, month or year", prose.Quote(string(p)))
	case c.Dated:
		origin = firstMonday
	case length == 0 || c.Unit == 0:
		length, err = graph.Clock{}.Parse(string(p))
		if err != nil || length <= 0 {
			return 0, nil, fmt.Errorf("the times in %s are not dates, so a period is a positive number, not %s",
				prose.Quote(c.Column), prose.Quote(string(p)))
		}
	}
	return t - remainder(t-origin, length), func(t int64) int64 { return t + length }, nil
}

// firstMonday is 5 January 1970.
const firstMonday = int64(4 * day / time.Microsecond)

// remainder is never negative.
func remainder(t, length int64) int64 { return (t%length + length) % length }

// RowsByHour returns the number of rows in each of the 24 hours of the day, in UTC, or nil unless the times are
// dates. A time that was written without a zone keeps its hour. Time O(rows).
func (r *Relation) RowsByHour() []int { return r.rowsInCycle(time.Hour, 24) }

// RowsByWeekday is [Relation.RowsByHour] for the seven days from Monday.
func (r *Relation) RowsByWeekday() []int { return r.rowsInCycle(day, 7) }

func (r *Relation) rowsInCycle(part time.Duration, parts int) []int {
	if !r.of.Clock.Dated {
		return nil
	}
	rows, length := make([]int, parts), part.Microseconds()
	for _, t := range r.of.Times() {
		if t != graph.NoTime {
			rows[remainder(t-firstMonday, length*int64(parts))/length]++
		}
	}
	return rows
}
