package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Plan says how much of an experiment is left to do.
type Plan struct {
	Cells int `json:"cells"`
	Done  int `json:"done"` // Those that the store holds.
}

// String gives the counts in a sentence.
func (p Plan) String() string {
	return fmt.Sprintf("%d cells: %d done, %d to do", p.Cells, p.Done, p.Cells-p.Done)
}

// Plan checks an experiment and counts its cells. It computes none.
func (r Runner) Plan(grid Grid) (Plan, error) {
	batches, err := r.plan(grid)
	return count(batches), err
}

func count(batches []*batch) (p Plan) {
	for _, b := range batches {
		p.Cells += len(b.cells)
		p.Done += len(b.cells) - len(b.missing())
	}
	return p
}

// plan returns the batches by graph, seed, size and method, with what the store holds of them.
func (r Runner) plan(grid Grid) (batches []*batch, err error) {
	if err := grid.Check(); err != nil {
		return nil, err
	}
	if grid.Limits.onMemory() && r.Worker == "" {
		return nil, errors.New("a limit on memory needs a child process, but " + noWorker)
	}
	all, err := grid.templates()
	if err != nil {
		return nil, err
	}
	for _, g := range grid.Graphs {
		templates := applyingTo(g, all)
		digest := kept.Value(context.Background(), kept.Key{"digest", r.Build, g}, g.Digest)
		for _, seed := range grid.Seeds {
			t := &trial{Grid: &grid, graph: g, seed: seed}
			for _, template := range templates {
				sizes := []int{0}
				if template.method != nil {
					sizes = grid.sizesFor(g)
				}
				for _, size := range sizes {
					complete := func(c *Cell) { c.Source, c.Graph, c.Seed, c.Nodes = r.Version, digest, seed, size }
					batches = append(batches, template.in(t, complete))
				}
			}
		}
	}
	parallel.Each(len(batches), 1, func(b parallel.Block) { r.recall(batches[b.Index], false) })
	return batches, grid.checkOptions(batches)
}

// applyingTo returns the templates without the cells of measures that are not for a graph.
func applyingTo(g *graph.Graph, templates []batch) (own []batch) {
	for _, b := range templates {
		b.cells = slices.DeleteFunc(slices.Clone(b.cells), func(c *plannedCell) bool {
			return c.measure != nil && !c.measure.appliesTo(g)
		})
		if len(b.cells) > 0 {
			own = append(own, b)
		}
	}
	return own
}

// in returns a copy of a template for a trial, with its cells completed.
func (b batch) in(t *trial, complete func(*Cell)) *batch {
	b.trial = t
	b.cells = slices.Clone(b.cells)
	if t.seed != t.Seeds[0] {
		b.cells = slices.DeleteFunc(b.cells, func(c *plannedCell) bool { return c.Measure == keptGraph })
	}
	complete(&b.key)
	for i, template := range b.cells {
		b.cells[i] = new(*template)
		complete(&b.cells[i].Cell)
	}
	return &b
}

// templates returns the batches of one trial, less what depends on the trial and the size.
func (grid Grid) templates() (templates []batch, err error) {
	subjects := []batch{
		{key: Cell{Method: result.Original, Backend: grid.Backend}, role: eval.Original},
		{key: Cell{Method: result.OtherData, Backend: grid.Backend}, role: eval.Control},
	}
	for i, m := range grid.Methods {
		key := Cell{
			Method: m.Name(), MethodOptions: settings.Assignments(m.Generator),
			Backend: grid.Backend, Limits: grid.Limits,
		}
		if command, ok := m.Generator.(Command); ok {
			if key.Command, err = command.digest(); err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name(), err)
			}
			key.MethodOptions = command.Options
		}
		subjects = append(subjects, batch{key: key, method: &grid.Methods[i]})
	}
	if grid.Controls {
		for _, m := range controls() {
			key := Cell{Method: m.Name(), Backend: grid.Backend}
			subjects = append(subjects, batch{key: key, method: &m})
		}
	}
	for _, subject := range subjects {
		subject.key.Concealed = grid.Conceal != nil
		subject.key.Predicted = grid.Conceal != nil && grid.Predicted
		measured, err := grid.withEachMeasure(subject)
		if err != nil {
			return nil, err
		}
		templates = append(templates, measured...)
	}
	for i, q := range grid.Questions {
		if err := q.check(); err != nil {
			return nil, err
		}
		key := Cell{Method: q.Mechanism.Name(), MethodOptions: settings.Assignments(q.Mechanism), Measure: "answers"}
		key.MeasureOptions, _ = json.Marshal(q) // Its numbers are finite.
		cells := []*plannedCell{{Cell: key, storable: q.Storable}}
		templates = append(templates, batch{key: key, question: &grid.Questions[i], cells: cells})
	}
	return templates, nil
}

// takes reports whether a measure is applied to a subject.
func (b *batch) takes(m Measure) bool {
	if b.role != eval.Synthetic {
		return b.role == eval.Original || is[eval.Attack](&m)
	}
	c, isControl := b.method.Generator.(control)
	return !isControl || c.takes(m)
}

// withEachMeasure returns a subject's batches. Those that need a synthetic graph of their own come last.
func (grid Grid) withEachMeasure(shared batch) (batches []batch, err error) {
	rival := !result.IsControl(shared.key.Method)
	storable := !rival || shared.method.Storable
	for i, m := range grid.Measures {
		if !shared.takes(m) {
			continue
		}
		c := &plannedCell{Cell: shared.key, measure: &grid.Measures[i], storable: storable && m.Storable}
		c.Measure = m.Name()
		if m.Storable {
			if c.MeasureOptions, err = json.Marshal(m.Measure); err != nil {
				return nil, fmt.Errorf("the options of %s: %w", m.Name(), err)
			}
		}
		if !is[eval.Withholder](&m) {
			shared.cells = append(shared.cells, c)
			continue
		}
		own := shared
		own.key, own.withholder, own.cells = c.Cell, c.measure, []*plannedCell{c}
		batches = append(batches, own)
	}
	if grid.Costs && rival {
		c := &plannedCell{Cell: shared.key, storable: storable}
		c.Measure = costs
		if grid.Repeats > 1 {
			c.MeasureOptions = fmt.Appendf(nil, `{"repeats":%d}`, grid.Repeats)
		}
		shared.cells = append(shared.cells, c)
	}
	if grid.Keep && rival {
		c := &plannedCell{Cell: shared.key, storable: storable}
		c.Measure = keptGraph
		shared.cells = append(shared.cells, c)
	}
	if shared.cells == nil {
		return batches, nil
	}
	return append([]batch{shared}, batches...), nil
}

// checkOptions refuses a method with work to do whose options suit none of the graphs. Generators check
// their options before they work, so it starts to fit each under a context that has already ended.
func (grid Grid) checkOptions(batches []*batch) error {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	for i, m := range grid.Methods {
		toDo := func(b *batch) bool { return b.method == &grid.Methods[i] && len(b.missing()) > 0 }
		if !slices.ContainsFunc(batches, toDo) || !m.Storable || settings.Assignments(m.Generator) == nil {
			continue
		}
		var problem error
		refuses := func(generator gen.Generator, g *graph.Graph) bool {
			_, problem = generator.Fit(ended, g, random.Seed(0))
			return problem != nil && !errors.Is(problem, context.Canceled) && !errors.Is(problem, sys.ErrNoMemory)
		}
		byDefault, _ := reflect.TypeAssert[gen.Generator](reflect.Zero(reflect.TypeOf(m.Generator)))
		optionsMayFit := func(g *graph.Graph) bool { return refuses(byDefault, g) || !refuses(m.Generator, g) }
		if !slices.ContainsFunc(grid.Graphs, optionsMayFit) {
			return fmt.Errorf("%s: %w", m.Label(), problem)
		}
	}
	return nil
}
