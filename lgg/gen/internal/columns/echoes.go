package columns

// A column may often equal another of its row, though not always: a first account opens on the day that its owner
// joined. A small tree says which rows do, and the column's own tree describes the others.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An echo gives some rows the value of a given column, or of one that is drawn earlier.
type echo struct {
	Of      string          `json:"of"`
	Splits  cart.Tree       `json:"splits,omitempty"`
	Chances packed[float64] `json:"chances"` // For each leaf, of the rows in which that column has a value.
}

// canEcho reports whether another column's values are of the same kind as this one's.
func (c *column) canEcho(other table.Column) bool {
	return c.Reference == nil && other.Kind == c.Kind
}

// translate returns another column's values as this one's numbers or levels. One that it cannot hold is absent.
func (c *column) translate(other table.Column) []float64 {
	values := slices.Repeat([]float64{absent}, other.Len())
	switch {
	case !c.canEcho(other):
	case c.DigitDates != nil:
		if dates, digits := readDigitDates(other); digits != nil {
			return numbersOf(dates)
		}
	case c.Curve != nil:
		return numbersOf(other)
	default:
		levels := map[string]int{}
		for level, name := range c.Levels.Values.Cells() {
			levels[name] = level
		}
		for row, name := range other.Cells() {
			if level, known := levels[name]; known && other.Has(row) {
				values[row] = float64(level)
			}
		}
	}
	return values
}

// echoed returns the one of some columns that this one equals most often beyond chance, if that is in a twentieth of
// the rows. Where chance gives much of it, as among a few levels, the column's own tree does as well.
func (c *column) echoed(o *observed, others []table.Column) (best table.Column, found bool) {
	const rowsTried, leastShare, leastRatio = 4000, 0.05, 4
	var rows []int
	for _, row := range sampleOf(len(o.values), rowsTried) {
		rows = append(rows, int(row))
	}
	most := max(leastShare*float64(len(rows)), leastEvidence)
	for _, other := range others {
		if !c.canEcho(other) {
			continue
		}
		values, equal, byChance := c.translate(other.Rows(rows)), 0.0, 0.0
		for i, row := range rows {
			equal += oneIf(o.values[row] == values[i])
			byChance += oneIf(o.values[row] == values[(i+len(rows)/2)%len(rows)])
		}
		if equal-byChance > most && equal > leastRatio*byChance {
			best, most, found = other, equal-byChance, true
		}
	}
	return best, found
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// fitEcho returns the column's echo, or nil, and which rows are equal.
func (c *column) fitEcho(
	ctx context.Context, o *observed, earlier []table.Column, features []cart.Feature, q quorum,
) (*echo, cart.Feature) {
	n := len(o.values)
	flags := cart.Feature{Codes: make([]uint8, n)}
	other, found := c.echoed(o, earlier)
	if !found {
		return nil, flags
	}
	values, classes := c.translate(other), make([]int32, n)
	var equal []int32
	for row, x := range values {
		if x == o.values[row] {
			equal, classes[row] = append(equal, int32(row)), 1
		}
	}
	rows := slices.DeleteFunc(sampleOf(n, treeRows), func(row int32) bool { return math.IsNaN(values[row]) })
	if !q.met(equal) || !q.met(rows) {
		return nil, flags
	}
	data := cart.Data{
		Features: features, Classes: classes, Targets: [][]float64{{0}, {1}},
		Least: max(q.k, len(rows)/mostLeaves), Enough: q.met,
	}
	e := &echo{Of: other.Name, Splits: data.Grow(ctx, rows)}
	e.Chances = make([]float64, len(e.Splits)+1)
	leaves, sizes := e.Splits.Leaves(features, n), make([]float64, len(e.Chances))
	for _, row := range rows {
		e.Chances[leaves[row]] += float64(classes[row])
		sizes[leaves[row]]++
	}
	for leaf, size := range sizes {
		e.Chances[leaf] = rounded(e.Chances[leaf] / size)
	}
	return e, levelFeature(classes, nil)
}

// fitEchoes is for a model that has no trees, and whose sequence is known. It takes the original's columns.
func (m *Model) fitEchoes(
	ctx context.Context, seen []*observed, shown table.Table, features []cart.Feature, f fitting,
) {
	earlier, features := slices.Clip(shown.Columns), slices.Clone(features)
	for i, doubt := range m.doubts(false) {
		features[i].Doubt = doubt
	}
	for _, i := range m.Sequence {
		c := &m.Columns[i]
		c.Echo, _ = c.fitEcho(ctx, seen[i], earlier, features, f.quorum)
		features = append(features, c.valueFeature(seen[i].values))
		if c.Reference == nil {
			earlier = append(earlier, f.table.Columns[i])
		}
	}
}

// valueFeature returns a column that has no tree as a predictor of later echoes.
func (c *column) valueFeature(values []float64) cart.Feature {
	if c.Curve == nil {
		return levelFeature(levelsOf(values), nil)
	}
	return cart.Feature{Codes: rankCodes(values, sortedSample(values)), Ordered: true}
}

// growApart grows a tree whose last feature flags the echoes. Those get a leaf of their own, so that the other rows are
// not drawn to equal that column too, unless either side has too few people.
func growApart(ctx context.Context, data cart.Data, rows []int32) cart.Tree {
	flag := len(data.Features) - 1
	sides := [2][]int32{}
	for _, row := range rows {
		side := data.Features[flag].Codes[row]
		sides[side] = append(sides[side], row)
	}
	if sides[0] == nil || sides[1] == nil || !data.Enough(sides[0]) || !data.Enough(sides[1]) {
		return data.Grow(ctx, rows)
	}
	return data.Grow(ctx, sides[0]).Below(flag)
}

// choose returns which rows take the other column's values. The echo may be nil, and then has no values.
func (e *echo) choose(values []float64, features []cart.Feature, n int, rng *rand.Rand) cart.Feature {
	flags := cart.Feature{Codes: make([]uint8, n)}
	if e == nil {
		return flags
	}
	for row, leaf := range e.Splits.Leaves(features, n) {
		if !math.IsNaN(values[row]) && rng.Float64() < e.Chances[leaf] {
			flags.Codes[row] = 1
		}
	}
	return flags
}

// echoedValues returns those of the column that c echoes, as its own, or nil if it has no echo. If that column is not
// there, they are all absent.
func (m *Model) echoedValues(c *column, drawn [][]float64, known table.Table, n int) []float64 {
	if c.Echo == nil {
		return nil
	}
	if other, err := known.Column(c.Echo.Of); err == nil {
		return c.translate(other)
	}
	for i, other := range m.Columns {
		if other.Name == c.Echo.Of && drawn[i] != nil && other.Use != table.AsLabel {
			return c.translate(other.column(slices.Clone(drawn[i]), nil, random.Seed(1)))
		}
	}
	return slices.Repeat([]float64{absent}, n)
}

// copyEchoes gives the flagged rows the other column's values.
func copyEchoes(values, echoed []float64, flags cart.Feature) {
	for row, x := range echoed {
		if flags.Codes[row] == 1 {
			values[row] = x
		}
	}
}

// placeEchoes gives a number's flagged rows the cells of the other column's values.
func (c *column) placeEchoes(cells []int32, echoed []float64, flags cart.Feature) {
	bins, quantiles := c.Tree.Bins, slices.Sorted(slices.Values(c.Curve.quantiles(1<<12)))
	for row, x := range echoed {
		if flags.Codes[row] == 1 {
			lo, hi := sort.SearchFloat64s(quantiles, x), sort.SearchFloat64s(quantiles, math.Nextafter(x, math.Inf(1)))
			bin := sort.SearchFloat64s(bins.Ends, float64(lo+hi)/float64(2*len(quantiles)))
			cells[row] = int32(2*bin + bins.half(x))
		}
	}
}

// valid checks an echo, which may be nil, that has so many predictors.
func (e *echo) valid(features int) bool {
	return e == nil || e.Splits.Valid(features) && len(e.Chances) == len(e.Splits)+1
}
