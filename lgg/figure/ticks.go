package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// roundTicks labels two to five multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick { return ticksAtLeast(0, low, high) }

// wholeTicks is roundTicks for a count.
func wholeTicks(low, high float64) []plot.Tick { return ticksAtLeast(1, low, high) }

// ticksAtLeast is roundTicks with a least step.
func ticksAtLeast(leastStep, low, high float64) []plot.Tick {
	if ticks := ticksEvery(max((high-low)/4.5, leastStep), low, high); len(ticks) > 1 {
		return ticks
	}
	return ticksEvery(max((high-low)/5, leastStep), low, high) // One tick gives no scale.
}

// ticksEvery labels the multiples of the least round step that is at least rough.
func ticksEvery(rough, low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < rough*(1-1e-9) {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := math.Ceil(low/step - 1e-9); i*step <= high+step*1e-9 && len(ticks) < 10; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: tickLabel(i*step, step)})
	}
	return ticks
}

// tickLabel writes a multiple of step briefly.
func tickLabel(x, step float64) string {
	switch {
	case x == 0:
		return "0"
	case step >= 1e5 && math.Abs(x) >= 1e6:
		return strconv.FormatFloat(x/1e6, 'g', 6, 64) + "M"
	case step >= 1e3:
		return strconv.FormatFloat(x/1e3, 'g', 6, 64) + "k"
	case step < 1e-4*(1-1e-9) && math.Abs(x) < 1e-4:
		return strings.Replace(strconv.FormatFloat(x, 'g', 3, 64), "e-0", "e-", 1)
	}
	return prose.Number(x, max(0, int(math.Ceil(-math.Log10(step)-1e-9))))
}

// useLogScale makes an axis logarithmic over [low, high], which must be positive.
func useLogScale(axis *plot.Axis, low, high float64) {
	axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low, max(high, 2*low)
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		var ticks []plot.Tick
		for exponent := math.Floor(math.Log10(low)); math.Pow(10, exponent) <= high; exponent++ {
			for digit, power := 1.0, math.Pow(10, exponent); digit < 10; digit++ {
				tick := plot.Tick{Value: digit * power}
				if digit == 1 || high/low < 30 && (digit == 2 || digit == 5) {
					tick.Label = tickLabel(tick.Value, power)
				}
				if low <= tick.Value && tick.Value <= high {
					ticks = append(ticks, tick)
				}
			}
		}
		return ticks
	})
}

// useDecades is useLogScale for ranges of any length: it labels at most six powers of ten.
func useDecades(axis *plot.Axis, low, high float64) {
	useLogScale(axis, low, high)
	if high/low < 1e4 && low > 1e-4 {
		return
	}
	first, last := int(math.Ceil(math.Log10(low))), int(math.Floor(math.Log10(high)))
	var ticks plot.ConstantTicks
	for exponent, step := first, (last-first)/6+1; exponent <= last; exponent++ {
		tick := plot.Tick{Value: math.Pow10(exponent)}
		if exponent%step == 0 {
			isShort := -3 <= exponent && exponent <= either(last < 9, 8, 2) // From 0.001 to 100M.
			tick.Label = either(isShort, tickLabel(tick.Value, tick.Value), fmt.Sprint("1e", exponent))
		}
		ticks = append(ticks, tick)
	}
	axis.Tick.Marker = ticks
}

func ticksOf(axis plot.Axis) []plot.Tick { return axis.Tick.Marker.Ticks(axis.Min, axis.Max) }

// spacedOut returns the ticks in ascending order, without the labels that would crowd the one before.
// It allows each label the length of the longest, so that those of even ticks stay even.
func spacedOut(ticks []plot.Tick, at func(plot.Tick) vg.Length, length func(string) vg.Length) plot.ConstantTicks {
	ticks = slices.SortedFunc(slices.Values(ticks), func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	var longest vg.Length
	for _, tick := range ticks {
		longest = max(longest, length(tick.Label))
	}
	last := vg.Length(math.Inf(-1))
	for i, tick := range ticks {
		if tick.IsMinor() || at(tick)-last < longest+2.5 {
			ticks[i].Label = ""
		} else {
			last = at(tick)
		}
	}
	return ticks
}

// tickable returns how far the ticks of some data may reach. If the data stay on one side of -1, 0, 1 or 100,
// so do the ticks, since that is where correlations, counts, shares and percentages end.
func tickable(least, most float64) (low, high float64) {
	const slack = 1e-9
	low = either(least >= -slack, 0, either(least >= -1-slack, -1, math.Inf(-1)))
	high = either(most <= 1+slack, 1, either(most <= 100+slack, 100, math.Inf(1)))
	return low, high
}

// addMargin widens a linear axis at both ends, with no ticks at values that may be impossible.
func addMargin(axis *plot.Axis, margin float64) {
	least, most := tickable(axis.Min, axis.Max)
	ticker := axis.Tick.Marker
	axis.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		return ticker.Ticks(max(low, least), min(high, most))
	})
	axis.Min, axis.Max = axis.Min-margin, axis.Max+margin
}

// fitAxis leaves a margin around the data, and on a linear axis shows a few of the least steps.
func fitAxis(axis *plot.Axis, mayBeLog bool, leastStep float64) {
	if mayBeLog && axis.Min > 0 && axis.Max >= 8*axis.Min {
		useDecades(axis, axis.Min/1.2, axis.Max*1.2)
		return
	}
	addMargin(axis, cmp.Or(max(0.06*(axis.Max-axis.Min), 1.1*leastStep-(axis.Max-axis.Min)/2), 1))
}
