package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Cores returns each node's core number: the largest k such that it lies in a subgraph whose
// degrees are all k or more. Time O(n + m).
//
// Reference: Batagelj and Zaveršnik, arXiv cs/0310049, 2003.
func Cores(g *graph.Graph) []int32 {
	n, counts := g.NumNodes(), DegreeCounts(g)
	first := make([]int32, len(counts)+1) // Where the nodes of each degree start in order.
	for d, count := range counts {
		first[d+1] = first[d] + int32(count)
	}
	degree, order, place := make([]int32, n), make([]int32, n), make([]int32, n)
	next := slices.Clone(first)
	for v := range degree {
		d := g.Degree(v)
		degree[v] = int32(d)
		place[v], order[next[d]] = next[d], int32(v)
		next[d]++
	}
	for _, v := range order {
		for _, u := range g.Neighbors(int(v)) {
			if d := degree[u]; d > degree[v] { // Move u to the front of its degree, which then starts after it.
				front := order[first[d]]
				order[place[u]], order[first[d]] = front, u
				place[front], place[u] = place[u], first[d]
				first[d]++
				degree[u]--
			}
		}
	}
	return degree
}

// Degeneracy returns the largest of the [Cores].
func Degeneracy(g *graph.Graph) result.Value {
	if g.NumNodes() == 0 {
		return noNodes
	}
	return result.Count(int(slices.Max(Cores(g))))
}
