package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A subject is what a batch's cells measure: a control, or what its method made, or why that made nothing.
type subject struct {
	*batch
	worker *worker
	shown  *graph.Graph // The trial's baseline.
	job    job
	jobResult
	ended result.RunStatus

	traced *graph.Graph // The synthetic graph with the original's ids, or nil.
}

// prepare makes the batch's synthetic graph, unless it is a control. An error means that the experiment cannot go on.
func (b *batch) prepare(ctx context.Context, w *worker) (s *subject, err error) {
	s = &subject{batch: b, worker: w}
	s.shown, err = b.baseline(ctx) // The measures share it and the original, and may run at once.
	if err != nil {
		return nil, err
	}
	if b.role != eval.Synthetic {
		return s, nil
	}
	s.job = job{Method: *b.method, nodes: b.key.Nodes, seed: b.seed, limits: b.key.Limits}
	s.job.measured = slices.ContainsFunc(b.missing(), func(c *plannedCell) bool { return c.Measure == costs })
	if s.job.input, err = b.inputFor(ctx, b.method.Generator, b.withholder); err != nil {
		return nil, err
	}
	if perturber, ok := b.method.Generator.(gen.Perturber); ok && b.withholder != nil {
		s.job.Generator = perturber.Traceable() // The measure must know which of its records were withheld.
	}
	if err := s.generateWhatFits(ctx); err != nil || s.failure != nil {
		return s, err
	}
	s.synthetic = s.synthetic.AlignedWith(b.original())
	if b.withholder == nil {
		s.synthetic = b.likeBaseline(s.synthetic, s.shown, b.method.Generator)
	}
	if err := s.trace(ctx); err != nil {
		return nil, err
	}
	if s.job.measured {
		err = s.takeMedianUsage(ctx)
	}
	return s, err
}

// generateWhatFits makes the synthetic graph, smaller if it must be and the limits allow. The size
// that it finds is stored, so that cells that are computed at different times agree on it.
func (s *subject) generateWhatFits(ctx context.Context) (err error) {
	search := s.key
	search.Measure = "largest size " + search.Measure
	if found, known := s.worker.Store.Get(search); known && s.method.Storable {
		s.ended = found.RunStatus
		s.job.nodes = found.Reduced
		s.job.limits = Limits{} // It has kept them once.
	}
	s.jobResult, err = s.worker.do(ctx, s.job)
	if err != nil || !s.failure.ofSize() || !s.key.Limits.Shrink {
		return err
	}
	tooLarge, smaller := s.failure, s.job
	s.job.nodes, err = largestThatFits(cmp.Or(s.job.nodes, s.job.input.NumNodes()), func(n int) (bool, error) {
		smaller.nodes = n
		attempt, err := s.worker.do(ctx, smaller)
		if err == nil && attempt.failure == nil {
			s.jobResult = attempt
		}
		return attempt.failure == nil, err
	})
	if err != nil || s.failure != nil {
		return err
	}
	s.ended = result.RunStatus{Status: tooLarge.Status, Reduced: s.job.nodes}
	if !s.method.Storable {
		return nil
	}
	return s.worker.Store.Put(Record{Cell: search, GraphName: s.graph.Name(), RunStatus: s.ended, Machine: machine()})
}

// takeMedianUsage repeats the run, and keeps the usage of the one whose time is the median.
func (s *subject) takeMedianUsage(ctx context.Context) error {
	usages := []usage{s.usage}
	for range s.Repeats - 1 {
		again, err := s.worker.do(ctx, s.job)
		if err != nil {
			return err
		}
		if again.failure == nil {
			usages = append(usages, again.usage)
		}
	}
	slices.SortFunc(usages, func(a, b usage) int { return cmp.Compare(a.Wall, b.Wall) })
	s.usage = usages[len(usages)/2]
	return nil
}

// refit runs the subject's method on another graph, for an attack.
func (s *subject) refit(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	j := job{Method: s.job.Method, input: g, seed: seedFrom(src), limits: s.Limits}
	j.nodes = min(s.ended.Reduced, g.NumNodes())
	other, err := s.worker.do(ctx, j)
	if err != nil {
		return nil, err
	}
	if other.failure != nil {
		return nil, fmt.Errorf("its own run of the generator %v", other.failure)
	}
	return other.synthetic.AlignedWith(s.original()), nil
}

// compared returns what a measure takes for the original, and what it measures. Fidelity is to the graph that
// generators were shown. For utility the original's models learn from that graph, and are tested on the true one.
func (s *subject) compared(m *Measure) (original *graph.Graph, measured eval.Subject) {
	measured = eval.Subject{Role: s.role, Graph: s.synthetic, Refit: s.refit}
	if s.traced != nil && is[eval.NodeWise](m) {
		measured.Graph, measured.Traced = s.traced, true
	}
	allOf := func(aspect result.Aspect) bool {
		other := func(metric result.Metric) bool { return metric.Aspect != aspect }
		return s.withholder == nil && !slices.ContainsFunc(m.Metrics(), other)
	}
	switch {
	case allOf(result.Fidelity):
		return s.shown, measured
	case allOf(result.Utility) && s.role == eval.Original:
		return s.original(), eval.Subject{Graph: s.shown}
	}
	return s.original(), measured
}

// score returns a cell's record. Its values are undefined if the generator
// failed, or the measure: that failure is returned too.
func (s *subject) score(ctx context.Context, c *plannedCell) (Record, *failure) {
	if f := s.failure; f != nil {
		undefined := f.measurements("the generator", c.metrics())
		return Record{Measurements: undefined, RunStatus: result.RunStatus{Status: f.Status}, Retry: f.Retry}, nil
	}
	switch c.Measure {
	case keptGraph:
		return Record{RunStatus: s.ended}, nil
	case costs:
		values := s.usage.values(s.job.input, s.synthetic)
		return Record{Measurements: result.Pair(costMetrics, values), RunStatus: s.ended}, nil
	}
	original, measured := s.compared(c.measure)
	if c.measure.Skeleton {
		original, measured = skeletons(original, measured)
	}
	measurements, err := eval.Run(ctx, c.measure.Measure, original, measured, s.sourceFor(c.measure))
	if f := failureOf(err); f != nil {
		return Record{Measurements: f.measurements("the measure", c.metrics())}, f
	}
	return Record{Measurements: measurements, RunStatus: s.ended}, nil
}
