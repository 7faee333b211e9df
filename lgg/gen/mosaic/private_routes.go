package mosaic

// Neighbours: Edge.
//
// Each node orders all other nodes in a cycle, by a hash that does not depend on the edges. A route that comes in from
// one neighbour goes on to the next neighbour in that cycle. These are the random routes of SybilGuard: they wander as
// random walks do, but each arc has one successor and one predecessor. One route of t arcs starts with each arc.
//
// The statistic counts the arcs u→w for which some route leads from u to w. A new edge changes the successor of at most
// two arcs, one at each end, and each is among the first t − 1 arcs of at most t − 1 routes. So at most 2t − 2 routes
// end elsewhere and 2 are new, and each of those adds or removes at most one arc of the count. The two new arcs may
// count too. So the sensitivity is at most 2t + 2, whatever the hash.
//
// Reference: Yu, Kaminsky, Gibbons and Flaxman, SIGCOMM 2006.

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
)

// routes measure how long a walk stays near its start, which is long if communities have few edges between them.
type routes struct {
	length int
	key    uint64
}

// chooseRoutes returns the longest routes whose noise, at that ε, is about a 200th of the arcs.
func chooseRoutes(arcs int, epsilon float64, key uint64) routes {
	const shortest, longest = 8, 24
	return routes{int(min(max(shortest, epsilon*float64(arcs)/200/(2*math.Sqrt2)), longest)), key}
}

func (r routes) sensitivity() int { return 2*r.length + 2 }

// successors numbers the arcs by their tails and then their heads. It returns each one's head and successor.
func (r routes) successors(ctx context.Context, g *graph.Graph) (heads, next []int32) {
	n := g.NumNodes()
	heads, next = make([]int32, 0, 2*g.NumEdges()), make([]int32, 2*g.NumEdges())
	back := make([]int32, n) // For each node, its arc to the next of its neighbours that the loop below will meet.
	for v := range n {
		back[v] = int32(len(heads))
		heads = append(heads, g.Neighbors(v)...)
	}
	var cycle []uint64 // A hash above, and an arc below.
	for v, first := 0, 0; v < n && !stopped(ctx, v); v++ {
		cycle = cycle[:0]
		for i, u := range g.Neighbors(v) {
			cycle = append(cycle, rows.Mix(rows.Mix(r.key, uint64(v)), uint64(u))<<32|uint64(first+i))
		}
		slices.Sort(cycle)
		for i, entry := range cycle {
			u := heads[uint32(entry)]
			next[back[u]] = int32(uint32(cycle[(i+1)%len(cycle)]))
			back[u]++
		}
		first += len(cycle)
	}
	return heads, next
}

// returns counts the arcs whose ends a route also joins. Time O(m log m).
func (r routes) returns(ctx context.Context, g *graph.Graph) (count int) {
	heads, next := r.successors(ctx, g)
	ends := make([]int32, len(heads)) // Of the route that starts with each arc.
	var tour []int32
	for first := 0; first < len(next) && !stopped(ctx, first); first++ {
		tour = tour[:0]
		for arc := int32(first); next[arc] >= 0; arc, next[arc] = next[arc], -1 {
			tour = append(tour, arc)
		}
		for i, arc := range tour {
			ends[arc] = heads[tour[(i+r.length-1)%len(tour)]]
		}
	}
	reachedBy := make([]int, g.NumNodes())
	for u := range g.NumNodes() {
		for _, w := range ends[:g.Degree(u)] {
			reachedBy[w] = u + 1
		}
		for _, w := range g.Neighbors(u) {
			count += int(oneIf(reachedBy[w] == u+1))
		}
		ends = ends[g.Degree(u):]
	}
	return count
}

// measure spends the budget on the returns.
func (r routes) measure(ctx context.Context, g *graph.Graph, budget *dp.Budget) (reading, error) {
	return readCount(r.returns(ctx, g), r.sensitivity(), budget)
}
