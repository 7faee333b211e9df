package gnn

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// An architecture is a model with its sizes: all but the graph that a program depends on.
type architecture struct {
	model                          Model
	width, hidden, layers, outputs int // The width is that of the model's input.
	dropout, inputDropout          float64
}

// A footprint is what a pass through a model touches.
type footprint struct {
	readsEdges bool
	columns    int // Of all its products and aggregates, which a step keeps for the gradient.
}

// A network is a model with its weights.
type network struct {
	record Training

	architecture
	key     architecture // Under which its programs are kept.
	options Options
	specs   []weightSpec
	footprint
	scaler  scaler
	weights []float32
}

// newNetwork checks the options, and traces the model once to learn what weights it has.
func newNetwork(d *Device, model Model, width, outputs int, options Options) (*network, error) {
	options, err := options.filled()
	if err != nil {
		return nil, err
	}
	n := &network{options: options, architecture: architecture{model, width, options.Hidden, options.Layers, outputs, *options.Dropout, options.InputDropout}}
	n.key = n.architecture
	if value := reflect.ValueOf(model); !value.Comparable() || value.Kind() == reflect.Pointer {
		n.key.model = &struct{ Model }{model} // Its contents might change, so it shares no program.
	}
	f := newFeed(d, scaler{})
	defer f.free()
	f.show(view{g: &graph.Graph{}})
	b := newBuilder("trace", n.architecture, f)
	defer b.graph.Finalize()
	b.tracing = true
	b.net(false).forward(ops.Zeros(b.graph, shapes.Make(dtypes.Float32, f.rows, width)))
	if n.specs, n.footprint = b.specs, b.footprint; n.specs == nil {
		return nil, fmt.Errorf("%s has no weights to learn", model.Name())
	}
	return n, sys.CheckMemory(fmt.Sprintf("a network of %d weights", countWeights(n.specs)), 40*float64(countWeights(n.specs)))
}

// bytesFor estimates the memory that a step takes on so many nodes and directed edges.
func (n *network) bytesFor(nodes, edges int) float64 {
	width := float64(max(n.hidden, n.outputs))
	floats := float64(nodes) * (2*float64(n.width) + 2*width + float64(n.columns))
	if n.readsEdges {
		floats += float64(edges) * (8 + 2*width/neural.TileWidth)
	}
	return 4 * floats
}

// wholeGraphLimit is the estimate above which a classifier samples. It is fixed,
// since a result must not depend on the memory that happens to be free.
var wholeGraphLimit = 8e9

func (n *network) tooLargeForOneStep(g *graph.Graph) bool {
	return n.bytesFor(g.NumNodes(), 2*g.NumEdges()) > wholeGraphLimit
}

// show turns f to a view, unless the machine lacks the memory for it.
func (n *network) show(f *feed, v view) error {
	edges, what := 2*v.g.NumEdges(), v.g.String()
	if v.sampled != nil {
		edges, what = len(v.sampled.Columns), fmt.Sprintf("a sample of %d nodes", len(v.nodes))
	}
	if err := sys.CheckMemory(fmt.Sprintf("a network of width %d on %s", n.hidden, what), n.bytesFor(len(v.nodes), edges)); err != nil {
		return err
	}
	f.show(v)
	return nil
}

// apply calls use with a feed that holds the trained weights, and the view of all of g.
func apply[T any](ctx context.Context, n *network, g *graph.Graph, use func(*feed, view) (T, error)) (T, error) {
	return guarded(ctx, n.model, func(d *Device) (none T, err error) {
		if got, want := g.Features().Cols, len(n.scaler.unit); got != want {
			return none, fmt.Errorf("the model was trained on %d features, and %s has %d", want, g.Name(), got)
		}
		whole, err := wholeView(g)
		if err != nil {
			return none, err
		}
		f := newFeed(d, n.scaler)
		defer f.free()
		f.set(inWeights, upload(f, n.weights, len(n.weights)))
		return use(f, whole)
	})
}

// outputFor runs a pass without dropout, and returns the first rows of its result.
func (n *network) outputFor(purpose string, f *feed, rows int, output func(*Net) Tensor) graph.Matrix {
	all := neural.Download(n.run(purpose, f, func(b *builder) []Tensor { return []Tensor{output(b.net(false))} })[0])
	return graph.Matrix{Rows: rows, Cols: n.outputs, Data: all[:rows*n.outputs]}
}

// guarded is [neural.Guard] for a model.
func guarded[T any](ctx context.Context, model Model, work func(*Device) (T, error)) (none T, err error) {
	if model == nil {
		return none, errors.New("there is no model")
	}
	return neural.Guard(ctx, model.Name(), work)
}
