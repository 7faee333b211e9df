package mosaic

// Neighbours: Edge.
//
// Each node of degree d ≥ 2 lays a weight of 1/C(d,2) on every edge between two of its neighbours, so the weights add
// up to the sum of the local clustering coefficients. One edge could carry n − 2 of that, so each counts for at most a
// cap c ≥ 2. Capping never enlarges a change. A new edge uv changes three things:
//
//   - It brings its own load, which is at most c.
//   - An end that had d ≥ 1 neighbours lays 1/C(d+1,2) on at most d more edges, which is at most 2/(d+1) in all.
//   - That end's old weights shrink, by at most 1 in all.
//
// If both ends had two neighbours or more, the sum rises by at most c + 4/3. If not, they have at most one in common,
// so the load is at most 1 and the rise at most 3. It falls by at most 2. So the sensitivity is c + 4/3. Weights are
// rounded down to whole units, which keeps each of these bounds.

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// fullWeight is a clustering coefficient of 1, in those units.
const fullWeight = 3 << 24

func clusteringSensitivity(most int) int { return most*fullWeight + 4*fullWeight/3 }

// cappedClustering returns the sum of the local clustering coefficients in units, of which no edge carries more
// than most whole coefficients. Time O(m^1.5).
func cappedClustering(ctx context.Context, g *graph.Graph, most int) (sum int) {
	weights := make([]int, g.NumNodes()) // Of u's neighbours.
	for u := 0; u < g.NumNodes() && ctx.Err() == nil; u++ {
		for _, w := range g.Neighbors(u) {
			weights[w] = fullWeight / max(1, num.Pairs(g.Degree(int(w))))
		}
		for _, v := range g.Neighbors(u) {
			if du, dv := g.Degree(u), g.Degree(int(v)); dv > du || dv == du && int(v) > u {
				continue // The edge is v's, so that the shorter list is the one scanned.
			}
			load := 0
			for _, w := range g.Neighbors(int(v)) {
				load += weights[w]
			}
			sum += min(load, most*fullWeight)
		}
		for _, w := range g.Neighbors(u) {
			weights[w] = 0
		}
	}
	return sum
}

// chooseLoad returns the highest cap that leaves the average over n nodes a noise of about 0.003, at that ε.
func chooseLoad(n int, epsilon float64) int { return int(max(2, float64(n)*min(epsilon/500, 1))) }

// noisyClustering spends the budget on the average clustering, with that cap.
func noisyClustering(ctx context.Context, g *graph.Graph, most int, budget *dp.Budget) (reading, error) {
	sum, err := readCount(cappedClustering(ctx, g, most), clusteringSensitivity(most), budget)
	return sum.over(float64(g.NumNodes()) * fullWeight), err
}
