package result

import (
	"math"
	"path"
	"slices"
	"strings"
)

// A Range holds every value that a metric can take, as it is stored. An end may be infinite.
type Range struct{ Least, Most float64 }

var unbounded = Range{math.Inf(-1), math.Inf(1)}

// rangesByKey gives the ranges of lgg's own metrics. They go by patterns of keys, so that
// they hold for results that were stored without them. The first match counts.
var rangesByKey = []struct {
	Range
	patterns string
}{
	{unbounded, "attribute_mse_gap"},
	{Range{-1, 1}, "pearson* spearman* *_assortativity *_correlation *_ari *_recall_gap gap_* mean_gap *burstiness"},
	{Range{-0.5, 1}, "modularity"},
	{Range{0, 2}, "*_mmd2 set_mmd_*"},
	{Range{0, 1}, "*_auc *_membership *_ks *_nmi *_overlap class_size_distance class_mixing_distance leak " +
		"transitivity average_clustering clustering_wasserstein closeness_wasserstein edge_distribution_entropy " +
		"global_efficiency mean_closeness mean_betweenness mean_eigenvector_centrality " +
		"*reciprocity *max_pagerank *_transitivity *_tv *column_distance"},
	{Range{1, math.Inf(1)}, "mean_path_length power_law_exponent tail_exponent"},
	{Range{0, math.Inf(1)}, "nodes edges *_nodes *_edges components triangles wedges degeneracy diameter_* " +
		"mean_degree max_degree degree_variance tail_start largest_eigenvalue *_wasserstein *_kl *_mse *_error " +
		"*_rows *rows_with* *distinct_* *_distinct *_pairs *_node_table *nodes_with_an_edge *_component *_components " +
		"*.nodes *.triangles *triads_* *butterflies *_mean_weight *mean_children *children_deviation *time_span " +
		"*gaps *median_gap *median_pair_gap *median_reply_time *motif_window *_motifs *_rmse " +
		"distance_to_members held_out_distance " + errorPrefix + "* " + lowPrefix + "* " + highPrefix + "*"},
}

// Range returns the values that the metric can take. A share in [Percent] is from 0 to 1, and a cost is not
// negative. lgg's other metrics are known by their keys, and so is one of yours whose key ends as theirs
// do, such as in "_auc" or "_correlation". Any other metric is unbounded.
func (m Metric) Range() Range {
	known := unbounded
	if m.Aspect == Scalability {
		known.Least = 0
	}
	for _, entry := range rangesByKey {
		if matchesAny(m.Key, entry.patterns) {
			known = entry.Range
			break
		}
	}
	if m.Unit == Percent && math.IsInf(known.Most, 1) && !strings.HasSuffix(m.Key, "_error") {
		return Range{0, 1}
	}
	return known
}

func matchesAny(key, patterns string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matches, _ := path.Match(pattern, key); matches { // The patterns are well formed.
			return true
		}
	}
	return false
}

// Holds reports whether x is in the range, but for an error of rounding.
func (r Range) Holds(x float64) bool { return r.Least-1e-9 <= x && x <= r.Most+1e-9 }

// Clip returns v with its interval cut off at the ends of the range. It covers the truth as often as before.
// An estimate outside the range shows that the range is not that of v, which is then returned as it is.
func (r Range) Clip(v Value) Value {
	if !v.defined || !r.Holds(v.number) {
		return v
	}
	return Bounded(v.number, min(v.number, max(v.low, r.Least)), max(v.number, min(v.high, r.Most)))
}

// Clipped returns the value with its interval within its metric's range.
func (m Measurement) Clipped() Value {
	if m.Value.low == m.Value.high {
		return m.Value
	}
	return m.Metric.Range().Clip(m.Value)
}

// differenceRange returns the range of a [Rows.Difference].
func (rows Rows) differenceRange(metric Metric) Range {
	r := metric.Range()
	disproves := func(row Row) bool { return row.Value.defined && !r.Holds(row.Value.number) }
	if slices.ContainsFunc(rows.Metric(metric.Key), disproves) {
		return unbounded
	}
	widest := r.Most - r.Least
	if metric.Goal.Plain() == Match {
		target := rows.Summary(Original, metric.Key).Mean.number
		widest = max(r.Most-target, target-r.Least)
	}
	return Range{-widest, widest}
}
