package mosaic

// All of this is post-processing: it turns the noisy answers of [Private] into a model, and never sees the original.

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Real networks seldom have a mean path of much over longestStretch times that of a random graph
// with their degrees, or a diameter of over longestDiameter times their mean path.
const longestStretch, longestDiameter = 1.4, 2.7

// A survey is all that is known of the edges.
type survey struct {
	degrees []int // From the highest down.
	pairs   []int // As [pairCounts] has them.
	mixing  cappedMixing
	routes  routes
	load    int // The cap of the clustering.

	triangles, clustering, correlation, returns, components reading
}

// A reading is a noisy answer, with the standard deviation of its noise.
type reading struct{ value, noise float64 }

func (r reading) over(divisor float64) reading { return reading{r.value / divisor, r.noise / divisor} }

// misfit returns by how many deviations x misses the reading, if it may also be off by a share of its size.
func (r reading) misfit(x, share float64) float64 {
	return (math.Asinh(share*x/r.noise) - math.Asinh(share*r.value/r.noise)) / share
}

// blend returns the mean of the reading and of a guess that has that deviation, weighted by their precisions.
func (r reading) blend(guess, deviation float64) float64 {
	trust := deviation / math.Hypot(deviation, r.noise)
	return guess + trust*trust*(r.value-guess)
}

// fitRing gives the model the survey's edges, its ring and its targets.
func (c *parameters) fitRing(ctx context.Context, s survey, src random.Source) error {
	counts := make([]int, s.degrees[0]+1)
	for _, degree := range s.degrees {
		counts[degree]++
	}
	degrees := tally.New(counts)
	c.Ring = &ring{Degrees: degrees}
	c.setEdges(s.pairs, num.Sum(s.degrees)/2)
	n, m, rng := len(s.degrees), max(1, c.edges()), src.For("plan").Rand()
	people := c.crowd(n, rng)
	fewer := c.crowd(min(n, max(n*searchedEdges/m, 10*m/n)), rng) // At least five times the mean degree.
	x, randomPath, err := s.search(ctx, people, fewer, src.For("search"))
	if err != nil {
		return err
	}
	*c.Ring = s.ring(x)
	c.Ring.Degrees = degrees
	g := people.graph(ctx, *c.Ring, src.For("last"))
	t, err := s.measure(ctx, g, src.For("last"))
	if err != nil {
		return err
	}
	// The cap hides about as much of the original's clustering as of the ring's.
	s.clustering.value += t.clustering - float64(cappedClustering(ctx, g, s.load))/fullWeight/float64(n)
	c.Targets = s.targets(t, c.edges())
	return c.Targets.setPaths(ctx, g, randomPath, src.For("sources"))
}

// setPaths takes the targets of the paths from a ring's graph. On the graphs that we tuned on, a ring's paths fell
// short of the original's, so this stretches them by half as much again as they exceed a random graph's.
func (wanted *targets) setPaths(ctx context.Context, g *graph.Graph, randomPath float64, src random.Source) error {
	mean, longest, err := pathLengths(ctx, g, src)
	if mean == nil {
		return err
	}
	path := max(1, randomPath*min(math.Pow(*mean/randomPath, 1.5), longestStretch))
	wanted.PathLength = new(round(path))
	wanted.Diameter = new(math.Ceil(min(max(1, *longest*path / *mean), longestDiameter*path)))
	return nil
}

// setEdges scales the noisy counts between tiles to so many edges. It overwrites them with [num.NormSub], since
// clipping the negative ones alone would invent edges between all tiles. If none is left, the tiles mix freely.
func (c *parameters) setEdges(counts []int, edges int) {
	if num.Sum(num.NormSub(counts)) == 0 {
		for s, t := range c.Tiles {
			for r, other := range c.Tiles[:s+1] {
				counts[num.Pairs(s+1)+r] = t.Kinds.Total() * other.Kinds.Total() * int(1+oneIf(r < s))
			}
		}
	}
	scale := float64(edges) / float64(num.Sum(counts))
	var whole rounder
	for r := range c.Tiles {
		row := make([]int, len(c.Tiles))
		for s := r; s < len(row); s++ {
			row[s] = whole.Next(scale * float64(counts[num.Pairs(s+1)+r]))
		}
		c.Tiles[r].Edges = tally.New(row)
	}
}

// targets moves the figures of the fitted ring towards the readings, as far as their noise warrants.
func (s survey) targets(t trial, edges int) targets {
	const share, ofCorrelation = 0.5, 0.05      // How far a ring may be from the truth.
	most := math.Pow(2*float64(edges), 1.5) / 6 // No graph with these edges has more.
	triangles := min(max(0, s.triangles.blend(t.triangles, share*t.triangles+1)), most)
	clustering := min(max(0, s.clustering.blend(t.clustering, share*t.clustering+1e-3)), 1)
	wanted := targets{Triangles: new(round(triangles / float64(len(s.degrees)))), Clustering: new(round(clustering))}
	if t.assortativity != nil {
		gap := s.correlation.blend(t.correlation, ofCorrelation) - t.correlation
		wanted.Assortativity = new(round(min(max(-1, *t.assortativity+s.mixing.relevance*gap), 1)))
	}
	return wanted
}
