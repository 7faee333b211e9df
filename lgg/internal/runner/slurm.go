package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A Stage fills a folder with all that a task needs. It returns a line of shell that, run there
// with a last argument "i/k", computes that shard of the experiment into the store.
type Stage func(dir string) (command string, err error)

// mostTasks is the largest array that Slurm allows by default.
const mostTasks = 1000

// Submit is [Runner.Run] with the missing cells computed by a job array. If the experiment's job is
// already queued or running, it waits for that one. If ctx ends, it cancels a job that it submitted.
// If tasks end before their cells are done, the error says where their output is.
func (r Runner) Submit(ctx context.Context, e Experiment, s bench.Slurm, stage Stage) (bench.Outcome, error) {
	if s.Tasks < 0 || s.Tasks > mostTasks || s.CPUs < 0 {
		return bench.Outcome{}, fmt.Errorf("tasks must be from 1 to %d, and CPUs positive", mostTasks)
	}
	batches, err := r.plan(e)
	if err != nil {
		return bench.Outcome{}, err
	}
	var hashes []string
	var wanted []*plannedCell
	for _, b := range batches {
		for _, c := range b.cells {
			if hashes = append(hashes, c.Hash()); !c.storable {
				return bench.Outcome{}, fmt.Errorf("a cluster cannot run Go code of your own, as in %s of %v", c.Measure, b)
			}
		}
		wanted = append(wanted, b.missing()...)
	}
	j := clusterJob{Slurm: s, Runner: r, batches: batches, hash: hashOf([]any{r.Store.Dir, hashes})}
	if len(wanted) > 0 {
		if err := j.run(ctx, stage); err != nil {
			return bench.Outcome{}, err
		}
	}
	for _, c := range wanted {
		c.computed = true
	}
	outcome := r.outcomeOf(batches, e.Backend)
	if outcome.Missing == 0 {
		return outcome, os.RemoveAll(j.dir())
	} else if s.Detach {
		return outcome, nil
	}
	return outcome, fmt.Errorf("the job ended with %s missing; its output is in %s, and running again submits only those",
		prose.Count(outcome.Missing, "cell"), filepath.Join(j.dir(), "logs"))
}

// A clusterJob is an experiment's job array, whose name depends on the experiment alone.
type clusterJob struct {
	bench.Slurm
	Runner
	batches []*batch
	hash    string
}

func (j clusterJob) name() string { return "lgg-" + j.hash[:12] }

func (j clusterJob) dir() string { return filepath.Join(j.Store.Dir, "jobs", j.name()) }

func (j clusterJob) run(ctx context.Context, stage Stage) error {
	submitted, err := j.submitOnce(ctx, stage)
	if err != nil || j.Detach {
		return err
	}
	if err = j.wait(ctx); ctx.Err() != nil && submitted {
		_, problem := slurmCommand(context.WithoutCancel(ctx), "scancel", "--me", "--name="+j.name())
		return cmp.Or(problem, os.RemoveAll(filepath.Join(j.dir(), "input")), err)
	} else if err != nil {
		return err
	}
	for _, b := range j.batches {
		j.recall(b, true)
	}
	return os.RemoveAll(filepath.Join(j.dir(), "input")) // It holds copies of the graphs.
}

// submitOnce reports whether it submitted the job, which it does unless that is in the queue.
func (j clusterJob) submitOnce(ctx context.Context, stage Stage) (bool, error) {
	claims, err := j.Store.openClaims()
	if err != nil {
		return false, err
	}
	defer claims.Close()
	if _, err := claims.take(ctx, j.hash, true); err != nil {
		return false, err
	}
	if tasks, err := j.queued(ctx); err != nil {
		return false, err
	} else if tasks > 0 {
		progress.Notice(ctx, fmt.Sprintf("Slurm already has this experiment, as %s.", j.name()))
		return false, nil
	}
	input := filepath.Join(j.dir(), "input")
	if err := cmp.Or(os.RemoveAll(j.dir()), os.MkdirAll(input, 0o700), os.Mkdir(filepath.Join(j.dir(), "logs"), 0o700)); err != nil {
		return false, err
	}
	command, err := stage(input)
	shards, tasks := j.pack()
	// A task sees every core of its node, whatever it was given.
	script := fmt.Sprintf("#!/bin/sh\nexport GOMAXPROCS=\"$SLURM_CPUS_ON_NODE\"\nexec %s \"$SLURM_ARRAY_TASK_ID/%d\"\n", command, shards)
	if err == nil {
		err = os.WriteFile(filepath.Join(input, "task.sh"), []byte(script), 0o600)
	}
	var id string
	if err = cmp.Or(err, ctx.Err()); err == nil { // Once begun it must finish, or a job could be left that nobody knows of.
		id, err = slurmCommand(context.WithoutCancel(ctx), "sbatch", j.arguments(input, tasks)...)
	}
	if err != nil {
		_ = os.RemoveAll(j.dir()) // The first error says more.
		return false, err
	}
	progress.Notice(ctx, fmt.Sprintf("Submitted %s to Slurm, as job %s.", prose.Count(len(tasks), "task"), id))
	return true, nil
}

// pack cuts the experiment into shards, so that about Tasks of them have missing cells, and lists those.
func (j clusterJob) pack() (shards int, tasks []string) {
	var toDo []int
	for i, b := range j.batches {
		if len(b.missing()) > 0 {
			toDo = append(toDo, i)
		}
	}
	shards = min(mostTasks, len(j.batches), cmp.Or(j.Tasks, 50)*len(j.batches)/len(toDo))
	for _, i := range toDo {
		tasks = append(tasks, fmt.Sprint(shardOf(i, len(j.batches), shards)))
	}
	return shards, slices.Compact(tasks)
}

func (j clusterJob) arguments(input string, tasks []string) (args []string) {
	for _, option := range [][2]string{{"partition", j.Partition}, {"account", j.Account}, {"gpus", j.GPUs}, {"time", j.Time}, {"mem", j.Memory}} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if j.CPUs > 0 {
		args = append(args, fmt.Sprint("--cpus-per-task=", j.CPUs))
	}
	return slices.Concat(args, j.Options, []string{
		"--parsable", "--job-name=" + j.name(), "--array=" + strings.Join(tasks, ","),
		"--chdir=" + input, "--output=../logs/%a.log", filepath.Join(input, "task.sh"),
	})
}

func (j clusterJob) queued(ctx context.Context) (tasks int, err error) {
	listing, err := slurmCommand(ctx, "squeue", "--me", "--noheader", "--array", "--name="+j.name(), "--format=%i")
	return len(strings.Fields(listing)), err
}

// wait asks less and less often, and bears with a controller that is busy for a while.
func (j clusterJob) wait(ctx context.Context) error {
	const patience = 10
	before := count(j.batches)
	ctx, task := progress.Start(ctx, "Experiment", before.Cells-before.Done)
	defer task.End()
	for start, failures := time.Now(), 0; ; {
		tasks, err := j.queued(ctx)
		if err == nil {
			failures = 0
		} else if failures++; failures == patience {
			return err
		}
		if err == nil && tasks == 0 {
			return nil
		}
		for _, b := range j.batches {
			j.recall(b, false)
		}
		done := count(j.batches).Done - before.Done
		task.Report(done, fmt.Sprintf("%d of %d cells done; %s on Slurm", done, before.Cells-before.Done, prose.Count(tasks, "task")))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(time.Second/2+time.Since(start)/10, 30*time.Second)):
		}
	}
}

func slurmCommand(ctx context.Context, program string, args ...string) (string, error) {
	output, err := sys.Output(ctx, sys.Command(ctx, program, args...))
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("this machine has no Slurm: %w", err)
	}
	return output, err
}
