package mosaic

// Neighbours: Edge. The statistic is the number of connected components that have an edge. A new edge between two
// isolated nodes adds one, an edge between two such components removes one, and any other leaves their number.

import (
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const componentSensitivity = 1

// linkedComponents counts the connected components of two nodes or more.
func linkedComponents(g *graph.Graph) (count int) {
	for _, size := range stats.Components(g).Sizes {
		count += int(oneIf(size > 1))
	}
	return count
}

func noisyComponents(g *graph.Graph, budget *dp.Budget) (reading, error) {
	return readCount(linkedComponents(g), componentSensitivity, budget)
}
