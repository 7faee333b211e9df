package mosaic

// All of this is post-processing: it turns the noisy answers of [Private] into a model, and never sees the graph.

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// setEdges overwrites the noisy counts with [num.NormSub]. Clipping the
// negative ones alone would invent edges between all tiles.
func (c *parameters) setEdges(counts []int) {
	num.NormSub(counts)
	for r := range c.Tiles {
		row, size := make([]int, len(c.Tiles)), c.Tiles[r].Kinds.Total()
		row[r] = min(counts[r*(r+1)/2+r], int(pairsOf(size)))
		for s := r + 1; s < len(row); s++ {
			row[s] = min(counts[s*(s+1)/2+r], size*c.Tiles[s].Kinds.Total())
		}
		c.Tiles[r].Edges = tally.New(row)
	}
}

// setBands turns the noisy counts of [degreeCounts] into bands, which all tiles share. The top
// band starts at the last count that stands clear of the noise.
func (c *parameters) setBands(counts []int, noise float64, n int) {
	starts := bandStarts(n - 1)
	atLeast := append([]int{n}, descending(counts, n)...)
	top := 0
	for top+1 < len(atLeast) && float64(atLeast[top+1]) >= max(1, min(3*noise, float64(n)/2)) {
		top++
	}
	sizes := slices.Clone(atLeast[:top+1])
	for i, from := range starts[:top] {
		width := float64(starts[i+1] - from)
		sizes[i] -= atLeast[i+1]
		mean, deviation := float64(from)+0.45*(width-1), math.Sqrt((width*width-1)/12)
		c.Bands = append(c.Bands, band{From: from, Mean: round(mean), Deviation: round(deviation)})
	}
	c.Bands = append(c.Bands, band{From: starts[top]})
	for i := range c.Tiles {
		c.Tiles[i].Bands = tally.New(sizes)
	}
}

// setHubs gives the top band its mean, and the deviation of an exponential tail.
func (c *parameters) setHubs(beyond, n int) {
	top, sizes := &c.Bands[len(c.Bands)-1], c.Tiles[0].Bands
	excess := min(float64(max(0, beyond))/float64(sizes[len(sizes)-1].Count), float64(n-1-top.From))
	top.Mean = min(round(float64(top.From)+excess), float64(n-1))
	top.Deviation = math.Floor(excess)
}

// shareTriangles divides so many triangles among the tiles, in proportion to their stubs.
func (c *parameters) shareTriangles(triangles float64, n int) {
	stubs, total := c.stubs(), 2*float64(c.edges())
	triangles = min(max(0, triangles), math.Pow(total, 1.5)/6) // No graph with these edges has more.
	c.Targets.Triangles = new(round(triangles / float64(n)))
	var whole rounder
	for r := range c.Tiles {
		c.Tiles[r].Triangles = whole.Next(triangles * stubs[r] / max(1, total))
	}
}

// descending returns the isotonic regression of the counts that never rises, in whole numbers from 0 to most.
func descending(counts []int, most int) (fitted []int) {
	negated := make([]float64, len(counts))
	for i, count := range counts {
		negated[i] = -float64(count)
	}
	for _, x := range num.Isotonic(negated, nil) {
		fitted = append(fitted, min(max(0, int(math.Round(1e-6-x))), most)) // An inexact half rounds up too.
	}
	return fitted
}
