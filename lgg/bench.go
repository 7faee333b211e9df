package lgg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/runner"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Bench measures the original and each generator's stand-in, and each mechanism's answers, under each seed.
//
// Results of the catalogue's methods and of commands are stored, so a second call
// returns at once and an interrupted one goes on where it stopped. Your own Go code
// runs afresh each time. If utility or privacy is measured, generators see predicted
// labels in place of all but the training and validation ones. With five models
// or more, the results end with those of [utility.Compare].
//
// Private methods take their noise from the seeds. Nothing is charged, and no result is private.
//
// Memory is measured and limited in a child process, which needs lgg setup to have
// installed this version of the command.
func Bench(ctx context.Context, e Experiment) (bench.Outcome, error) {
	r, x, err := e.prepare(ctx, "")
	if err != nil {
		return bench.Outcome{}, err
	}
	outcome, err := r.Run(ctx, x)
	return e.conclude(outcome), err
}

// Submit is [Bench] on a cluster: it has Slurm compute the missing cells as the
// experiment's Slurm says, waits, and returns all the results.
//
// If the experiment's job is already queued or running, it waits for that one. If ctx ends, it
// cancels a job that it submitted. If tasks end too soon, the error says where their output is.
func Submit(ctx context.Context, e Experiment) (bench.Outcome, error) {
	r, x, err := e.prepare(ctx, e.clusterBackend())
	if err != nil {
		return bench.Outcome{}, err
	}
	if r.Worker == nil {
		return bench.Outcome{}, errors.New("a cluster needs this version of the lgg command, which lgg setup installs")
	}
	outcome, err := r.Submit(ctx, x, e.Slurm, func(dir string) (string, error) {
		return e.stage(dir, r, x.Backend)
	})
	return e.conclude(outcome), err
}

// Plan checks the experiment, and says how many cells it has and how many of those are
// stored. It computes none. If the experiment's Slurm asks for GPUs, it counts for those.
func (e Experiment) Plan(ctx context.Context) (bench.Plan, error) {
	r, x, err := e.prepare(ctx, e.clusterBackend())
	if err != nil {
		return bench.Plan{}, err
	}
	return r.Plan(x)
}

// clusterBackend is empty unless the tasks' networks will run elsewhere than this machine's would.
func (e Experiment) clusterBackend() string {
	if e.Slurm.GPUs != "" {
		return "xla:cuda"
	}
	return ""
}

// devices gives the value of $LGG_DEVICE that makes another process choose a backend.
var devices = map[string]string{"xla:cpu": "cpu", "xla:cuda": "cuda", "go": "go"}

// prepare takes the context's backend, unless one is named.
func (e Experiment) prepare(ctx context.Context, backend string) (r runner.Runner, x runner.Experiment, err error) {
	e = e.filled()
	if x, err = e.resolve(); err != nil {
		return r, x, err
	}
	if x.Conceal != nil || slices.ContainsFunc(e.Generators, learned) {
		if x.Backend = backend; backend == "" {
			if x.Backend, err = gnn.Backend(ctx); err != nil {
				return r, x, err
			}
		}
	}
	dir, err := sys.FindHome()
	if err != nil {
		return r, x, err
	}
	if _, err := os.Stat(dir.Command()); e.Worker == "" && err == nil && dir.Installed("library") == lggbench.Digest() {
		e.Worker = dir.Command()
	}
	if r = (runner.Runner{Source: lggbench.Digest(), Shard: e.Shard}); e.Worker != "" {
		r.Worker = []string{e.Worker, "worker", devices[x.Backend]}
	}
	r.Store.Dir, err = filepath.Abs(cmp.Or(e.Store, dir.Store()))
	return r, x, err
}

// modelsWorthComparing is the fewest whose correlation should count in a rank.
const modelsWorthComparing = 5

// conclude adds the rows that depend on several cells.
func (e Experiment) conclude(outcome bench.Outcome) bench.Outcome {
	if len(outcome.Prefixed(result.TransferPrefix).Metrics()) >= modelsWorthComparing {
		outcome.Rows = append(outcome.Rows, utility.Compare(outcome.Rows)...)
	}
	if outcome.Rows = attack.Conclude(outcome.Rows); e.Paper {
		outcome.Rows = AsInPaper(outcome.Rows)
	}
	return outcome
}

// stage is a [runner.Stage]. Tasks get copies of the command and of the graphs,
// so that nothing that is rebuilt or edited while they wait can change them.
func (e Experiment) stage(dir string, r runner.Runner, backend string) (string, error) {
	e.Store, e.sources = r.Store.Dir, map[*graph.Graph]graphSpec{}
	for i, g := range e.Graphs {
		source := graphSpec{From: filepath.Join(dir, fmt.Sprintf("%d.graph", i))}
		source.Format = snapshotFormat
		if err := sys.WriteFile(source.From, 0o600, g.WriteSnapshot); err != nil {
			return "", err
		}
		e.sources[g] = source
	}
	if err := sys.CopyFile(filepath.Join(dir, "lgg"), r.Worker[0]); err != nil {
		return "", err
	}
	s, err := e.spec(func(path string) string { return path })
	if s.Store = e.Store; err != nil {
		return "", err
	}
	return "env LGG_DEVICE=" + devices[backend] + " ./lgg bench " + specFile + " --shard", s.write(filepath.Join(dir, specFile))
}
