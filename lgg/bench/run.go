package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Runner runs experiments on this machine.
type Runner struct {
	Store  Store
	Source string // The digest of the code, which every cell's hash includes.
	// Worker is a command, with its arguments, that calls [Serve] and was built
	// from the same source. Without one, peak memory is undefined.
	Worker []string
}

// An Outcome is the results of an experiment.
type Outcome struct {
	result.Rows        // By graph, seed, method and measure, with the original first.
	Backend     string // What ran the networks, if any did.
	Cells       int
	Computed    int // The other cells came from the store.
}

// A plannedCell is a cell and what it takes to compute it.
type plannedCell struct {
	Cell
	trial        *trial
	method       *Method  // Nil for the original.
	measure      *Measure // Nil for the costs.
	storable     bool
	measurements []result.Measurement
}

// Run returns the experiment's results. A cell that fails gives undefined values
// with the error as their reason, and a notice, and the rest go on. Run itself
// fails if the experiment is malformed, the store cannot be written or ctx ends;
// cells finished by then are kept.
func (r Runner) Run(ctx context.Context, e Experiment) (Outcome, error) {
	cells, err := r.plan(e)
	if err != nil {
		return Outcome{}, err
	}
	var missing []*plannedCell
	for _, c := range cells {
		if record, found := r.Store.Get(c.Cell); found && c.storable {
			c.measurements = record.Measurements
		} else {
			missing = append(missing, c)
		}
	}
	if err := r.compute(ctx, missing); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Backend: e.Backend, Cells: len(cells), Computed: len(missing)}
	for _, c := range cells {
		for _, m := range c.measurements {
			outcome.Rows = append(outcome.Rows, result.Row{Graph: c.trial.graph.Name(), Method: c.label(), Seed: c.Seed, Measurement: m})
		}
	}
	return outcome, nil
}

func (r Runner) plan(e Experiment) ([]*plannedCell, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	var cells []*plannedCell
	for _, g := range e.Graphs {
		digest := g.Digest()
		for _, seed := range e.Seeds {
			t := &trial{Experiment: &e, graph: g, seed: seed, worker: r.Worker}
			baseline := plannedCell{trial: t, storable: true, Cell: Cell{
				Source: r.Source, Graph: digest, Method: result.Original, Seed: seed, Backend: e.Backend,
			}}
			control := baseline
			control.method, control.Method = otherData, result.OtherData
			subjects := []plannedCell{baseline, control}
			for i, m := range e.Methods {
				c := baseline
				c.method, c.storable = &e.Methods[i], m.Catalogued
				c.Method, c.MethodOptions = m.Name(), settings.Assignments(m.Generator)
				c.Nodes, c.Concealed = e.Nodes, e.Conceal != nil
				subjects = append(subjects, c)
			}
			for _, subject := range subjects {
				measured, err := subject.withEachMeasure()
				if err != nil {
					return nil, err
				}
				cells = append(cells, measured...)
			}
		}
	}
	return cells, nil
}

// withEachMeasure returns a subject's cells. Those that need a stand-in of their own come last.
func (c plannedCell) withEachMeasure() ([]*plannedCell, error) {
	var cells []*plannedCell
	for i, m := range c.trial.Measures {
		if c.method == otherData && m.prober() == nil {
			continue
		}
		cell := c
		cell.measure, cell.Measure, cell.storable = &c.trial.Measures[i], m.Name(), c.storable && m.Catalogued
		if m.Catalogued {
			var err error
			if cell.MeasureOptions, err = json.Marshal(m.Measure); err != nil {
				return nil, fmt.Errorf("the options of %s: %w", m.Name(), err)
			}
		}
		cells = append(cells, &cell)
	}
	if c.trial.Costs && !result.IsControl(c.Method) {
		c.Measure, c.storable = "costs", c.storable && c.trial.worker != nil
		cells = append(cells, &c)
	}
	var shared, own []*plannedCell
	for _, cell := range cells {
		if cell.measure.withholder() == nil {
			shared = append(shared, cell)
		} else {
			own = append(own, cell)
		}
	}
	return append(shared, own...), nil
}

func (c *plannedCell) sharesStandInWith(other *plannedCell) bool {
	return c.trial == other.trial && c.method == other.method && (c.method == nil || c.measure.withholder() == other.measure.withholder())
}

func (c *plannedCell) label() string {
	if result.IsControl(c.Method) {
		return c.Method
	}
	return c.method.Label()
}

// compute fills in the cells, which come grouped by trial and method. It holds
// one stand-in at a time, and nothing else runs while that is being made.
func (r Runner) compute(ctx context.Context, cells []*plannedCell) error {
	ctx, task := progress.Start(ctx, "Experiment", len(cells))
	defer task.End()
	for start, end := 0, 0; start < len(cells); start = end {
		first := cells[start]
		for end < len(cells) && cells[end].sharesStandInWith(first) {
			end++
		}
		name := fmt.Sprintf("%s on %s, seed %d", first.label(), first.trial.graph.Name(), first.Seed)
		task.Report(start, name)
		s, err := first.trial.prepare(ctx, first.method, first.measure.withholder())
		if err != nil {
			return err
		}
		if s.failure != nil {
			progress.Notice(ctx, fmt.Sprintf("%s failed: %v.", name, s.failure))
		}
		if err := r.measure(ctx, name, s, cells[start:end]); err != nil {
			return err
		}
		if end == len(cells) || cells[end].trial != first.trial {
			first.trial.release()
		}
	}
	return nil
}

// measuresAtOnce is small because each measure holds a copy of the features. Two
// fill the time in which XLA compiles, or runs a small step, on one core.
const measuresAtOnce = 2

// measure fills in the cells of one subject. A user's own measure runs alone.
func (r Runner) measure(ctx context.Context, name string, s *subject, cells []*plannedCell) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(measuresAtOnce, parallel.Workers()))
	if slices.ContainsFunc(cells, func(c *plannedCell) bool { return c.measure != nil && !c.measure.Catalogued }) {
		group.SetLimit(1)
	}
	for _, c := range cells {
		group.Go(func() error {
			var failure error
			if c.measurements, failure = s.score(ctx, c.measure); ctx.Err() != nil {
				return ctx.Err()
			} else if failure != nil {
				progress.Notice(ctx, fmt.Sprintf("%s: %s failed: %v.", name, c.Measure, failure))
			}
			if !c.storable || s.transient || errors.Is(failure, memory.ErrTooLarge) {
				return nil
			}
			return r.Store.Put(c.Cell, c.measurements)
		})
	}
	return group.Wait()
}
