package figure

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/result"
)

var errNoTrend = errors.New("there is no trend: no size or numeric option varies")

// Trends draws a panel for each metric and parameter, with a curve for each method. A marker is
// a mean over seeds, and its bar their range. An axis that spans a factor of 8 or more is
// logarithmic if it is a parameter's or a cost's, and all on it is positive.
func Trends(trends ...result.Trend) Figure {
	if len(trends) == 0 || slices.ContainsFunc(trends, malformed) {
		return Figure{err: errNoTrend}
	}
	methods, styles := trendStyles(trends)
	var panels []panel
	for _, group := range groupTrends(trends, func(t result.Trend) string { return t.Parameter + "\n" + t.Metric.Key }) {
		metric := group[0].Metric
		p := newPlot(parameterTitle(group[0]), metric.Heading())
		for _, t := range group {
			s, line := styles[slices.Index(methods, t.Method)], &plotter.Line{}
			for i, values := range t.Values {
				at := func(y float64) plotter.XY { return plotter.XY{X: t.Levels[i], Y: metric.Shown(y)} }
				line.XYs = append(line.XYs, at(stat.Mean(values, nil)))
				p.Add(&plotter.Line{XYs: plotter.XYs{at(slices.Min(values)), at(slices.Max(values))}, LineStyle: draw.LineStyle{Color: s.color, Width: 0.5}})
			}
			line.LineStyle = draw.LineStyle{Color: s.color, Width: 1}
			p.Add(line, &plotter.Scatter{XYs: line.XYs, GlyphStyle: s.glyph(2)})
		}
		fitAxis(&p.X, true, 0)
		if metric.Aspect == result.Scalability && p.Y.Max < 8*p.Y.Min { // Costs are compared by ratio.
			p.Y.Min = 0
		}
		fitAxis(&p.Y, metric.Aspect == result.Scalability, math.Pow10(-metric.Decimals))
		panels = append(panels, panel{plot: p})
	}
	return panelFigure("Trends in "+trends[0].Metric.Title, curveKey{styles, either(len(trends[0].Values[0]) > 1, "Bars: range over seeds.", "")}, panels, 0.85)
}

func malformed(t result.Trend) bool {
	return len(t.Levels) == 0 || len(t.Levels) != len(t.Values) || slices.ContainsFunc(t.Values, func(v []float64) bool { return len(v) == 0 })
}

func parameterTitle(t result.Trend) string { return strings.Replace(t.Parameter, "epsilon", "ε", 1) }

func groupTrends(trends []result.Trend, key func(result.Trend) string) (groups [][]result.Trend) {
	for _, t := range trends {
		if i := slices.IndexFunc(groups, func(g []result.Trend) bool { return key(g[0]) == key(t) }); i >= 0 {
			groups[i] = append(groups[i], t)
		} else {
			groups = append(groups, []result.Trend{t})
		}
	}
	return groups
}

func trendStyles(trends []result.Trend) (methods []string, styles []style) {
	var titled result.Rows
	for _, group := range groupTrends(trends, func(t result.Trend) string { return t.Method }) {
		methods, titled = append(methods, group[0].Method), append(titled, result.Row{Method: group[0].Method, Title: group[0].Title})
	}
	return methods, rowStyles(titled, methods)
}

// Slopes tabulates the exponent with which each metric grows, for each method: see [result.Trend.Slope].
func Slopes(trends ...result.Trend) Table {
	t := trendTable(trends, func(t *Table, trend result.Trend) Cell { return t.valueCell(result.Metric{Decimals: 2}, trend.Slope()) })
	t.Caption = "Slope on logarithmic axes (95% interval); 1 is linear growth"
	return t
}

// Responses tabulates how each metric answers each parameter: "fixed", or Spearman's correlation with it.
func Responses(trends ...result.Trend) Table {
	t := trendTable(trends, func(t *Table, trend result.Trend) Cell {
		if trend.Fixed() {
			return Cell{Text: "fixed", Numeric: true}
		}
		return t.valueCell(result.Metric{Decimals: 2}, trend.Spearman())
	})
	t.Caption = "Spearman's correlation with each parameter; 1 rises at every step, and -1 falls"
	return t
}

// trendTable has a row for each metric, and a column for each method and parameter.
func trendTable(trends []result.Trend, cell func(*Table, result.Trend) Cell) Table {
	if len(trends) == 0 {
		return Table{err: errNoTrend}
	}
	methods, styles := trendStyles(trends)
	columns := groupTrends(trends, func(t result.Trend) string { return t.Method + "\n" + t.Parameter })
	oneParameter := len(groupTrends(trends, parameterTitle)) == 1
	t := Table{Header: []string{either(oneParameter, "Against "+strings.ToLower(parameterTitle(trends[0])), "Metric")}}
	for _, column := range columns {
		title, parameter := styles[slices.Index(methods, column[0].Method)].title, parameterTitle(column[0])
		t.Header = append(t.Header, either(oneParameter, title, either(len(methods) == 1, parameter, title+": "+parameter)))
	}
	for _, group := range groupTrends(trends, func(t result.Trend) string { return t.Metric.Key }) {
		row := []Cell{{Text: group[0].Metric.Title}}
		for _, column := range columns {
			if i := slices.IndexFunc(column, func(t result.Trend) bool { return t.Metric.Key == group[0].Metric.Key }); i >= 0 {
				row = append(row, cell(&t, column[i]))
			} else {
				row = append(row, Cell{Numeric: true})
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
