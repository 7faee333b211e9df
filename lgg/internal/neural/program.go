package neural

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"
)

// A program is a compiled computation.
type program struct {
	graph    *ops.Graph
	inputs   []input
	assigned []string // The arrays that its first outputs replace.
}

// An input is a parameter of a program.
type input struct {
	Recipe
	use   string
	shape shapes.Shape
}

type programKey struct {
	device        *Device
	name, purpose string
	design        any
}

// programs has, under each key, a program for each set of shapes. It is emptied when it holds maxPrograms.
var programs struct {
	sync.Mutex
	byKey map[programKey][]*program
	count int
}

const maxPrograms = 256

// Run runs the program that build describes, with new random choices, and returns
// its results row after row, as floats whatever their type. It calls build and
// compiles only if the purpose, or the shape of an array that the program reads, is new.
//
// If the session's context has ended, Run ends the session.
func (s *Session) Run(purpose string, build func(*Net) []Tensor) [][]float32 {
	s.set(keyArray, upload(s.Device, []uint32{s.keys.Uint32()}))
	return s.Infer(purpose, build)
}

// Infer is [Session.Run] for a program that makes no random choice. It leaves the session's random stream as it is.
func (s *Session) Infer(purpose string, build func(*Net) []Tensor) (results [][]float32) {
	if err := s.ctx.Err(); err != nil {
		panic(err)
	}
	start, madeBefore := time.Now(), len(s.made)
	p := s.program(purpose, build)
	s.arguments = s.arguments[:0]
	for _, in := range p.inputs {
		s.arguments = append(s.arguments, s.Array(in.Recipe))
	}
	if len(s.made) > madeBefore { // What only went into making the inputs must not add to the peak of the run.
		s.freeMade(madeBefore, p.inputs)
		s.Supplier.Release()
	}
	s.Preparing += time.Since(start)

	for i, output := range p.graph.Run(s.arguments...) {
		if i < len(p.assigned) {
			s.set(p.assigned[i], output)
		} else {
			results = append(results, download(output))
		}
	}
	return results
}

func (s *Session) program(purpose string, build func(*Net) []Tensor) *program {
	key := programKey{s.Device, s.name, purpose, s.Design}
	programs.Lock()
	known := programs.byKey[key]
	programs.Unlock()
	for _, p := range known {
		if !slices.ContainsFunc(p.inputs, s.lacks) {
			return p
		}
	}

	p := s.compile(purpose, build)
	programs.Lock()
	defer programs.Unlock()
	if programs.count%maxPrograms == 0 {
		programs.byKey = map[programKey][]*program{}
	}
	programs.byKey[key] = append(programs.byKey[key], p)
	programs.count++
	return p
}

// lacks reports whether the session has no array of the input's name and shape, and cannot make one.
func (s *Session) lacks(in input) bool {
	return in.Make == nil && s.arrays[in.Name] == nil || !s.Array(in.Recipe).Shape().Equal(in.shape)
}

// compile drops the recipes that do not reach the outputs, such as features whose
// aggregate is all that a model uses. GoMLX cannot remove a parameter, so that takes
// a second build. Other arrays stay, since a program may depend on their shapes alone.
func (s *Session) compile(purpose string, build func(*Net) []Tensor) *program {
	draft := s.newNet(purpose)
	n, outputs := draft, draft.outputs(build)
	if unused := draft.unusedRecipes(outputs); unused != nil {
		defer draft.graph.Finalize()
		n = s.newNet(purpose)
		for _, in := range unused {
			n.parameters[[2]string{in.Name, in.use}] = ops.Zeros(n.graph, in.shape)
		}
		outputs = n.outputs(build)
	}
	if err := n.graph.Compile(outputs...); err != nil {
		panic(err)
	}
	s.Compiled++
	return new(n.program)
}

// Trace calls build for what it learns on the way, and compiles nothing.
func (s *Session) Trace(build func(*Net)) {
	n := s.newNet("trace")
	defer n.graph.Finalize()
	build(n)
}

// A Net builds a program.
type Net struct {
	program
	session    *Session
	parameters map[[2]string]Tensor // By name and use.
	values     []Tensor             // Of the assigned arrays.
	matrices   map[Weight]Tensor
	hashes     int
}

func (s *Session) newNet(purpose string) *Net {
	n := &Net{session: s, parameters: map[[2]string]Tensor{}, matrices: map[Weight]Tensor{}}
	n.graph = ops.NewGraph(s.Device.backend, purpose)
	return n
}

// outputs returns the values that build assigns, and then its results.
func (n *Net) outputs(build func(*Net) []Tensor) []Tensor {
	results := slices.Clone(build(n))
	for i, result := range results {
		results[i] = ops.ConvertDType(result, dtypes.Float32)
	}
	return slices.Concat(n.values, results)
}

func (n *Net) unusedRecipes(outputs []Tensor) (unused []input) {
	reached := map[Tensor]bool{}
	for queue := slices.Clone(outputs); len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !reached[node] {
			reached[node] = true
			queue = append(queue, node.Inputs()...)
		}
	}
	for _, in := range n.inputs {
		if in.Make != nil && !reached[n.InputFrom(in.Recipe, in.use)] {
			unused = append(unused, in)
		}
	}
	return unused
}

// Graph returns the computation, for making constants.
func (n *Net) Graph() *ops.Graph { return n.graph }

// Input returns the session's array of that name, as it is when a run starts.
func (n *Net) Input(name string) Tensor { return n.InputFrom(Recipe{Name: name}, "") }

// InputFrom returns a recipe's array. Each use gets a parameter of its own, which XLA cannot merge with the others.
func (n *Net) InputFrom(r Recipe, use string) Tensor {
	key := [2]string{r.Name, use}
	if n.parameters[key] == nil {
		shape := n.session.Array(r).Shape()
		n.parameters[key] = ops.Parameter(n.graph, fmt.Sprint("input", len(n.inputs)), shape)
		n.inputs = append(n.inputs, input{r, use, shape})
	}
	return n.parameters[key]
}

// Assign makes value the session's array of that name, once a run is over. It stays on the device.
func (n *Net) Assign(name string, value Tensor) {
	if slices.Contains(n.assigned, name) {
		panic(fmt.Errorf("a program assigns %q twice", name))
	}
	n.assigned = append(n.assigned, name)
	n.values = append(n.values, value)
}
