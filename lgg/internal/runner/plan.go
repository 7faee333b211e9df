package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/program"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Plan checks an experiment and counts its cells. It computes none.
func (r Runner) Plan(e Experiment) (bench.Plan, error) {
	batches, err := r.plan(e)
	return count(batches), err
}

func count(batches []*batch) (p bench.Plan) {
	for _, b := range batches {
		p.Cells, p.Done = p.Cells+len(b.cells), p.Done+len(b.cells)-len(b.missing())
	}
	return p
}

// A batch is cells that are computed together: the measures of one stand-in, or one question.
type batch struct {
	*trial
	key        Cell     // What its cells have in common.
	method     *Method  // Nil for the original, and for a question.
	withholder *Measure // The measure whose stand-in this is, or nil if it is that of all others.
	question   *Question
	cells      []*plannedCell
}

// A plannedCell is a cell, and its record once there is one.
type plannedCell struct {
	Cell
	measure  *Measure // Nil for the costs, a kept stand-in and a question.
	storable bool
	record   *Record
	computed bool
}

func (b *batch) missing() []*plannedCell {
	return slices.DeleteFunc(slices.Clone(b.cells), func(c *plannedCell) bool { return c.record != nil })
}

func (b *batch) label() string {
	switch {
	case b.question != nil:
		return b.question.label()
	case result.IsControl(b.key.Method):
		return b.key.Method
	}
	return b.method.Label()
}

// String names the batch in progress and notices.
func (b *batch) String() string {
	return fmt.Sprintf("%s on %v, seed %d", b.label(), b.settings()[0], b.seed)
}

// settings lists where the batch's results count. A control's count at every size.
func (b *batch) settings() (all []result.Setting) {
	switch {
	case b.question != nil:
		return []result.Setting{{Graph: b.graph.Name(), Query: b.question.Query.String()}}
	case !result.IsControl(b.key.Method):
		return []result.Setting{{Graph: b.graph.Name(), Size: b.key.Nodes}}
	}
	for _, size := range b.sizesFor(b.graph) {
		all = append(all, result.Setting{Graph: b.graph.Name(), Size: size})
	}
	return all
}

// plan returns the batches by graph, seed, size and method, with what the store holds of them.
func (r Runner) plan(e Experiment) (batches []*batch, err error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	if e.Limits.onMemory() && r.Worker == nil {
		return nil, errors.New("a limit on memory needs a child process, but " + noWorker)
	}
	templates, err := e.templates()
	if err != nil {
		return nil, err
	}
	for _, g := range e.Graphs {
		digest := g.Digest()
		for _, seed := range e.Seeds {
			t := &trial{Experiment: &e, graph: g, seed: seed}
			for _, template := range templates {
				sizes := []int{0}
				if template.method != nil && template.method != otherData {
					sizes = e.sizesFor(g)
				}
				for _, size := range sizes {
					batches = append(batches, template.in(t, func(c *Cell) { c.Source, c.Graph, c.Seed, c.Nodes = r.Source, digest, seed, size }))
				}
			}
		}
	}
	parallel.Each(len(batches), 1, func(b parallel.Block) { r.recall(batches[b.Index], false) })
	return batches, e.checkOptions(batches)
}

// in returns a copy of a template for a trial, with its cells completed.
func (b batch) in(t *trial, complete func(*Cell)) *batch {
	b.trial, b.cells = t, slices.Clone(b.cells)
	if t.seed != t.Seeds[0] {
		b.cells = slices.DeleteFunc(b.cells, func(c *plannedCell) bool { return c.Measure == standIns })
	}
	complete(&b.key)
	for i, template := range b.cells {
		b.cells[i] = new(*template)
		complete(&b.cells[i].Cell)
	}
	return &b
}

// templates returns the batches of one trial, less what depends on the trial and the size.
func (e Experiment) templates() (templates []batch, err error) {
	subjects := []batch{
		{key: Cell{Method: result.Original, Backend: e.Backend}},
		{key: Cell{Method: result.OtherData, Backend: e.Backend}, method: otherData},
	}
	for i, m := range e.Methods {
		key := Cell{Method: m.Name(), MethodOptions: settings.Assignments(m.Generator), Backend: e.Backend, Concealed: e.Conceal != nil, Limits: e.Limits}
		if command, ok := m.Generator.(bench.Command); ok {
			if key.Command, err = program.Program(command).Digest(); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name(), err)
			}
			key.MethodOptions = command.Options
		}
		subjects = append(subjects, batch{key: key, method: &e.Methods[i]})
	}
	for _, subject := range subjects {
		measured, err := e.withEachMeasure(subject)
		if err != nil {
			return nil, err
		}
		templates = append(templates, measured...)
	}
	for i, q := range e.Questions {
		if err := q.check(); err != nil {
			return nil, err
		}
		key := Cell{Method: q.Mechanism.Name(), MethodOptions: settings.Assignments(q.Mechanism), Measure: "answers"}
		key.MeasureOptions, _ = json.Marshal(q) // Its numbers are finite.
		templates = append(templates, batch{key: key, question: &e.Questions[i], cells: []*plannedCell{{Cell: key, storable: q.Catalogued}}})
	}
	return templates, nil
}

// withEachMeasure returns a subject's batches. Those that need a stand-in of their own come last.
func (e Experiment) withEachMeasure(shared batch) (batches []batch, err error) {
	control := result.IsControl(shared.key.Method)
	storable := control || shared.method.Catalogued
	for i, m := range e.Measures {
		if shared.method == otherData && m.prober() == nil {
			continue
		}
		c := &plannedCell{Cell: shared.key, measure: &e.Measures[i], storable: storable && m.Catalogued}
		if c.Measure = m.Name(); m.Catalogued {
			if c.MeasureOptions, err = json.Marshal(m.Measure); err != nil {
				return nil, fmt.Errorf("the options of %s: %w", m.Name(), err)
			}
		}
		if m.withholder() == nil {
			shared.cells = append(shared.cells, c)
		} else {
			batches = append(batches, batch{key: c.Cell, method: shared.method, withholder: c.measure, cells: []*plannedCell{c}})
		}
	}
	if e.Costs && !control {
		c := &plannedCell{Cell: shared.key, storable: storable}
		if c.Measure = costs; e.Repeats > 1 {
			c.MeasureOptions = fmt.Appendf(nil, `{"repeats":%d}`, e.Repeats)
		}
		shared.cells = append(shared.cells, c)
	}
	if e.Keep && !control {
		c := &plannedCell{Cell: shared.key, storable: storable}
		c.Measure = standIns
		shared.cells = append(shared.cells, c)
	}
	if shared.cells == nil {
		return batches, nil
	}
	return append([]batch{shared}, batches...), nil
}

// checkOptions refuses a method with work to do whose options suit none of the graphs. Generators check
// their options before they work, so it starts to fit each under a context that has already ended.
func (e Experiment) checkOptions(batches []*batch) error {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	for i, m := range e.Methods {
		toDo := slices.ContainsFunc(batches, func(b *batch) bool { return b.method == &e.Methods[i] && len(b.missing()) > 0 })
		if !toDo || !m.Catalogued || settings.Assignments(m.Generator) == nil {
			continue
		}
		var problem error
		refuses := func(generator gen.Generator, g *graph.Graph) bool {
			_, problem = generator.Fit(ended, g, random.Seed(0))
			return problem != nil && !errors.Is(problem, context.Canceled) && !errors.Is(problem, sys.ErrNoMemory)
		}
		byDefault, _ := reflect.TypeAssert[gen.Generator](reflect.Zero(reflect.TypeOf(m.Generator)))
		if !slices.ContainsFunc(e.Graphs, func(g *graph.Graph) bool { return refuses(byDefault, g) || !refuses(m.Generator, g) }) {
			return fmt.Errorf("%s: %w", m.Label(), problem)
		}
	}
	return nil
}
