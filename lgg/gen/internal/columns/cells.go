package columns

// The leaves of a tree count cells, and never values. A category's cells are its levels. A number has two for each bin
// of its ranks: for the values that are not round, and for those that are. The last cell is for missing values.

import (
	"math"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A binning cuts a curve into bins of k people. A common value has its own.
type binning struct {
	Ends []float64 `json:"ends"`           // Shares of the values, ascending to 1.
	Unit float64   `json:"unit,omitempty"` // A round value is a multiple of it.
}

// fitBinning returns each of n rows' cells too.
func (c *curve) fitBinning(r ranked, n int) (b *binning, cells []int32) {
	b = &binning{}
	bins := r.bins(len(r.values)/lastCode, len(r.values)/2000)
	units := c.units()
	shares := c.roundShares(r, units)
	for j, share := range shares {
		if len(bins) > fewValues && share >= 0.03 && share <= 0.97 && (b.Unit == 0 || share > 0.8*shares[j-1]) {
			b.Unit = units[j]
		} else if b.Unit > 0 {
			break
		}
	}
	cells = slices.Repeat([]int32{int32(2 * len(bins))}, n)
	for i, bin := range bins {
		b.Ends = append(b.Ends, float64(bin.Hi)/float64(len(r.values)))
		for at := bin.Lo; at < bin.Hi; at++ {
			cells[r.rows[at]] = int32(2*i + b.half(r.values[at]))
		}
	}
	return b, cells
}

// half returns 1 for a round value, and otherwise 0.
func (b *binning) half(x float64) int {
	if b.Unit > 0 && isMultiple(x, b.Unit) {
		return 1
	}
	return 0
}

// bounds returns the shares at which a bin starts and ends.
func (b *binning) bounds(bin int) (start, end float64) {
	if bin > 0 {
		start = b.Ends[bin-1]
	}
	return start, b.Ends[bin]
}

func (b *binning) valid() bool {
	return len(b.Ends) > 0 && slices.IsSorted(b.Ends) && b.Ends[0] >= 0 && b.Ends[len(b.Ends)-1] == 1
}

// missingCell returns the last.
func (c *column) missingCell() int32 {
	if c.Curve != nil {
		return int32(2 * len(c.Tree.Bins.Ends))
	}
	return int32(len(c.Levels.Counts))
}

// levelCells returns the cells of some values among so many levels.
func levelCells(values []float64, levels int) []int32 {
	cells := levelsOf(values)
	for row, level := range cells {
		if level < 0 {
			cells[row] = int32(levels)
		}
	}
	return cells
}

// hasOrder reports whether the column's cells have one. Two levels do.
func (c *column) hasOrder() bool { return c.Curve != nil || len(c.Levels.Counts) == 2 }

// rankOf returns the middle rank of a cell that has an order, from 0 to 1.
func (c *column) rankOf(cell int32) float64 {
	if c.Curve == nil {
		return float64(cell)
	}
	start, end := c.Tree.Bins.bounds(int(cell / 2))
	return (start + end) / 2
}

// feature returns the column as a predictor of later ones.
func (c *column) feature(cells []int32) cart.Feature {
	codes := slices.Repeat([]int32{-1}, int(c.missingCell())+1)
	for cell := range c.missingCell() {
		codes[cell] = cell
		if c.hasOrder() {
			codes[cell] = int32(codeOf(c.rankOf(cell)))
		}
	}
	f := levelFeature(cells, codes)
	f.Ordered = c.hasOrder()
	return f
}

// targets returns what a tree is to predict of each cell. For a number that is its rank, its distance from the middle,
// and whether it is missing or round. For a few levels it is their indicators, whose sum of squares is Gini's impurity.
// For more it is a random projection of those.
func (c *column) targets() [][]float64 {
	const projected = 8
	targets, rng := make([][]float64, c.missingCell()+1), random.Seed(1).For("projection").Rand()
	for cell := range targets {
		switch {
		case c.Curve != nil && cell == len(targets)-1:
			targets[cell] = []float64{0, 0, 1, 0}
		case c.Curve != nil:
			rank := c.rankOf(int32(cell)) - 0.5
			targets[cell] = []float64{rank, rank * rank, 0, float64(cell%2) / 5}
		case len(targets) <= projected:
			targets[cell] = make([]float64, len(targets))
			targets[cell][cell] = 1
		default:
			for range projected {
				targets[cell] = append(targets[cell], rng.NormFloat64())
			}
			standardize(targets[cell], 1)
		}
	}
	return targets
}

// A spot is a place among a column's values.
type spot struct {
	cell   int32
	within float32 // From 0 to 1.
}

// pools returns the values of each cell, enough for n rows. A cell with none takes those of one nearby.
func (c *column) pools(n int) [][]float64 {
	pools := make([][]float64, c.missingCell()+1)
	pools[c.missingCell()] = []float64{absent}
	if c.Curve == nil {
		for level := range c.missingCell() {
			pools[level] = []float64{float64(level)}
		}
		return pools
	}
	bins, values := c.Tree.Bins, c.Curve.quantiles(max(n, 1<<15))
	place := func(share float64) int { return int(math.Round(share * float64(len(values)))) }
	for bin := range bins.Ends {
		start, end := bins.bounds(bin)
		lo := min(place(start), len(values)-1)
		for _, x := range values[lo:max(place(end), lo+1)] {
			pools[2*bin+bins.half(x)] = append(pools[2*bin+bins.half(x)], x)
		}
	}
	own := slices.Clone(pools[:c.missingCell()])
	for cell := range own {
		for _, near := range []int{cell, cell - 2, cell + 2, cell - 4, cell + 4, cell ^ 1} {
			if near >= 0 && near < len(own) && pools[cell] == nil {
				pools[cell] = own[near]
			}
		}
	}
	return pools
}

func valuesOf(spots []spot, pools [][]float64) []float64 {
	values := make([]float64, len(spots))
	for row, s := range spots {
		pool := pools[s.cell]
		values[row] = pool[min(int(s.within*float32(len(pool))), len(pool)-1)]
	}
	return values
}

// mostStray is the Kolmogorov-Smirnov distance from its curve that a column may have. Within it, a value that its
// predictors fix, as a route does its distance, stays as it is.
const mostStray = 0.02

// even moves the spots to their own ranks, if they stray too far from the curve. Equal ones stay equal.
func (b *binning) even(spots []spot) {
	before := make([]float64, len(b.Ends)+2) // The spots in the bins below each.
	for _, s := range spots {
		before[s.cell/2+1]++
	}
	for bin := range b.Ends {
		before[bin+1] += before[bin]
	}
	present, stray := before[len(b.Ends)], 0.0
	for bin, end := range b.Ends {
		stray = max(stray, math.Abs(before[bin+1]-end*present))
	}
	for row := 0; row < len(spots) && stray > mostStray*present+1; row++ {
		if s, bin := &spots[row], int(spots[row].cell/2); bin < len(b.Ends) {
			share := (before[bin] + float64(s.within)*(before[bin+1]-before[bin])) / present
			bin = min(sort.SearchFloat64s(b.Ends, share), len(b.Ends)-1)
			start, end := b.bounds(bin)
			*s = spot{int32(2*bin) + s.cell%2, float32((share - start) / max(end-start, 1e-12))}
		}
	}
}
