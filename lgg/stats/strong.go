package stats

import (
	"math"
	"slices"
)

// StrongComponents returns the largest sets of nodes that can all reach each other along the pairs' directions,
// numbered in order of their lowest nodes. A node on no cycle is one by itself. In a two-mode relation, the targets
// come after the sources. Time O(n + pairs), space O(n), on one core.
//
// Reference: Tarjan, SIAM Journal on Computing 1(2), 1972, with one number for each node as in Pearce,
// Information Processing Letters 116(1), 2016.
func (r *Relation) StrongComponents() Partition {
	if !r.of.Directed {
		return Components(r.simple())
	}
	of, count := strongComponents(r.pairs().out)
	p := Partition{Of: of, Sizes: make([]int, 0, count)}
	number := slices.Repeat([]int32{-1}, count)
	for v, component := range of {
		if number[component] < 0 {
			number[component] = int32(len(p.Sizes))
			p.Sizes = append(p.Sizes, 0)
		}
		p.Of[v] = number[component]
		p.Sizes[p.Of[v]]++
	}
	return p
}

// strongComponents numbers the components so that no arc leads to a higher number.
func strongComponents(out lists[int32]) (of []int32, count int) {
	// A call is a node on the search's path, with the place of its next arc and the number that it came with.
	type call struct {
		next        int
		node, index int32
	}
	// low is 0 before a node is reached, then the least index that it can reach, and at last MaxInt32 less its
	// component. An index is used again once its node is finished, so the two ranges never meet.
	low := make([]int32, out.count())
	var path []call
	var open []int32
	for root := range low {
		if low[root] != 0 {
			continue
		}
		low[root], open = 1, append(open, int32(root))
		path = append(path, call{out.offsets[root], int32(root), 1})
		for len(path) > 0 {
			c := &path[len(path)-1]
			next, end, least := c.next, out.offsets[c.node+1], low[c.node]
			for ; next < end && low[out.items[next]] != 0; next++ {
				least = min(least, low[out.items[next]])
			}
			c.next, low[c.node] = next, least
			if next < end { // The arc is looked at again on the way back.
				v := out.items[next]
				open = append(open, v)
				low[v] = int32(len(open))
				path = append(path, call{out.offsets[v], v, low[v]})
				continue
			}
			if least == c.index {
				for _, v := range open[least-1:] {
					low[v] = math.MaxInt32 - int32(count)
				}
				open = open[:least-1]
				count++
			}
			path = path[:len(path)-1]
		}
	}
	for v := range low {
		low[v] = math.MaxInt32 - low[v]
	}
	return low, count
}
