package private

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// reconstruct is the last step of [PrivGraph]: Chung-Lu inside each community, and uniform edges between two.
func reconstruct(
	ctx context.Context, p stats.Partition, degrees, between []int, rng *rand.Rand,
) (edges []graph.Edge, err error) {
	members, wanted := make([][]int32, len(p.Sizes)), make([][]int, len(p.Sizes))
	for v, c := range p.Of {
		members[c] = append(members[c], int32(v))
		wanted[c] = append(wanted[c], degrees[v])
	}
	total := 0.0
	for b, nodes := range members {
		for i, d := range num.NormSub(wanted[b]) {
			degrees[nodes[i]] = min(d, len(nodes)-1)
			total += float64(degrees[nodes[i]]) / 2
		}
		for a, count := range between[num.Pairs(b):][:b] {
			total += float64(min(count, len(members[a])*len(nodes)))
		}
	}
	if err := limits.CheckSize(len(p.Of), total, 0); err != nil {
		return nil, err
	}
	for b := 0; b < len(members) && ctx.Err() == nil; b++ {
		edges = chungLu(edges, members[b], degrees, rng)
		for a, count := range between[num.Pairs(b):][:b] {
			edges = uniformEdges(edges, members[a], members[b], count, rng)
		}
	}
	return edges, ctx.Err()
}

// chungLu joins each two of the nodes with chance d·d′/Σd, at most 1. It takes them from the
// highest degree down, and skips ahead at the last chance, which bounds those that follow. Time O(n log n + m).
//
// Reference: Miller and Hagberg, WAW 2011.
func chungLu(edges []graph.Edge, nodes []int32, degrees []int, rng *rand.Rand) []graph.Edge {
	slices.SortStableFunc(nodes, func(u, v int32) int { return degrees[v] - degrees[u] })
	total := 0.0
	for _, v := range nodes {
		total += float64(degrees[v])
	}
	for i, u := range nodes {
		for j, bound := i, 1.0; bound > 0 && degrees[u] > 0; {
			j += 1 + int(min(float64(len(nodes)), -rng.ExpFloat64()/math.Log1p(-bound)))
			if j >= len(nodes) {
				break
			}
			chance := min(1, float64(degrees[u])*float64(degrees[nodes[j]])/total)
			if rng.Float64()*bound < chance {
				edges = append(edges, graph.Edge{U: u, V: nodes[j]})
			}
			bound = chance
		}
	}
	return edges
}

// uniformEdges appends so many distinct uniform edges from one set of nodes to another, which may
// overlap it. Where nearly all pairs are asked for, it may find a few less.
func uniformEdges(edges []graph.Edge, from, to []int32, count int, rng *rand.Rand) []graph.Edge {
	count = min(count, len(from)*len(to))
	if count == 0 {
		return edges
	}
	made := make(map[graph.Edge]bool, count)
	for tries := 0; len(made) < count && tries < 8*count+32; tries++ {
		u := from[rng.IntN(len(from))]
		v := to[rng.IntN(len(to))]
		if e := (graph.Edge{U: min(u, v), V: max(u, v)}); u != v && !made[e] {
			made[e] = true
			edges = append(edges, e)
		}
	}
	return edges
}
