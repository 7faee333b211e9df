// Package stats computes graph statistics. Each ignores edge weights and counts
// isolated nodes as nodes. One that does not exist for a graph is undefined,
// with the reason, and never 0 or NaN.
package stats

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

var (
	noNodes = result.Undefined("the graph has no nodes")
	noEdges = result.Undefined("the graph has no edges")
)

// A survey holds the costly intermediate results that several statistics share.
type survey struct {
	*graph.Graph
	components            Partition
	triangles             Triangles
	diameter, eigenvector result.Value
}

// table4 lists the statistics in the order of LGGBench's Table 4.
var table4 = []struct {
	metric result.Metric
	of     func(survey) result.Value
}{
	{matched("nodes", "Nodes", 0), func(s survey) result.Value { return result.Count(s.NumNodes()) }},
	{matched("edges", "Edges", 0), func(s survey) result.Value { return result.Count(s.NumEdges()) }},
	{ // Unranked, because it repeats the two above.
		result.Metric{Key: "mean_degree", Title: "Mean degree", Aspect: result.Fidelity, Decimals: 1},
		func(s survey) result.Value { return MeanDegree(s.Graph) },
	},
	{matched("components", "Components", 0), func(s survey) result.Value { return result.Count(len(s.components.Sizes)) }},
	{matched("largest_component_nodes", "Largest component", 0), func(s survey) result.Value { return result.Count(s.components.LargestSize()) }},
	{matched("diameter_largest_component", "Diameter", 0), func(s survey) result.Value { return s.diameter }},
	{matched("triangles", "Triangles", 0), func(s survey) result.Value { return result.Count(s.triangles.Total()) }},
	{matched("power_law_exponent", "Power-law exponent", 3), func(s survey) result.Value { return PowerLawExponent(s.Graph) }},
	{matched("edge_distribution_entropy", "Edge entropy", 4), func(s survey) result.Value { return EdgeEntropy(s.Graph) }},
	{matched("transitivity", "Transitivity", 4), func(s survey) result.Value { return s.triangles.Transitivity() }},
	{matched("mean_eigenvector_centrality", "Mean eigenvector centrality", 5), func(s survey) result.Value { return s.eigenvector }},
	{matched("average_clustering", "Average clustering", 4), func(s survey) result.Value { return s.triangles.AverageClustering() }},
	{
		result.Metric{Key: "edge_homophily", Title: "Homophily", Aspect: result.Fidelity, Goal: result.Match, Unit: result.Percent, Decimals: 1},
		func(s survey) result.Value { return Homophily(s.Graph) },
	},
}

func matched(key, title string, decimals int) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Goal: result.Match, Decimals: decimals}
}

// Metrics describes the statistics that [Summary] returns, in the same order.
func Metrics() []result.Metric {
	metrics := make([]result.Metric, len(table4))
	for i, statistic := range table4 {
		metrics[i] = statistic.metric
	}
	return metrics
}

// Summaries returns the [Summary] of each graph, as rows about its original.
func Summaries(ctx context.Context, graphs ...*graph.Graph) (result.Rows, error) {
	ctx, task := progress.Start(ctx, "Statistics", len(graphs))
	defer task.End()
	var rows result.Rows
	for i, g := range graphs {
		if slices.Contains(rows.Graphs(), g.Name()) {
			return nil, fmt.Errorf("two graphs are called %s; Graph.WithName renames one", prose.Quote(g.Name()))
		}
		task.Report(i, g.Name())
		summary, err := Summary(ctx, g)
		if err != nil {
			return nil, err
		}
		for _, m := range summary {
			rows = append(rows, result.Row{Graph: g.Name(), Method: result.Original, Measurement: m})
		}
	}
	return rows, nil
}

// Summary returns the 13 statistics of LGGBench's Table 4. It fails only if ctx ends.
func Summary(ctx context.Context, g *graph.Graph) ([]result.Measurement, error) {
	ctx, task := progress.Start(ctx, "Statistics", 3)
	defer task.End()
	s := survey{Graph: g, components: Components(g)}
	var err error
	task.Report(0, "triangles")
	if s.triangles, err = CountTriangles(ctx, g); err != nil {
		return nil, err
	}
	task.Report(1, "diameter")
	if s.diameter, err = diameter(ctx, g, s.components, diameterBudget); err != nil {
		return nil, err
	}
	task.Report(2, "eigenvector centrality")
	if s.eigenvector, err = MeanEigenvectorCentrality(ctx, g); err != nil {
		return nil, err
	}
	summary := make([]result.Measurement, len(table4))
	for i, statistic := range table4 {
		summary[i] = result.Measurement{Metric: statistic.metric, Value: statistic.of(s)}
	}
	return summary, nil
}
