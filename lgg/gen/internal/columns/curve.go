package columns

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A curve is a piecewise linear quantile function, constant beyond its first and last points.
type curve struct {
	Shares []float64 `json:"shares"` // Ascending, from 0 to 1.
	Values []float64 `json:"values"`

	// Values are multiples of Step, if it is not 0, and otherwise have so many decimals.
	Step     int64 `json:"step,omitempty"`
	Decimals int   `json:"decimals,omitempty"`
	// If this is not 0, they are instead the first days of periods of so many months.
	Months int `json:"months,omitempty"`

	// Clock says that they are times of day as digits, such as 1759, which is followed by 1800.
	Clock bool `json:"clock,omitempty"`

	Round *roundness `json:"round,omitempty"` // Of the values between two different points.
}

// absent stands for a missing number.
var absent = math.NaN()

// numbersOf returns a column's values as it stores them.
func numbersOf(c table.Column) []float64 {
	values := slices.Repeat([]float64{absent}, c.Len())
	for v := range values {
		if c.Has(v) && c.Kind == table.Real {
			values[v] = c.Reals[v]
		} else if c.Has(v) {
			values[v] = float64(c.Integers[v])
		}
	}
	return values
}

const (
	mostPoints = 200
	mostTies   = 50_000
	fewValues  = 32 // A column with no more is a scale, such as a rating.
)

// fitCurve describes the values of k people or more. A value that k people share is kept as it is. Every other point
// is a mean of k people's neighbouring values, except at the two ends and beside a wide gap, where it is that of their
// inner half. So the values of the k/2 least and the k/2 greatest, unless they are common, leave no trace.
func fitCurve(r ranked, kind table.Kind) *curve {
	sorted := r.values
	n, c, start := len(sorted), &curve{}, 0
	c.fitPrecision(sorted, kind)
	if c.fitScale(r) {
		return c
	}
	for end, least := 1, max(r.k, n/mostPoints, 2); end <= n; end++ {
		if end < n && (end-start < least || n-end < least || !c.hasGap(sorted[end-least:end+least]) ||
			!r.holds(start, end) || !r.holds(end, n)) {
			continue
		}
		shares, points := c.fitRun(r.part(start, end))
		if start > 0 || end < n { // Nothing is to be drawn from the gap.
			shares = slices.Concat([]float64{0}, shares, []float64{1})
			points = slices.Concat(points[:1], points, points[len(points)-1:])
		}
		for _, share := range shares {
			c.Shares = append(c.Shares, (float64(start)+share*float64(end-start))/float64(n))
		}
		c.Values = append(c.Values, points...)
		start = end
	}
	if kind != table.Date {
		c.Clock = c.Decimals == 0 && holdsClockTimes(sorted)
		c.Round = c.fitRoundness(r)
	}
	return c
}

// fitScale gives the curve only common values, if the column has few, with others between them that it does not take,
// and if nine rows in ten have a common one. Each rare value joins the next common one. It reports whether it did.
func (c *curve) fitScale(r ranked) bool {
	n, distinct, common := float64(len(r.values)), 0, 0
	var shares, values []float64
	for lo, hi := range r.runs {
		distinct++
		if distinct > fewValues {
			return false
		}
		if r.holds(lo, hi) {
			common += hi - lo
			shares, values = append(shares, float64(hi)/n, float64(hi)/n), append(values, r.values[lo], r.values[lo])
		}
	}
	possible := (r.values[len(r.values)-1]-r.values[0])/c.precision() + 1
	if float64(common) < 0.9*n || possible < float64(distinct)+0.5 {
		return false
	}
	c.Shares, c.Values = slices.Concat([]float64{0}, shares[:len(shares)-2], []float64{1}), values
	return true
}

// hasGap reports whether the two halves of some sorted values lie far further apart than
// they are wide, as real dates and the 9999-12-31 that stands for no end do.
func (c *curve) hasGap(sorted []float64) bool {
	middle := len(sorted) / 2
	gap := sorted[middle] - sorted[middle-1]
	return gap > 10*(sorted[len(sorted)-1]-sorted[0]-gap+c.precision())
}

// flattens reports whether the curve has one value, where those that it was fitted to have several.
func (c *curve) flattens(values []float64) bool {
	isOther := func(x float64) bool { return x != c.Values[0] && !math.IsNaN(x) }
	return !slices.ContainsFunc(c.Values, isOther) && slices.ContainsFunc(values, isOther)
}

func (c *curve) precision() float64 { return max(float64(c.Step), math.Pow10(-c.Decimals)) }

// fitRun returns the points of a curve for some values with no wide gap. Those that are too few for a bin take the
// common value above them, unless there is room below it for k others, over which they are then spread.
func (c *curve) fitRun(r ranked) (shares, values []float64) {
	n := len(r.values)
	add := func(rank, value float64) {
		shares = append(shares, rank/float64(n))
		values = append(values, value)
	}
	trim := r.k / 2
	if r.reach(0, 1, r.k+1) == n {
		trim = (r.k - 1) / 2
	}
	first, last := r.reach(0, 1, trim+1), r.reach(n-1, -1, trim+1)
	first, last = min(first, last), max(first, last)
	bins := r.bins(n/mostPoints, n/mostTies)
	if i := len(bins) - 1; i > 0 && !bins[i].Tied && !bins[i-1].Tied { // The last point lies as far out as the first.
		bins[i].Lo = r.reach(n-1, -1, r.k)
		bins[i-1].Hi = bins[i].Lo
	}
	for _, bin := range bins {
		if !bin.Tied {
			from := max(bin.Lo, first)
			place, mean := r.part(from, min(bin.Hi, last+1)).centre()
			add(float64(from)+place, mean)
			continue
		}
		if len(values) > 0 && bin.Mode-values[len(values)-1] > float64(max(r.k, fewValues))*c.precision() {
			bin.Lo = sort.SearchFloat64s(r.values, bin.Mode)
		}
		add(float64(bin.Lo), bin.Mode)
		add(float64(bin.Hi), bin.Mode)
	}
	return shares, values
}

// centre returns the mean place and the mean of one value for each person, so that nobody's many rows decide it.
func (r ranked) centre() (place, mean float64) {
	var places, values []float64
	r.crowd.Clear()
	for i, row := range r.rows {
		r.crowd.Add(int(row))
		if r.crowd.Size() > len(values) {
			places, values = append(places, float64(i)+0.5), append(values, r.values[i])
		}
	}
	return stat.Mean(places, nil), min(max(stat.Mean(values, nil), values[0]), values[len(values)-1])
}

// fitPrecision finds how finely the values are given: in whole days, thousands or cents.
func (c *curve) fitPrecision(sorted []float64, kind table.Kind) {
	for i, x := range sorted {
		if i > 0 && x == sorted[i-1] {
			continue
		}
		if kind == table.Real {
			_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
			c.Decimals = max(c.Decimals, len(decimals))
			continue
		}
		for rest := int64(min(math.Abs(x), largestWhole)); rest != 0; {
			c.Step, rest = rest, c.Step%rest
		}
	}
	if kind != table.Real {
		c.Step = max(1, c.Step)
	}
}

// largestWhole is the largest float64 that an int64 can hold.
const largestWhole = 1<<63 - 1024

// round returns the nearest value of the column's precision.
func (c *curve) round(x float64) float64 {
	if c.Months > 0 {
		start, next := rule.PeriodStart(x, c.Months, 0), rule.PeriodStart(x, c.Months, 1)
		return map[bool]float64{true: start, false: next}[x-start < next-x]
	}
	if step := c.precision(); c.Clock && math.Mod(math.Round(x/step)*step, 100) >= 60 {
		return math.Ceil(x/100) * 100
	}
	if c.Step > 0 {
		return max(-largestWhole, min(math.Round(x/float64(c.Step))*float64(c.Step), largestWhole))
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', c.Decimals, 64), 64)
	return x + 0 // Not -0.
}

// between returns the value a share t of the way from low to high.
func (c *curve) between(low, high, t float64) float64 {
	if !c.Clock {
		return (1-t)*low + t*high
	}
	inMinutes := func(x float64) float64 { return 60*math.Floor(x/100) + min(math.Mod(x, 100), 60) }
	minutes := (1-t)*inMinutes(low) + t*inMinutes(high)
	return 100*math.Floor(minutes/60) + math.Mod(minutes, 60)
}

// quantiles returns n values at even quantiles. They ascend, except where they are rounded on purpose.
func (c *curve) quantiles(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		share := (float64(i) + 0.5) / float64(n)
		switch next := sort.SearchFloat64s(c.Shares, share); next {
		case 0:
			values[i] = c.Values[0]
		case len(c.Shares):
			values[i] = c.Values[next-1]
		default:
			low, high := c.Values[next-1], c.Values[next]
			t := (share - c.Shares[next-1]) / (c.Shares[next] - c.Shares[next-1])
			values[i] = min(max(c.between(low, high, t), low), high)
			x := c.Round.apply(values[i], i, share)
			if low < high && x >= c.Values[0] && x <= c.Values[len(c.Values)-1] {
				values[i] = x
			}
		}
		values[i] = c.round(values[i])
	}
	return values
}
