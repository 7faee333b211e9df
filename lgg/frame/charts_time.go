package frame

import (
	"errors"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Every gives [Frame.Lines] its period: "minute", "hour", "day", "week", "month" or "year".
func (f Frame) Every(period stats.Period) Frame {
	f.chart.Period = period
	return f
}

// Lines draws the number of rows in each period of a column of dates, or else one summary of them, such as
// "sum(amount)". Each colour has a line. It also takes numbers, such as "hour(sent)": see [figure.Chart.Lines].
func (f Frame) Lines(column string, height ...string) figure.Figure {
	across, err := f.quantity(column)
	if err != nil {
		return figure.Failed(err)
	}
	chart, err := f.styled(false)
	if err != nil {
		return figure.Failed(err)
	}
	if len(height) == 0 {
		return chart.Lines(across, nil)
	}
	if len(height) > 1 {
		return figure.Failed(errors.New("a line has one height"))
	}
	return chart.Lines(across, func(groups [][]int) (table.Column, error) {
		name, expression := splitName(height[0])
		v, err := scope{Frame: f, grouped: true, groups: groups}.summarize(expression)
		if err != nil {
			return v.Column, err
		}
		return numeric(named(name, v.Column))
	})
}

// HourByWeekday shades each hour of the week by its number of rows, with a panel for each colour.
func (f Frame) HourByWeekday(column string) figure.Figure {
	dates, err := f.ask(column)
	if err != nil {
		return figure.Failed(err)
	}
	chart, err := f.styled(false)
	if err != nil {
		return figure.Failed(err)
	}
	return chart.HourByWeekday(dates.Column)
}
