// Package fidelity measures how much a synthetic graph looks like its original.
//
// Start with [Measures], which judge one graph against another. [CompareTables] compares their
// node tables. For methods that learn from sets of small graphs, see [RunTrial] and [CompareSets].
package fidelity

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

var noCounterparts = result.Undefined("the synthetic graph's nodes cannot be traced to the original's, one for one")

// Measures returns the measures of fidelity: [Statistics]; for the full set also [Distributions], [Classes] and
// [Features]; and for that set and PGB's, [Divergences], [Communities] and [CentralNodes].
// Each takes its samples from the source that it is scored with, not from the options'.
func Measures(o stats.Options) []eval.Measure {
	measures := []eval.Measure{Statistics{o}}
	if o.Set == stats.Full {
		measures = append(measures, Distributions{o.Exact, o.Sources}, Classes{}, Features{o.Exact})
	}
	if o.Set == stats.Full || o.Set == stats.PGB {
		measures = append(measures, Divergences{o.Exact, o.Sources}, Communities{}, CentralNodes{})
	}
	return measures
}

// Statistics measures a set of graph statistics. Each is better the closer it is to the original's.
type Statistics struct{ Options stats.Options }

// Name returns "statistics".
func (Statistics) Name() string { return "statistics" }

// Metrics returns those of the set.
func (s Statistics) Metrics() []result.Metric { return s.Options.Set.Metrics() }

// Score returns the synthetic graph's statistics.
func (s Statistics) Score(ctx context.Context, _, synthetic *graph.Graph, src random.Source) ([]result.Value, error) {
	s.Options.Random = src
	summary, err := s.Options.Summary(ctx, synthetic.Plain())
	var values []result.Value
	for _, measurement := range summary {
		values = append(values, measurement.Value)
	}
	return values, err
}

func distanceMetric(key, title string, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Goal: goal, Decimals: 4}
}
