package stats

import "github.com/lgg-go/lggbench/lgg/graph"

// Cover returns the bounds of the periods that cover two times of a clock, as an [Activity] has them. It also returns
// the period, which it chooses if p is empty.
func (p Period) Cover(c graph.Clock, first, last int64) (Period, []int64, error) {
	if p == "" {
		p = usualPeriod(c, first, last)
	}
	bounds, err := p.bounds(c, first, last, mostPeriods)
	return p, bounds, err
}
