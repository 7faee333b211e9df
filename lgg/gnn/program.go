package gnn

import (
	"fmt"
	"slices"
	"time"

	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A program is a compiled computation.
type program struct {
	graph  *ops.Graph
	inputs []input
	shapes []shapes.Shape
}

// fits reports whether f's inputs have the shapes that the program takes.
func (p *program) fits(f *feed) bool {
	return slices.EqualFunc(p.inputs, p.shapes, func(in input, shape shapes.Shape) bool { return f.tensor(in).Shape().Equal(shape) })
}

// A builder makes a program, declaring each input when it is first used.
type builder struct {
	program
	architecture
	*feed
	parameters map[[2]string]Tensor

	specs    []weightSpec
	matrices []Tensor // The weights that have been cut from their vector.
	tracing  bool     // Whether the pass is only to learn specs and footprint.
	footprint

	fixed   map[Tensor]input              // The features and their aggregates, if they are reused.
	entries map[Tensor]func(tiles) Tensor // The features in the slots of featureMatrix, if they are sparse.
}

func newBuilder(purpose string, a architecture, f *feed) *builder {
	return &builder{
		program: program{graph: neural.NewGraph(f.device, purpose)}, architecture: a, feed: f,
		parameters: map[[2]string]Tensor{}, fixed: map[Tensor]input{}, entries: map[Tensor]func(tiles) Tensor{},
	}
}

func (b *builder) input(in input) Tensor { return b.inputFor("", in) }

// inputFor declares an input once for each use.
func (b *builder) inputFor(use string, in input) Tensor {
	key := [2]string{use, in.name}
	if b.parameters[key] == nil {
		shape := b.tensor(in).Shape()
		b.parameters[key] = ops.Parameter(b.graph, fmt.Sprint("input", len(b.inputs)), shape)
		b.inputs, b.shapes = append(b.inputs, in), append(b.shapes, shape)
	}
	return b.parameters[key]
}

// net starts a pass through the model.
func (b *builder) net(training bool) *Net {
	return &Net{Hidden: b.hidden, Layers: b.layers, Outputs: b.outputs, builder: b, training: training}
}

// run returns the outputs of the program that build describes, which the caller
// must free. It compiles only for a purpose or shapes that are new.
func (n *network) run(purpose string, f *feed, build func(*builder) []Tensor) []*tensors.Tensor {
	start := time.Now()
	key := programKey{f.device, purpose, n.key, f.form, f.rows}
	known := programs.Get(key)
	var p *program
	if i := slices.IndexFunc(known, func(p *program) bool { return p.fits(f) }); i >= 0 {
		p = known[i]
	} else {
		p = n.compile(purpose, f, build)
		programs.Put(key, p)
		f.compiled++
	}
	arguments := make([]any, len(p.inputs))
	for i, in := range p.inputs {
		arguments[i] = f.tensor(in)
	}
	f.keepOnly(p.inputs)
	f.preparing += time.Since(start)
	return p.graph.Run(arguments...)
}

// compile builds twice. The first time shows which inputs do not reach the
// outputs, such as features whose aggregate is all that a model uses.
func (n *network) compile(purpose string, f *feed, build func(*builder) []Tensor) *program {
	draft, b := newBuilder(purpose, n.architecture, f), newBuilder(purpose, n.architecture, f)
	defer draft.graph.Finalize()
	draft.specs, b.specs = n.specs, n.specs
	reached := map[Tensor]bool{}
	for stack := build(draft); len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !reached[node] {
			reached[node], stack = true, append(stack, node.Inputs()...)
		}
	}
	for key, parameter := range draft.parameters {
		if !reached[parameter] {
			b.parameters[key] = ops.Zeros(b.graph, parameter.Shape())
		}
	}
	if err := b.graph.Compile(build(b)...); err != nil {
		panic(err) // As GoMLX does for every other step.
	}
	return new(b.program)
}

type programKey struct {
	device       *Device
	purpose      string
	architecture architecture
	form         form
	rows         int // The shapes of the inputs need not show it.
}

var programs neural.Cache[programKey, *program]
