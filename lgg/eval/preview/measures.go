package preview

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// rowsOf measures a synthetic graph, or the original against itself, in rows like the given one.
func rowsOf(ctx context.Context, original, synthetic *graph.Graph, like result.Row) (rows result.Rows, err error) {
	like.Graph = original.Name()
	add := func(key, title string, goal result.Goal, decimals int, value result.Value) {
		like.Metric = result.Metric{Key: key, Title: title, Aspect: result.Fidelity, Goal: goal, Decimals: decimals}
		like.Value = value
		rows = append(rows, like)
	}
	triangles, err := stats.CountTriangles(ctx, synthetic)
	if err != nil {
		return nil, err
	}
	distance := stat.KolmogorovSmirnov(sortedDegrees(original), nil, sortedDegrees(synthetic), nil)
	add("edges", "Edges", result.Match, 0, result.Count(synthetic.NumEdges()))
	add("degree_ks", "Degree KS", result.Lower, 3, result.Number(distance))
	add("triangles", "Triangles", result.Match, 0, result.Count(triangles.Total()))
	add("average_clustering", "Average clustering", result.Match, 3, triangles.AverageClustering())
	for _, c := range fidelity.Columns(original, synthetic) {
		if c.Replaceable() {
			continue
		}
		titles := [3]string{"TV", "correlation ratio with degree", "share of edges within a value"}
		if c.Numeric() {
			titles = [3]string{"KS", "rank correlation with degree", "assortativity"}
		}
		add(c.Name+"_distance", c.Name+": "+titles[0], result.Lower, 3, c.Distance)
		add(c.Name+"_degree", c.Name+": "+titles[1], result.Match, 2, c.Degree[1])
		add(c.Name+"_neighbors", c.Name+": "+titles[2], result.Match, 2, c.Neighbors[1])
	}
	return rows, ctx.Err()
}

func sortedDegrees(g *graph.Graph) []float64 {
	degrees := make([]float64, g.NumNodes())
	for v := range degrees {
		degrees[v] = float64(g.Degree(v))
	}
	slices.Sort(degrees)
	return degrees
}
