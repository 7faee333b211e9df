// Package smallgraph holds what the methods that learn from many small graphs share.
package smallgraph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// CheckSet returns the size of the largest graph of a training set. It refuses
// a set without graphs, and a graph without nodes or with more than limit.
func CheckSet(graphs []*graph.Graph, limit int) (largest int, err error) {
	if len(graphs) == 0 {
		return 0, errors.New("there are no graphs to learn from")
	}
	for i, g := range graphs {
		if g.NumNodes() < 1 || g.NumNodes() > limit {
			return 0, fmt.Errorf("a graph to learn from has from 1 to %d nodes, and graph %d has %d", limit, i, g.NumNodes())
		}
		largest = max(largest, g.NumNodes())
	}
	return largest, nil
}

// CheckDraws refuses a number of graphs, of up to so many nodes, that is negative or would not fit in memory.
func CheckDraws(count, largest int) error {
	const bytesPerNode = 100
	if count < 0 || count > graph.MaxNodes {
		return fmt.Errorf("the count of graphs must be from 0 to %d, not %d", graph.MaxNodes, count)
	}
	return sys.CheckMemory(prose.Count(count, "graph"), bytesPerNode*float64(count)*float64(largest))
}

// BreadthFirst lists g's nodes as a breadth-first search meets them. The search starts
// from a random node, again in each component, and takes neighbours in random order.
func BreadthFirst(g *graph.Graph, src random.Source) []int32 {
	shuffled, rank := src.Shuffled(g.NumNodes()), make([]int, g.NumNodes())
	for i, v := range shuffled {
		rank[v] = i
	}
	order, met := make([]int32, 0, len(rank)), make([]bool, len(rank))
	for _, start := range shuffled {
		if met[start] {
			continue
		}
		order, met[start] = append(order, start), true
		for next := len(order) - 1; next < len(order); next++ {
			before := len(order)
			for _, v := range g.Neighbors(int(order[next])) {
				if !met[v] {
					order, met[v] = append(order, v), true
				}
			}
			slices.SortFunc(order[before:], func(u, v int32) int { return rank[u] - rank[v] })
		}
	}
	return order
}
