package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/table"
)

// ColorBy has histograms, scatters, boxes and bars coloured by a column, or by none for "". Numbers of more than nine
// values get a scale of colours in a scatter, and elsewhere a colour for each quartile.
func (f Frame) ColorBy(column string) Frame {
	if _, err := f.Head(0).ask(column); err != nil && column != "" {
		return f.failed(err)
	}
	f.color = column
	return f
}

// LogX gives charts a logarithmic x axis. They leave out values that are not positive, and say how many.
func (f Frame) LogX() Frame {
	f.chart.LogX = true
	return f
}

// LogY is [Frame.LogX] for the y axis. Boxes and bars have one axis of numbers, which either makes logarithmic.
func (f Frame) LogY() Frame {
	f.chart.LogY = true
	return f
}

// Bins gives histograms so many bins of equal width, from 1 to 1,000.
func (f Frame) Bins(n int) Frame {
	if n < 1 || n > 1000 {
		return f.failed(fmt.Errorf("a histogram has from 1 to 1,000 bins, and not %d", n))
	}
	f.chart.Bins = n
	return f
}

// Shares has histograms and bars give shares of each colour's rows, and not counts. Several graphs have that anyway.
func (f Frame) Shares() Frame {
	f.chart.Shares = true
	return f
}

// styled returns the frame's chart. Unless it can show a scale, its colours are classes.
func (f Frame) styled(hasScale bool) (figure.Chart, error) {
	chart := f.chart
	chart.Unit = string(f.unit)
	isByGraph := f.color == f.source
	if f.err != nil || f.color == "" || isByGraph && f.index(f.source) < 0 {
		return chart, f.err
	}
	v, err := f.ask(f.color)
	if err != nil {
		return chart, err
	}
	chart.Color = v.Column
	if !hasScale {
		chart.Color = classes(v.Column, figure.MostColors)
	}
	if isByGraph && slices.Equal(v.Levels, graphNames(f.graphs)) {
		chart.Graphs, chart.Shares = f.graphs, true
	}
	return chart, nil
}

// classes returns numbers or dates that have more than so many values by quartile, and any other column as it is.
// A class is named for its least and greatest values, and equal values are in one class.
func classes(c table.Column, most int) table.Column {
	if c.HoldsWords() {
		return c
	}
	groups := slices.DeleteFunc(table.Groups(c), func(rows []int) bool { return !c.Has(rows[0]) })
	if len(groups) <= most {
		return c
	}
	quartiles := table.Column{Name: c.Name, Kind: table.Category, Missing: c.Missing, Integers: make([]int64, c.Len())}
	var bounds []int // The first and last row of each class.
	total, below, last := num.Sum(mapped(groups, func(rows []int) int { return len(rows) })), 0, -1
	for _, rows := range groups {
		if quarter := 4 * below / total; quarter != last {
			bounds, last = append(bounds, rows[0], 0), quarter
		}
		bounds[len(bounds)-1] = rows[0]
		for _, row := range rows {
			quartiles.Integers[row] = int64(len(bounds)/2 - 1)
		}
		below += len(rows)
	}
	ends := c.Rows(bounds)
	if c.Kind == table.Date {
		ends = dates(ends.Floats(), c) // These are in order as text too.
	}
	text := speller(ends)
	for i := 0; i < len(bounds); i += 2 {
		quartiles.Levels = append(quartiles.Levels, either(bounds[i] == bounds[i+1], text(i), text(i)+" to "+text(i+1)))
	}
	return quartiles
}

// Histogram draws how many rows have values of each size. For text and booleans it is [Frame.Bars].
func (f Frame) Histogram(column string) figure.Figure {
	v, err := f.ask(column)
	if err != nil {
		return figure.Failed(err)
	}
	if v.HoldsWords() || v.Kind == table.Boolean {
		return f.Bars(column)
	}
	chart, err := f.styled(false)
	if err != nil {
		return figure.Failed(err)
	}
	return chart.Histogram(v.Column)
}

// Scatter draws a point for each row that has both values.
func (f Frame) Scatter(x, y string) figure.Figure {
	var axes []table.Column
	for _, text := range []string{x, y} {
		c, err := f.quantity(text)
		if err != nil {
			return figure.Failed(err)
		}
		axes = append(axes, c)
	}
	chart, err := f.styled(true)
	if err != nil {
		return figure.Failed(err)
	}
	return chart.Scatter(axes[0], axes[1])
}

// Boxes draws the quartiles of a column's numbers in each group of another: see [figure.Chart.Boxes].
// Numbers of more than 30 values are grouped by quartile.
func (f Frame) Boxes(column, by string) figure.Figure {
	values, err := f.quantity(column)
	if err != nil {
		return figure.Failed(err)
	}
	groups, err := f.ask(by)
	if err != nil {
		return figure.Failed(err)
	}
	chart, err := f.styled(false)
	if err != nil {
		return figure.Failed(err)
	}
	return chart.Boxes(values, classes(groups.Column, figure.MostGroups))
}

// Bars draws a bar for each value of a column. Its length is the number of rows, or else one summary of them, such as
// "mean(age)". Text is drawn from the longest bar down, and numbers of more than 30 values by quartile.
//
// The length may also be a column, if there is one row for each bar. The bars are then in the frame's order.
func (f Frame) Bars(column string, length ...string) figure.Figure {
	names, err := f.ask(column)
	if err != nil {
		return figure.Failed(err)
	}
	chart, err := f.styled(false)
	if err != nil {
		return figure.Failed(err)
	}
	if len(length) > 1 {
		return figure.Failed(errors.New("bars have one length"))
	}
	var lengths value
	if len(length) == 1 {
		if lengths, err = (scope{Frame: f}).ask(length[0]); err != nil {
			return figure.Failed(err)
		}
	}
	if lengths.per == perRow {
		return drawBars(chart, lengths.Column, names.Column)
	}
	keys := []table.Column{classes(names.Column, figure.MostGroups)}
	if chart.Color.Kind != "" {
		keys = append(keys, chart.Color)
	}
	bars, err := f.groupBy(keys...).Summarize(append(length, "count")[0]).Table()
	if err != nil {
		return figure.Failed(err)
	}
	if len(length) == 0 {
		bars.Columns[len(keys)] = counted(chart, bars.Columns[1:])
	}
	if names.HoldsWords() {
		bars = bars.Rows(longestFirst(bars.Columns[0], bars.Columns[len(keys)]))
	}
	if len(keys) == 2 {
		chart.Color = named(keys[1].Name, bars.Columns[1])
	}
	return drawBars(chart, bars.Columns[len(keys)], bars.Columns[0])
}

func drawBars(chart figure.Chart, lengths, names table.Column) figure.Figure {
	lengths, err := numeric(lengths)
	if err != nil {
		return figure.Failed(err)
	}
	return chart.Bars(lengths, names)
}

// counted names the last of some columns, which holds counts, or makes them shares of the colours before it.
func counted(chart figure.Chart, columns []table.Column) table.Column {
	last := len(columns) - 1
	if !chart.Shares {
		return named(chart.Counted(), columns[last])
	}
	counts := From(table.Table{Columns: []table.Column{named("n", columns[last])}})
	shares, _ := counts.groupBy(columns[:last]...).scope.askOfRows("n / sum(n)") // It is well formed.
	return named(chart.Counted(), shares.Column)
}

// longestFirst orders bars by the total length of those with their name.
func longestFirst(names, lengths table.Column) []int {
	bars := From(table.Table{Columns: []table.Column{named("n", lengths)}})
	totals, err := bars.groupBy(names).scope.askOfRows("sum(n)")
	if err != nil {
		return bars.rows // They will be refused when they are drawn.
	}
	return totals.Sorted(bars.rows, true)
}
