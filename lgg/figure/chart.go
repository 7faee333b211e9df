package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// The most colours, and rows of boxes or bars, that a [Chart] tells apart.
const (
	MostColors = 9
	MostGroups = 30
)

// A Chart says how to draw columns of equal length. Package frame has the short way to each of its figures.
// They leave out the rows that they cannot place, and say how many those are.
type Chart struct {
	Color  table.Column   // Its values have a colour each, if it is given.
	Graphs []*graph.Graph // Those that Color's levels name, if they do. They keep their usual colours.
	Unit   string         // What a row is. The default is "row".

	LogX, LogY bool
	Bins       int  // Of a histogram. The default suits the values.
	Shares     bool // Whether a histogram gives shares of each colour's rows, and not counts.

	Period stats.Period // Of lines through dates. The default suits them.
}

// Failed returns a figure whose Save and Render return an error.
func Failed(err error) Figure { return Figure{err: err} }

func (ch Chart) unit() string { return cmp.Or(ch.Unit, "row") }

// Counted returns the label of an axis of counts or shares.
func (ch Chart) Counted() string {
	return either(ch.Shares, "Share of ", "Number of ") + ch.unit() + "s"
}

// check refuses columns that are malformed, or of different lengths.
func (ch Chart) check(columns ...table.Column) error {
	if ch.Color.Kind != "" {
		columns = append(columns, ch.Color)
	}
	for _, c := range columns {
		c.Name = cmp.Or(c.Name, "without a name")
		if err := (table.Table{Columns: []table.Column{c}}).Check(columns[0].Len()); err != nil {
			return err
		}
	}
	return nil
}

// placeable returns the rows in which every axis has a value that it can show, and a note on the others.
func (ch Chart) placeable(axes ...chartAxis) (rows []int, note string) {
	var missing, offScale int
	rows = make([]int, 0, len(axes[0].values))
	for row := range axes[0].values {
		isMissing, isOffScale := false, false
		for i := range axes {
			x := axes[i].values[row]
			isMissing = isMissing || math.IsNaN(x)
			isOffScale = isOffScale || axes[i].isOffScale(x)
		}
		switch {
		case isMissing:
			missing++
		case isOffScale:
			offScale++
		default:
			rows = append(rows, row)
		}
	}
	var parts []string
	if missing > 0 {
		parts = append(parts, prose.Count(missing, ch.unit())+" without a value")
	}
	if offScale > 0 {
		isLog := slices.ContainsFunc(axes, func(a chartAxis) bool { return a.isLog })
		parts = append(parts, prose.Count(offScale, ch.unit())+either(isLog, " at or below 0", " beyond 1e150"))
	}
	return rows, either(parts == nil, "", "Not drawn: "+prose.Joined(parts)+".")
}

func (ch Chart) nothingToDraw(note string) Figure {
	return failed("%s", strings.TrimSpace("there is no "+ch.unit()+" to draw"+either(note == "", "", ". ")+note))
}

// A chartAxis is a column's numbers on a scale. Dates are days, and never logarithmic.
type chartAxis struct {
	column table.Column
	values []float64
	isLog  bool
}

func newChartAxis(c table.Column, isLog bool) chartAxis {
	return chartAxis{c, c.Floats(), isLog && c.Kind != table.Date}
}

// isOffScale also holds for values so far out that their ratios would overflow.
func (a *chartAxis) isOffScale(x float64) bool {
	return !(math.Abs(x) < 1e150) || a.isLog && x < 1e-150
}

func (a *chartAxis) extent(rows []int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		low, high = min(low, a.values[row]), max(high, a.values[row])
	}
	return low, high
}

// areAlike reports whether the ends of a range are too near for an axis to part them.
func areAlike(low, high float64) bool { return high-low <= 1e-12*math.Abs(low)+1e-150 }

// fit has an axis show a range, and a share of that more at both ends.
func (a *chartAxis) fit(axis *plot.Axis, low, high, margin float64) {
	if a.isLog {
		factor := math.Pow(max(high/low, 2), margin)
		useDecades(axis, low/factor, high*factor)
		return
	}
	axis.Min, axis.Max = low, high
	extra := either(areAlike(low, high), max(1, math.Abs(low)/10), margin*(high-low))
	if a.column.Kind == table.Date && low == high {
		extra = 1
	}
	switch a.column.Kind {
	case table.Date:
		axis.Min, axis.Max = low-extra, high+extra
		axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
			return dateTicks(low, high, a.column.Notation)
		})
		return
	case table.Integer, table.Boolean:
		axis.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	addMargin(axis, extra)
	if high < 1e4 { // Years among them, which are not written 2k or 2,020.
		ticker := axis.Tick.Marker
		axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
			ticks := ticker.Ticks(low, high)
			for i := range ticks {
				ticks[i].Label = strings.ReplaceAll(ticks[i].Label, ",", "")
			}
			return ticks
		})
	}
}

// dateTicks labels the starts of years, months, days, hours or minutes, between two days since 1970.
func dateTicks(low, high float64, notation *table.Notation) (ticks []plot.Tick) {
	const secondsPerDay, daysPerMonth = 24 * 60 * 60, 365.2425 / 12
	var offset float64
	if notation != nil {
		offset = float64(notation.Offset) / secondsPerDay
	}
	add := func(t time.Time, layout string) {
		if x := float64(t.Unix())/secondsPerDay - offset; low <= x && x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: t.Format(layout)})
		}
	}
	step := func(rough float64, steps ...float64) float64 {
		return steps[min(len(steps)-1, sort.SearchFloat64s(steps, rough))]
	}
	switch days := high - low; {
	case days > 1000:
		for _, year := range wholeTicks(1970+low/365.2425, 1970+high/365.2425) {
			add(time.Date(int(math.Round(year.Value)), 1, 1, 0, 0, 0, 0, time.UTC), "2006")
		}
	case days > 70:
		months := step(days/daysPerMonth/4, 1, 2, 3, 6, 12)
		for month := months * math.Floor(low/daysPerMonth/months); month <= high/daysPerMonth+1; month += months {
			add(time.Date(1970, time.Month(1+month), 1, 0, 0, 0, 0, time.UTC), "2006-01")
		}
	default:
		seconds := step(days*secondsPerDay/3.5, 1, 5, 15, 60, 300, 900, 3600, 3*3600, 6*3600, 12*3600,
			secondsPerDay, 2*secondsPerDay, 7*secondsPerDay, 14*secondsPerDay, 21*secondsPerDay)
		layout := either(seconds >= secondsPerDay, time.DateOnly, either(seconds >= 60, "2 Jan 15:04", time.TimeOnly))
		first := math.Floor((low + offset) * secondsPerDay / seconds)
		for i := range 8 {
			add(time.Unix(int64((first+float64(i))*seconds), 0).UTC(), layout)
		}
	}
	return ticks
}

// A chartColors gives each row one of a legend's styles.
type chartColors struct {
	legend
	of []uint8
}

// colors gives the commonest values among some rows a colour each. A category of few levels has those
// of its levels, so that a value keeps its colour when others are left out.
func (ch Chart) colors(rows []int, size int) chartColors {
	k := chartColors{legend{nodes: true}, make([]uint8, size)}
	c := ch.Color
	if c.Kind == "" {
		return k
	}
	groups := groupsAmong(c, rows)
	var lacking []int
	if last := groups[len(groups)-1]; !c.Has(last[0]) {
		groups, lacking = groups[:len(groups)-1], last
	}
	add := func(title string, paint color.Color, rows []int) {
		for _, row := range rows {
			k.of[row] = uint8(len(k.styles))
		}
		if len(rows) > 0 {
			k.styles = append(k.styles, style{title: title, color: paint})
		}
	}
	isByGraph := len(ch.Graphs) > 0 && len(ch.Graphs) == len(c.Levels) && len(c.Levels) < math.MaxUint8
	if isByGraph {
		slices.SortFunc(groups, func(a, b []int) int { return cmp.Compare(c.Integers[a[0]], c.Integers[b[0]]) })
	}
	kept, others := largestGroups(groups, either(isByGraph, len(groups), MostColors))
	for i, members := range kept {
		title := smallRight.shorten(c.Cell(members[0]), 1.3*vg.Inch)
		var paint color.Color = classPalette[i%MostColors]
		if isByGraph {
			title, paint = c.Cell(members[0]), graphStyles(ch.Graphs)[c.Integers[members[0]]].color
		} else if c.Levels != nil && len(c.Levels) <= MostColors {
			paint = classPalette[c.Integers[members[0]]]
		}
		for _, spare := range slices.Concat(ownPalette, palette) { // Two copies by one method must differ.
			if slices.ContainsFunc(k.styles, func(s style) bool { return s.color == paint }) {
				paint = spare
			}
		}
		add(either(i == 0 && !isByGraph, c.Name+": ", "")+title, paint, members)
	}
	add(prose.Count(len(others), "other"), otherClass, slices.Concat(others...))
	add("missing", grey, lacking)
	return k
}

func (k chartColors) count() int { return max(1, len(k.styles)) }

func (k chartColors) color(i int) color.Color {
	if k.styles == nil {
		return palette[0]
	}
	return k.styles[i].color
}

// split returns those of some rows that have each colour.
func (k chartColors) split(rows []int) [][]int {
	parts := make([][]int, k.count())
	for _, row := range rows {
		parts[k.of[row]] = append(parts[k.of[row]], row)
	}
	return parts
}

// groupsAmong is [table.Groups] for some of a column's rows.
func groupsAmong(c table.Column, rows []int) [][]int {
	groups := table.Groups(c.Rows(rows))
	for _, members := range groups {
		for i, place := range members {
			members[i] = rows[place]
		}
	}
	return groups
}

// largestGroups parts so many of the largest groups, in their order, from the others.
func largestGroups(groups [][]int, most int) (kept, others [][]int) {
	bySize := sortedIndices(len(groups), func(a, b int) int { return len(groups[b]) - len(groups[a]) })
	most = min(most, len(groups))
	slices.Sort(bySize[:most])
	all := num.Pick(groups, bySize, nil)
	return all[:most], all[most:]
}

func groupName(c table.Column, row int) string { return either(c.Has(row), c.Cell(row), "missing") }

func translucent(paint color.Color, opacity float64) color.NRGBA {
	faded := color.NRGBAModel.Convert(paint).(color.NRGBA)
	faded.A = uint8(255 * opacity)
	return faded
}

// A plotterFunc draws within a plot's axes, given where on the page a pair of values lies.
type plotterFunc func(c draw.Canvas, at func(x, y float64) vg.Point)

// Plot implements plot.Plotter.
func (f plotterFunc) Plot(c draw.Canvas, p *plot.Plot) {
	across, up := p.Transforms(&c)
	f(c, func(x, y float64) vg.Point { return vg.Point{X: across(x), Y: up(y)} })
}
