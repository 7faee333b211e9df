package figure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Metrics draws a panel for each ranked metric in rows, which must be about one
// graph. A marker is a method's mean over seeds and its bar their range. A
// dashed line is the original's value, and an arrow the better direction.
func Metrics(rows result.Rows) Figure {
	if err := checkOneGraph(rows); err != nil {
		return Figure{err: err}
	}
	methods := rows.Rivals()
	styles := stylesOf(methods)
	var strips []strip
	for _, metric := range rows.Metrics() {
		if metric.Goal != result.Unranked {
			strips = append(strips, metricStrip(rows, metric, methods, styles))
		}
	}
	if strips == nil || methods == nil {
		return failed("the results have no ranked metric of any generator")
	}
	legend := "Bars: range of " + prose.Count(len(rows.Seeds()), "seed") + "."
	if len(rows.Seeds()) == 1 {
		legend = "One seed."
	}
	if slices.Contains(rows.Methods(), result.Original) {
		legend += " Dashed: the original."
	}
	if slices.Contains(rows.Methods(), result.OtherData) {
		legend += " Dotted: other data."
	}
	return stripFigure(fmt.Sprintf("Measurements of the stand-ins for %s", rows[0].Graph), legend, styles, strips, 1.03*vg.Inch)
}

func checkOneGraph(rows result.Rows) error {
	if graphs := rows.Graphs(); len(graphs) != 1 {
		return fmt.Errorf("the results are about %s, and should be about one; Rows.Graph selects it", prose.Count(len(graphs), "graph"))
	}
	return nil
}

// goalMarks follow a metric's heading.
var goalMarks = map[result.Goal]string{result.Higher: " ↑", result.Lower: " ↓"}

func metricStrip(rows result.Rows, metric result.Metric, methods []string, styles []style) strip {
	s := strip{grid: true, low: math.Inf(1), high: math.Inf(-1)}
	s.axisLabel = either(metric.Goal == result.Lower, "← ", "") + metric.Heading() + either(metric.Goal == result.Higher, " →", "")
	summaries := map[string]result.Summary{}
	for _, method := range rows.Methods() {
		summaries[method] = rows.Summary(method, metric.Key)
		for _, value := range summaries[method].Values {
			s.low, s.high = min(s.low, metric.Shown(value)), max(s.high, metric.Shown(value))
		}
	}
	if s.low <= s.high {
		leastStep := math.Pow(10, -float64(metric.Decimals))
		if metric.Aspect == result.Scalability { // Costs are compared by ratio.
			s.low = 0
		}
		margin := max(0.08*(s.high-s.low), 1.1*leastStep-(s.high-s.low)/2)
		least := s.low
		s.low, s.high = s.low-margin, s.high+margin
		if least >= 0 {
			s.low = max(s.low, -0.06*s.high)
		}
		s.ticks = ticksAtLeast(leastStep, s.low, s.high)
	}
	s.draw = func(c draw.Canvas, x func(float64) vg.Length, y func(int) vg.Length) {
		at := func(value float64) vg.Length { return x(metric.Shown(value)) }
		for _, control := range []string{result.Original, result.OtherData} {
			if mean, ok := summaries[control].Mean.Float(); ok {
				c.StrokeLine2(controlLine(control), at(mean), c.Min.Y, at(mean), c.Max.Y)
			}
		}
		for row, method := range methods {
			summary := summaries[method]
			mean, ok := summary.Mean.Float()
			if !ok {
				missing := textStyle(tickSize, draw.XCenter, draw.YCenter)
				missing.Color = grey
				c.FillText(missing, vg.Point{X: c.Center().X, Y: y(row)}, "undefined")
				continue
			}
			bar := draw.LineStyle{Color: styles[row].color, Width: 1}
			c.StrokeLine2(bar, at(slices.Min(summary.Values)), y(row), at(slices.Max(summary.Values)), y(row))
			c.DrawGlyphNoClip(styles[row].glyph(2.5), vg.Point{X: at(mean), Y: y(row)})
		}
	}
	return s
}
