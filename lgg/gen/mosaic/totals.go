package mosaic

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// fitTotals counts the nodes, edges and triangles of each group, and measures the targets.
func (c *parameters) fitTotals(
	ctx context.Context, g *graph.Graph, at membership, components []int, src random.Source,
) error {
	triangles, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return err
	}
	mean, longest, err := pathLengths(ctx, g, src)
	if err != nil {
		return err
	}
	c.Targets = targets{
		Triangles:     new(round(float64(triangles.Total()) / float64(g.NumNodes()))),
		Clustering:    optional(triangles.AverageClustering()),
		Assortativity: optional(stats.Assortativity(g)),
		PathLength:    mean,
		Diameter:      longest,
	}

	tiles := groupsOf(at.tile)
	var linked []int32 // The nodes outside the pools.
	for r, nodes := range tiles {
		if components[r] == 0 {
			linked = append(linked, nodes...)
		}
	}
	c.Bands = fitBands(g.Degree, linked, c.MinGroup)
	bandAt := slices.Repeat([]int32{int32(len(c.Bands))}, g.NumNodes()) // The pools count as one more.
	for r, nodes := range tiles {
		t := tile{Components: components[r]}
		kinds, bands := make([]int, len(c.Kinds)), make([]int, len(c.Bands))
		for _, v := range nodes {
			kinds[at.kind[v]]++
			t.Triangles += int(triangles.Least[v])
			if t.Components == 0 {
				b := bandOf(c.Bands, g.Degree(int(v)))
				bands[b]++
				bandAt[v] = int32(b)
				c.Bands[b].Triangles += int(triangles.Least[v])
			}
		}
		t.Kinds, t.Bands = tally.New(kinds), tally.New(bands)
		c.Tiles = append(c.Tiles, t)
	}

	for b, edges := range edgesBetween(g, bandAt, len(c.Bands)+1, nil)[:len(c.Bands)] {
		c.Bands[b].Edges = edges
	}
	weights := blurHubs(g.Degree, g.NumNodes(), linked, c.Bands)
	tradeHubs(g, linked, c.Bands, weights, src.For("hubs").Rand())
	for r, edges := range edgesBetween(g, at.tile, len(c.Tiles), weights) {
		c.Tiles[r].Edges = edges
	}
	for r, edges := range edgesBetween(g, at.kind, len(c.Kinds), nil) {
		c.Kinds[r].Edges = edges
	}
	return ctx.Err()
}

// edgesBetween counts each group's edges to itself and to later groups. If nodes have weights,
// an edge counts as the product of its ends', and the edges that this changes keep their total.
func edgesBetween(g *graph.Graph, of []int32, groups int, weights []float64) []histogram {
	counts, blurred := grid[int](groups, groups), grid[float64](groups, groups)
	edges, weight := 0.0, 0.0
	for e := range g.Edges() {
		r, s := min(of[e.U], of[e.V]), max(of[e.U], of[e.V])
		if weights == nil || weights[e.U] == 1 && weights[e.V] == 1 {
			counts[r][s]++
			continue
		}
		product := weights[e.U] * weights[e.V]
		blurred[r][s] += product
		weight += product
		edges++
	}
	histograms := make([]histogram, groups)
	var whole rounder
	for r, row := range blurred {
		for s, x := range row {
			if x > 0 {
				count := whole.Next(x * edges / weight)
				if count == 0 && counts[r][s] == 0 { // Tiles that were joined stay so.
					count = 1
					whole.Carry--
				}
				counts[r][s] += count
			}
		}
		histograms[r] = tally.New(counts[r])
	}
	return histograms
}

// targets are the statistics of the whole graph that a sample is polished towards. Any may be nil.
type targets struct {
	Triangles     *float64 `json:"triangles_per_node,omitempty"`
	Clustering    *float64 `json:"average_clustering,omitempty"`
	Assortativity *float64 `json:"assortativity,omitempty"`
	PathLength    *float64 `json:"mean_path_length,omitempty"`
	Diameter      *float64 `json:"diameter,omitempty"`
}

func optional(v result.Value) *float64 {
	if x, ok := v.Float(); ok {
		return new(round(x))
	}
	return nil
}

// pathLengths estimates the mean length of a shortest path, to about 1%, and the diameter, from below. Its sources are
// stratified by their distance from the largest hub, which explains most of how they differ.
func pathLengths(ctx context.Context, g *graph.Graph, src random.Source) (mean, longest *float64, err error) {
	n, hub := g.NumNodes(), 0
	for v := range n {
		if g.Degree(v) > g.Degree(hub) {
			hub = v
		}
	}
	depth := stats.Distances(g, hub)
	nodes := src.Shuffled(n)
	slices.SortFunc(nodes, func(u, v int32) int { return int(depth[u] - depth[v]) })
	sources := make([]int32, min(n, max(128, 5_000_000/(n+g.NumEdges()))))
	for i := range sources {
		sources[i] = nodes[(2*i+1)*n/(2*len(sources))]
	}
	paths, err := stats.ShortestPaths(ctx, g, sources)
	if err != nil || g.NumEdges() == 0 {
		return nil, nil, err
	}
	fromFarthest := stats.Distances(g, int(nodes[n-1]))
	return optional(paths.MeanLength()), new(float64(slices.Max(fromFarthest))), nil
}
