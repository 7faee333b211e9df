package stats

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Modularity returns the share of edges inside parts, less the share expected of
// a random graph with the same degrees: Σ (mₚ/m − (dₚ/2m)²). Time O(n + m).
//
// Reference: Newman and Girvan, Physical Review E 69, 2004.
func Modularity(g *graph.Graph, p Partition) result.Value { return WeightedModularity(g.Topology(), p) }

// WeightedModularity is [Modularity] where an edge counts as often as it weighs. It is undefined if one weighs
// less than 0, or all weigh 0.
func WeightedModularity(g *graph.Graph, p Partition) result.Value {
	if !p.divides(g.NumNodes()) {
		return result.Undefined("the partition does not put each of the graph's nodes in a part")
	}
	if g.NumEdges() == 0 {
		return noEdges
	}
	var arcs, inside, least float64
	degrees := make([]float64, len(p.Sizes))
	for u, part := range p.Of {
		strength := 0.0
		for i, v := range g.Neighbors(u) {
			weight := weightAt(g, u, i)
			strength, least = strength+weight, min(least, weight)
			if p.Of[v] == part {
				inside += weight
			}
		}
		degrees[part] += strength
		arcs += strength
	}
	if least < 0 || arcs == 0 {
		return result.Undefined("modularity needs weights that are not negative, and not all 0")
	}
	q := inside / arcs
	for _, d := range degrees {
		q -= (d / arcs) * (d / arcs)
	}
	return result.Number(q)
}

// Communities returns a partition of high [Modularity], with parts numbered from
// the largest down. It runs the Louvain method, splits any part that is left
// disconnected, and starts again from the result while that gains 0.0001 or more.
// A round takes about O(m log n).
//
// Reference: Blondel et al., Journal of Statistical Mechanics, 2008.
func Communities(ctx context.Context, g *graph.Graph, src random.Source) (Partition, error) {
	compute := func(ctx context.Context, g *graph.Graph) (Partition, error) { return communities(ctx, g, src) }
	return keep(ctx, g, kept.Key{"communities", src}, compute)
}

func communities(ctx context.Context, g *graph.Graph, src random.Source) (Partition, error) {
	first, rng := firstLevel(g), src.Rand()
	p := Partition{Of: upTo[int32](g.NumNodes())}
	for q, before := -1.0, -2.0; q-before >= 1e-4; {
		community := first.louvain(ctx, p.Of, rng)
		if err := ctx.Err(); err != nil {
			return Partition{}, err
		}
		p = connectedParts(g, community)
		before = q
		q, _ = Modularity(g, p).Float()
	}
	return p.bySize(), nil
}

// WeightedCommunities is one round of the Louvain method on a graph whose positive weights
// count edges between groups, and loops[v] the stubs inside the group v. Nil
// loops are none, and an edge without a weight counts as one.
func WeightedCommunities(ctx context.Context, g *graph.Graph, loops []int, src random.Source) (Partition, error) {
	if loops == nil {
		loops = make([]int, g.NumNodes())
	} else if len(loops) != g.NumNodes() {
		return Partition{}, fmt.Errorf("there are %d counts of loops for %d nodes", len(loops), g.NumNodes())
	}
	l := firstLevel(g)
	l.arcs = 0
	for u, links := range l.links {
		l.degrees[u] += float64(loops[u])
		for i, weight := range g.Weights(u) {
			if weight <= 0 {
				return Partition{}, fmt.Errorf("communities need positive weights, but node %d has %v", u, weight)
			}
			links[i].weight = float32(weight)
			l.degrees[u] = l.degrees[u] + weight - 1
		}
		l.arcs += l.degrees[u]
	}
	community := l.louvain(ctx, upTo[int32](g.NumNodes()), src.Rand())
	return connectedParts(g, community).bySize(), ctx.Err()
}

// upTo returns 0, 1, …, n−1.
func upTo[T int | int32](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// louvain moves nodes between groups, starting from the given ones, and then
// groups between larger groups, until none moves. It returns each node's last group.
func (l level) louvain(ctx context.Context, groupOf []int32, rng *rand.Rand) []int32 {
	groups := l.moveNodes(ctx, groupOf, rng)
	above, groupOf := l.aggregate(groups)
	if len(groups) == len(groupOf) {
		return groupOf
	}
	top := above.louvain(ctx, upTo[int32](len(groups)), rng)
	for v, group := range groupOf {
		groupOf[v] = top[group]
	}
	return groupOf
}

// A level is a weighted graph whose nodes are groups of the level below.
type level struct {
	links   [][]link // Without those inside a group.
	degrees []float64
	arcs    float64
}

type link struct {
	to     int32
	weight float32
}

func firstLevel(g *graph.Graph) level {
	l := level{make([][]link, g.NumNodes()), make([]float64, g.NumNodes()), 2 * float64(g.NumEdges())}
	all := make([]link, 0, 2*g.NumEdges())
	for u := range l.links {
		for _, v := range g.Neighbors(u) {
			all = append(all, link{v, 1})
		}
		l.links[u] = all[len(all)-g.Degree(u):]
		l.degrees[u] = float64(g.Degree(u))
	}
	return l
}

// A linkSum adds up the weights of links by the group that they lead to.
type linkSum struct {
	weights []float32
	groups  []int32 // Those whose weight is not 0.
}

func (s *linkSum) add(links []link, groupOf []int32) {
	for _, l := range links {
		group := groupOf[l.to]
		if s.weights[group] == 0 {
			s.groups = append(s.groups, group)
		}
		s.weights[group] += l.weight
	}
}

func (s *linkSum) reset() {
	for _, group := range s.groups {
		s.weights[group] = 0
	}
	s.groups = s.groups[:0]
}

// moveNodes moves each node to the neighbouring group that raises modularity most,
// and again when a neighbour has moved. It returns the members of each group.
func (l level) moveNodes(ctx context.Context, groupOf []int32, rng *rand.Rand) [][]int32 {
	n := len(l.degrees)
	totals := make([]float64, n)
	for v, group := range groupOf {
		totals[group] += l.degrees[v]
	}
	queue, queued := rng.Perm(n), slices.Repeat([]bool{true}, n)
	sum := linkSum{weights: make([]float32, n)}
	for ; len(queue) > 0 && (len(queue)%1024 != 0 || ctx.Err() == nil); queue = queue[1:] {
		u := queue[0]
		own := groupOf[u]
		queued[u] = false
		totals[own] -= l.degrees[u]
		sum.add(l.links[u], groupOf)
		gain := func(group int32) float64 { return float64(sum.weights[group])*l.arcs - totals[group]*l.degrees[u] }
		for _, group := range sum.groups {
			if gain(group) > gain(groupOf[u]) {
				groupOf[u] = group
			}
		}
		sum.reset()
		totals[groupOf[u]] += l.degrees[u]
		if groupOf[u] == own {
			continue
		}
		for _, link := range l.links[u] {
			if v := link.to; !queued[v] && groupOf[v] != groupOf[u] {
				queued[v] = true
				queue = append(queue, int(v))
			}
		}
	}
	groups := make([][]int32, n)
	for v, group := range groupOf {
		groups[group] = append(groups[group], int32(v))
	}
	return slices.DeleteFunc(groups, func(members []int32) bool { return members == nil })
}

// aggregate returns the level whose nodes are the groups, and each node's group.
func (l level) aggregate(groups [][]int32) (above level, groupOf []int32) {
	groupOf = make([]int32, len(l.degrees))
	for group, members := range groups {
		for _, v := range members {
			groupOf[v] = int32(group)
		}
	}
	above = level{make([][]link, len(groups)), make([]float64, len(groups)), l.arcs}
	sum := linkSum{weights: make([]float32, len(groups))}
	for group, members := range groups {
		for _, v := range members {
			above.degrees[group] += l.degrees[v]
			sum.add(l.links[v], groupOf)
		}
		for _, other := range sum.groups {
			if int(other) != group {
				above.links[group] = append(above.links[group], link{other, sum.weights[other]})
			}
		}
		sum.reset()
	}
	return above, groupOf
}
