package stats

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/result"
)

// A subject is some metrics of a relation, and their computation, which may find more values than those.
type subject struct {
	title   string
	compute func(describer, context.Context) (values, error)
	metrics []result.Metric
}

// The titles of the sections that have a place of their own in a report.
const (
	TriadSection = "Triads"
	TimeSection  = "Time"
)

// The units of a length of time.
const (
	Seconds result.Unit = "s"
	Steps   result.Unit = "steps" // Of unknown length.
)

// only returns its items if a condition holds.
func only[T any](condition bool, items ...T) []T {
	if !condition {
		return nil
	}
	return items
}

// subjects returns those that mean something for the relation.
func (r *Relation) subjects() []subject {
	link, oneMode := r.of.Link, !r.of.Link && !r.of.TwoMode()
	return slices.Concat(
		[]subject{{"Rows", describer.rows, r.rowMetrics()}, {"Degrees", describer.ends, r.degreeMetrics()}},
		only(link, subject{"Children for each parent", describer.children, childMetrics}),
		only(oneMode, subject{"Nodes and edges", describer.oneMode, oneModeMetrics}),
		only(oneMode && r.of.Directed,
			subject{"Direction", describer.direction, directionMetrics},
			subject{TriadSection, describer.census, triadMetrics()}),
		only(!link && !oneMode, subject{"Two modes", describer.twoModes, slices.Concat(
			[]result.Metric{matched("butterflies", "Butterflies", 0)},
			projectionMetrics(sourceProjection, r.of.From), projectionMetrics(targetProjection, r.of.To))}),
		only(!link, subject{"Repeats", describer.repeats, r.repeatMetrics()}),
		only(r.of.Timed(), subject{TimeSection, describer.time, r.timeMetrics()}),
	)
}

func (r *Relation) rowMetrics() []result.Metric {
	pairs := matched("distinct_ordered_pairs", "Distinct ordered pairs", 0)
	if !r.of.Directed {
		pairs = matched("distinct_pairs", "Distinct pairs", 0)
	}
	return []result.Metric{
		matched("edge_rows", "Rows", 0),
		pairs,
		unranked("rows_with_an_empty_end", "Rows with an empty end", 0),
		unranked("from_ids_not_in_node_table", "Sources not in their table", 0),
		unranked("rows_with_from_id_not_in_node_table", "Rows with such a source", 0),
		unranked("to_ids_not_in_node_table", "Targets not in their table", 0),
		unranked("rows_with_to_id_not_in_node_table", "Rows with such a target", 0),
	}
}

func (r *Relation) degreeMetrics() []result.Metric {
	if !r.of.Directed {
		return []result.Metric{
			matched("max_degree_rows", "Most rows at a node", 0),
			matched("max_degree_distinct", "Most neighbours", 0),
		}
	}
	ofSources := matched
	if r.of.Link { // A source has one row.
		ofSources = unranked
	}
	return slices.Concat([]result.Metric{
		ofSources("distinct_sources", "Distinct sources", 0),
		matched("distinct_targets", "Distinct targets", 0),
		ofSources("max_out_degree_rows", "Most rows from a node", 0),
		matched("max_in_degree_rows", "Most rows to a node", 0),
		ofSources("max_out_degree_distinct", "Largest out-degree", 0),
		ofSources("max_in_degree_distinct", "Largest in-degree", 0),
	}, only(!r.of.Link, matched("out_in_assortativity", "Assortativity, out to in", 4)))
}

var childMetrics = []result.Metric{
	unranked("mean_children", "Mean children", 2),
	matched("children_deviation", "Standard deviation of children", 2),
	percent(matched("childless_share", "Parents without a child", 1)),
}

var oneModeMetrics = []result.Metric{
	matched("nodes", "Nodes", 0),
	matched("nodes_with_an_edge", "Nodes with an edge", 0),
	matched("self_loop_rows", "Rows that are self-loops", 0),
	unranked("self_loops_distinct", "Nodes with a self-loop", 0),
	unranked("simple_undirected_edges", "Simple undirected edges", 0),
	matched("triangles", "Triangles", 0),
	matched("largest_weak_component", "Largest weak component", 0),
}

var directionMetrics = []result.Metric{
	matched("reciprocity", "Reciprocity", 4),
	unranked("reciprocated_ordered_pairs", "Reciprocated ordered pairs", 0),
	matched("in_out_degree_correlation", "Correlation of in- and out-degree", 4),
	unranked("strong_components", "Strong components", 0),
	matched("largest_strong_component", "Largest strong component", 0),
	matched("max_pagerank", "Largest PageRank", 5),
}

func triadKey(class int) string { return "triads_" + TriadNames[class] }

// triadMetrics are unranked, since 16 of them would outweigh all else.
func triadMetrics() (metrics []result.Metric) {
	for class, name := range TriadNames {
		metrics = append(metrics, unranked(triadKey(class), "Triads "+name, 0))
	}
	return metrics
}

const sourceProjection, targetProjection = "source_projection_", "target_projection_"

func projectionMetrics(prefix, onto string) []result.Metric {
	title := "Projection onto " + onto + ": "
	return []result.Metric{
		matched(prefix+"edges", title+"edges", 0),
		matched(prefix+"mean_weight", title+"mean weight", 2),
		unranked(prefix+"components", title+"components", 0),
		matched(prefix+"transitivity", title+"transitivity", 4),
	}
}

func (r *Relation) repeatMetrics() []result.Metric {
	directed, weighted := r.of.Directed, r.of.Weight != ""
	return slices.Concat(
		[]result.Metric{
			unranked("mean_pair_rows", "Mean rows on a pair", 2),
			matched("max_pair_rows", "Most rows on a pair", 0),
			percent(matched("repeated_pair_share", "Pairs with several rows", 1)),
		},
		only(weighted && directed,
			matched("max_out_strength", "Largest out-strength", 2),
			matched("max_in_strength", "Largest in-strength", 2)),
		only(weighted && !directed, matched("max_strength", "Largest strength", 2)),
		only(directed,
			matched("out_strength_exponent", "Exponent of strength against degree, out", 3),
			matched("in_strength_exponent", "Exponent of strength against degree, in", 3)),
		only(!directed, matched("strength_exponent", "Exponent of strength against degree", 3)),
	)
}

func (r *Relation) timeMetrics() []result.Metric {
	length := func(m result.Metric) result.Metric {
		m.Unit = Seconds
		if r.inSteps() {
			m.Unit = Steps
		}
		return m
	}
	return slices.Concat(
		[]result.Metric{
			length(matched("time_span", "Time from first to last", 0)),
			unranked("rows_without_a_time", "Rows without a time", 0),
			unranked("gaps", "Gaps at a node", 0),
			unranked("zero_gaps", "Gaps of zero", 0),
			length(matched("median_gap", "Median gap at a node", 1)),
			matched("burstiness", "Burstiness at a node", 3),
			length(matched("median_pair_gap", "Median gap on a pair", 1)),
			matched("pair_burstiness", "Burstiness on a pair", 3),
			percent(matched("new_pair_share", "Rows on a new pair", 1)),
		},
		only(r.of.Directed && !r.of.TwoMode(),
			percent(matched("reply_share", "Rows that are replies", 1)),
			length(matched("median_reply_time", "Median reply time", 1))),
		[]result.Metric{
			length(unranked("motif_window", "Window of motifs", 0)),
			matched("pair_motifs", "Motifs on a pair", 0),
			matched("star_motifs", "Motifs on a star", 0),
		},
		only(!r.of.TwoMode(), matched("triangle_motifs", "Motifs on a triangle", 0)),
	)
}

// inSteps reports whether the times are numbers of unknown length.
func (r *Relation) inSteps() bool { return !r.of.Clock.Dated && r.of.Clock.Unit == 0 }
