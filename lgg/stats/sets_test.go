package stats

import (
	"context"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A key that its computation left out would be computed twice, and one that is not listed would be lost.
func TestEachComputationGivesItsOwnKeyAndOnlyListedOnes(t *testing.T) {
	var keys []string
	for _, m := range Full.Metrics() {
		check.Equal(t, m.Key+" is listed twice", slices.Contains(keys, m.Key), false)
		keys = append(keys, m.Key)
	}
	for _, g := range testgraph.Ladder() {
		for _, s := range Full.statistics() {
			found := check.Must(s.compute(t.Context(), g, Options{Set: Full}))
			_, given := found[s.metric.Key]
			check.Equal(t, s.metric.Key+" is given", given, true)
			for key := range found {
				check.Equal(t, key+" is listed", slices.Contains(keys, key), true)
			}
		}
	}
}

func TestOneEntryAddsAStatistic(t *testing.T) {
	before := further
	t.Cleanup(func() { further = before })
	cliques := func(ctx context.Context, g *graph.Graph, _ Options) (result.Value, error) {
		count, err := CountCliques(ctx, g, 4)
		return result.Count(count), err
	}
	further = append(slices.Clone(further), slow(matched("four_cliques", "Cliques of four", 0), cliques))
	five := testgraph.Joined(5, func(_, _ int) bool { return true })
	summary := check.Must(Options{Set: Full}.Summary(t.Context(), five))
	last := summary[len(summary)-1]
	check.Equal(t, "the last metric", last.Metric.Key, "four_cliques")
	check.Equal(t, "its value", check.Defined(last.Value), 5)
}
