package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Grid is graphs × methods × measures × seeds, and any questions, with no default left open.
type Grid struct {
	Graphs    []*graph.Graph
	Methods   []Method
	Seeds     []uint64 // Each drives the split, the generator and the measures.
	Measures  []Measure
	Questions []Question

	Sizes  []int     // Of the synthetic graphs, in nodes. With none here or in Scales, each method chooses.
	Scales []float64 // More sizes, as multiples of each original's.

	Costs   bool // Whether to report the generators' time and memory too.
	Repeats int  // The costs are those of the median run of so many; 0 means 1.
	Limits  Limits
	Keep    bool // Whether to store the synthetic graphs of the first seed.
	// Controls adds the methods that test the ranking, and without which no method is recommended.
	Controls bool

	// Conceal, if set, holds generators and the original's models to the training and validation labels.
	// It predicts the other labels, for a [Command] that asks for that.
	Conceal func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error)
	// Predicted gives those predictions to every generator but a [gen.Protector] and a [Command], and leaves
	// the original as it is. That is nearest to LGGBench, and lets a synthetic graph beat its original.
	Predicted bool
	// Backend names what runs the neural networks, if there are any, since results depend on it.
	Backend string
}

// A Method is a generator in an experiment.
type Method struct {
	gen.Generator
	// Storable means that the name and options say all about it, or that it is a
	// [Command], so that it can be stored and a child can run it. Otherwise it
	// runs in this process, every time, since no hash sees its code.
	Storable bool
}

// Label returns the method's name in results: "sw", or with options "sw(rewire=0.1)".
func (m Method) Label() string {
	if c, ok := m.Generator.(Command); ok && c.Options != nil {
		return c.Method + "(" + strings.Join(c.Options, ", ") + ")"
	}
	return settings.Label(m.Generator)
}

// A Measure is a measure in an experiment.
type Measure struct {
	eval.Measure
	Storable bool // As for a [Method]: its name and its JSON say all about it.
	// Graphs are the only ones that it is applied to, as a relation's measure is to its own. Nil stands for all.
	Graphs []*graph.Graph
	// Skeleton says that it is given only the [graph.Graph.Plain] form of a typed graph.
	Skeleton bool
}

func (m Measure) appliesTo(g *graph.Graph) bool {
	return m.Graphs == nil || slices.Contains(m.Graphs, g)
}

// measuresOf returns those that are applied to a graph.
func (grid Grid) measuresOf(g *graph.Graph) []Measure {
	return slices.DeleteFunc(slices.Clone(grid.Measures), func(m Measure) bool { return !m.appliesTo(g) })
}

// is reports whether there is a measure, and it is of the kind T.
func is[T eval.Measure](m *Measure) bool {
	if m == nil {
		return false
	}
	_, ok := m.Measure.(T)
	return ok
}

// Labels lists the generators and mechanisms as results will name them.
func (grid Grid) Labels() (labels []string) {
	for _, m := range grid.Methods {
		labels = append(labels, m.Label())
	}
	for _, q := range grid.Questions {
		labels = append(labels, q.label())
	}
	return labels
}

// ErrOwnCode is the error for a grid that is not storable where it must be.
var ErrOwnCode = errors.New("neither a spec nor a cluster can run Go code of your own; a bench.Command can")

// CheckStorable returns [ErrOwnCode] unless every method, measure and question is storable.
func (grid Grid) CheckStorable() error {
	if slices.ContainsFunc(grid.Methods, func(m Method) bool { return !m.Storable }) ||
		slices.ContainsFunc(grid.Measures, func(m Measure) bool { return !m.Storable }) ||
		slices.ContainsFunc(grid.Questions, func(q Question) bool { return !q.Storable }) {
		return ErrOwnCode
	}
	return nil
}

// sizesFor returns the distinct sizes of g's synthetic graphs, where 0 is the method's choice.
func (grid Grid) sizesFor(g *graph.Graph) []int {
	sizes := slices.Clone(grid.Sizes)
	for _, scale := range grid.Scales {
		size := int(min(max(1, math.Round(scale*float64(g.NumNodes()))), graph.MaxNodes))
		if !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return []int{0}
	}
	return sizes
}

const mostCells, mostRepeats = 1_000_000, 100

// Check returns why the grid is malformed or too large, if it is.
func (grid Grid) Check() error {
	subjects := 2 + (len(grid.Methods)+len(controls()))*max(1, len(grid.Sizes)+len(grid.Scales))
	cellsPerTrial := float64(subjects)*float64(len(grid.Measures)+1) + float64(len(grid.Questions))
	outgrows := func(g *graph.Graph) bool { return slices.Max(grid.Scales)*float64(g.NumNodes()) > graph.MaxNodes }
	reserved := func(m Measure) bool { return m.Name() == costs || m.Name() == keptGraph }
	switch {
	case len(grid.Graphs) == 0 || slices.Contains(grid.Graphs, nil):
		return errors.New("the experiment needs a graph")
	case len(grid.Seeds) == 0:
		return errors.New("the experiment needs a seed")
	case cellsPerTrial*float64(len(grid.Graphs)*len(grid.Seeds)) > mostCells:
		return errors.New("the experiment has over a million cells; split it")
	case slices.ContainsFunc(grid.Sizes, func(n int) bool { return n < 1 || n > graph.MaxNodes }):
		return fmt.Errorf("sizes must be from 1 to %d nodes, unlike %v", graph.MaxNodes, grid.Sizes)
	case slices.ContainsFunc(grid.Scales, func(x float64) bool { return !(x > 0) || math.IsInf(x, 1) }):
		return fmt.Errorf("scales must be positive and finite, unlike %v", grid.Scales)
	case len(grid.Scales) > 0 && slices.ContainsFunc(grid.Graphs, outgrows):
		return fmt.Errorf("the scale %v gives more than %d nodes", slices.Max(grid.Scales), graph.MaxNodes)
	case grid.Repeats < 0 || grid.Repeats > mostRepeats:
		return fmt.Errorf("repeats must be from 1 to %d, not %d", mostRepeats, grid.Repeats)
	case slices.ContainsFunc(grid.Methods, func(m Method) bool { return result.IsControl(m.Label()) }):
		return fmt.Errorf("no generator may be called %q or %q, or as another control is",
			result.Original, result.OtherData)
	case slices.ContainsFunc(grid.Measures, reserved):
		return fmt.Errorf("no measure may be called %q or %q", costs, keptGraph)
	}
	for _, g := range grid.Graphs {
		if err := checkDistinct("measure", grid.measuresOf(g), Measure.Name); err != nil {
			return err
		}
	}
	return errors.Join(
		grid.Limits.check(),
		checkDistinct("graph", grid.Graphs, (*graph.Graph).Name),
		checkDistinct("generator", grid.Methods, Method.Label),
		checkDistinct("mechanism", grid.Questions, Question.String),
		checkDistinct("seed", grid.Seeds, sprint),
		checkDistinct("size", grid.Sizes, sprint),
	)
}

func sprint[T any](value T) string { return fmt.Sprint(value) }

func checkDistinct[T any](kind string, items []T, name func(T) string) error {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[name(item)] && kind == "graph" {
			return fmt.Errorf("the experiment has the graph %q twice; if they differ, give one another name",
				name(item))
		} else if seen[name(item)] {
			return fmt.Errorf("the experiment has the %s %q twice", kind, name(item))
		}
		seen[name(item)] = true
	}
	return nil
}
