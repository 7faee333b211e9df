package graphrnn

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A sequence is a connected graph in breadth-first order. Row i lists the bits that
// are set for node i+1, and bit j stands for node i−j. The last row is empty.
type sequence [][]int

// sequenceOf writes out the component of a random node in a random order.
func sequenceOf(g *graph.Graph, src random.Source) (rows sequence) {
	order := smallgraph.BreadthFirst(g, src)
	place := make([]int, g.NumNodes())
	for i, v := range order {
		place[v] = i
	}
	for i, v := range order[1:] {
		var row []int
		for _, u := range g.Neighbors(int(v)) {
			if place[u] <= i {
				row = append(row, i-place[u])
			}
		}
		if row == nil {
			break
		}
		rows = append(rows, row)
	}
	return append(rows, nil)
}

func (rows sequence) graph() *graph.Graph {
	var edges []graph.Edge
	for i, row := range rows {
		for _, j := range row {
			edges = append(edges, pairs.Of(i+1, i-j))
		}
	}
	return smallgraph.New(len(rows), edges)
}

// maxBandwidth returns the most bits that a row needs in 2,000 orders, of graphs drawn at random.
func maxBandwidth(graphs []*graph.Graph, src random.Source) int {
	window := 1
	rng := src.Rand()
	for i := range 2000 {
		for _, row := range sequenceOf(graphs[rng.IntN(len(graphs))], src.At(i)) {
			window = max(window, 1+slices.Max(append(row, 0)))
		}
	}
	return window
}
