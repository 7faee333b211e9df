package figure

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Summary returns a named number for each of some groups of rows. A group may be empty.
type Summary func(groups [][]int) (table.Column, error)

// Lines draws a line for each colour through the number of rows in each period of some dates, or through a summary
// of them if one is given. The periods are the chart's, in the dates' own zone. By default there are up to 200, and
// fewer for few rows or many lines. A line is dashed to a week, month or year that the dates cover only in part.
//
// Whole numbers have a point each if they span at most 200, and other numbers have the bins of a histogram.
func (ch Chart) Lines(across table.Column, summary Summary) Figure {
	if err := ch.check(across); err != nil {
		return Failed(err)
	}
	x := newChartAxis(across, ch.LogX)
	rows, note := ch.placeable(x)
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	k := ch.colors(rows, across.Len())
	steps, err := ch.stepsOf(x, rows, k.count())
	if err != nil {
		return Failed(err)
	}
	label, heights := ch.Counted()+steps.per, ch.binHeights(x, steps.edges, k.split(rows))
	if summary != nil {
		values, err := summary(steps.groups(x, k.split(rows)))
		if err != nil {
			return Failed(err)
		}
		label, heights = values.Name+steps.per, slices.Collect(slices.Chunk(values.Floats(), len(steps.edges)-1))
	}
	p, isDrawn := steps.plot(x, heights, k, ch.LogY, summary == nil)
	if !isDrawn {
		return ch.nothingToDraw("No period has a value that the axis can show.")
	}
	p.Y.Label.Text, k.note = label, joinedNotes(note, steps.note())
	isLong := len(steps.edges) > 25
	inches, aspect := either[vg.Length](isLong, 5, Column), either[vg.Length](isLong, 0.42, 0.62)
	return plotFigure(label+", by "+across.Name, k.legend, p, inches, aspect)
}

// steps cut an axis into periods or bins.
type steps struct {
	edges   []float64
	per     string  // Such as " per week", if they are periods.
	partial [2]bool // Whether the data start after the first one's first day, and end before the last one's last.
}

const (
	mostSteps          = 10_000
	microsecondsPerDay = 24 * 60 * 60 * 1e6
)

func (ch Chart) stepsOf(x chartAxis, rows []int, lines int) (s steps, err error) {
	low, high := x.extent(rows)
	isWhole := !slices.ContainsFunc(rows, func(row int) bool { return x.values[row] != math.Trunc(x.values[row]) })
	switch {
	case x.column.Kind == table.Date:
		return periodsOf(x.column, rows, ch.Period, min(either(lines > 2, 70, 200), len(rows)/(3*lines)))
	case ch.Period != "":
		return s, fmt.Errorf("%s holds numbers, and only dates have periods", prose.Quote(x.column.Name))
	case !isWhole || high-low > 200 || ch.Bins > 0 || x.isLog || math.Abs(low) > 1e15:
		return steps{edges: ch.binEdges(x, rows), per: " per bin"}, nil
	}
	for edge := low - 0.5; edge < high+1; edge++ {
		s.edges = append(s.edges, edge)
	}
	return s, nil
}

// periodsOf covers some rows' dates. Unless a period is given, it takes a longer one than usual while there would be
// more than so many, or if the dates have no time of day.
func periodsOf(c table.Column, rows []int, period stats.Period, most int) (s steps, err error) {
	offset := offsetOf(c)
	first, last, isDaily := int64(math.MaxInt64), int64(math.MinInt64), true
	for _, row := range rows {
		at := c.Integers[row] + offset
		first, last, isDaily = min(first, at), max(last, at), isDaily && at%microsecondsPerDay == 0
	}
	calendar := graph.Clock{Column: c.Name, Dated: true}
	chosen, bounds, err := period.Cover(calendar, first, last)
	all := []stats.Period{stats.Minute, stats.Hour, stats.Day, stats.Week, stats.Month, stats.Year}
	for i := slices.Index(all, chosen) + 1; period == "" && err == nil && i < len(all); i++ {
		_, fewer, _ := all[i].Cover(calendar, first, last) // A shorter period could cover them.
		if isDaily && i <= slices.Index(all, stats.Day) || len(bounds) > most+1 && len(fewer) > 8 {
			chosen, bounds = all[i], fewer
		}
	}
	if err != nil {
		return s, err
	}
	if len(bounds) > mostSteps {
		return s, fmt.Errorf("%s are too many to draw", prose.Count(len(bounds)-1, string(chosen)))
	}
	s.edges = mapped(bounds, func(at int64) float64 { return float64(at-offset) / microsecondsPerDay })
	s.per = " per " + string(chosen)
	s.partial = [2]bool{first-bounds[0] >= microsecondsPerDay, bounds[len(bounds)-1]-last > microsecondsPerDay}
	return s, nil
}

// offsetOf returns the microseconds by which a column's zone is ahead of UTC.
func offsetOf(c table.Column) int64 {
	_, seconds := time.Time{}.In(c.Zone()).Zone()
	return int64(seconds) * 1e6
}

// groups returns the rows in each step, for one part after another.
func (s steps) groups(x chartAxis, parts [][]int) [][]int {
	inner := s.edges[1 : len(s.edges)-1]
	groups := make([][]int, len(parts)*(len(inner)+1))
	for part, rows := range parts {
		for _, row := range rows {
			i := part*(len(inner)+1) + sort.Search(len(inner), func(i int) bool { return inner[i] > x.values[row] })
			groups[i] = append(groups[i], row)
		}
	}
	return groups
}

func (s steps) note() string {
	isDashed := len(s.edges) > 2 && s.partial != [2]bool{}
	return either(isDashed, "Dashed: to a period that the dates cover only in part.", "")
}

// plot draws each colour's heights at the middles of the steps, and reports whether there was any to draw.
func (s steps) plot(x chartAxis, heights [][]float64, k chartColors, isLog, fromZero bool) (*plot.Plot, bool) {
	y := newChartAxis(table.FromFloats(slices.Concat(heights...)).AsIntegers(), isLog)
	shown, _ := Chart{}.placeable(y)
	p := newPlot(x.column.Name, "")
	p.Add(plotterFunc(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, own := range slices.Backward(heights) {
			pen := solid(k.color(i), either[vg.Length](len(own) > 70, 0.7, 1))
			var line []vg.Point
			for step, height := range append(slices.Clone(own), math.NaN()) {
				if !y.isOffScale(height) {
					line = append(line, at((s.edges[step]+s.edges[step+1])/2, height))
				} else if line != nil {
					dashes := [2]bool{s.partial[0] && step == len(line), s.partial[1] && step == len(own)}
					drawLine(c, pen, line, dashes, len(own) <= 31)
					line = nil
				}
			}
		}
	}))
	if len(shown) == 0 {
		return p, false
	}
	x.fit(&p.X, s.edges[0], s.edges[len(s.edges)-1], 0)
	low, high := y.extent(shown)
	y.fit(&p.Y, either(fromZero && !isLog, 0, low), high, 0.03)
	return p, true
}

// drawLine may dash the first and the last piece, and may mark each point.
func drawLine(c draw.Canvas, pen draw.LineStyle, points []vg.Point, dashes [2]bool, marked bool) {
	for i := 0; i < len(points) && (marked || len(points) == 1); i++ {
		drawDisc(c, pen.Color, 1.3, points[i])
	}
	if dashes[0] && len(points) > 1 {
		c.StrokeLines(dashed(pen.Color, pen.Width), points[:2])
		points = points[1:]
	}
	if last := len(points) - 1; dashes[1] && last > 0 {
		c.StrokeLines(dashed(pen.Color, pen.Width), points[last-1:])
		points = points[:last]
	}
	if len(points) > 1 {
		c.StrokeLines(pen, points)
	}
}

func joinedNotes(a, b string) string { return a + either(a == "" || b == "", "", " ") + b }
