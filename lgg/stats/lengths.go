package stats

import (
	"container/heap"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Lengths returns the least sum of weights on a path from the source to each node, or +Inf if there is no path, and the
// node before each on such a path, or -1. An edge without a weight has length 1, and a negative weight on the way is an
// error. It is Dijkstra's method, in time O(n + m log m).
func Lengths(g *graph.Graph, source int) (lengths []float64, previous []int32, err error) {
	lengths = slices.Repeat([]float64{math.Inf(1)}, g.NumNodes())
	previous = slices.Repeat([]int32{-1}, g.NumNodes())
	lengths[source] = 0
	for nearest := (arrivals{{source, 0}}); len(nearest) > 0; {
		at := heap.Pop(&nearest).(arrival)
		if at.length > lengths[at.node] {
			continue
		}
		for i, v := range g.Neighbors(at.node) {
			weight := weightAt(g, at.node, i)
			if weight < 0 {
				return nil, nil, fmt.Errorf("a length cannot be negative, and the edge between %s and %s weighs %v",
					g.ID(at.node), g.ID(int(v)), weight)
			}
			if length := at.length + weight; length < lengths[v] {
				lengths[v], previous[v] = length, int32(at.node)
				heap.Push(&nearest, arrival{int(v), length})
			}
		}
	}
	return lengths, previous, nil
}

// weightAt returns the weight of a node's i-th edge, or 1 if the graph has none.
func weightAt(g *graph.Graph, u, i int) float64 {
	if !g.Weighted() {
		return 1
	}
	return g.Weights(u)[i]
}

type arrival struct {
	node   int
	length float64
}

// arrivals are a heap, with the shortest on top.
type arrivals []arrival

func (a arrivals) Len() int           { return len(a) }
func (a arrivals) Less(i, j int) bool { return a[i].length < a[j].length }
func (a arrivals) Swap(i, j int)      { a[i], a[j] = a[j], a[i] }
func (a *arrivals) Push(x any)        { *a = append(*a, x.(arrival)) }

func (a *arrivals) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
