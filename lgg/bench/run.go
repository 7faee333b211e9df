package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Runner runs experiments.
type Runner struct {
	Store   Store
	Version string // Of the code, which every cell's hash includes.
	// Worker is a program whose command "worker DEVICE" calls [Serve] with the
	// same Build. Without one, generators run in this process, and peak memory is undefined.
	Worker, Build string
	// Shard, if set, is the one part of the experiment to compute. The parts do not overlap.
	Shard gen.Shard
}

// NewRunner returns the runner of this version of lgg. If store is empty, it is that in lgg's own folder.
// If worker is empty, it is the lgg command that lgg setup installed, provided that is of this version.
func NewRunner(store, worker string) (Runner, error) {
	home, err := sys.FindHome()
	if err != nil {
		return Runner{}, err
	}
	r := Runner{Worker: worker, Build: lggbench.Digest()}
	r.Version = kept.Value(context.Background(), kept.Key{"version", r.Build}, lggbench.Version)
	if _, err := os.Stat(home.Command()); err == nil && home.Installed("library") == r.Build {
		r.Worker = cmp.Or(worker, home.Command())
	}
	r.Store.Dir, err = filepath.Abs(cmp.Or(store, home.Store()))
	return r, err
}

// Run returns the experiment's results. A cell that fails gives undefined values
// with the error as their reason, and a notice, and the rest go on. Run itself
// fails if the experiment is malformed, the store cannot be written or ctx ends;
// cells finished by then are kept.
func (r Runner) Run(ctx context.Context, grid Grid) (Outcome, error) {
	batches, err := r.plan(grid)
	if err != nil {
		return Outcome{}, err
	}
	grid.noteSkeletons(ctx)
	var own []*batch
	for i, b := range batches {
		if shardOf(i, len(batches), max(1, r.Shard.Count)) == r.Shard.Index && len(b.missing()) > 0 {
			own = append(own, b)
		}
	}
	if err := r.compute(kept.Off(ctx), own); err != nil { // Its times must be those of real work.
		return Outcome{}, err
	}
	for _, b := range batches {
		r.recall(b, true)
	}
	return r.outcomeOf(batches, grid.Backend), nil
}

// shardOf gives each shard a run of batches, since neighbours share the work of their trial.
func shardOf(batch, batches, shards int) int { return batch * shards / batches }

// recall takes from the store what it has of a batch's missing cells.
// If asked, it also takes the failures that a run would retry.
func (r Runner) recall(b *batch, failuresToo bool) {
	for _, c := range b.missing() {
		record, found := r.Store.Get(c.Cell)
		if found && c.storable && (failuresToo || !record.Retry) && !r.Store.lostGraph(record) {
			c.record = &record
		}
	}
}

// compute fills in the batches. It holds one synthetic graph at a time, and nothing else runs
// while that is being made. Those that another run is working on are put off to the end.
func (r Runner) compute(ctx context.Context, batches []*batch) error {
	if batches == nil {
		return nil
	}
	locks, err := r.Store.openLocks()
	if err != nil {
		return err
	}
	defer locks.Close()
	w := &worker{Runner: r, backend: batches[0].Backend}
	defer w.stopChild()
	plan := count(batches)
	done, toDo := 0, plan.Cells-plan.Done
	ctx, task := progress.Start(ctx, "Experiment", toDo)
	defer task.End()
	queue := slices.Clone(batches)
	for i := 0; i < len(queue); i++ {
		b := queue[i]
		if i > 0 && queue[i-1].trial != b.trial {
			queue[i-1].release()
		}
		task.Report(done, fmt.Sprintf("%d of %d cells done; %v", done, toDo, b))
		unlock, err := locks.lock(ctx, b.key.Hash(), i >= len(batches))
		if err != nil {
			return err
		}
		if unlock == nil {
			queue = append(queue, b)
			continue
		}
		done += len(b.missing())
		err = r.computeBatch(ctx, b, w)
		unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// measuresAtOnce is small because each measure holds a copy of the features. Two
// fill the time in which XLA compiles, or runs a small step, on one core.
const measuresAtOnce = 2

// computeBatch fills in the cells that are still missing. A user's own measure runs alone.
func (r Runner) computeBatch(ctx context.Context, b *batch, w *worker) error {
	r.recall(b, false)
	cells := b.missing()
	if len(cells) == 0 {
		return nil
	}
	if b.question != nil {
		measurements, f := b.question.answer(ctx, b.graph, b.seed)
		return r.keep(ctx, b, cells[0], Record{Measurements: measurements}, f)
	}
	s, err := b.prepare(ctx, w)
	if err != nil {
		return err
	}
	if s.failure != nil {
		progress.Notice(ctx, fmt.Sprintf("%v %v.", b, s.failure))
	} else if s.ended.Reduced > 0 {
		progress.Notice(ctx, fmt.Sprintf("%v ran %s, and is measured at %d nodes.", b, s.ended.Status, s.ended.Reduced))
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(measuresAtOnce, parallel.Workers()))
	if slices.ContainsFunc(cells, func(c *plannedCell) bool { return c.measure != nil && !c.measure.Storable }) {
		group.SetLimit(1)
	}
	for _, c := range cells {
		group.Go(func() error {
			if c.Measure == keptGraph && s.failure == nil {
				if err := r.Store.keepGraph(ctx, c.Cell, s.synthetic); err != nil {
					return err
				}
			}
			record, f := s.score(ctx, c)
			return r.keep(ctx, b, c, record, f)
		})
	}
	return group.Wait()
}

// keep completes a cell with its record, and the failure of its measure or mechanism if there was one.
func (r Runner) keep(ctx context.Context, b *batch, c *plannedCell, record Record, f *failure) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if f != nil {
		progress.Notice(ctx, fmt.Sprintf("%v: %s %v.", b, c.Measure, f))
		record.RunStatus = result.RunStatus{Status: f.Status}
		record.Retry = true
	}
	record.Cell, record.GraphName, record.Machine = c.Cell, b.graph.Name(), machine()
	c.record, c.computed = &record, true
	if !c.storable || c.Measure == costs && r.Worker == "" {
		return nil
	}
	return r.Store.Put(record)
}
