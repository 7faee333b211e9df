package stats

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

// diameterBudget is the work after which Diameter settles for bounds.
func diameterBudget(g *graph.Graph) int {
	return min(2e9, searchSteps+1000*(g.NumNodes()+g.NumEdges()))
}

// Diameter returns the longest shortest path in the largest component.
//
// Any two nodes within i steps of a centre are at most 2i apart, so it searches
// from the nodes farthest from a centre, inwards, until it has found a path that
// long. It passes over a node whose eccentricity is bounded by that of one nearby.
// Real graphs need few searches. Very even ones can need O(n): after work that is linear
// in the graph's size, the value is the longest path found, with bounds.
//
// Reference: Crescenzi et al., Theoretical Computer Science 514, 2013 (iFUB); Takes and Kosters, CIKM 2011.
func Diameter(ctx context.Context, g *graph.Graph) (result.Value, error) {
	return keep(ctx, g, kept.Key{"diameter"}, func(ctx context.Context, g *graph.Graph) (result.Value, error) {
		return diameter(ctx, g, Components(g), diameterBudget(g))
	})
}

func diameter(ctx context.Context, g *graph.Graph, components Partition, budget int) (result.Value, error) {
	if g.NumNodes() == 0 {
		return noNodes, nil
	}
	d := &diameterSearch{g: g, searches: make(bfsPool, parallel.Workers()), upper: math.MaxInt}
	d.sweep(ctx, components)
	for round := 0; ctx.Err() == nil && d.open(); round++ {
		if d.work >= budget {
			return result.Bounded(float64(d.longest), float64(d.longest), float64(d.upper)), nil
		}
		d.searchFrom(ctx, d.nextSources(bfsWidth<<min(round, 3), round > 0))
	}
	if err := ctx.Err(); err != nil {
		return result.Value{}, err
	}
	return result.Count(d.longest), nil
}

// A diameterSearch closes the gap between the longest shortest path that it has seen and an upper bound.
type diameterSearch struct {
	g        *graph.Graph
	searches bfsPool

	longest, upper, work int

	// A node's span is the sum of its distances from two centres, which may be the same node. Two nodes are no farther
	// apart than the mean of their spans, so a path that beats longest has an end whose span does.
	span   []int32
	fringe []int32 // Those nodes, with the widest span last.

	most     []int32 // An upper bound on each node's eccentricity.
	searched []bool
}

// sweep finds a long path in the largest component, and the centres that leave the smallest fringe. The candidates are
// the largest hub, the result of a 4-sweep and, which suits rings and meshes, the two ends of a sweep.
func (d *diameterSearch) sweep(ctx context.Context, components Partition) {
	g, s, largest, hub := d.g, d.searches.of(d.g, 0), int32(components.Largest()), -1
	for v, part := range components.Of {
		if part == largest && (hub < 0 || g.Degree(v) > g.Degree(hub)) {
			hub = v
		}
	}
	members, depth := s.distances(ctx, int32(hub))
	order, centers := members, [][2][]int32{{depth, depth}}
	least := make([]int32, g.NumNodes()) // A lower bound on each node's eccentricity.
	for range 2 {
		var ends [2][]int32
		for i := range ends {
			order, ends[i] = s.distances(ctx, order[len(order)-1])
			d.longest = max(d.longest, int(ends[i][order[len(order)-1]]))
			for _, v := range order {
				least[v] = max(least[v], ends[i][v])
			}
		}
		order, depth = s.distances(ctx, slices.MinFunc(members, func(u, v int32) int {
			return int(least[u] - least[v])
		}))
		centers = append(centers, [2][]int32{depth, depth}, ends)
		d.chooseCenters(centers)
		if len(d.fringe) <= bfsWidth {
			break
		}
	}
	slices.SortStableFunc(d.fringe, func(u, v int32) int { return int(d.span[u] - d.span[v]) })
	d.most, d.searched = slices.Repeat([]int32{math.MaxInt32}, g.NumNodes()), make([]bool, g.NumNodes())
}

// chooseCenters takes the distances from each candidate's two centres, which are negative outside the component.
func (d *diameterSearch) chooseCenters(candidates [][2][]int32) {
	best, fewest := 0, math.MaxInt
	for i, from := range candidates {
		count, widest := 0, 0
		for v, first := range from[0] {
			span := int(first + from[1][v])
			widest = max(widest, span)
			if span > d.longest {
				count++
			}
		}
		d.upper = min(d.upper, widest)
		if count < fewest {
			best, fewest = i, count
		}
	}
	d.span, d.fringe = slices.Clone(candidates[best][0]), nil
	for v, second := range candidates[best][1] {
		d.span[v] += second
		if int(d.span[v]) > d.longest {
			d.fringe = append(d.fringe, int32(v))
		}
	}
}

// settled reports whether v need not be searched from.
func (d *diameterSearch) settled(v int32) bool { return int(min(d.most[v], d.span[v])) <= d.longest }

// open drops what is settled from the end of the fringe, and reports whether a longer path is still possible.
func (d *diameterSearch) open() bool {
	for len(d.fringe) > 0 && d.settled(d.fringe[len(d.fringe)-1]) {
		d.fringe = d.fringe[:len(d.fringe)-1]
	}
	if len(d.fringe) == 0 {
		return false
	}
	d.upper = min(d.upper, int(d.span[d.fringe[len(d.fringe)-1]]))
	return d.longest < d.upper
}

// nextSources returns sources that may settle the outermost nodes. With proxies, a node's busiest neighbour is tried
// before the node itself, since that is likely to have a lower eccentricity and then settles many at once.
func (d *diameterSearch) nextSources(count int, proxies bool) (sources []int32) {
	chosen := map[int32]bool{}
	for _, v := range slices.Backward(d.fringe) {
		if len(sources) == count {
			break
		}
		if d.settled(v) {
			continue
		}
		busiest := slices.MaxFunc(d.g.Neighbors(int(v)), func(a, b int32) int {
			return d.g.Degree(int(a)) - d.g.Degree(int(b))
		})
		d.work += d.g.Degree(int(v))
		if proxies && !d.searched[busiest] && d.g.Degree(int(busiest)) > d.g.Degree(int(v)) {
			v = busiest
		}
		if !chosen[v] {
			chosen[v] = true
			sources = append(sources, v)
		}
	}
	return sources
}

// searchFrom finds the sources' eccentricities, and bounds those of the nodes around them.
func (d *diameterSearch) searchFrom(ctx context.Context, sources []int32) {
	eccentricities, work := make([]int, len(sources)), make([]int, parallel.Count(len(sources), bfsWidth))
	_ = parallel.For(ctx, len(sources), bfsWidth, func(b parallel.Block) { // The caller looks at ctx.
		s := d.searches.of(d.g, b.Worker)
		_, work[b.Index] = s.run(ctx, sources[b.Lo:b.Hi], nil)
		copy(eccentricities[b.Lo:b.Hi], s.eccentricities[:])
	})
	d.work += num.Sum(work)
	d.longest = max(d.longest, slices.Max(eccentricities))
	starting := map[int][]int32{}
	for i, v := range sources {
		d.searched[v] = true
		starting[eccentricities[i]] = append(starting[eccentricities[i]], v)
	}
	var reached []int32
	for bound := slices.Min(eccentricities); bound <= d.longest && ctx.Err() == nil; bound++ {
		reached = d.tighten(reached, starting[bound], int32(bound))
	}
}

// tighten gives a bound to some sources and to the neighbours of nodes whose bound is one less. It returns those for
// which that is news.
func (d *diameterSearch) tighten(inner, sources []int32, bound int32) (improved []int32) {
	offer := func(nodes []int32) {
		d.work += len(nodes)
		for _, v := range nodes {
			if bound < d.most[v] {
				d.most[v] = bound
				improved = append(improved, v)
			}
		}
	}
	offer(sources)
	for _, u := range inner {
		offer(d.g.Neighbors(int(u)))
	}
	return improved
}
