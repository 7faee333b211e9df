package edge_test

import (
	"flag"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/random"
)

var seeds = flag.Int("seeds", 3, "the seeds of each score")

// BenchmarkRealGraphs prints the mean and the standard deviation of each score, with the default options.
func BenchmarkRealGraphs(b *testing.B) {
	for _, c := range []struct {
		graph string
		task  edge.Task
	}{
		{"bitcoin-otc", edge.Column{Name: "rating"}}, {"bitcoin-otc", edge.Column{Name: "rating", As: edge.Sign}},
		{"movielens-small", edge.Column{Name: "rating"}},
		{"collegemsg", edge.Future{}}, {"bitcoin-otc", edge.Future{}}, {"hospital-contacts", edge.Future{}},
		{"atp-tennis", edge.Future{}}, {"movielens-small", edge.Future{}},
	} {
		b.Run(c.graph, func(b *testing.B) {
			g := realtyped.Open(b, c.graph)
			var runs []edge.Scores
			for seed := range uint64(*seeds) {
				src := random.Seed(1 + seed)
				model := check.Must(c.task.Train(b.Context(), c.task.Withhold(g, src), gnn.Options{}, src))
				runs = append(runs, check.Must(model.Test(b.Context(), g, src)))
			}
			fmt.Println(runs[0].Table().Caption)
			for _, p := range runs[0].Predictors {
				line := p.Title + ":"
				for _, metric := range runs[0].Metrics {
					var values []float64
					for _, run := range runs {
						if x, defined := run.Value(p.Key, metric.Key).Float(); defined {
							values = append(values, metric.Shown(x))
						}
					}
					mean, deviation := stat.MeanStdDev(values, nil)
					line += fmt.Sprintf(" %s %.3f ± %.3f", metric.Key, mean, deviation)
				}
				fmt.Println(line)
			}
		})
	}
}
