package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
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

	original *graph.Graph // With a split.
	shown    map[audience]*graph.Graph
}

// An audience is those generators and measures for which the same things are hidden.
type audience struct {
	withholder *Measure // Nil for all other measures.
	protector  bool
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
		t.original, t.shown = t.graph.EnsureSplit(t.graph.Shares(), random.Seed(t.seed).For("split")), map[audience]*graph.Graph{}
	}
	s = &subject{trial: t, method: method}
	if method == nil {
		s.standIn = t.original
		return s, nil
	}
	if method == otherData {
		s.standIn = withholder.prober().Control(t.original, t.sourceFor(withholder))
		return s, nil
	}
	_, protector := method.Generator.(gen.Protector)
	a := audience{withholder, protector}
	if t.shown[a] == nil {
		if t.shown[a], err = t.hide(ctx, a); err != nil {
			return nil, fmt.Errorf("hiding the test labels of %s: %w", t.graph.Name(), err)
		}
	}
	if perturber, ok := method.Generator.(gen.Perturber); ok && withholder.prober() != nil {
		s.method = &Method{perturber.Traceable(), method.Catalogued}
	}
	s.shown = t.shown[a]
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
func (t *trial) hide(ctx context.Context, a audience) (*graph.Graph, error) {
	g := t.original
	if a.withholder != nil {
		w, _ := a.withholder.Measure.(eval.Withholder)
		g = w.Withhold(g, t.sourceFor(a.withholder))
	}
	switch {
	case t.Conceal == nil || a.withholder.prober() != nil || g.Labels().Classes == nil:
		return g, nil
	case a.protector:
		labels := graph.Labels{Of: slices.Repeat([]int32{graph.Unlabeled}, g.NumNodes()), Classes: g.Labels().Classes}
		for _, v := range slices.Concat(g.Labeled(graph.Train), g.Labeled(graph.Validation)) {
			labels.Of[v] = int32(g.Label(v))
		}
		return g.WithLabels(labels)
	}
	return t.Conceal(ctx, g, random.Seed(t.seed).For("conceal"))
}

func (t *trial) sourceFor(measure *Measure) random.Source {
	return random.Seed(t.seed).For(measure.Name())
}

func (t *trial) release() { t.original, t.shown = nil, nil }

// generate runs the subject's method on another graph, in this process. A control ignores the graph.
func (s *subject) generate(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
	if s.method == nil || s.method == otherData {
		return s.standIn, nil
	}
	standIn, _, err := gen.Generate(ctx, s.method.Generator, g, 0, src)
	return standIn, err
}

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
		if prober := measure.prober(); prober != nil {
			values, failure = prober.Probe(ctx, s.trial.original, s.standIn, s.generate, s.trial.sourceFor(measure))
		} else {
			values, failure = measure.Score(ctx, s.trial.original, s.standIn, s.trial.sourceFor(measure))
		}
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
