package stats

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/result"
)

// A statistic is a metric, and how to read it from a survey.
type statistic struct {
	metric result.Metric
	of     func(*survey) result.Value
}

// core is in the order of LGGBench's Table 4.
var core = []statistic{
	{matched("nodes", "Nodes", 0), func(s *survey) result.Value { return result.Count(s.NumNodes()) }},
	{matched("edges", "Edges", 0), func(s *survey) result.Value { return result.Count(s.NumEdges()) }},
	{unranked("mean_degree", "Mean degree", 1), func(s *survey) result.Value { return MeanDegree(s.Graph) }},
	{matched("components", "Components", 0), func(s *survey) result.Value { return result.Count(len(s.components.Sizes)) }},
	{matched("largest_component_nodes", "Largest component", 0), func(s *survey) result.Value { return result.Count(s.components.LargestSize()) }},
	{matched("diameter_largest_component", "Diameter", 0), func(s *survey) result.Value { return s.diameter }},
	{matched("triangles", "Triangles", 0), func(s *survey) result.Value { return s.triangles }},
	{matched("power_law_exponent", "Power-law exponent", 3), func(s *survey) result.Value { return PowerLawExponent(s.Graph) }},
	{matched("edge_distribution_entropy", "Edge entropy", 4), func(s *survey) result.Value { return EdgeEntropy(s.Graph) }},
	{matched("transitivity", "Transitivity", 4), func(s *survey) result.Value { return s.transitivity }},
	{matched("mean_eigenvector_centrality", "Mean eigenvector centrality", 5), func(s *survey) result.Value { return s.eigenvector }},
	{matched("average_clustering", "Average clustering", 4), func(s *survey) result.Value { return s.averageClustering }},
	{
		result.Metric{Key: "edge_homophily", Title: "Homophily", Aspect: result.Fidelity, Goal: result.Match, Unit: result.Percent, Decimals: 1},
		func(s *survey) result.Value { return Homophily(s.Graph) },
	},
}

// further is what the full set adds.
var further = []statistic{
	{unranked("isolated_nodes", "Isolated nodes", 0), func(s *survey) result.Value { return result.Count(grown(DegreeCounts(s.Graph), 1)[0]) }},
	{matched("max_degree", "Largest degree", 0), func(s *survey) result.Value { return MaxDegree(s.Graph) }},
	{unranked("largest_component_edges", "Edges in largest component", 0), func(s *survey) result.Value {
		return result.Count(s.components.ends(s.Graph, s.components.Largest()) / 2)
	}},
	{unranked("wedges", "Wedges", 0), func(s *survey) result.Value { return result.Count(Wedges(s.Graph)) }},
	{unranked("tail_exponent", "Tail exponent", 3), func(s *survey) result.Value { return s.tail.Exponent }},
	{unranked("tail_start", "Tail starts at degree", 0), func(s *survey) result.Value { return s.tail.Start }},
	{matched("degree_assortativity", "Assortativity", 4), func(s *survey) result.Value { return Assortativity(s.Graph) }},
	{matched("degeneracy", "Degeneracy", 0), func(s *survey) result.Value { return Degeneracy(s.Graph) }},
	{unranked("largest_eigenvalue", "Largest eigenvalue", 2), func(s *survey) result.Value { return s.eigenvalue }},
	{unranked("mean_path_length", "Mean path length", 3), func(s *survey) result.Value { return s.paths.MeanLength() }},
	{unranked("global_efficiency", "Efficiency", 4), func(s *survey) result.Value { return s.paths.Efficiency() }},
	{matched("mean_closeness", "Mean closeness", 4), func(s *survey) result.Value { return s.paths.MeanCloseness() }},
	{matched("mean_betweenness", "Mean betweenness", 7), func(s *survey) result.Value { return s.paths.MeanBetweenness() }},
	{matched("feature_correlation", "Feature correlation", 4), func(s *survey) result.Value { return s.features }},
}

func matched(key, title string, decimals int) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Goal: result.Match, Decimals: decimals}
}

// unranked describes a statistic that nearly repeats another, or is too unsteady to rank by.
func unranked(key, title string, decimals int) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Decimals: decimals}
}

// asPrinted gives the core statistics the headings and the precision of the paper, which ranks all 13.
func asPrinted() []statistic {
	printed := slices.Clone(core)
	for i, column := range []struct {
		heading          string
		decimals, digits int
	}{
		{"#Nodes", 0, 0}, {"#Edges", 0, 0}, {"Deg", 1, 0}, {"#CC", 0, 0}, {"LCC", 0, 0}, {"Dia", 0, 0}, {"#Tri", 0, 2},
		{"PLE", 4, 0}, {"EEnt", 4, 0}, {"Trans", 4, 0}, {"GloEC", 4, 0}, {"GloCC", 4, 0}, {"Ho", 1, 0},
	} {
		m := &printed[i].metric
		m.Title, m.Goal, m.Decimals, m.Digits = column.heading, result.MatchAsPrinted, column.decimals, column.digits
	}
	return printed
}

func (s Set) statistics() []statistic {
	switch s {
	case Full:
		return slices.Concat(core, further)
	case Paper:
		return asPrinted()
	default:
		return core
	}
}

// Metrics describes the statistics of the set, in the order of a summary.
func (s Set) Metrics() []result.Metric {
	var metrics []result.Metric
	for _, statistic := range s.statistics() {
		metrics = append(metrics, statistic.metric)
	}
	return metrics
}
