package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Components returns the connected components, numbered in order of their
// lowest nodes. An isolated node is a component. Time O(n + m), space O(n).
func Components(g *graph.Graph) Partition {
	return connectedParts(g, func(_, _ int32) bool { return true })
}

// LargestComponent returns the subgraph of the first of the largest components.
// Its nodes keep their ids and all that is known of them.
func LargestComponent(g *graph.Graph) *graph.Graph {
	p := Components(g)
	largest, _ := g.Induced(p.Members(p.Largest())) // They are g's own nodes.
	return largest
}

// connectedParts returns the components that remain with only the edges that keep accepts.
func connectedParts(g *graph.Graph, keep func(u, v int32) bool) Partition {
	n := g.NumNodes()
	p := Partition{Of: slices.Repeat([]int32{-1}, n)}
	queue := make([]int32, 0, n)
	for root := range n {
		if p.Of[root] >= 0 {
			continue
		}
		part := int32(len(p.Sizes))
		p.Of[root] = part
		queue = append(queue[:0], int32(root))
		for head := 0; head < len(queue); head++ {
			for _, v := range g.Neighbors(int(queue[head])) {
				if p.Of[v] < 0 && keep(queue[head], v) {
					p.Of[v] = part
					queue = append(queue, v)
				}
			}
		}
		p.Sizes = append(p.Sizes, len(queue))
	}
	return p
}
