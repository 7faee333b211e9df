// Package fidelity measures how much a stand-in looks like its original.
package fidelity

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Statistics measures the 13 statistics of LGGBench's Table 4. Each is better
// the closer it is to the original's.
type Statistics struct{}

// Name returns "statistics".
func (Statistics) Name() string { return "statistics" }

// Metrics returns [stats.Metrics].
func (Statistics) Metrics() []result.Metric { return stats.Metrics() }

// Score returns the stand-in's statistics.
func (Statistics) Score(ctx context.Context, _, standIn *graph.Graph, _ random.Source) ([]result.Value, error) {
	summary, err := stats.Summary(ctx, standIn)
	var values []result.Value
	for _, measurement := range summary {
		values = append(values, measurement.Value)
	}
	return values, err
}
