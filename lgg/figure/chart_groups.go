package figure

// This file has the charts with a row for each group.

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A lane is the part of a group's row that one colour has.
type lane struct {
	rows        []int
	y, halfWide float64
	color       color.Color
}

// lanes gives each colour its own part of every group's row, unless no group has two.
func (k chartColors) lanes(groups [][]int) (lanes []lane, perRow int) {
	var colors, groupOf []int
	for i, rows := range groups {
		for j, part := range k.split(rows) {
			if part != nil {
				lanes = append(lanes, lane{rows: part, color: k.color(j)})
				colors, groupOf = append(colors, j), append(groupOf, i)
			}
		}
	}
	perRow = either(len(lanes) == len(groups), 1, k.count())
	pitch := 0.8 / float64(perRow)
	for i := range lanes {
		lanes[i].y = 0.4 - float64(groupOf[i]) - pitch*(0.5+float64(colors[i]%perRow))
		lanes[i].halfWide = 0.42 * pitch
	}
	return lanes, perRow
}

// groupFigure names the rows of a plot, and is as high as they need.
func groupFigure(caption string, key legend, p *plot.Plot, names []string, perRow int) Figure {
	p.Y.Min, p.Y.Max, p.Y.Tick.Length = 0.5-float64(len(names)), 0.5, 0
	size := func(room, _ vg.Length) vg.Point {
		return vg.Point{X: room, Y: 34 + max(30, vg.Length(len(names)*max(12, 3+6*perRow)))}
	}
	drawCell := func(c draw.Canvas, _ int, _ bool) {
		named := *p
		var ticks plot.ConstantTicks
		for i, name := range names {
			ticks = append(ticks, plot.Tick{Value: float64(-i), Label: smallRight.shorten(name, 0.35*c.Size().X)})
		}
		named.Y.Tick.Marker = ticks
		drawPlot(draw.Crop(c, 0, -4, 3, 0), named)
	}
	return grid{1, vg.Inch, key, size, drawCell}.figure(caption, Column)
}

// Boxes draws a box for the values in each group, from the first quartile to the third, with a line at the median.
// Whiskers reach the farthest values within 1.5 boxes' lengths, and dots are the values beyond.
// It draws the [MostGroups] largest groups, and gives their sizes.
//
// Reference: Tukey, Exploratory Data Analysis, 1977.
func (ch Chart) Boxes(values, by table.Column) Figure {
	if err := ch.check(values, by); err != nil {
		return Failed(err)
	}
	x := newChartAxis(values, ch.LogX || ch.LogY)
	rows, note := ch.placeable(x)
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	groups, others := largestGroups(groupsAmong(by, rows), MostGroups)
	rows = slices.Concat(groups...)
	k := ch.colors(rows, by.Len())
	k.note = note + either(len(others) == 0, "", " Left out: "+prose.Count(len(others), "smaller group")+".")
	p := newPlot(values.Name, by.Name)
	lanes, perRow := k.lanes(groups)
	for _, l := range lanes {
		p.Add(l.box(num.Pick(x.values, l.rows, 0)))
	}
	low, high := x.extent(rows)
	x.fit(&p.X, low, high, 0.03)
	var names []string
	for _, members := range groups {
		name := smallRight.shorten(groupName(by, members[0]), 0.65*vg.Inch)
		names = append(names, fmt.Sprintf("%s (%s)", name, prose.Number(float64(len(members)), 0)))
	}
	return groupFigure("Boxes of "+values.Name+" by "+by.Name, k.legend, p, names, perRow)
}

// fiveNumbers returns the ends of the whiskers, with the quartiles between them, for ascending values.
func fiveNumbers(sorted []float64) [5]float64 {
	first, third := table.Quantile(sorted, 0.25), table.Quantile(sorted, 0.75)
	reach := 1.5 * (third - first)
	low := sorted[sort.SearchFloat64s(sorted, first-reach)]
	high := sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i] > third+reach })-1]
	return [5]float64{min(low, first), first, table.Quantile(sorted, 0.5), third, max(high, third)}
}

func (l lane) box(values []float64) plotterFunc {
	slices.Sort(values)
	five := fiveNumbers(values)
	return func(c draw.Canvas, at func(x, y float64) vg.Point) {
		pen := solid(darker(l.color), 0.6)
		c.StrokeLines(pen, []vg.Point{at(five[0], l.y), at(five[1], l.y)},
			[]vg.Point{at(five[3], l.y), at(five[4], l.y)})
		box := vg.Rectangle{Min: at(five[1], l.y-l.halfWide), Max: at(five[3], l.y+l.halfWide)}
		fill(c, box, translucent(l.color, 0.45))
		c.SetLineStyle(pen)
		c.Stroke(box.Path())
		median := at(five[2], l.y).X
		c.StrokeLine2(solid(ink, 1), median, box.Min.Y, median, box.Max.Y)
		last := vg.Length(math.Inf(-1))
		for _, x := range values {
			if five[0] <= x && x <= five[4] {
				continue
			}
			if dot := at(x, l.y); dot.X-last >= 1 { // Nearer ones would not show.
				drawDisc(c, l.color, 0.8, dot)
				last = dot.X
			}
		}
	}
}

// Bars draws a bar for each row, in their order. Those with one name share a row, and need different colours.
// It draws the first [MostGroups] names.
func (ch Chart) Bars(lengths, names table.Column) Figure {
	if err := ch.check(lengths, names); err != nil {
		return Failed(err)
	}
	x := newChartAxis(lengths, ch.LogX || ch.LogY)
	rows, note := Chart{Unit: "bar"}.placeable(x)
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	groups := groupsAmong(names, rows)
	slices.SortFunc(groups, func(a, b []int) int { return a[0] - b[0] })
	if len(groups) > MostGroups {
		note += " Left out: " + prose.Count(len(groups)-MostGroups, "more value") + " of " + names.Name + "."
		groups = groups[:MostGroups]
	}
	rows = slices.Concat(groups...)
	k := ch.colors(rows, names.Len())
	k.note = note
	low, high := x.extent(rows)
	base := either(x.isLog, low/2, 0)
	p := newPlot(lengths.Name, names.Name)
	lanes, perRow := k.lanes(groups)
	for _, l := range lanes {
		if len(l.rows) > 1 {
			return failed("several rows would share the bar %s; sum them up, as by mean(%s)",
				prose.Quote(groupName(names, l.rows[0])), lengths.Name)
		}
		p.Add(plotterFunc(func(c draw.Canvas, at func(x, y float64) vg.Point) {
			fill(c, vg.Rectangle{Min: at(base, l.y-l.halfWide), Max: at(x.values[l.rows[0]], l.y+l.halfWide)}, l.color)
		}))
	}
	x.fit(&p.X, min(low, base), max(high, base), 0)
	var titles []string
	for _, members := range groups {
		titles = append(titles, groupName(names, members[0]))
	}
	return groupFigure("Bars of "+lengths.Name+" by "+names.Name, k.legend, p, titles, perRow)
}
