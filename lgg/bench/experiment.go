// Package bench runs experiments: every method on every graph with every seed,
// judged by every measure. It keeps each result in a [Store] and computes only
// what is missing there, and it runs generators in child processes, where their
// time and memory can be measured.
package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// An Experiment says what to measure.
type Experiment struct {
	Graphs   []*graph.Graph
	Methods  []Method
	Seeds    []uint64 // Each drives the split, the generator and the measures.
	Measures []Measure
	Costs    bool // Whether to report the generators' time and memory too.
	Nodes    int  // Of each stand-in; 0 for as many as its original has.

	// Conceal, if set, turns a graph with a split into what generators may see.
	// A [gen.Protector] then sees no label but the training and validation ones.
	Conceal func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error)
	// Backend names what runs the networks of Conceal and the measures, since results depend on it.
	Backend string
}

// A Method is a generator in an experiment.
type Method struct {
	gen.Generator
	// Catalogued means that the name and options say all about it, so that it
	// can be stored and a child can run it. Otherwise it runs in this process,
	// every time, since no hash sees its code.
	Catalogued bool
}

// otherData stands for the negative control among methods.
var otherData = &Method{}

// Label returns the method's name in results: "sw", or with options "sw(rewire=0.1)".
func (m Method) Label() string { return settings.Label(m.Generator) }

// A Measure is a measure in an experiment.
type Measure struct {
	eval.Measure
	Catalogued bool // As for a [Method]: its name and its JSON say all about it.
}

// prober returns the measure if it is one, and otherwise nil.
func (m *Measure) prober() (p eval.Prober) {
	if m != nil {
		p, _ = m.Measure.(eval.Prober)
	}
	return p
}

// withholder returns the measure if it needs a stand-in of its own, and otherwise nil.
func (m *Measure) withholder() *Measure {
	if m != nil {
		if _, withholds := m.Measure.(eval.Withholder); withholds {
			return m
		}
	}
	return nil
}

func (e Experiment) check() error {
	switch {
	case len(e.Graphs) == 0 || slices.Contains(e.Graphs, nil):
		return errors.New("the experiment needs a graph")
	case len(e.Seeds) == 0:
		return errors.New("the experiment needs a seed")
	case e.Nodes < 0:
		return fmt.Errorf("a stand-in cannot have %d nodes", e.Nodes)
	case slices.ContainsFunc(e.Methods, func(m Method) bool { return result.IsControl(m.Label()) }):
		return fmt.Errorf("no generator may be called %q or %q", result.Original, result.OtherData)
	}
	return errors.Join(
		checkDistinct("graph", e.Graphs, (*graph.Graph).Name),
		checkDistinct("generator", e.Methods, Method.Label),
		checkDistinct("measure", e.Measures, Measure.Name),
		checkDistinct("seed", e.Seeds, func(seed uint64) string { return fmt.Sprint(seed) }),
	)
}

func checkDistinct[T any](kind string, items []T, name func(T) string) error {
	seen := map[string]bool{}
	for _, item := range items {
		if seen[name(item)] {
			return fmt.Errorf("the experiment has the %s %q twice", kind, name(item))
		}
		seen[name(item)] = true
	}
	return nil
}
