package stats

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

// diameterBudget is the number of edge scans after which Diameter settles for bounds.
const diameterBudget = 4e9

// Diameter returns the longest shortest path in the largest component.
//
// Any two nodes within i steps of a centre are at most 2i apart, so it searches
// from the nodes farthest from a centre, inwards, until it has found a path that
// long. Real graphs need few searches. Large random ones can need O(n): after
// 4·10⁹ edge scans the value is the longest path found, with bounds.
//
// Reference: Crescenzi et al., Theoretical Computer Science 514, 2013 (iFUB).
func Diameter(ctx context.Context, g *graph.Graph) (result.Value, error) {
	return diameter(ctx, g, Components(g), diameterBudget)
}

func diameter(ctx context.Context, g *graph.Graph, components Partition, budget int) (result.Value, error) {
	if g.NumNodes() == 0 {
		return noNodes, nil
	}
	searches := make(bfsPool, parallel.Workers())
	order, depth, longest := searchFromCenter(ctx, searches.of(g, 0), components)
	if err := ctx.Err(); err != nil {
		return result.Value{}, err
	}
	for batch := bfsWidth; len(order) > 0; batch = min(2*batch, 8*bfsWidth) {
		upper := 2 * int(depth[order[len(order)-1]])
		if longest >= upper {
			break
		}
		if budget <= 0 {
			return result.Bounded(float64(longest), float64(longest), float64(upper)), nil
		}
		sources := order[len(order)-min(batch, unsettled(order, depth, longest)):]
		order = order[:len(order)-len(sources)]
		found := make([]struct{ distance, work int }, parallel.Count(len(sources), bfsWidth))
		err := parallel.For(ctx, len(sources), bfsWidth, func(b parallel.Block) {
			f := &found[b.Index]
			f.distance, f.work = searches.of(g, b.Worker).run(ctx, sources[b.Lo:b.Hi], nil)
		})
		if err != nil {
			return result.Value{}, err
		}
		for _, f := range found {
			longest = max(longest, f.distance)
			budget -= f.work
		}
	}
	return result.Count(longest), nil
}

// searchFromCenter picks a central node of the largest component, and returns
// the search from it and the longest path that it saw on the way. The candidates
// are the largest hub and the result of a 4-sweep; it takes the one that leaves fewer nodes to search from.
func searchFromCenter(ctx context.Context, s *multiBFS, components Partition) (order, depth []int32, longest int) {
	g, largest, hub := s.g, int32(components.Largest()), -1
	for v, part := range components.Of {
		if part == largest && (hub < 0 || g.Degree(v) > g.Degree(hub)) {
			hub = v
		}
	}
	hubOrder, hubDepth := s.distances(ctx, int32(hub))
	order, depth = hubOrder, hubDepth
	reach := make([]int32, g.NumNodes()) // A lower bound on each node's eccentricity.
	for range 2 {
		for range 2 {
			order, depth = s.distances(ctx, order[len(order)-1])
			longest = max(longest, int(depth[order[len(order)-1]]))
			for _, v := range order {
				reach[v] = max(reach[v], depth[v])
			}
		}
		center := slices.MinFunc(hubOrder, func(u, v int32) int { return int(reach[u] - reach[v]) })
		order, depth = s.distances(ctx, center)
		if min(unsettled(hubOrder, hubDepth, longest), unsettled(order, depth, longest)) <= bfsWidth {
			break
		}
	}
	if unsettled(hubOrder, hubDepth, longest) < unsettled(order, depth, longest) {
		return hubOrder, hubDepth, longest
	}
	return order, depth, longest
}

// unsettled returns how many nodes of a search lie farther out than half the longest path.
func unsettled(order, depth []int32, longest int) int {
	within, _ := slices.BinarySearchFunc(order, longest/2+1, func(v int32, d int) int { return int(depth[v]) - d })
	return len(order) - within
}
