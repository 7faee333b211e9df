package stats

import (
	"context"
	"errors"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// ErrTooManyPaths means that shortest paths could not be counted, as between the corners of a grid 600 nodes wide.
var ErrTooManyPaths = errors.New("two nodes are joined by more than 1e308 shortest paths")

// Betweenness returns for each node the share of the shortest paths between two
// other nodes that pass through it, averaged over all such pairs. It is exact. Time O(nm).
//
// Reference: Brandes, Journal of Mathematical Sociology 25(2), 2001.
func Betweenness(ctx context.Context, g *graph.Graph) ([]float64, error) {
	return BetweennessFrom(ctx, g, nil)
}

// BetweennessFrom estimates [Betweenness] from the paths that start at the sources,
// which must be distinct nodes, or nil for all. It is unbiased if they are a uniform
// sample, but noisy for low values. Time O(n + m) a source, with up to 64 at once.
//
// Reference: Brandes and Pich, International Journal of Bifurcation and Chaos 17(7), 2007.
func BetweennessFrom(ctx context.Context, g *graph.Graph, sources []int32) ([]float64, error) {
	compute := func(ctx context.Context, g *graph.Graph) ([]float64, error) { return brandes(ctx, g, sources) }
	return keep(ctx, g, kept.Key{"betweenness", sources}, compute)
}

func brandes(ctx context.Context, g *graph.Graph, sources []int32) ([]float64, error) {
	sources, err := checkSources(g, sources)
	n := g.NumNodes()
	scores := make([]float64, n)
	if err != nil || n < 3 {
		return scores, err
	}
	ctx, task := progress.Start(ctx, "Betweenness", len(sources))
	defer task.End()
	width := min(bfsWidth, max(4, 1<<25/n)) // Keeps a counter near 256 MB, and all of them near 2 GB.
	counters := make([]*pathCounter, min(parallel.Workers(), max(2, 1<<28/(n*width))))
	for done := 0; done < len(sources); done += width * len(counters) {
		task.Report(done, "")
		round := sources[done:min(len(sources), done+width*len(counters))]
		err := parallel.For(ctx, len(round), width, func(b parallel.Block) {
			if counters[b.Index] == nil {
				counters[b.Index] = &pathCounter{
					multiBFS: newBFS(g), width: width, values: make([]float64, n*width), scores: make([]float64, n),
				}
			}
			counters[b.Index].count(ctx, round[b.Lo:b.Hi])
		})
		if err != nil {
			return nil, err
		}
		for _, c := range counters[:parallel.Count(len(round), width)] { // In order, whatever the cores.
			if c.overflowed {
				return nil, ErrTooManyPaths
			}
			floats.Add(scores, c.scores)
		}
	}
	floats.Scale(float64(n)/float64(len(sources))/(float64(n-1)*float64(n-2)), scores)
	return scores, nil
}

// A pathCounter runs Brandes's two passes for all the searches of a multiBFS together.
type pathCounter struct {
	*multiBFS
	width int
	// For each node and search: after the forward pass, the number σ of shortest paths to the node;
	// after the backward one, (1 + δ)/σ, where δ is the source's dependency on it.
	values     []float64
	scores     []float64 // For each node, the sum of δ.
	overflowed bool

	nodes    []int32 // The frontiers, one after another,
	searches []uint64
	starts   []int // and where each starts.
}

func (c *pathCounter) count(ctx context.Context, sources []int32) {
	clear(c.scores)
	c.nodes, c.searches = c.nodes[:0], c.searches[:0]
	c.starts = append(c.starts[:0], 0)
	farthest, _ := c.run(ctx, sources, c.forward)
	for distance := farthest; distance > 0 && ctx.Err() == nil; distance-- {
		c.backward(distance)
	}
	clear(c.before)
}

// forward counts the paths to the frontier, and remembers it.
func (c *pathCounter) forward(distance int) {
	var sums [bfsWidth]float64
	for _, v := range c.frontier {
		searches, row := c.now[v], c.row(v)
		c.nodes = append(c.nodes, v)
		c.searches = append(c.searches, searches)
		if distance > 0 {
			c.gather(v, searches, &sums)
		}
		for ; searches != 0; searches &= searches - 1 {
			i := bits.TrailingZeros64(searches) % bfsWidth
			row[i] = max(1, sums[i])
			sums[i] = 0
			c.overflowed = c.overflowed || row[i] > math.MaxFloat64
		}
	}
	c.starts = append(c.starts, len(c.nodes))
}

// backward finds the dependencies at one distance from those at the next, whose searches are in before.
func (c *pathCounter) backward(distance int) {
	var sums [bfsWidth]float64
	lo, hi := c.starts[distance], c.starts[distance+1]
	for k := lo; k < hi; k++ {
		v, searches := c.nodes[k], c.searches[k]
		c.gather(v, searches, &sums)
		row, score := c.row(v), 0.0
		for ; searches != 0; searches &= searches - 1 {
			i := bits.TrailingZeros64(searches) % bfsWidth
			score += sums[i] * row[i]
			row[i] = 1/row[i] + sums[i]
			sums[i] = 0
		}
		c.scores[v] += score
	}
	for _, v := range c.nodes[hi:c.starts[min(distance+2, len(c.starts)-1)]] {
		c.before[v] = 0
	}
	for k, v := range c.nodes[lo:hi] {
		c.before[v] = c.searches[lo+k]
	}
}

// gather adds, for each of the searches, the values of those neighbours of v that have its bit in before.
func (c *pathCounter) gather(v int32, searches uint64, sums *[bfsWidth]float64) {
	before, values, width := c.before, c.values, c.width
	for _, u := range c.g.Neighbors(int(v)) {
		for shared := searches & before[u]; shared != 0; shared &= shared - 1 {
			i := bits.TrailingZeros64(shared) % bfsWidth
			sums[i] += values[int(u)*width+i]
		}
	}
}

func (c *pathCounter) row(v int32) []float64 { return c.values[int(v)*c.width:][:c.width] }
