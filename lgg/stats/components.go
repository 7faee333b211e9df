package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A Partition puts each node in one part.
type Partition struct {
	Of    []int32 // Each node's part.
	Sizes []int   // Each part's number of nodes.
}

// LargestSize returns the size of the largest part, or 0 if there is none.
func (p Partition) LargestSize() int {
	if len(p.Sizes) == 0 {
		return 0
	}
	return slices.Max(p.Sizes)
}

// Largest returns the first of the largest parts, or -1 if there is none.
func (p Partition) Largest() int { return slices.Index(p.Sizes, p.LargestSize()) }

// Components returns the connected components, numbered in order of their
// lowest nodes. An isolated node is a component. Time O(n + m), space O(n).
func Components(g *graph.Graph) Partition {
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
				if p.Of[v] < 0 {
					p.Of[v] = part
					queue = append(queue, v)
				}
			}
		}
		p.Sizes = append(p.Sizes, len(queue))
	}
	return p
}
