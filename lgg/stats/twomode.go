package stats

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Butterflies returns the number of 4-cycles among the distinct pairs, whatever their directions. In a two-mode
// relation, each is two sources that share two targets. Each is found once, from its node of highest degree.
// Time O(Σ min(d(u), d(v))) over the pairs, space O(pairs) and O(n) for each core.
//
// Reference: Wang, Lin, Qin, Zhang and Zhang, PVLDB 12(10), 2019.
func (r *Relation) Butterflies(ctx context.Context) (int64, error) {
	return keep(ctx, r.simple(), kept.Key{"butterflies"}, butterflies)
}

func butterflies(ctx context.Context, g *graph.Graph) (total int64, err error) {
	neighbors := byPriority(g)
	found, scratch := make([]int64, parallel.Workers()), make([][]int32, parallel.Workers())
	err = parallel.For(ctx, g.NumNodes(), 16, func(b parallel.Block) {
		scratch[b.Worker] = grown(scratch[b.Worker], g.NumNodes())
		for start := b.Lo; start < b.Hi; start++ {
			found[b.Worker] += butterfliesFrom(neighbors, int32(start), scratch[b.Worker])
		}
	})
	for _, count := range found {
		total += count
	}
	return total, err
}

// butterfliesFrom counts those whose highest node is start. It takes a zero for each node, and leaves them so.
func butterfliesFrom(neighbors lists[int32], start int32, wedges []int32) (found int64) {
	middles := neighbors.at(int(start))
	lower, _ := slices.BinarySearch(middles, start)
	steps := 0
	for _, middle := range middles[:lower] {
		for _, v := range neighbors.at(int(middle)) {
			if v == start {
				break
			}
			found += int64(wedges[v])
			wedges[v]++
			steps++
		}
	}
	if steps > int(start)/16 {
		clear(wedges[:start])
		return found
	}
	for _, middle := range middles[:lower] {
		ends := neighbors.at(int(middle))
		for _, v := range ends[:slices.Index(ends, start)] {
			wedges[v] = 0
		}
	}
	return found
}

// byPriority returns the neighbours, ascending, once the nodes are numbered from the lowest degree up.
func byPriority(g *graph.Graph) lists[int32] {
	order, priority := byDegree(g.NumNodes(), g.Degree)
	sizes := make([]int, len(order)+1)
	for i, v := range order {
		sizes[i+1] = g.Degree(int(v))
	}
	neighbors := newLists[int32](sizes)
	next := neighbors.starts()
	for i, u := range order {
		for _, v := range g.Neighbors(int(u)) {
			neighbors.items[next[priority[v]]] = int32(i)
			next[priority[v]]++
		}
	}
	return neighbors
}

// leastProjected is the number of edges up to which any projection is built. It takes 100 MB.
const leastProjected = 1 << 22

// projection returns the statistics of the projection onto one side, whose nodes have the given neighbours, under
// keys that start with a prefix. Its edges are counted without being stored. It is built, for its triangles, only
// if it is small or has no more edges than the relation has rows.
func (r *Relation) projection(
	ctx context.Context, o Options, prefix, onto string, own, others lists[int32],
) (values, error) {
	found, wedges := values{}, 0
	setAll := func(value result.Value) {
		for _, m := range projectionMetrics(prefix, onto) {
			if _, known := found[m.Key]; !known {
				found[m.Key] = value
			}
		}
	}
	for v := range others.count() {
		wedges += others.size(v) * (others.size(v) - 1) / 2
	}
	if !o.Exact && wedges > sampleSteps {
		setAll(result.Undefined("the projection onto " + onto + " joins over two billion pairs, counting repeats. " +
			"The option exact computes it"))
		return found, nil
	}
	edges, err := projectedEdges(ctx, own, others)
	if err != nil {
		return nil, err
	}
	found[prefix+"edges"] = result.Count(edges)
	found[prefix+"mean_weight"] = ratio(wedges, edges, result.Undefined("no two "+onto+" share a neighbour"))
	if !o.Exact && edges > max(leastProjected, len(r.edges)) {
		setAll(result.Undefined("the projection onto " + onto + " has " + prose.Count(edges, "edge") +
			", and is built only with the option exact"))
		return found, nil
	}
	projected, err := r.g.Project(r.of.Name, onto)
	if err != nil {
		return nil, err
	}
	clustering, err := fromTriangles(ctx, projected, o)
	found[prefix+"components"] = result.Count(len(Components(projected).Sizes))
	found[prefix+"transitivity"] = clustering["transitivity"]
	return found, err
}

// projectedEdges counts the pairs of nodes that share a neighbour, given their neighbours and those of the others.
func projectedEdges(ctx context.Context, own, others lists[int32]) (int, error) {
	marks := make([][]int32, parallel.Workers())
	edges := parallel.Sum(own.count(), 64, func(b parallel.Block) float64 {
		marks[b.Worker] = grown(marks[b.Worker], own.count())
		reachedFrom, count := marks[b.Worker], 0
		for u := int32(b.Lo); u < int32(b.Hi) && ctx.Err() == nil; u++ {
			for _, middle := range own.at(int(u)) {
				for _, v := range others.at(int(middle)) {
					if v == u {
						break
					}
					count += oneIf(reachedFrom[v] != u)
					reachedFrom[v] = u
				}
			}
		}
		return float64(count)
	})
	return int(edges), ctx.Err()
}
