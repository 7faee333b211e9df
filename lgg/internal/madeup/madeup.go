// Package madeup makes graphs that need no download: some as large as
// well-known ones, for timings, and a club, an office and a bank to practise on.
package madeup

import (
	"math"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Size describes a graph.
type Size struct {
	Name                            string
	Nodes, Edges, Features, Classes int
}

// The sizes of three of LGGBench's graphs.
var (
	Photo  = Size{"photo", 7650, 119_081, 745, 8}
	Arxiv  = Size{"arxiv", 169_343, 1_157_799, 128, 40}
	Reddit = Size{"reddit", 232_965, 57_307_946, 602, 41}
)

// Graph returns a split graph, always the same, with heavy-tailed degrees. Its
// edges and features are noisy evidence of its classes. An edge that is drawn
// twice counts once, so it has slightly fewer than its size says.
func (s Size) Graph() (*graph.Graph, error) {
	rng := random.Seed(1).Rand()
	skewed := func(n int) int { return int(float64(n) * math.Pow(rng.Float64(), 1.5)) }
	edges := make([]graph.Edge, s.Edges)
	for i := range edges {
		u, v := skewed(s.Nodes), skewed(s.Nodes)
		if sameClass := v - v%s.Classes + u%s.Classes; sameClass < s.Nodes && rng.IntN(3) == 0 {
			v = sameClass
		}
		edges[i] = graph.Edge{U: int32(u), V: int32(v)}
	}
	x, labels := graph.NewMatrix(s.Nodes, s.Features), graph.Labels{}
	for class := range s.Classes {
		labels.Classes = append(labels.Classes, strconv.Itoa(class))
	}
	for v := range s.Nodes {
		labels.Of = append(labels.Of, int32(v%s.Classes))
		for j := range s.Features {
			x.Row(v)[j] = float32(0.5 * rng.NormFloat64())
		}
		x.Row(v)[v%s.Classes%s.Features]++
	}
	g, err := graph.New(s.Nodes, edges)
	if err == nil {
		g, err = g.WithFeatures(x)
	}
	if err == nil {
		g, err = g.WithLabels(labels)
	}
	if err != nil {
		return nil, err
	}
	return g.EnsureSplit(g.Shares(), random.Seed(1).For("split")).WithName(s.Name), nil
}
