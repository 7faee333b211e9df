package figure

// This file draws when the rows of typed graphs happened.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A timedTable is that of a relation with times, or of a set of events.
type timedTable struct {
	name  string
	clock graph.Clock
	table table.Table
}

func timedTablesOf(g *graph.Graph) (tables []timedTable) {
	for _, s := range g.NodeSets() {
		tables = append(tables, timedTable{s.Name, s.Clock, s.Table})
	}
	for _, r := range g.Relations() {
		tables = append(tables, timedTable{r.Name, r.Clock, r.Table})
	}
	return slices.DeleteFunc(tables, func(t timedTable) bool { return t.clock.Column == "" })
}

// timedTables returns each timed table of the first graph, as every graph has it. An only one may be called anything.
func timedTables(graphs []*graph.Graph) (matched [][]timedTable, err error) {
	if len(graphs) == 0 || slices.Contains(graphs, nil) {
		return nil, noGraph.err
	}
	first := timedTablesOf(graphs[0])
	matched = make([][]timedTable, len(first))
	for _, g := range graphs {
		own := timedTablesOf(g)
		if len(own) == 0 {
			return nil, fmt.Errorf("%s has no times. Name their column with --time, or in its schema", g.Name())
		}
		for i, t := range first {
			j := graph.Counterpart(t.name, len(first), own, func(other timedTable) string { return other.name })
			if j < 0 || own[j].clock.Dated != t.clock.Dated {
				return nil, fmt.Errorf("%s has no times like those of %s in %s", g.Name(), t.name, graphs[0].Name())
			}
			matched[i] = append(matched[i], own[j])
		}
	}
	return matched, nil
}

// keyTo returns the legend of some graphs. One alone is in no need of it, or of the original's black.
func keyTo(graphs []*graph.Graph) (key legend, styles []style) {
	if len(graphs) == 1 {
		return legend{}, []style{{color: palette[0], marker: methodMarker{marker: noMarker}}}
	}
	return legend{styles: graphStyles(graphs)}, graphStyles(graphs)
}

// Activity draws the number of rows in each period, with a panel for each relation or node set that has times, and
// a line for each graph. [Chart.Lines] says how it chooses the period.
func Activity(graphs ...*graph.Graph) Figure {
	matched, err := timedTables(graphs)
	if err != nil {
		return Failed(err)
	}
	key, styles := keyTo(graphs)
	key.nodes = true
	var plots []*plot.Plot
	for _, tables := range matched {
		x, parts, steps, err := timeAxis(tables)
		if err != nil {
			return Failed(err)
		}
		heights := Chart{}.binHeights(x, steps.edges, parts)
		p, _ := steps.plot(x, heights, chartColors{legend: legend{styles: styles}}, false, true)
		p.Y.Label.Text = either(len(matched) > 1, tables[0].name+": rows", "Rows") + steps.per
		key.note = cmp.Or(key.note, steps.note())
		plots = append(plots, p)
	}
	size := func(room, _ vg.Length) vg.Point { return vg.Point{X: room, Y: 130} }
	drawCell := func(c draw.Canvas, i int, _ bool) { drawPlot(draw.Crop(c, 0, 0, 3, -2), *plots[i]) }
	return grid{len(plots), 100 * vg.Inch, key, size, drawCell}.figure("Rows over time in "+graphs[0].Name(), 5)
}

// timeAxis puts the times of like tables on one axis, and returns the rows that each has there.
func timeAxis(tables []timedTable) (x chartAxis, parts [][]int, s steps, err error) {
	clock := tables[0].clock
	var times []int64
	for _, t := range tables {
		before := len(times)
		times = append(times, t.clock.Times(t.table)...)
		times = slices.DeleteFunc(times, func(at int64) bool { return at == graph.NoTime })
		parts = append(parts, mapped(table.AllRows(len(times)-before), func(row int) int { return before + row }))
	}
	if len(times) == 0 {
		return x, nil, s, fmt.Errorf("no row of %s has a time", tables[0].name)
	}
	if clock.Dated {
		dates, _ := clock.Dates(tables[0].table)
		dates.Integers, dates.Missing = times, nil
		s, err = periodsOf(dates, table.AllRows(len(times)), "", min(200, len(times)/(3*len(tables))))
		return newChartAxis(dates, false), parts, s, err
	}
	first, last := slices.Min(times), slices.Max(times)
	period, bounds, err := stats.Period("").Cover(clock, first, last)
	unit, name := time.Second, clock.Column
	for _, length := range lengthsOfTime[:4] {
		if clock.Unit != 0 && (length.is == time.Second || last-first > 3*length.is.Microseconds()) {
			unit, name = length.is, fmt.Sprintf("%s, in %ss", clock.Column, length.name)
		}
	}
	inUnits := func(at int64) float64 { return float64(at) / float64(unit.Microseconds()) }
	numbers := table.FromFloats(mapped(times, inUnits))
	numbers.Name = name
	s = steps{edges: mapped(bounds, inUnits), per: " per " + string(period)}
	if period != "" && period[0] <= '9' {
		s.per += either(clock.Unit == 0, " steps", " s")
	}
	return newChartAxis(numbers, false), parts, s, err
}

var lengthsOfTime = []struct {
	name string
	is   time.Duration
}{
	{"second", time.Second}, {"minute", time.Minute}, {"hour", time.Hour}, {"day", 24 * time.Hour},
	{"month", 730*time.Hour + 30*time.Minute}, {"year", 8766 * time.Hour},
}

// HourByWeekday is [Chart.HourByWeekday], with a panel for each graph's relations and node sets that have dates.
func HourByWeekday(graphs ...*graph.Graph) Figure {
	matched, err := timedTables(graphs)
	if err != nil {
		return Failed(err)
	}
	var weeks []week
	var note string
	for _, tables := range matched {
		for i, t := range tables {
			if dates, isDated := t.clock.Dates(t.table); isDated {
				w := weekOf(dates, table.AllRows(dates.Len()))
				w.title = panelTitle(t.name, len(matched), graphs, i)
				own, _ := t.table.Column(dates.Name)
				weeks, note = append(weeks, w), cmp.Or(note, zoneNote(own))
			}
		}
	}
	if weeks == nil {
		return failed("the times of %s are not dates, and so have no hours or weekdays", graphs[0].Name())
	}
	return Chart{}.weekFigure(weeks, note)
}

// panelTitle names one of so many tables, and one of the graphs, where there are several.
func panelTitle(name string, tables int, graphs []*graph.Graph, i int) string {
	if len(graphs) == 1 {
		return name
	}
	return either(tables > 1, name+", ", "") + graphStyles(graphs)[i].title
}

// Gaps draws for each timed relation the share of its gaps that are at least each length, on logarithmic axes: those
// between a source's rows, those between a pair's, and the times that replies took. [stats.Relation] defines them.
func Gaps(graphs ...*graph.Graph) Figure {
	matched, err := matchRelations(graphs, "with times", graph.Relation.Timed)
	if err != nil {
		return Failed(err)
	}
	key, styles := keyTo(graphs)
	var panels []panel
	for _, m := range matched {
		for _, kind := range []struct {
			title string
			of    func(*stats.Relation) []float64
		}{
			{either(m.Directed, "Between a source's rows", "Between a node's rows"), (*stats.Relation).NodeGaps},
			{"Between a pair's rows", (*stats.Relation).PairGaps},
			{"Until a reply", (*stats.Relation).ReplyTimes},
		} {
			lists := m.sorted(kind.of)
			if len(lists[0]) == 0 || slices.Max(lists[0]) == 0 {
				continue
			}
			if slices.ContainsFunc(lists, func(gaps []float64) bool { return len(gaps) > 0 && gaps[0] == 0 }) {
				key.note = "A curve starts below 1 by its gaps of 0."
			}
			p := gapPlot(lists, styles, m.Clock)
			p.X.Label.Text = kind.title + either(m.Clock.Dated || m.Clock.Unit != 0, "", ", in steps")
			panels = append(panels, panel{either(len(matched) > 1, m.Name, ""), p})
		}
	}
	if panels == nil {
		return failed("no node of %s has rows at two times", graphs[0].Name())
	}
	return panelFigure("Gaps between the rows of "+graphs[0].Name(), key, panels, 0.85)
}

func gapPlot(lists [][]float64, styles []style, clock graph.Clock) *plot.Plot {
	p := survivalPlot("", lists, styles, true)
	p.Y.Label.Text = "Share of gaps at or above"
	least := math.Inf(1)
	for _, gaps := range lists {
		if i := slices.IndexFunc(gaps, func(gap float64) bool { return gap > 0 }); i >= 0 {
			least = min(least, gaps[i])
		}
	}
	useDecades(&p.X, max(p.X.Min, least/1.5), p.X.Max)
	var ticks plot.ConstantTicks
	for i, length := range lengthsOfTime {
		if at := length.is.Seconds(); p.X.Min <= at && at <= p.X.Max {
			ticks = append(ticks, plot.Tick{Value: at, Label: "1 " + []string{"s", "min", "h", "d", "mo", "y"}[i]})
		}
	}
	if clock.Dated || clock.Unit != 0 {
		for _, tick := range either(len(ticks) < 2, ticksOf(p.X), nil) { // So short a range has only seconds.
			ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value == tick.Value })
			ticks = append(ticks, plot.Tick{Value: tick.Value, Label: either(tick.IsMinor(), "", tick.Label+" s")})
		}
		p.X.Tick.Marker = ticks
	}
	return p
}
