package mosaic

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// count fills in the aims, the bands, the tiles and the edges between kinds.
func (c *contents) count(ctx context.Context, g *graph.Graph, tiles tiling, at places, src random.Source) error {
	triangles, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return err
	}
	mean, longest, err := pathLengths(ctx, g, src)
	if err != nil {
		return err
	}
	c.Aims = aims{new(round(float64(triangles.Total()) / float64(g.NumNodes()))), known(triangles.AverageClustering()), known(stats.Assortativity(g)), mean, longest}

	var linked []int32 // The nodes outside the pools.
	for _, t := range tiles {
		if t.components == 0 {
			linked = append(linked, t.nodes...)
		}
	}
	c.Bands = fitBands(g, linked, c.MinGroup)
	bandAt := slices.Repeat([]int32{int32(len(c.Bands))}, g.NumNodes()) // The pools count as one more.
	for _, t := range tiles {
		kinds, bands, closed := make([]int, len(c.Kinds)), make([]int, len(c.Bands)), 0
		for _, v := range t.nodes {
			kinds[at.kind[v]]++
			if closed += int(triangles.Least[v]); t.components == 0 {
				b := bandOf(c.Bands, g.Degree(int(v)))
				bands[b]++
				bandAt[v] = int32(b)
				c.Bands[b].Triangles += int(triangles.Least[v])
			}
		}
		c.Tiles = append(c.Tiles, tile{Kinds: newTally(kinds), Bands: newTally(bands), Triangles: closed, Components: t.components})
	}

	for b, edges := range edgesBetween(g, bandAt, len(c.Bands)+1, nil)[:len(c.Bands)] {
		c.Bands[b].Edges = edges
	}
	weights := blurHubs(g, linked, c.Bands)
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
func edgesBetween(g *graph.Graph, of []int32, groups int, weights []float64) []tally {
	counts, blurred := table[int](groups, groups), table[float64](groups, groups)
	edges, weight := 0.0, 0.0
	for e := range g.Edges() {
		r, s := min(of[e.U], of[e.V]), max(of[e.U], of[e.V])
		if weights == nil || weights[e.U] == 1 && weights[e.V] == 1 {
			counts[r][s]++
			continue
		}
		blurred[r][s] += weights[e.U] * weights[e.V]
		edges, weight = edges+1, weight+weights[e.U]*weights[e.V]
	}
	tallies, whole := make([]tally, groups), rounder{}
	for r, row := range blurred {
		for s, x := range row {
			if x > 0 {
				count := whole.next(x * edges / weight)
				if count == 0 && counts[r][s] == 0 { // Tiles that were joined stay so.
					count, whole.carry = 1, whole.carry-1
				}
				counts[r][s] += count
			}
		}
		tallies[r] = newTally(counts[r])
	}
	return tallies
}

// aims are the figures of the whole graph that a sample is polished towards. Any may be unknown.
type aims struct {
	Triangles     *float64 `json:"triangles_per_node,omitempty"`
	Clustering    *float64 `json:"average_clustering,omitempty"`
	Assortativity *float64 `json:"assortativity,omitempty"`
	PathLength    *float64 `json:"mean_path_length,omitempty"`
	Diameter      *float64 `json:"diameter,omitempty"`
}

func known(v result.Value) *float64 {
	if x, ok := v.Float(); ok {
		return new(round(x))
	}
	return nil
}

// pathLengths estimates the mean length of a shortest path, to about 1%, and the longest, from below. It takes its sources evenly
// from the nodes in order of their distance from the largest hub, which explains most of how they differ.
func pathLengths(ctx context.Context, g *graph.Graph, src random.Source) (mean, longest *float64, err error) {
	n, hub := g.NumNodes(), 0
	for v := range n {
		if g.Degree(v) > g.Degree(hub) {
			hub = v
		}
	}
	depth, nodes := stats.Distances(g, hub), src.Shuffled(n)
	slices.SortFunc(nodes, func(u, v int32) int { return int(depth[u] - depth[v]) })
	sources := make([]int32, min(n, max(128, 5_000_000/(n+g.NumEdges()))))
	for i := range sources {
		sources[i] = nodes[(2*i+1)*n/(2*len(sources))]
	}
	paths, err := stats.ShortestPaths(ctx, g, sources)
	if err != nil || g.NumEdges() == 0 {
		return nil, nil, err
	}
	return known(paths.MeanLength()), new(float64(slices.Max(stats.Distances(g, int(nodes[n-1]))))), nil
}
