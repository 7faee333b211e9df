package stats

import (
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Homophily returns the share of edges whose ends are in the same class, among
// those with a label at both ends. Time O(n + m).
//
// Reference: Zhu et al., NeurIPS 2020, definition 1.
func Homophily(g *graph.Graph) result.Value {
	labels := g.Labels().Of
	if labels == nil {
		return result.Undefined("the graph has no labels")
	}
	alike, labeled := 0, 0
	for u, a := range labels {
		for _, v := range g.Neighbors(u) {
			if b := labels[v]; a != graph.Unlabeled && b != graph.Unlabeled {
				labeled++
				if a == b {
					alike++
				}
			}
		}
	}
	if labeled == 0 {
		return result.Undefined("no edge has a label at both ends")
	}
	return result.Number(float64(alike) / float64(labeled))
}
