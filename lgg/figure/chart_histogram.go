package figure

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot/plotter"

	"github.com/lgg-go/lggbench/lgg/table"
)

// Histogram draws how many rows have values of each size, with an outline for each colour. A bin holds its lower
// edge, and the last one its upper edge too. By default there are up to about 70, of a round width, and each holds as
// many whole numbers as any other; on a logarithmic axis those of whole numbers double in width.
func (ch Chart) Histogram(c table.Column) Figure {
	if err := ch.check(c); err != nil {
		return Failed(err)
	}
	x := newChartAxis(c, ch.LogX)
	rows, note := ch.placeable(x)
	if len(rows) == 0 {
		return ch.nothingToDraw(note)
	}
	edges := ch.binEdges(x, rows)
	rows, _ = ch.placeable(chartAxis{values: x.values}) // Shares are also of those that a logarithm leaves out.
	k := ch.colors(rows, c.Len())
	k.note = note
	heights := ch.binHeights(x, edges, k.split(rows))
	shown := slices.DeleteFunc(slices.Concat(heights...), func(height float64) bool { return height == 0 })
	floor := either(ch.LogY, slices.Min(shown)/2, 0)
	p := newPlot(c.Name, ch.Counted())
	for i, own := range heights {
		outline := &plotter.Line{XYs: plotter.XYs{{X: edges[0], Y: floor}}, LineStyle: solid(k.color(i), 0.8)}
		for bin, height := range own {
			height = max(height, floor)
			outline.XYs = append(outline.XYs, plotter.XY{X: edges[bin], Y: height},
				plotter.XY{X: edges[bin+1], Y: height})
		}
		outline.XYs = append(outline.XYs, plotter.XY{X: edges[len(own)], Y: floor})
		outline.FillColor = translucent(k.color(i), either(k.count() == 1, 0.45, 0.3/float64(k.count())))
		p.Add(outline)
	}
	x.fit(&p.X, edges[0], edges[len(edges)-1], 0.02)
	counts := chartAxis{column: table.Column{Kind: either(ch.Shares, table.Real, table.Integer)}, isLog: ch.LogY}
	counts.fit(&p.Y, floor, slices.Max(shown)*either(ch.LogY, 1.3, 1.04), 0)
	return plotFigure("Histogram of "+c.Name, k.legend, p, Column, 0.68)
}

// binHeights returns the count or share in each bin, for each part of the rows.
func (ch Chart) binHeights(x chartAxis, edges []float64, parts [][]int) (heights [][]float64) {
	inner := edges[1 : len(edges)-1]
	for _, rows := range parts {
		own := make([]float64, len(edges)-1)
		for _, row := range rows {
			if value := x.values[row]; !x.isOffScale(value) {
				own[sort.Search(len(inner), func(i int) bool { return inner[i] > value })]++
			}
		}
		for bin := 0; bin < len(own) && ch.Shares; bin++ {
			own[bin] /= float64(len(rows))
		}
		heights = append(heights, own)
	}
	return heights
}

// binEdges takes about 2∛n bins, by Rice's rule.
func (ch Chart) binEdges(x chartAxis, rows []int) []float64 {
	low, high := x.extent(rows)
	isWhole := !slices.ContainsFunc(rows, func(row int) bool { return x.values[row] != math.Trunc(x.values[row]) })
	bins := max(5, min(2*math.Cbrt(float64(len(rows))), 45))
	edges := func(bins int, edge func(i float64) float64) (all []float64) {
		for i := range bins + 1 {
			all = append(all, edge(float64(i)))
		}
		return all
	}
	switch {
	case x.isLog && (isWhole && ch.Bins <= 0 || areAlike(low, high)):
		_, first := math.Frexp(low)
		_, last := math.Frexp(high)
		return edges(last-first+1, func(i float64) float64 { return math.Ldexp(0.5, first+int(i)) })
	case x.isLog:
		n := either(ch.Bins > 0, ch.Bins, int(bins))
		return edges(n, func(i float64) float64 { return math.Pow(low, 1-i/float64(n)) * math.Pow(high, i/float64(n)) })
	case areAlike(low, high):
		half := max(0.5, math.Abs(low)/1e9)
		return []float64{low - half, high + half}
	case ch.Bins > 0:
		return edges(ch.Bins, func(i float64) float64 { return low + i*((high-low)/float64(ch.Bins)) })
	}
	exponent := int(math.Round(3 * math.Log10((high-low)/bins))) // Widths go 1, 2, 5, 10.
	if isWhole {
		exponent = max(0, exponent)
	}
	decade := int(math.Floor(float64(exponent) / 3))
	factor := []float64{1, 2, 5}[exponent-3*decade]
	// To divide gives 0.3 exactly, where 3 × 0.1 does not.
	multiple := func(i float64) float64 {
		return either(decade < 0, i*factor/math.Pow10(-decade), i*factor*math.Pow10(decade))
	}
	first, last := math.Floor(low/multiple(1)), math.Floor(high/multiple(1))
	shift := either(isWhole, 0.5, 0)
	return edges(int(last-first)+1, func(i float64) float64 { return multiple(first+i) - shift })
}
