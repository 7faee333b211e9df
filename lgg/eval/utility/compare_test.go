package utility_test

import (
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func rowsOf(method string, seed uint64, transfer, native []float64) (rows result.Rows) {
	for i, model := range []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.SAGE{}}[:len(transfer)] {
		for j, metric := range (utility.Transfer{Model: model}).Metrics() {
			value := result.Number([]float64{transfer[i], native[i]}[j])
			rows = append(rows, result.Row{
				Graph: "g", Method: method, Seed: seed, Measurement: result.Measurement{Metric: metric, Value: value},
			})
		}
	}
	return rows
}

func valuesOf(rows result.Rows, method string) (values []result.Value) {
	for _, r := range rows.Where(func(r result.Row) bool { return r.Method == method && r.Seed == 1 }) {
		values = append(values, r.Value)
	}
	return values
}

var (
	onOriginal = []float64{0.5, 0.8, 0.7, 0.7, 0.9}
	baseline   = rowsOf(result.Original, 1, onOriginal, onOriginal)
)

// The correlations are SciPy's.
func TestCompareMatchesSciPyAndTheDefinitions(t *testing.T) {
	again := []float64{0.55, 0.85, 0.7, 0.75, 0.8}
	rows := slices.Concat(baseline, rowsOf(result.Original, 2, again, again),
		rowsOf("sbm", 1, []float64{0.4, 0.6, 0.75, 0.5, 0.7}, []float64{0.6, 0.9, 0.9, 0.65, 0.8}))
	check.Near(t, "synthetic graph", numbers(valuesOf(utility.Compare(rows), "sbm")...),
		[]float64{0.59, 0.13, 0.639716028, 0.552631579, 0.184177367, 0.055555556, 0.718094454, 0.564288094, 0.15}, 1e-8)
	check.Near(t, "ceiling", numbers(valuesOf(utility.Compare(rows), result.Original)...),
		[]float64{0.72, 0, 0.907846490, 0.872081599, 0.674199862, 0.737864787, 0.907846490, 0.872081599, 0.1}, 1e-8)
	check.Near(t, "gaps", numbers(valuesOf(utility.Gaps(rows), "sbm")...), []float64{0.1, 0.2, -0.05, 0.2, 0.2}, 1e-12)
	check.Equal(t, "metrics of table 5", len(utility.Table5(rows).Metrics()), 5+4)
}

func TestWhatCannotBeComparedSaysWhy(t *testing.T) {
	same, failed := []float64{0.5, 0.5, 0.5, 0.5, 0.5}, rowsOf("failed", 1, onOriginal, onOriginal)
	failed[3].Value = result.Undefined("it crashed")
	rows := utility.Compare(slices.Concat(baseline, rowsOf("flat", 1, same, same), failed))
	for method, phrase := range map[string]string{
		result.Original: "two seeds", "flat": "score the same", "failed": "it crashed",
	} {
		check.Says(t, rows.Summary(method, "spearman").Mean.Reason(), phrase)
	}
	two := utility.Compare(slices.Concat(baseline[:4], rowsOf("sbm", 1, onOriginal[:2], onOriginal)))
	check.Says(t, two.Summary("sbm", "pearson").Mean.Reason(), "three models")
}
