package rules

// Dates that follow each other closely, as a delivery follows its order. Two distributions and a correlation cannot
// hold gaps of days between dates that range over years, so the gaps get a distribution of their own.

import (
	"slices"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// gaps are a piecewise linear quantile function of the distance from a date to its bound, in days.
type gaps struct {
	Shares []float64 `json:"shares"`
	Days   []float64 `json:"days"`
}

func (g *gaps) valid() bool {
	return g == nil || len(g.Shares) > 1 && len(g.Shares) == len(g.Days) && slices.IsSorted(g.Shares) &&
		len(slices.Compact(slices.Clone(g.Shares))) == len(g.Shares) && slices.Min(g.Days) >= 0
}

// distances returns how far each row of c is on the allowed side of its limit, and the rows that have both in order
// of that.
func distances(c *column, rows []int, limits []float64, side int) (days []float64, sorted []int) {
	days = make([]float64, len(c.x))
	for _, row := range rows {
		if days[row] = float64(side) * (c.x[row] - limits[row]); !isBlank(days[row]) {
			sorted = append(sorted, row)
		}
	}
	return days, ascending(days, sorted)
}

// fitGaps gives gaps to the tightest order of each column of dates, if 99 in 100 are under a quarter of its range.
func (f fitter) fitGaps(m *Model) {
	isOfDates := func(r kept) bool { return r.Kind == rule.Order && r.OfDates }
	dated := &Model{Sequence: m.Sequence, Rules: slices.DeleteFunc(slices.Clone(m.Rules), func(r kept) bool {
		return !isOfDates(r)
	})}
	for _, c := range dated.enforcer(f.sheet, nil).sequence {
		isDefined := slices.ContainsFunc(m.Rules, func(r kept) bool { return r.Defines && r.Column == c.Name })
		if len(c.checks) == 0 || isDefined {
			continue
		}
		present := slices.DeleteFunc(table.AllRows(f.rows), func(row int) bool { return isBlank(c.x[row]) })
		values := pick(c.x, ascending(c.x, present))
		var tightest *check
		var fitted *gaps
		widest := (table.Quantile(values, 0.95) - table.Quantile(values, 0.05)) / 4
		for _, k := range c.checks {
			days, rows := distances(c, present, k.limits(c), k.side(c))
			if wide := table.Quantile(pick(days, rows), 0.99); wide < widest && 2*len(rows) > len(present) {
				tightest, fitted, widest = k, f.gapsOf(days, rows), wide
			}
		}
		if tightest != nil {
			i := slices.IndexFunc(m.Rules, func(r kept) bool {
				return isOfDates(r) && slices.Equal(r.Columns(), tightest.Columns())
			})
			m.Rules[i].Gaps = fitted
		}
	}
}

// gapsOf cuts rows in order of their gaps into runs of MinGroup people or more, and takes the mean of each. The
// MinGroup/2 widest leave no trace. It returns nil if there are under two runs.
func (f fitter) gapsOf(days []float64, rows []int) *gaps {
	const mostPoints = 100
	g, start := &gaps{}, len(rows)-f.MinGroup/2
	f.crowd.Clear()
	for i := start - 1; i >= 0; i-- {
		f.crowd.Add(rows[i])
		if f.crowd.Size() >= max(f.MinGroup, 2) && start-i >= len(rows)/mostPoints {
			g.Shares = append(g.Shares, float64(i+start)/float64(2*len(rows)))
			g.Days = append(g.Days, max(0, stat.Mean(pick(days, rows[i:start]), nil)))
			start = i
			f.crowd.Clear()
		}
	}
	if len(g.Shares) < 2 {
		return nil
	}
	slices.Reverse(g.Shares)
	slices.Reverse(g.Days)
	return g
}

// apply puts each row at a gap from its limit, the widest where the widest was drawn. It stays within the range that
// was drawn, if the limit allows, and a value as far off as a placeholder for no date stays.
func (g *gaps) apply(c *column, rows []int, limits []float64, side int, drawn span) {
	const farOff = 200 * 365
	var quantile interp.PiecewiseLinear
	_ = quantile.Fit(g.Shares, g.Days) // It never returns an error.
	days, rows := distances(c, rows, limits, side)
	for rank, row := range rows {
		x := limits[row] + float64(side)*quantile.Predict((float64(rank)+0.5)/float64(len(rows)))
		if days[row] < farOff {
			c.x[row] = c.round(min(max(x, min(drawn.least, limits[row])), max(drawn.most, limits[row])))
		}
	}
}
