package stats

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Distances returns the number of edges on a shortest path from source to each
// node, or -1 where there is none. Time O(n + m).
func Distances(g *graph.Graph, source int) []int32 {
	_, distance := distances(g, int32(source))
	return distance
}

// distances searches breadth-first from source. It returns the nodes reached,
// nearest first, and every node's distance, or -1 if it was not reached.
func distances(g *graph.Graph, source int32) (order, distance []int32) {
	distance = make([]int32, g.NumNodes())
	for v := range distance {
		distance[v] = -1
	}
	distance[source] = 0
	order = append(make([]int32, 0, g.NumNodes()), source)
	for head := 0; head < len(order); head++ {
		u := order[head]
		for _, v := range g.Neighbors(int(u)) {
			if distance[v] < 0 {
				distance[v] = distance[u] + 1
				order = append(order, v)
			}
		}
	}
	return order, distance
}

// sweepWidth is the number of searches in a sweep: one for each bit of a word.
const sweepWidth = 64

// A sweep runs many breadth-first searches at once. Searches that reach a node
// in the same step share the scan of its edges, which in a small world is most
// of them.
//
// Reference: Then et al., "The more the merrier", VLDB 8(4), 2014.
type sweep struct {
	g                *graph.Graph
	seen, now, next  []uint64 // For each node, a bit for each search.
	frontier, coming []int32

	// reached, if set, hears of each node that some searches come to, at each distance above 0.
	reached func(v int32, searches uint64, distance int)
}

func newSweep(g *graph.Graph) *sweep {
	n := g.NumNodes()
	return &sweep{g: g, seen: make([]uint64, n), now: make([]uint64, n), next: make([]uint64, n)}
}

// farthest returns the greatest distance from any of up to sweepWidth distinct
// sources to a node that it reaches, and the number of edges scanned. If ctx
// ends it stops early, and the sweep must not be used again.
func (s *sweep) farthest(ctx context.Context, sources []int32) (distance, work int) {
	clear(s.seen)
	s.frontier = append(s.frontier[:0], sources...)
	for i, v := range sources {
		s.seen[v], s.now[v] = 1<<i, 1<<i
	}
	for ; ctx.Err() == nil; distance++ {
		s.coming = s.coming[:0]
		for _, u := range s.frontier {
			searches, neighbors := s.now[u], s.g.Neighbors(int(u))
			s.now[u] = 0
			work += len(neighbors)
			if s.reached != nil && distance > 0 {
				s.reached(u, searches, distance)
			}
			for _, v := range neighbors {
				if fresh := searches &^ s.seen[v]; fresh != 0 {
					if s.next[v] == 0 {
						s.coming = append(s.coming, v)
					}
					s.next[v] |= fresh
					s.seen[v] |= fresh
				}
			}
		}
		if len(s.coming) == 0 {
			break
		}
		s.now, s.next = s.next, s.now
		s.frontier, s.coming = s.coming, s.frontier
	}
	return distance, work
}
