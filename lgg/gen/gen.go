// Package gen defines what a graph generator is, and holds the classical ones.
//
// A classical generator makes structure only. Fitted to a graph with labels or
// features, it adds those as LGGBench does: see [Attributes].
package gen

import (
	"context"
	"errors"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Generator is a method of making graphs that resemble a given one. It is a
// struct of options whose zero value works.
type Generator interface {
	// Name is the method's short lower-case name.
	Name() string
	// Fit learns what the method keeps of g.
	Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error)
}

// A Model is what a [Generator] has learnt.
type Model interface {
	// Sample draws a graph of n nodes, numbered in random order. The result
	// depends on the model, n and src alone.
	Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error)
}

// noGuarantee is the origin's statement for a method that adds no calibrated noise.
const noGuarantee = "No formal privacy guarantee."

var errNoNodes = errors.New("the graph has no nodes")

// checkSize refuses a sample that cannot exist or cannot fit in memory.
func checkSize(n int, edges float64, attributes *Attributes) error {
	if n < 1 || n > graph.MaxNodes {
		return fmt.Errorf("a sample has from 1 to %d nodes, not %d", graph.MaxNodes, n)
	}
	const bytesPerEdge, bytesPerNode = 40, 48
	what := fmt.Sprintf("a graph of %s and about %s edges", prose.Count(n, "node"), prose.Number(edges, 0))
	return memory.Check(what, bytesPerEdge*edges+float64(n)*float64(bytesPerNode+4*attributes.numFeatures()))
}

// A sample is a model's edges before their nodes are shuffled and given attributes.
type sample struct {
	method string
	n      int
	edges  []graph.Edge
	labels []int32 // If the structure determines them.
}

// finish shuffles the nodes, so that their numbers reveal nothing, and adds attributes.
func (s sample) finish(ctx context.Context, attributes *Attributes, src random.Source) (*graph.Graph, error) {
	to := make([]int32, s.n)
	for v := range to {
		to[v] = int32(v)
	}
	src.For("shuffle").Rand().Shuffle(s.n, func(i, j int) { to[i], to[j] = to[j], to[i] })
	for i, e := range s.edges {
		s.edges[i] = graph.Edge{U: to[e.U], V: to[e.V]}
	}
	g, err := graph.New(s.n, s.edges)
	if err != nil {
		return nil, err
	}
	g = g.WithName(s.method).WithOrigin(graph.Origin{Method: s.method, Guarantee: noGuarantee, Seeded: true})
	if attributes == nil {
		return g, ctx.Err()
	}
	if s.labels == nil {
		return attributes.Assign(ctx, g, src)
	}
	labels := make([]int32, s.n)
	for v, class := range s.labels {
		labels[to[v]] = class
	}
	return attributes.assignLabeled(ctx, g, labels, src)
}

// pairs returns the number of pairs among n nodes.
func pairs(n int) int { return n * (n - 1) / 2 }
