package stats

import "github.com/lgg-go/lggbench/lgg/graph"

// CutNodes marks the articulation points: the nodes without which their component falls apart. Time O(n + m).
//
// Reference: Hopcroft and Tarjan, Communications of the ACM 16(6), 1973.
func CutNodes(g *graph.Graph) []bool {
	n := g.NumNodes()
	// A node's depth counts from 1. Its low point is the least depth that its subtree reaches by one edge.
	depth, low, tried := make([]int32, n), make([]int32, n), make([]int32, n)
	pieces := make([]int32, n) // That its component would fall into.
	for root := range n {
		if depth[root] > 0 {
			continue
		}
		depth[root], low[root] = 1, 1
		for path := []int32{int32(root)}; len(path) > 0; {
			u := path[len(path)-1]
			if neighbors := g.Neighbors(int(u)); int(tried[u]) < len(neighbors) {
				v := neighbors[tried[u]]
				tried[u]++
				if depth[v] == 0 {
					depth[v], low[v], pieces[v] = depth[u]+1, depth[u]+1, 1
					path = append(path, v)
				}
				low[u] = min(low[u], depth[v])
				continue
			}
			path = path[:len(path)-1]
			if len(path) > 0 {
				parent := path[len(path)-1]
				low[parent] = min(low[parent], low[u])
				if low[u] >= depth[parent] {
					pieces[parent]++
				}
			}
		}
	}
	cuts := make([]bool, n)
	for v, count := range pieces {
		cuts[v] = count > 1
	}
	return cuts
}
