package result

// These are the keys of statistics that grow in proportion to a graph, and of those that change with it in other ways.
const (
	extensiveKeys = "nodes edges components largest_component_nodes triangles *.nodes *.triangles " +
		"*edge_rows *distinct_* *nodes_with_an_edge *self_loop_rows *largest_*_component"
	sizeBoundKeys = "diameter_* max_degree mean_eigenvector_centrality top_centrality_error " +
		"mean_closeness mean_betweenness mean_path_length distance_kl closeness_* betweenness_* " +
		"*max_*_rows *max_*_distinct *max_*strength *max_pagerank *butterflies *_motifs *_projection_*"
)

// withResizedOriginals returns the rows with the original as it would be at the size that was asked of the
// synthetic graphs. Its counts are scaled, and the statistics that nothing predicts at that size are left out.
func (rows Rows) withResizedOriginals() Rows {
	factors := map[Setting]float64{}
	for _, r := range rows.Metric("nodes") {
		if nodes := r.Value.number; r.Method == Original && r.Size != 0 && nodes > 0 && nodes != float64(r.Size) {
			factors[r.Setting()] = float64(r.Size) / nodes
		}
	}
	if len(factors) == 0 {
		return rows
	}
	rows = rows.Where(func(r Row) bool { return factors[r.Setting()] == 0 || !matchesAny(r.Metric.Key, sizeBoundKeys) })
	for i, r := range rows {
		factor := factors[r.Setting()]
		if factor != 0 && r.Method == Original && r.Value.defined && matchesAny(r.Metric.Key, extensiveKeys) {
			rows[i].Value = Number(factor * r.Value.number)
		}
	}
	return rows
}
