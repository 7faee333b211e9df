package figure

import (
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// HourByWeekday shades each hour of the week by its number of rows, in the dates' own zone, and leaves one without
// any white. Each colour has a panel, which shows shares of its own rows.
func (ch Chart) HourByWeekday(dates table.Column) Figure {
	if err := ch.check(dates); err != nil {
		return Failed(err)
	}
	if dates.Kind != table.Date {
		return failed("%s holds no dates, and so has no hours or weekdays", prose.Quote(dates.Name))
	}
	rows, note := ch.placeable(newChartAxis(dates, false))
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	k := ch.colors(rows, dates.Len())
	weeks := mapped(k.split(rows), func(rows []int) week { return weekOf(dates, rows) })
	for i, s := range k.styles {
		weeks[i].title = either(i == 0 || ch.Graphs != nil, "", ch.Color.Name+": ") + s.title
	}
	return ch.weekFigure(weeks, joinedNotes(note, zoneNote(dates)))
}

// zoneNote says so if a column's times are in UTC: as numbers, or as dates that name that zone.
func zoneNote(c table.Column) string {
	isUTC := c.Kind != table.Date || strings.Contains(c.Layout, "Z") && offsetOf(c) == 0
	return either(isUTC, "Hours are in UTC.", "")
}

const hoursPerWeek = 7 * 24

// A week has the rows in each hour from Monday's first.
type week struct {
	title   string
	rows    [hoursPerWeek]int
	hasHour bool // Whether any date has a time of day.
}

func weekOf(dates table.Column, rows []int) (w week) {
	zone := dates.Zone()
	for _, row := range rows {
		if dates.Has(row) {
			at := time.UnixMicro(dates.Integers[row]).In(zone)
			w.rows[int(at.Weekday()+6)%7*24+at.Hour()]++
			w.hasHour = w.hasHour || at.Hour()+at.Minute()+at.Second() > 0
		}
	}
	return w
}

func (ch Chart) weekFigure(weeks []week, note string) Figure {
	if !slices.ContainsFunc(weeks, func(w week) bool { return w.hasHour }) {
		return failed("the dates have no time of day; a frame's Bars(\"weekday(x)\") counts their weekdays")
	}
	ch.Shares = ch.Shares || len(weeks) > 1
	shades := mapped(weeks, func(w week) []float64 {
		total := either(ch.Shares, max(1, num.Sum(w.rows[:])), 1)
		return mapped(w.rows[:], func(rows int) float64 { return float64(rows) / float64(total) })
	})
	most := slices.Max(slices.Concat(shades...))
	const side, foot = 19, 24
	head := either[vg.Length](len(weeks) > 1, titleHeight, 2)
	size := func(room, columns vg.Length) vg.Point {
		return vg.Point{X: room / columns, Y: head + foot + 7*max(9, min(12, (room/columns-side)/24))}
	}
	drawCell := func(c draw.Canvas, i int, _ bool) {
		cells := draw.Crop(c, side, -5, foot, -head)
		labelAbove.fit(c, cells.Center().X, cells.Max.Y+2, either(len(weeks) > 1, weeks[i].title, ""), cells.Size().X)
		drawWeek(cells, func(hour int) color.Color {
			return either[color.Color](shades[i][hour] == 0, color.White, pointShade(shades[i][hour]/most))
		})
	}
	inches := either[vg.Length](len(weeks) == 1, Column, Page)
	f := grid{len(weeks), 2.2 * vg.Inch, legend{note: note}, size, drawCell}.figure("Rows by hour and weekday", inches)
	axis := chartAxis{column: table.Column{Kind: either(ch.Shares, table.Real, table.Integer)}}
	return f.aboveScale(shadeScale(ch.Counted(), axis, 0, most))
}

// drawWeek fills c with the cells, and writes the days to its left and the hours below it.
func drawWeek(c draw.Canvas, paint func(hour int) color.Color) {
	width, height := c.Size().X/24, c.Size().Y/7
	for day, name := range strings.Fields("Mon Tue Wed Thu Fri Sat Sun") {
		top := c.Max.Y - vg.Length(day)*height
		smallLeft.write(c, c.Min.X-2, top-height/2, name)
		for hour := range 24 {
			const overlap = 0.5 // Under the next cells, or a viewer would show the seams.
			left := c.Min.X + vg.Length(hour)*width
			cell := rectangle(left, max(c.Min.Y, top-height-overlap), min(c.Max.X, left+width+overlap), top)
			fill(c, cell, paint(24*day+hour))
		}
	}
	for hour := 0; hour <= 24; hour += 6 {
		x := c.Min.X + vg.Length(hour)*width
		stroke(c, ink, x, c.Min.Y, x, c.Min.Y-2)
		newText(tickSize, draw.XCenter, draw.YTop).write(c, x, c.Min.Y-2.5, strconv.Itoa(hour))
	}
	labelBelow.write(c, c.Center().X, c.Min.Y-11, "Hour")
	c.SetLineStyle(solid(ink, 0.5))
	c.Stroke(c.Path())
}
