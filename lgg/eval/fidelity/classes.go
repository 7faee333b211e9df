package fidelity

import (
	"context"
	"maps"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Classes compares how nodes are shared among classes, and edges among pairs of
// classes. Each distance is the total variation: the share that would have to move,
// from 0 to 1. Classes are matched by name, and nodes without a label left out. Time O(n + m).
type Classes struct{}

// Name returns "classes".
func (Classes) Name() string { return "classes" }

// Metrics returns the two distances.
func (Classes) Metrics() []result.Metric {
	return []result.Metric{
		distanceMetric("class_size_distance", "Class sizes, distance", result.Lower),
		distanceMetric("class_mixing_distance", "Class mixing, distance", result.Lower),
	}
}

// Score returns the distances.
func (c Classes) Score(_ context.Context, original, synthetic *graph.Graph, _ random.Source) ([]result.Value, error) {
	if original.Labels().Of == nil || synthetic.Labels().Of == nil {
		return eval.Undefined(c, "the graph has no labels"), nil
	}
	numbers := map[string]int{}
	nodes, edges := tally(original, numbers)
	otherNodes, otherEdges := tally(synthetic, numbers)
	return []result.Value{
		totalVariation(nodes, otherNodes, "no node has a label"),
		totalVariation(edges, otherEdges, "no edge has a label at both ends"),
	}, nil
}

// tally counts the nodes of each class and the edges of each pair. It adds new class names to numbers.
func tally(g *graph.Graph, numbers map[string]int) (nodes, edges map[int]int) {
	var number []int
	for _, name := range g.Labels().Classes {
		if _, known := numbers[name]; !known {
			numbers[name] = len(numbers)
		}
		number = append(number, numbers[name])
	}
	nodes, edges = map[int]int{}, map[int]int{}
	for class, size := range g.Labels().Sizes() {
		nodes[number[class]] += size
	}
	for e := range g.Edges() {
		if a, b := g.Label(int(e.U)), g.Label(int(e.V)); a != graph.Unlabeled && b != graph.Unlabeled {
			edges[min(number[a], number[b])<<32|max(number[a], number[b])]++
		}
	}
	return nodes, edges
}

func totalVariation(p, q map[int]int, whyEmpty string) result.Value {
	pTotal := float64(num.Sum(slices.Collect(maps.Values(p))))
	qTotal := float64(num.Sum(slices.Collect(maps.Values(q))))
	if pTotal == 0 || qTotal == 0 {
		return result.Undefined(whyEmpty)
	}
	excess := 0.0
	for _, key := range slices.Sorted(maps.Keys(p)) {
		excess += max(0, float64(p[key])/pTotal-float64(q[key])/qTotal)
	}
	return result.Number(excess)
}
