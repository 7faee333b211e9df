package patch

import (
	"cmp"
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A link is an edge of the quotient graph: all the edges between two parts.
type link struct {
	a, b     int32
	weight   float32 // An edge counts 1, and 1 more for each triangle on it.
	affinity float32 // Its shares of the outward weights of a and b, added.
	heaviest bool    // Whether a or b has no heavier link.
}

// partition divides g into connected parts of at most size nodes, with few edges between
// them. No two neighbouring parts would fit together. It fails only if ctx ends.
//
// It coarsens by heavy-edge matching from single nodes, under a size limit that grows by half
// in each round. Links merge in order of affinity. Until the last round, only a link that is
// the heaviest of one of its parts may merge. Time O(m log m log size + m^1.5).
func partition(ctx context.Context, g *graph.Graph, size int, src random.Source) (stats.Partition, error) {
	n := g.NumNodes()
	name := src.Shuffled(n)
	parent := make([]int32, n)
	sizes := slices.Repeat([]int{1}, n)
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(v int32) int32 {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	common, err := stats.CommonNeighbors(ctx, g)
	if err != nil {
		return stats.Partition{}, err
	}
	links := make([]link, 0, g.NumEdges())
	for v, shared := range common {
		for i, u := range g.Neighbors(v) {
			if int(u) < v {
				links = append(links, link{a: name[u], b: name[v], weight: float32(1 + shared[i])})
			}
		}
	}
	for limit, last := 1, false; !last; {
		if err := ctx.Err(); err != nil {
			return stats.Partition{}, err
		}
		last = limit >= min(size, n)
		limit = min(size, limit+(limit+1)/2)
		links = strongestFirst(contracted(links, root), n)
		for _, l := range links {
			if a, b := root(l.a), root(l.b); a != b && sizes[a]+sizes[b] <= limit && (last || l.heaviest) {
				parent[b] = a
				sizes[a] += sizes[b]
			}
		}
	}
	p := stats.Partition{Of: make([]int32, n)}
	number := make([]int32, n)
	for v := range int32(n) {
		if parent[v] == v {
			number[v] = int32(len(p.Sizes))
			p.Sizes = append(p.Sizes, sizes[v])
		}
	}
	for v := range n {
		p.Of[v] = number[root(name[v])]
	}
	return p, ctx.Err()
}

// contracted rewrites links as one for each pair of different parts.
func contracted(links []link, root func(int32) int32) []link {
	for i, l := range links {
		a, b := root(l.a), root(l.b)
		links[i].a = min(a, b)
		links[i].b = max(a, b)
	}
	links = slices.DeleteFunc(links, func(l link) bool { return l.a == l.b })
	slices.SortFunc(links, byEnds)
	merged := links[:0]
	for _, l := range links {
		if last := len(merged) - 1; last >= 0 && byEnds(merged[last], l) == 0 {
			merged[last].weight += l.weight
		} else {
			merged = append(merged, l)
		}
	}
	return merged
}

func byEnds(x, y link) int { return cmp.Compare(int64(x.a)<<32|int64(x.b), int64(y.a)<<32|int64(y.b)) }

func strongestFirst(links []link, n int) []link {
	outward, heaviest := make([]float32, n), make([]float32, n)
	for _, l := range links {
		for _, end := range [2]int32{l.a, l.b} {
			outward[end] += l.weight
			heaviest[end] = max(heaviest[end], l.weight)
		}
	}
	for i, l := range links {
		links[i].affinity = l.weight/outward[l.a] + l.weight/outward[l.b]
		links[i].heaviest = l.weight >= min(heaviest[l.a], heaviest[l.b])
	}
	slices.SortFunc(links, func(x, y link) int {
		if x.affinity != y.affinity {
			return cmp.Compare(y.affinity, x.affinity)
		}
		return byEnds(x, y)
	})
	return links
}

// subgraphs returns the subgraph that each part induces, with its nodes in their order in g. Time O(n + m).
func subgraphs(g *graph.Graph, p stats.Partition) []*graph.Graph {
	place := make([]int32, g.NumNodes())
	placed := make([]int32, len(p.Sizes))
	edges := make([][]graph.Edge, len(p.Sizes))
	for v, part := range p.Of {
		place[v] = placed[part]
		placed[part]++
	}
	for e := range g.Edges() {
		if part := p.Of[e.U]; part == p.Of[e.V] {
			edges[part] = append(edges[part], graph.Edge{U: place[e.U], V: place[e.V]})
		}
	}
	patches := make([]*graph.Graph, len(edges))
	for part := range patches {
		patches[part] = smallgraph.New(p.Sizes[part], edges[part])
	}
	return patches
}
