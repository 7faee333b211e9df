package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// nodeColumns returns each graph's column of that name, which is empty for a graph that lacks it.
// If none has it, "degree" names the degrees.
func nodeColumns(name string, graphs []*graph.Graph) ([]table.Column, error) {
	var names []string
	var model table.Column
	columns := make([]table.Column, len(graphs))
	for i, g := range slices.Backward(graphs) {
		for _, c := range NodeColumns(g) {
			names = append(names, c.Name)
			if c.Name == name {
				columns[i] = c.Of(g)
				model = columns[i]
			}
		}
	}
	if model.Name == "" && name != "degree" {
		names = append(names, "degree")
		slices.Sort(names)
		return nil, prose.Unknown("column", name, slices.Compact(names))
	}
	for i, g := range graphs {
		c := columns[i]
		if model.Name == "" {
			c = table.Column{Name: name, Kind: table.Integer, Integers: make([]int64, g.NumNodes())}
			for v := range c.Integers {
				c.Integers[v] = int64(g.Degree(v))
			}
		} else if c.Kind == "" {
			c = model.Rows(slices.Repeat([]int{-1}, g.NumNodes()))
		}
		columns[i] = c
	}
	return columns, nil
}

// areNumbers reports whether the columns all hold numbers, or all hold dates.
func areNumbers(columns []table.Column) bool {
	return !slices.ContainsFunc(columns, func(c table.Column) bool {
		if columns[0].Kind == table.Date {
			return c.Kind != table.Date
		}
		return c.Kind != table.Integer && c.Kind != table.Real
	})
}

func numberAt(c table.Column, row int) (float64, bool) {
	x, ok := c.Number(row)
	return x, ok && !unplottable(x)
}

// A Sizing sizes the nodes of several graphs on one scale.
type Sizing struct {
	Of   [][]float64 // Each graph's nodes' radii, as multiples of the usual one.
	Note string      // What they mean.
}

// NewSizing makes a node's area grow evenly with a column of numbers or dates, or with "degree". A node without a
// value is smallest. If the name is empty, all are alike.
func NewSizing(name string, graphs ...*graph.Graph) (Sizing, error) {
	var z Sizing
	most := 0
	for _, g := range graphs {
		z.Of, most = append(z.Of, slices.Repeat([]float64{1}, g.NumNodes())), max(most, g.NumNodes())
	}
	if name == "" {
		return z, nil
	}
	columns, err := nodeColumns(name, graphs)
	if err != nil {
		return Sizing{}, err
	}
	scale := newNumberScale(columns)
	if !areNumbers(columns) || scale.low > scale.high {
		return Sizing{}, fmt.Errorf("the column %s does not hold numbers or dates to size nodes by", prose.Quote(name))
	}
	const smallest = 0.6
	largest := either(scale.isLog, max(2, math.Pow(float64(most), 0.2)), 2) // Where few are large, they have room.
	scale.isLog = false
	for i, c := range columns {
		for v := range z.Of[i] {
			z.Of[i][v] = smallest
			if x, ok := numberAt(c, v); ok {
				z.Of[i][v] = math.Sqrt(smallest*smallest + scale.at(x)*(largest*largest-smallest*smallest))
			}
		}
	}
	z.Note = fmt.Sprintf("Size: %s, from %s to %s.", name, scale.spell(scale.low), scale.spell(scale.high))
	return z, nil
}

// A numberScale maps a range to that from 0 to 1. It is logarithmic if a few large values would else take most of it.
type numberScale struct {
	low, high float64
	isLog     bool
	shift     float64 // What is added before the logarithm, so that 0 has one.
	kind      table.Kind
	offset    int // Of a date's zone, in seconds east of UTC.
}

func newNumberScale(columns []table.Column) numberScale {
	s := numberScale{low: math.Inf(1), high: math.Inf(-1), kind: columns[0].Kind}
	if columns[0].Notation != nil {
		s.offset = columns[0].Notation.Offset
	}
	var positive []float64
	for _, c := range columns {
		s.kind = either(c.Kind == s.kind, s.kind, table.Real)
		for v := range c.Len() {
			x, ok := numberAt(c, v)
			if !ok {
				continue
			}
			s.low, s.high = min(s.low, x), max(s.high, x)
			if x > 0 {
				positive = append(positive, x)
			}
		}
	}
	slices.Sort(positive)
	if s.kind != table.Date && s.low >= 0 && len(positive) > 0 && s.high > 20*positive[len(positive)/2] {
		s.isLog, s.shift = true, either(s.low == 0, positive[0], 0)
	}
	return s
}

func (s numberScale) at(x float64) float64 {
	switch {
	case s.low == s.high:
		return 0.5
	case s.isLog:
		bottom := math.Log(s.low + s.shift)
		return (math.Log(x+s.shift) - bottom) / (math.Log(s.high+s.shift) - bottom)
	}
	return (x - s.low) / (s.high - s.low)
}

func (s numberScale) ticks() (ticks []plot.Tick) {
	switch {
	case s.low > s.high:
		return nil
	case s.kind == table.Date || s.low == s.high:
		for _, end := range slices.Compact([]float64{s.low, s.high}) {
			ticks = append(ticks, plot.Tick{Value: end, Label: s.spell(end)})
		}
	case s.isLog:
		var axis plot.Axis
		useDecades(&axis, s.low+s.shift, s.high)
		ticks = slices.DeleteFunc(ticksOf(axis), plot.Tick.IsMinor)
		if s.low == 0 {
			ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return s.at(t.Value) < 0.08 })
			ticks = slices.Insert(ticks, 0, plot.Tick{Label: "0"})
		}
	default:
		ticks = ticksAtLeast(either(s.kind == table.Integer, 1.0, 0), s.low, s.high)
	}
	for i, tick := range ticks {
		ticks[i].Value = max(0, min(s.at(tick.Value), 1))
	}
	return ticks
}

// spell writes a value briefly.
func (s numberScale) spell(x float64) string {
	switch {
	case s.kind == table.Date:
		const day = 24 * 60 * 60
		form := either(s.high-s.low < 3, "2006-01-02 15:04", time.DateOnly)
		return time.Unix(int64(math.Round(x*day))+int64(s.offset), 0).UTC().Format(form)
	case s.kind == table.Integer || math.Abs(x) >= 1000:
		return prose.Number(x, 0)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
