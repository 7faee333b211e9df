package stats

import "slices"

// StrongComponents returns the largest sets of nodes that can all reach each other along the pairs' directions,
// numbered in order of their lowest nodes. A node on no cycle is one by itself. In a two-mode relation, the targets
// come after the sources. Time O(n + pairs), space O(n), on one core.
//
// The largest hub's component is what it reaches both forwards and backwards, which is quicker to find breadth first.
//
// Reference: Tarjan, SIAM Journal on Computing 1(2), 1972, with one number for each node as in Pearce,
// Information Processing Letters 116(1), 2016.
func (r *Relation) StrongComponents() Partition {
	if !r.of.Directed {
		return Components(r.simple())
	}
	if r.n == 0 {
		return Partition{}
	}
	return strongComponents(r.pairs()).partition()
}

// strongComponents gives each node the lowest of its component as its parent.
func strongComponents(p pairs) forest {
	// A call is a node on the search's path, with the place of its next arc and the index that it came with.
	type call struct {
		next        int
		node, index int32
	}
	// low is 0 before a node is reached, then the least index that it can reach, and at last the complement of its
	// parent, which is above any index. A node without sources or without targets needs no search.
	offsets, targets, low := p.out.offsets, p.out.items, make([]uint32, p.out.count())
	for v := range low {
		low[v] = ^uint32(v) * uint32(oneIf(min(p.out.size(v), p.in.size(v)) == 0))
	}
	giant := hubsComponent(p)
	lowest := slices.Min(giant)
	for _, v := range giant {
		low[v] = ^uint32(lowest)
	}
	var path []call
	open := giant[:0]
	for root := range low {
		if low[root] != 0 {
			continue
		}
		c, least := call{offsets[root], int32(root), 1}, uint32(1)
		low[root], open = least, append(open, c.node)
		for {
			rest, i := targets[c.next:offsets[c.node+1]], 0
			for ; i < len(rest) && low[rest[i]] != 0; i++ {
				least = min(least, low[rest[i]])
			}
			low[c.node] = least
			if i < len(rest) {
				path, open = append(path, call{c.next + i + 1, c.node, c.index}), append(open, rest[i])
				c, least = call{offsets[rest[i]], rest[i], int32(len(open))}, uint32(len(open))
				low[c.node] = least
				continue
			}
			if least == uint32(c.index) {
				members := open[c.index-1:]
				least, open = ^uint32(slices.Min(members)), open[:c.index-1]
				for _, v := range members {
					low[v] = least
				}
			}
			if len(path) == 0 {
				break
			}
			c, path = path[len(path)-1], path[:len(path)-1]
			least = min(least, low[c.node])
		}
	}
	parents := forest(open[:len(low)])
	for v, complement := range low {
		parents[v] = int32(^complement)
	}
	return parents
}

// hubsComponent returns that of the node with the most paths of two pairs through it, with room for all nodes.
func hubsComponent(p pairs) []int32 {
	n, hub, most := p.out.count(), 0, 0
	for v := range n {
		if paths := p.out.size(v) * p.in.size(v); paths > most {
			hub, most = v, paths
		}
	}
	queue, allowed := make([]int32, n+1), slices.Repeat([]uint8{1}, n)
	reached := reachable(p.out, int32(hub), allowed, queue)
	clear(allowed)
	for _, v := range reached {
		allowed[v] = 1
	}
	return reachable(p.in, int32(hub), allowed, queue)
}

// reachable lists the nodes that a start leads to through those that are allowed, by a 1, which it then clears.
// The queue has room for one more than all. No branch depends on what is found.
func reachable(arcs lists[int32], start int32, allowed []uint8, queue []int32) []int32 {
	queue[0], allowed[start] = start, 0
	found := 1
	for i := 0; i < found; i++ {
		for _, v := range arcs.at(int(queue[i])) {
			queue[found] = v
			found += int(allowed[v])
			allowed[v] = 0
		}
	}
	return queue[:found]
}
