package bench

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

	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A clusterJob is an experiment's job array, whose name depends on the experiment alone.
type clusterJob struct {
	Slurm
	Runner
	grid    Grid
	spec    []byte
	batches []*batch
	hash    string
}

func (j clusterJob) name() string { return "lgg-" + j.hash[:12] }

// dir returns a path in the job's folder.
func (j clusterJob) dir(elements ...string) string {
	return filepath.Join(j.Store.Dir, "jobs", j.name(), filepath.Join(elements...))
}

func (j clusterJob) run(ctx context.Context) error {
	submitted, err := j.submitOnce(ctx)
	if err != nil || j.Detach {
		return err
	}
	err = j.wait(ctx)
	if ctx.Err() != nil && submitted {
		_, cancelErr := slurmCommand(context.WithoutCancel(ctx), "scancel", "--me", "--name="+j.name())
		if problem := errors.Join(cancelErr, os.RemoveAll(j.dir("input"))); problem != nil {
			return problem
		}
	}
	if err != nil {
		return err
	}
	for _, b := range j.batches {
		j.recall(b, true)
	}
	return os.RemoveAll(j.dir("input")) // It holds copies of the graphs.
}

// submitOnce reports whether it submitted the job, which it does unless that is in the queue.
func (j clusterJob) submitOnce(ctx context.Context) (bool, error) {
	locks, err := j.Store.openLocks()
	if err != nil {
		return false, err
	}
	defer locks.Close()
	if _, err := locks.lock(ctx, j.hash, true); err != nil {
		return false, err
	}
	queued, err := j.queued(ctx)
	if err != nil {
		return false, err
	}
	if queued > 0 {
		progress.Notice(ctx, fmt.Sprintf("Slurm already has this experiment, as %s.", j.name()))
		return false, nil
	}
	if err := j.submit(ctx); err != nil {
		_ = os.RemoveAll(j.dir()) // The first error says more.
		return false, err
	}
	return true, nil
}

func (j clusterJob) submit(ctx context.Context) error {
	shards, tasks := j.pack()
	if err := j.stage(shards); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Once begun it must finish, or a job could be left that nobody knows of.
	id, err := slurmCommand(context.WithoutCancel(ctx), "sbatch", j.arguments(tasks)...)
	if err != nil {
		return err
	}
	progress.Notice(ctx, fmt.Sprintf("Submitted %s to Slurm, as job %s.", prose.Count(len(tasks), "task"), id))
	return nil
}

// taskScript takes the device, the spec and the number of shards. A task would otherwise use every core of its node.
const taskScript = `#!/bin/sh
export GOMAXPROCS="$SLURM_CPUS_ON_NODE"
exec env LGG_DEVICE=%s ./lgg bench %s --shard "$SLURM_ARRAY_TASK_ID/%d"
`

// stage fills the job's folder with all that a task needs. Tasks get copies of the command and
// of the graphs, so that nothing that is rebuilt or edited while they wait can change them.
func (j clusterJob) stage(shards int) error {
	if err := os.RemoveAll(j.dir()); err != nil {
		return err
	}
	for _, name := range []string{"input", "logs"} {
		if err := os.MkdirAll(j.dir(name), 0o700); err != nil {
			return err
		}
	}
	for i, g := range j.grid.Graphs {
		if err := sys.WriteFile(j.dir("input", StagedGraph(i)), 0o600, g.WriteSnapshot); err != nil {
			return err
		}
	}
	if err := sys.CopyFile(j.dir("input", "lgg"), j.Worker); err != nil {
		return err
	}
	if err := Folder(j.dir("input")).WriteSpec(j.spec); err != nil {
		return err
	}
	script := fmt.Appendf(nil, taskScript, devices[j.grid.Backend], specFile, shards)
	return os.WriteFile(j.dir("input", "task.sh"), script, 0o600)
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

func (j clusterJob) arguments(tasks []string) (args []string) {
	for _, option := range [][2]string{
		{"partition", j.Partition}, {"account", j.Account}, {"gpus", j.GPUs}, {"time", j.Time}, {"mem", j.Memory},
	} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if j.CPUs > 0 {
		args = append(args, fmt.Sprint("--cpus-per-task=", j.CPUs))
	}
	return slices.Concat(args, j.Options, []string{
		"--parsable", "--job-name=" + j.name(), "--array=" + strings.Join(tasks, ","),
		"--chdir=" + j.dir("input"), "--output=../logs/%a.log", j.dir("input", "task.sh"),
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
	toDo := before.Cells - before.Done
	ctx, task := progress.Start(ctx, "Experiment", toDo)
	defer task.End()
	for start, failures := time.Now(), 0; ; {
		tasks, err := j.queued(ctx)
		failures++
		if err == nil {
			failures = 0
		}
		if failures == patience || err == nil && tasks == 0 {
			return err
		}
		for _, b := range j.batches {
			j.recall(b, false)
		}
		done := count(j.batches).Done - before.Done
		task.Report(done, fmt.Sprintf("%d of %d cells done; %s on Slurm", done, toDo, prose.Count(tasks, "task")))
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
