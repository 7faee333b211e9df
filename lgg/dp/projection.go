package dp

// The projection π_θ walks the edges in some order, and keeps each one whose ends
// have both kept fewer than θ.
//
// Add a node, with the old edges in the same order, and let it keep d ≤ θ edges.
// These move the other degrees by d in all. Any other edge that only one of the
// two runs keeps has an end that is full in the other run: that end's gap closes
// by 1 while the far end's opens by at most 1. So the old degrees move by at most
// θ in all, and one node changes, in L1 distance,
//
//	the number of edges                            by θ,
//	the number of nodes above any given degree     by θ + 1,
//	the cumulative histogram on degrees 0 to θ     by θ + 1,
//	the histogram                                  by 2θ + 1,
//	the numbers of nodes above each degree         by 2θ.
//
// The first, the second and the last do not count isolated nodes, so they hold if those
// vanish too. In the same way one edge moves the degrees by 2 in all, and with them the
// cumulative histogram and the numbers above each degree.
//
// Which edges are kept may change without limit, and must never be released.
//
// The order is a uniform shuffle. A shuffle of the larger graph's edges induces
// one of the smaller's, so the two runs can be paired order by order, and a bound
// that holds for each pair holds for the mixture. An order by node number or id
// would hold only if removing a node renamed no other.
//
// Reference: Day, Li and Lyu, SIGMOD 2016.

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// Project returns π_θ(g): g less the edges that, taken in random order, would
// raise a degree above θ. One node changes its cumulative degree histogram by at
// most θ + 1. The result itself is as secret as g. Time O(n + m log d).
func Project(g *graph.Graph, theta int, src *noise.Source) *graph.Graph {
	var dropped []graph.Edge
	drop := func(e graph.Edge) { dropped = append(dropped, e) }
	project(make([]int32, g.NumNodes()), ShuffledEdges(g, src), theta, drop)
	return g.WithoutEdges(dropped...)
}

// A projector holds a graph's edges in the order that π_θ takes them.
type projector struct {
	nodes      int
	edges      []graph.Edge
	histograms map[int][]int // By θ.
}

func shuffled(g *graph.Graph, src *noise.Source) *projector {
	return &projector{g.NumNodes(), ShuffledEdges(g, src), map[int][]int{}}
}

// ShuffledEdges returns g's edges in the uniform order that a projection needs.
func ShuffledEdges(g *graph.Graph, src *noise.Source) []graph.Edge {
	order := make([]graph.Edge, 0, g.NumEdges())
	for e := range g.Edges() {
		order = append(order, e)
	}
	src.Rand().Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// CappedDegrees returns the degrees of n nodes in π_θ of some edges, which are taken in the given order. They may
// repeat, and may not be loops. The bounds above hold if the order is uniform. Time O(n + m).
func CappedDegrees(n int, edges []graph.Edge, theta int) []int32 {
	degrees := make([]int32, n)
	project(degrees, edges, theta, nil)
	return degrees
}

// CappedCounts divides such edges among cells, and returns how many of each cell are kept by a projection of that cell
// alone, at its own cap. If an edge's cell depends only on its ends and their rows, one node moves each count by at
// most the cap, and only in the cells where it has an edge. A shared projection has no such bound. Time O(n + m).
func CappedCounts(n int, edges []graph.Edge, cellOf func(edge int) int, caps []int) []int {
	cells := make([][]graph.Edge, len(caps))
	for i, e := range edges {
		cell := cellOf(i)
		cells[cell] = append(cells[cell], e)
	}
	counts, degrees := make([]int, len(caps)), make([]int32, n)
	for cell, own := range cells {
		counts[cell] = project(degrees, own, caps[cell], nil)
		for _, e := range own {
			degrees[e.U], degrees[e.V] = 0, 0
		}
	}
	return counts
}

// project counts the edges that π_θ keeps, adds them to the degrees, and passes the others to drop, if that is not nil.
func project(degrees []int32, edges []graph.Edge, theta int, drop func(graph.Edge)) (kept int) {
	for _, e := range edges {
		if int(max(degrees[e.U], degrees[e.V])) < theta {
			degrees[e.U]++
			degrees[e.V]++
			kept++
		} else if drop != nil {
			drop(e)
		}
	}
	return kept
}

func (p *projector) count(theta int) []int {
	histogram := make([]int, theta+1)
	for _, degree := range CappedDegrees(p.nodes, p.edges, theta) {
		histogram[degree]++
	}
	return histogram
}

// histogram returns the number of nodes of each degree from 0 to θ in π_θ. It must not be modified.
func (p *projector) histogram(theta int) []int {
	if p.histograms[theta] == nil {
		p.histograms[theta] = p.count(theta)
	}
	return p.histograms[theta]
}

// precompute finds many histograms at once, on every core.
func (p *projector) precompute(ctx context.Context, thetas []int) error {
	found := make([][]int, len(thetas))
	err := parallel.For(ctx, len(thetas), 1, func(b parallel.Block) { found[b.Lo] = p.count(thetas[b.Lo]) })
	if err != nil {
		return err
	}
	for i, theta := range thetas {
		p.histograms[theta] = found[i]
	}
	return nil
}

// refineEdgeCost records what a release at a fixed θ, whose noise is
// scaled to θ + 1 or more, costs an edge, which moves its counts by 2.
func refineEdgeCost(e *Entry, theta int) {
	if theta > 0 {
		cost := fraction(2, theta+1)
		cost.Mul(cost, noise.Decimal(e.Guarantee.Epsilon))
		// A cost that is no short decimal is rounded up to one, so that statements stay readable.
		e.EdgeEpsilon = new(roundedUp(approximately(cost)))
		if digits, exact := cost.FloatPrec(); exact && digits < 12 {
			e.EdgeEpsilon = new(rounded(cost, +1))
		}
	}
}

// numEdges returns the number of edges in π_θ.
func (p *projector) numEdges(theta int) int {
	return num.Sum(p.above(theta)) / 2
}

// edgeCounts returns the number of edges in π_θ for each θ, which must ascend.
func (p *projector) edgeCounts(thetas []int) []candidate {
	counts := make([]candidate, len(thetas))
	kept := -1
	for i, theta := range thetas {
		if kept < len(p.edges) { // Once a cap keeps every edge, so do all larger ones.
			kept = p.numEdges(min(theta, p.nodes))
		}
		counts[i] = known{kept, theta}
	}
	return counts
}

// above returns, for each θ up to maxTheta, the number of nodes of degree above θ in the projection at maxTheta.
func (p *projector) above(maxTheta int) []int { return append(nodesAbove(p.histogram(maxTheta)), 0) }
