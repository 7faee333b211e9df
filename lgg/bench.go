//go:build !lgg_without_gomlx

package lgg

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/spec"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Bench measures the original and each generator's synthetic graph, and each mechanism's answers, under each seed.
//
// Results of the catalogue's methods and of commands are stored, so a second call
// returns at once and an interrupted one goes on where it stopped. Your own Go code
// runs afresh each time. If utility or privacy is measured, generators and the original's
// models get the same labels: the training and validation ones. With five models
// or more, the results end with those of [utility.Compare].
//
// Private methods take their noise from the seeds. Nothing is charged, and no result is private.
//
// Memory is measured and limited in a child process, which needs lgg setup to have
// installed this version of the command.
func Bench(ctx context.Context, e Experiment) (bench.Outcome, error) {
	runner, grid, err := e.prepare(ctx, "")
	if err != nil {
		return bench.Outcome{}, err
	}
	outcome, err := runner.Run(ctx, grid)
	return e.conclude(outcome), err
}

// Submit is [Bench] on a cluster: it has Slurm compute the missing cells as the experiment's Slurm says,
// waits, and returns all the results. See [bench.Runner.Submit].
func Submit(ctx context.Context, e Experiment) (bench.Outcome, error) {
	e.Slurm = e.Slurm.WithEnvironment()
	runner, grid, err := e.prepare(ctx, e.Slurm.Backend())
	if err != nil {
		return bench.Outcome{}, err
	}
	if err := grid.Check(); err != nil {
		return bench.Outcome{}, err
	}
	e.sources = spec.Sources{}
	for i, g := range e.Graphs {
		source := spec.Graph{From: bench.StagedGraph(i)}
		source.Format = spec.SnapshotFormat
		e.sources[g] = source
	}
	text, err := e.spec(runner.Store.Dir, filepath.Clean)
	if err != nil {
		return bench.Outcome{}, err
	}
	outcome, err := runner.Submit(ctx, grid, e.Slurm, text)
	return e.conclude(outcome), err
}

// Plan checks the experiment, and says how many cells it has and how many of those are
// stored. It computes none. If the experiment's Slurm asks for GPUs, it counts for those.
func (e Experiment) Plan(ctx context.Context) (bench.Plan, error) {
	runner, grid, err := e.prepare(ctx, e.Slurm.Backend())
	if err != nil {
		return bench.Plan{}, err
	}
	return runner.Plan(grid)
}

// prepare resolves the experiment. If that trains any neural network, it does so on
// the named backend, or else on the context's.
func (e Experiment) prepare(ctx context.Context, backend string) (runner bench.Runner, grid bench.Grid, err error) {
	e = e.withDefaults()
	if grid, err = e.grid(); err != nil {
		return runner, grid, err
	}
	if grid.Conceal == nil && !slices.ContainsFunc(e.Generators, catalog.IsNeural) {
		backend = ""
	} else if backend == "" {
		if backend, err = gnn.Backend(ctx); err != nil {
			return runner, grid, err
		}
	}
	grid.Backend = backend
	runner, err = bench.NewRunner(e.Store, e.Worker)
	runner.Shard = e.Shard
	return runner, grid, err
}

// modelsWorthComparing is the fewest whose correlation should count in a rank.
const modelsWorthComparing = 5

// conclude adds the rows that depend on several cells.
func (e Experiment) conclude(outcome bench.Outcome) bench.Outcome {
	if len(outcome.Prefixed(result.TransferPrefix).Metrics()) >= modelsWorthComparing {
		outcome.Rows = append(outcome.Rows, utility.Compare(outcome.Rows)...)
	}
	outcome.Rows = attack.Conclude(outcome.Rows)
	if e.Paper {
		outcome.Rows = AsInPaper(outcome.Rows)
	}
	return outcome
}

// AsInPaper returns the rows set to be ranked by LGGBench's rules, faults included. See [bench.AsInPaper].
func AsInPaper(rows result.Rows) result.Rows { return bench.AsInPaper(rows) }
