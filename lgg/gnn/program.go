package gnn

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// An architecture is a model with its sizes.
type architecture struct {
	model                   Model
	hidden, layers, outputs int
	dropout                 float64
}

// A weightSpec is a matrix that starts uniform in ±limit.
type weightSpec struct {
	rows, cols int
	limit      float64
}

// A program is a compiled computation.
type program struct {
	graph  *ops.Graph
	inputs []input
	specs  []weightSpec
}

// run returns the program's outputs, which the caller must free.
func (p *program) run(f *feed) []*tensors.Tensor {
	arguments := make([]any, len(p.inputs))
	for i, name := range p.inputs {
		arguments[i] = f.tensors[name]
	}
	return p.graph.Run(arguments...)
}

// A builder makes a program, declaring each input when it is first used.
type builder struct {
	program
	architecture
	*feed
	nodes map[input]Tensor
}

func (b *builder) input(name input) Tensor {
	if b.nodes[name] == nil {
		var shape shapes.Shape
		if t := b.tensors[name]; t != nil {
			shape = t.Shape()
		} else { // A weight or one of its moments.
			shape = shapes.Make(dtypes.Float32, b.specs[name.index].rows, b.specs[name.index].cols)
		}
		b.nodes[name] = ops.Parameter(b.graph, fmt.Sprintf("input%d", len(b.inputs)), shape)
		b.inputs = append(b.inputs, name)
	}
	return b.nodes[name]
}

// net starts a pass through the model.
func (b *builder) net(training bool) *Net {
	return &Net{Hidden: b.hidden, Layers: b.layers, Outputs: b.outputs, builder: b, training: training}
}

// forward applies the model to x, and checks the shape of the result.
func (n *Net) forward(x Tensor) Tensor {
	out := n.model.Forward(n, x)
	out.AssertDims(n.rows, n.outputs)
	return out
}

type programKey struct {
	device  *device
	purpose string
	architecture
	layout
}

// A programCache holds up to 128 programs, and starts again when it is full.
type programCache struct {
	mu    sync.Mutex
	byKey map[programKey]*program
}

var programs programCache

func (c *programCache) get(key programKey) *program {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byKey[key]
}

func (c *programCache) put(key programKey, p *program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil || len(c.byKey) == 128 {
		c.byKey = map[programKey]*program{}
	}
	c.byKey[key] = p
}

// compile returns the program that build describes for inputs shaped like f's.
// It is kept for the next caller with the same purpose, unless the model is a
// pointer or holds a slice or function, whose contents might change.
func compile(d *device, purpose string, a architecture, f *feed, build func(*builder) []Tensor) *program {
	model := reflect.ValueOf(a.model)
	reusable := model.Comparable() && model.Kind() != reflect.Pointer
	key := programKey{d, purpose, a, f.layout}
	anyEdges := key // The key of a program that reads no edge.
	anyEdges.tiles, anyEdges.weighted = 0, false
	if reusable {
		if p := cmp.Or(programs.get(key), programs.get(anyEdges)); p != nil {
			return p
		}
	}
	b := &builder{program: program{graph: ops.NewGraph(d.Backend, purpose)}, architecture: a, feed: f, nodes: map[input]Tensor{}}
	if err := b.graph.Compile(build(b)...); err != nil {
		panic(err) // As GoMLX does for every other step; catch takes them all.
	}
	p := new(b.program)
	if !slices.Contains(p.inputs, inOwners) {
		key = anyEdges
	}
	if reusable {
		programs.put(key, p)
	}
	return p
}

// catch turns a panic, which is how GoMLX reports errors, into an error of one line.
func catch(model Model, err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%s: %s", model.Name(), strings.Join(strings.Fields(fmt.Sprint(problem)), " "))
	}
}
