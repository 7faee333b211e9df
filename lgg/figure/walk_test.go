package figure

import (
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// figuresOf returns every kind of figure that shows methods, by its function's name. A new kind belongs here.
func figuresOf(rows result.Rows) map[string]Figure {
	graphs := []*graph.Graph{testgraph.Planted(40, 1)}
	tradeoff := result.Tradeoff{
		Graph: "a graph with a long name", Question: "4-cliques", Measure: "Median relative error",
		Epsilons: []float64{0.01, 0.1, 0.125, 0.15, 1, 10},
	}
	var trends []result.Trend
	var histories []result.History
	var losses []result.LossCurve
	for i, own := range rows.Only(rows.Rivals()...).ByMethod()[1:] {
		method, title := own[0].Method, own[0].Title
		g := testgraph.Planted(40+i, 2).WithOrigin(graph.Origin{Method: result.Family(method)})
		graphs = append(graphs, g.WithName(titleOf(method, title)))
		for _, metric := range own.Metrics() {
			values := own.Summary(method, metric.Key).Values
			trends = append(trends, result.Trend{
				Method: method, Title: title, Parameter: "epsilon", Metric: metric,
				Levels: []float64{0.1, 1, 10}, Values: [][]float64{values, values[:1], values[1:]},
			})
		}
		times := own.Summary(method, madeUpTime.Key).Values
		point := result.Point{Error: times[0], Low: times[0] / 2, High: 2 * times[0]}
		tradeoff.Curves = append(tradeoff.Curves, result.Curve{
			Method: method, Title: title, Points: slices.Repeat([]result.Point{point}, 6), Cost: 1e3 * times[1],
		})
		histories = append(histories, result.History{Name: method, Epochs: []result.Epoch{{TrainLoss: 2}, {}}})
		losses = append(losses, result.LossCurve{Name: method, Points: []result.LossPoint{{Step: 1, Loss: 2}}})
	}
	chart, degrees, parities, ends := chartOf(graphs)
	return map[string]Figure{
		"Metrics":       Metrics(rows),
		"Ranks":         Ranks(rows),
		"MeanRanks":     meanRanks(rows),
		"Standings":     Standings(rows),
		"Frontiers":     Frontiers(rows, madeUpAccuracy.Key, madeUpAUC.Key, madeUpCount.Key),
		"Transfer":      Transfer(rows),
		"Trends":        Trends(trends...),
		"Tradeoffs":     Tradeoffs(tradeoff),
		"Learning":      Learning(histories...),
		"Losses":        Losses(losses...),
		"Adjacency":     Adjacency(graphs...),
		"Histogram":     chart.Histogram(degrees),
		"Scatter":       chart.Scatter(degrees, parities),
		"Boxes":         chart.Boxes(degrees, parities),
		"Bars":          barsOf(chart),
		"Mixing":        Mixing(parities, chart.Color.Levels, ends),
		"Degrees":       Degrees(graphs...),
		"Distributions": Distributions(check.Must(stats.Options{}.Distributions(context.Background(), graphs...))...),
	}
}
