package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A trial is one graph under one seed. All methods share its split.
type trial struct {
	*Experiment
	graph  *graph.Graph
	seed   uint64
	worker []string

	original *graph.Graph              // With a split.
	shown    map[*Measure]*graph.Graph // What generators see for each withholder, and under nil for all other measures.
}

// A subject is what a method made in a trial, or why it made nothing.
type subject struct {
	trial     *trial
	method    *Method
	shown     *graph.Graph
	standIn   *graph.Graph
	usage     usage
	failure   error
	transient bool // The failure was a crash or a lack of memory. It may not recur, so it is not stored.
}

// prepare makes the method's stand-in, for a withholder or else for all other
// measures; for no method, that is the original itself. An error means that no
// cell of the trial can go on.
func (t *trial) prepare(ctx context.Context, method *Method, withholder *Measure) (s *subject, err error) {
	if t.original == nil {
		t.original, t.shown = t.graph.EnsureSplit(t.graph.Shares(), random.Seed(t.seed).For("split")), map[*Measure]*graph.Graph{}
	}
	s = &subject{trial: t, method: method}
	if method == nil {
		s.standIn = t.original
		return s, nil
	}
	if t.shown[withholder] == nil {
		if t.shown[withholder], err = t.hide(ctx, withholder); err != nil {
			return nil, fmt.Errorf("hiding the test labels of %s: %w", t.graph.Name(), err)
		}
	}
	s.shown = t.shown[withholder]
	switch {
	case !method.Catalogued:
		s.generateHere(ctx, "the generator is not in the catalogue, so it shares this process")
	case t.worker == nil:
		s.generateHere(ctx, "this version of the lgg command is not installed (lgg setup installs it)")
	default:
		if err := s.generateInChild(ctx); err != nil {
			return nil, err
		}
	}
	return s, ctx.Err()
}

// hide withholds before it conceals, since predicted labels depend on the edges.
func (t *trial) hide(ctx context.Context, withholder *Measure) (*graph.Graph, error) {
	g := t.original
	if withholder != nil {
		w, _ := withholder.Measure.(eval.Withholder)
		g = w.Withhold(g, t.sourceFor(withholder))
	}
	if t.Conceal == nil {
		return g, nil
	}
	return t.Conceal(ctx, g, random.Seed(t.seed).For("conceal"))
}

func (t *trial) sourceFor(measure *Measure) random.Source {
	return random.Seed(t.seed).For(measure.Name())
}

func (t *trial) release() { t.original, t.shown = nil, nil }

// score returns the measurements of a measure or, for nil, the costs. They are
// undefined if the generator failed, or the measure: that failure is returned too.
func (s *subject) score(ctx context.Context, measure *Measure) (measurements []result.Measurement, failure error) {
	metrics, values := costMetrics, s.usage.values()
	if measure != nil {
		metrics = measure.Metrics()
	}
	failAll := func(what string, cause error) {
		values = slices.Repeat([]result.Value{result.Undefined(what + " failed: " + cause.Error())}, len(metrics))
	}
	if s.failure != nil {
		failAll("the generator", s.failure)
	} else if measure != nil {
		values, failure = measure.Score(ctx, s.trial.original, s.standIn, s.trial.sourceFor(measure))
		if failure == nil && len(values) != len(metrics) {
			failure = fmt.Errorf("it returned %d values for %d metrics", len(values), len(metrics))
		}
		if failure != nil {
			failAll("the measure", failure)
		}
	}
	for i, metric := range metrics {
		measurements = append(measurements, result.Measurement{Metric: metric, Value: values[i]})
	}
	return measurements, failure
}
