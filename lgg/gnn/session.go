package gnn

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A session is a [neural.Session] in which a module runs on one view of a graph at a time.
// It is the supplier of the recipes that lay the view out on the device.
type session struct {
	*neural.Session
	*module
	view
	form form
	rows int // With padding.
	// heights are the padded rows of a field, for each number of hops and each set.
	heights [][]int

	tilings map[string]*tiling // In Go's memory, until the arrays are made.
	sizes   map[string]int     // What padded has answered.
}

// A design is all that a program depends on, besides the shapes of its inputs. Those need not show the rows.
type design struct {
	architecture
	form    form
	rows    int
	heights string
}

// inSession is [neural.InSession] for a model. The design is set with each view.
func inSession[T any](
	ctx context.Context, model Model, src random.Source, work func(*neural.Session) (T, error),
) (none T, err error) {
	if model == nil {
		return none, errors.New("there is no model")
	}
	return neural.InSession(ctx, model.Name(), nil, src, work)
}

func newSession(base *neural.Session, m *module) *session {
	s := &session{Session: base, module: m, tilings: map[string]*tiling{}, sizes: map[string]int{}}
	s.Supplier = s
	return s
}

// apply calls use with a session that holds the trained weights, and the view of all of g.
// The key names use, and holds whatever else it depends on.
func apply[T any](
	ctx context.Context, key kept.Key, m *module, g *graph.Graph, use func(*session, view) (T, error),
) (T, error) {
	work := func(base *neural.Session) (none T, err error) {
		whole, err := m.viewOf(g)
		if err != nil {
			return none, err
		}
		base.SetWeights(m.parameters, m.weights)
		return use(newSession(base, m), whole)
	}
	return kept.Do(ctx, kept.Key{key, m, g}, func(ctx context.Context) (T, error) {
		return inSession(ctx, m.model, random.Source{}, work)
	})
}

// viewOf returns the view of all of g, unless the trained module does not fit that.
func (m *module) viewOf(g *graph.Graph) (view, error) {
	if m.schema != nil {
		return typedView(m.schema, g, m.options.Scaling)
	}
	if err := m.checkFeatures(g); err != nil {
		return view{}, err
	}
	return wholeView(g)
}

// checkFeatures refuses a graph that a module without a schema does not fit.
func (m *module) checkFeatures(g *graph.Graph) error {
	switch got, want := g.Features().Cols, len(m.scaler.unit); {
	case m.schema != nil:
		return nil
	case len(g.NodeSets()) > 1:
		return fmt.Errorf("the model was trained on one node set, and %s has %d", g.Name(), len(g.NodeSets()))
	case got != want:
		return fmt.Errorf("the model was trained on %d features, and %s has %d", want, g.Name(), got)
	}
	return nil
}

// show turns the session to a view, unless the machine lacks the memory for it.
func (s *session) show(v view) error {
	what := v.g.String()
	nodes, entries := v.size()
	if v.partial {
		what = fmt.Sprintf("a sample of %d nodes", nodes)
	}
	what = fmt.Sprintf("a GNN of width %d on %s", s.hidden, what)
	if err := sys.CheckMemory(what, s.bytesFor(nodes, entries)); err != nil {
		return err
	}
	s.turnTo(v)
	return nil
}

func (s *session) turnTo(v view) {
	s.Invalidate()
	clear(s.tilings)
	s.view = v
	s.rows = s.padded("rows", max(64, len(v.nodes)), 5)
	if v.field != nil {
		s.padField()
	}
	s.Design = design{s.key, s.form, s.rows, fmt.Sprint(s.heights)}
}

// padded is [neural.Padded], except that over a run of samples the size of a thing never shrinks.
func (s *session) padded(thing string, n, significant int) int {
	if !s.partial {
		return neural.Padded(n, significant)
	}
	if n > s.sizes[thing] {
		s.sizes[thing] = neural.RoundUp(n+n/16, neural.PaddingStep(n, significant)) // With room for later samples.
	}
	return s.sizes[thing]
}

// recipe names an array that any session can make from its view.
func recipe(name string, build func(*session) neural.Array) neural.Recipe {
	return neural.Recipe{Name: name, Make: func(from neural.Supplier) neural.Array { return build(from.(*session)) }}
}

// Release implements [neural.Supplier].
func (s *session) Release() {
	clear(s.tilings)
	if !s.partial && s.rows > 1<<16 {
		debug.FreeOSMemory()
	}
}

// setMask gives a name to a column that holds 1 in the given rows and 0 elsewhere.
func (s *session) setMask(name string, rows []int) {
	s.FillFloats(name, func(mask []float32) {
		for _, row := range rows {
			mask[row] = 1
		}
	}, s.rows, 1)
}

// output runs a pass without dropout, and returns its row for each node of the view.
func (s *session) output(purpose string, pass func(*Net) Tensor) graph.Matrix {
	all := s.Infer(purpose, func(program *neural.Net) []Tensor { return []Tensor{pass(s.net(program, false))} })[0]
	return graph.Matrix{Rows: len(s.nodes), Cols: s.outputs, Data: all[:len(s.nodes)*s.outputs]}
}
