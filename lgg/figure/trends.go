package figure

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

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
	styles, styleOf := curveStyles(trends, trendName)
	var panels []panel
	panelOf := func(t result.Trend) string { return t.Parameter + "\n" + t.Metric.Key }
	for _, group := range result.GroupBy(trends, panelOf) {
		metric := group[0].Metric
		p := newPlot(parameterTitle(group[0]), metric.Heading())
		for _, t := range group {
			s := styleOf[t.Method]
			var means plotter.XYs
			for i, values := range t.Values {
				at := func(y float64) plotter.XY { return plotter.XY{X: t.Levels[i], Y: metric.Shown(y)} }
				means = append(means, at(stat.Mean(values, nil)))
				p.Add(s.line(0.5, at(slices.Min(values)), at(slices.Max(values))))
			}
			p.Add(s.line(1, means...), s.scatter(2, means...))
		}
		fitAxis(&p.X, true, 0)
		if metric.Aspect == result.Scalability && p.Y.Max < 8*p.Y.Min { // Costs are compared by ratio.
			p.Y.Min = 0
		}
		fitAxis(&p.Y, metric.Aspect == result.Scalability, math.Pow10(-metric.Decimals))
		panels = append(panels, panel{plot: p})
	}
	key := legend{styles: styles, note: either(len(trends[0].Values[0]) > 1, "Bars: range over seeds.", "")}
	return panelFigure("Trends in "+trends[0].Metric.Title, key, panels, 0.85)
}

func malformed(t result.Trend) bool {
	empty := func(v []float64) bool { return len(v) == 0 }
	return empty(t.Levels) || len(t.Levels) != len(t.Values) || slices.ContainsFunc(t.Values, empty)
}

func parameterTitle(t result.Trend) string { return strings.Replace(t.Parameter, "epsilon", "ε", 1) }

func trendName(t result.Trend) (method, title string) { return t.Method, t.Title }

// Slopes tabulates the exponent with which each metric grows, for each method: see [result.Trend.Slope].
func Slopes(trends ...result.Trend) Table {
	const caption = "Slope on logarithmic axes (95% interval); 1 is linear growth"
	return trendTable(caption, trends, func(t *Table, trend result.Trend) Cell {
		return t.valueCell(twoDecimals, trend.Slope())
	})
}

// Responses tabulates how each metric responds to each parameter: "fixed", or Spearman's correlation with it.
func Responses(trends ...result.Trend) Table {
	const caption = "Spearman's correlation with each parameter; 1 rises at every step, and -1 falls"
	return trendTable(caption, trends, func(t *Table, trend result.Trend) Cell {
		if trend.Fixed() {
			return Cell{Text: "fixed", Numeric: true}
		}
		return t.valueCell(twoDecimals, trend.Spearman())
	})
}

// trendTable has a row for each metric, and a column for each method and parameter.
func trendTable(caption string, trends []result.Trend, cell func(*Table, result.Trend) Cell) Table {
	if len(trends) == 0 {
		return Table{err: errNoTrend}
	}
	_, styleOf := curveStyles(trends, trendName)
	columns := result.GroupBy(trends, func(t result.Trend) string { return t.Method + "\n" + t.Parameter })
	oneParameter := len(result.GroupBy(trends, parameterTitle)) == 1
	corner := either(oneParameter, "Against "+strings.ToLower(parameterTitle(trends[0])), "Metric")
	t := Table{Caption: caption, Header: []string{corner}}
	for _, column := range columns {
		title := styleOf[column[0].Method].title
		if !oneParameter {
			title = either(len(styleOf) == 1, "", title+": ") + parameterTitle(column[0])
		}
		t.Header = append(t.Header, title)
	}
	for _, group := range result.GroupBy(trends, func(t result.Trend) string { return t.Metric.Key }) {
		metric := group[0].Metric
		row := []Cell{{Text: metric.Title}}
		for _, column := range columns {
			if i := slices.IndexFunc(column, func(t result.Trend) bool { return t.Metric.Key == metric.Key }); i >= 0 {
				row = append(row, cell(&t, column[i]))
			} else {
				row = append(row, Cell{Numeric: true})
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
