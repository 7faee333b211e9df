package mosaic

// Nothing here sees the graph: it turns the noisy answers of [Private] into a model.

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// setEdges overwrites the noisy counts with [num.NormSub]. Cutting off the
// negative ones alone would invent edges between all tiles.
func (c *contents) setEdges(counts []int) {
	num.NormSub(counts)
	for r := range c.Tiles {
		row, size := make([]int, len(c.Tiles)), c.Tiles[r].Kinds.total()
		row[r] = min(counts[r*(r+1)/2+r], int(pairsOf(size)))
		for s := r + 1; s < len(row); s++ {
			row[s] = min(counts[s*(s+1)/2+r], size*c.Tiles[s].Kinds.total())
		}
		c.Tiles[r].Edges = newTally(row)
	}
}

// setBands turns the noisy counts of [degreeCounts] into bands, which all tiles share. The top
// band starts at the last count that stands clear of the noise.
func (c *contents) setBands(counts []int, noise float64, n int) {
	starts, atLeast := bandStarts(n-1), append([]int{n}, descending(counts, n)...)
	top := 0
	for top+1 < len(atLeast) && float64(atLeast[top+1]) >= max(1, min(3*noise, float64(n)/2)) {
		top++
	}
	sizes := slices.Clone(atLeast[:top+1])
	for i, from := range starts[:top] {
		width := float64(starts[i+1] - from)
		sizes[i] -= atLeast[i+1]
		c.Bands = append(c.Bands, band{From: from, Mean: round(float64(from) + 0.45*(width-1)), Deviation: round(math.Sqrt((width*width - 1) / 12))})
	}
	c.Bands = append(c.Bands, band{From: starts[top]})
	for i := range c.Tiles {
		c.Tiles[i].Bands = newTally(sizes)
	}
}

// setHubs gives the top band its mean, and the deviation of an exponential tail.
func (c *contents) setHubs(beyond, n int) {
	top, sizes := &c.Bands[len(c.Bands)-1], c.Tiles[0].Bands
	excess := min(float64(max(0, beyond))/float64(sizes[len(sizes)-1].count), float64(n-1-top.From))
	top.Mean, top.Deviation = min(round(float64(top.From)+excess), float64(n-1)), math.Floor(excess)
}

// shareTriangles deals so many triangles to the tiles, in proportion to the edges that end in them.
func (c *contents) shareTriangles(triangles float64, n int) {
	ends, total := make([]float64, len(c.Tiles)), 0.0
	for r, t := range c.Tiles {
		for _, e := range t.Edges {
			ends[r] += float64(e.count)
			ends[e.key] += float64(e.count)
			total += 2 * float64(e.count)
		}
	}
	triangles = min(max(0, triangles), math.Pow(total, 1.5)/6) // No graph with these edges has more.
	c.Aims.Triangles = new(round(triangles / float64(n)))
	var whole rounder
	for r := range c.Tiles {
		c.Tiles[r].Triangles = whole.next(triangles * ends[r] / max(1, total))
	}
}

// descending returns the list from most down to 0 that never rises and is nearest to the counts, by pooling neighbours that do rise.
func descending(counts []int, most int) (fitted []int) {
	type run struct{ sum, length float64 }
	var runs []run
	for _, count := range counts {
		r := run{float64(count), 1}
		for last := len(runs) - 1; last >= 0 && runs[last].sum/runs[last].length < r.sum/r.length; last-- {
			r, runs = run{r.sum + runs[last].sum, r.length + runs[last].length}, runs[:last]
		}
		runs = append(runs, r)
	}
	for _, r := range runs {
		fitted = append(fitted, slices.Repeat([]int{min(max(0, int(math.Round(r.sum/r.length))), most)}, int(r.length))...)
	}
	return fitted
}
