// Package gen defines what a graph generator is, and holds the classical ones.
//
// Start with [Run]. Each method comes as a [Generator], which is fitted to a graph,
// and the [Model] that it returns, which can also be written by hand. A generator of
// your own needs only those two interfaces, and can end its Sample with [Draft.Finish].
// The packages below this one hold Mosaic, and the private and the learned generators.
//
// A classical generator makes structure only. Fitted to a graph with labels or
// features, it adds those as LGGBench does: see [Attributes].
package gen

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/lgg-go/lggbench/lgg/graph"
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

// A Protector is a generator that promises something about privacy. It is never
// shown labels that were predicted from the graph, which its promise would not cover.
type Protector interface {
	Generator
	// Protection says what its graphs protect and what they do not, or why its options are unfit.
	Protection() (string, error)
}

// CheckProtection returns what is wrong with the options of a [Protector], and nil for any other generator.
func CheckProtection(generator Generator) error {
	if protector, ok := generator.(Protector); ok {
		if _, err := protector.Protection(); err != nil {
			return fmt.Errorf("%s: %w", generator.Name(), err)
		}
	}
	return nil
}

// A Perturber is a generator whose nodes are the original's, one for one.
type Perturber interface {
	Generator
	// Traceable returns the same generator, set to keep the nodes' ids, by which attacks and measures know them.
	Traceable() Generator
}

// A TypeKeeper is a generator that makes a typed graph of a typed one. Any other is shown only the skeleton.
type TypeKeeper interface {
	Generator
	KeepsTypes()
}

// An OptionalTypeKeeper is a generator whose options say whether it makes a typed graph of a typed one.
type OptionalTypeKeeper interface {
	Generator
	WillKeepTypes() bool
}

// KeepsTypes reports whether a generator is shown all of a typed graph, and not only its skeleton.
func KeepsTypes(generator Generator) bool {
	_, always := generator.(TypeKeeper)
	optional, ok := generator.(OptionalTypeKeeper)
	return always || ok && optional.WillKeepTypes()
}

// A SizeConditioned generator fits its model for one size of synthetic graph, which it must know beforehand.
type SizeConditioned interface {
	Generator
	// ForNodes returns the same generator, set to fit for n nodes unless its options name a size.
	ForNodes(n int) Generator
}

// A Sizer is a model that has its own idea of a synthetic graph's size, because the
// original's is secret or because the model was made for another.
type Sizer interface {
	Model
	Size() int
}

// NoGuarantee is the origin's statement for a method that adds no calibrated noise.
const NoGuarantee = "No formal privacy guarantee."

// impossibleCount reports whether no graph has so many nodes, or such a degree.
func impossibleCount(n int) bool { return n < 0 || n > graph.MaxNodes }

// levels returns ⌈log₂ n⌉.
func levels(n int) int { return bits.Len(uint(n - 1)) }

// edgesPerNode returns m/n.
func edgesPerNode(g *graph.Graph) float64 { return float64(g.NumEdges()) / float64(g.NumNodes()) }

// pollEvery is how many cheap steps a loop takes between looks at its context.
const pollEvery = 1 << 16

// stopped reports, at every [pollEvery]-th step, whether ctx has ended.
func stopped(ctx context.Context, step int) bool { return step%pollEvery == 0 && ctx.Err() != nil }
