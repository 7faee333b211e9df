package gnn

import (
	"fmt"
	"reflect"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// An architecture is a model with its sizes: all but the graph that a program depends on.
type architecture struct {
	model                          Model
	width, hidden, layers, outputs int // The width is that of the model's input.
	dropout, inputDropout          float64
	layout                         string // Of its schema, if it has one.
}

// A footprint is what a pass through a model touches.
type footprint struct {
	readsEdges bool
	columns    int // Of all its products and aggregates, which a step keeps for the gradient.
}

// A weightSpec describes a learnt matrix.
type weightSpec struct {
	Rows  int     `json:"rows"`
	Cols  int     `json:"columns"`
	limit float64 // It starts uniform in ±limit.
	decay float64 // If not zero, it replaces the options' weight decay.
}

// A module is a model with its weights, as in PyTorch.
type module struct {
	architecture
	footprint
	key     architecture // Under which its programs are kept.
	options Options
	schema  *schema // Nil unless it is a typedModel that was trained on a typed graph. It then has no scaler.

	specs      []weightSpec // In the order in which the model asks for them.
	matrices   []neural.Weight
	parameters *neural.Weights

	scaler  scaler
	weights []float32
}

// newModule checks the options, and traces the model once to learn what weights it has.
// With a schema, the width is that of its widest set.
func newModule(
	base *neural.Session, model Model, schema *schema, width, outputs int, options Options,
) (*module, error) {
	options, err := options.filled()
	if err != nil {
		return nil, err
	}
	a := architecture{model, width, options.Hidden, options.Layers, outputs, *options.Dropout, options.InputDropout, ""}
	empty, form := view{g: &graph.Graph{}}, plainFeatures
	if schema != nil {
		for set := range schema.Sets {
			a.width = max(a.width, schema.width(set))
		}
		a.layout, empty.field = schema.layout(), emptyField(schema, options.Layers)
		form = reusedFeatures // So the footprint has each mean of the features, of which there may be many.
	}
	m := &module{architecture: a, key: a, options: options, schema: schema}
	m.parameters = &neural.Weights{Name: "weights"}
	if value := reflect.ValueOf(model); !value.Comparable() || value.Kind() == reflect.Pointer {
		m.key.model = &struct{ Model }{model} // Its contents might change, so it shares no program.
	}
	s := newSession(base, m)
	s.form = form
	s.turnTo(empty)
	s.Trace(func(program *neural.Net) {
		net := s.net(program, false)
		net.tracing = true
		if schema != nil {
			net.onFeatures()
		} else {
			net.forward(net.zeros(s.rows, width))
		}
		m.footprint = net.footprint
	})
	if m.specs == nil {
		return nil, fmt.Errorf("%s has no weights to learn", model.Name())
	}
	count := m.parameters.Count()
	return m, sys.CheckMemory(fmt.Sprintf("a GNN of %d weights", count), 40*float64(count))
}

func (m *module) declare(spec weightSpec) {
	matrix := m.parameters.MatrixWithL2(spec.Rows, spec.Cols, nil, spec.decay) // A function could not be kept.
	m.specs = append(m.specs, spec)
	m.matrices = append(m.matrices, matrix)
}

// draw returns starting weights. They are drawn in Go, so that they are the same on any backend.
func (m *module) draw(src random.Source) (values []float32) {
	for i, spec := range m.specs {
		values = neural.Uniform(spec.limit).Append(values, spec.Rows*spec.Cols, src.At(i))
	}
	return values
}

// bytesFor estimates the memory that a step takes on so many nodes and directed edges.
func (m *module) bytesFor(nodes, edges int) float64 {
	width := float64(max(m.hidden, m.outputs))
	floats := float64(nodes) * (2*float64(m.width) + 2*width + float64(m.columns))
	if m.readsEdges {
		floats += float64(edges) * (8 + 2*width/neural.TileWidth)
	}
	return 4 * floats
}

// wholeGraphLimit is the estimate above which a classifier samples. It is fixed,
// since a result must not depend on the memory that happens to be free.
var wholeGraphLimit = 8e9

func (m *module) tooLargeForOneStep(g *graph.Graph) bool {
	return m.bytesFor(g.NumNodes(), 2*g.NumEdges()) > wholeGraphLimit
}
