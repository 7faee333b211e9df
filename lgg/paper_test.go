package lgg_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/result"
)

// LGGBench's tables have a row for each of SBM, RMAT, SW, BA, CGT, GraphMaker, GCond, SimGC, KAnon and
// DP, which ends with the printed rank. Table 4 is tested beside its statistics.
var (
	table5 = [][]float64{ // Seven accuracies, their mean, and two correlations; last, the original.
		{43.64, 60.20, 58.40, 59.95, 52.48, 54.48, 55.57, 54.96, .89, .65, 8.2},
		{46.21, 61.98, 60.18, 58.37, 50.27, 50.10, 57.71, 54.98, .65, .33, 6.6},
		{46.44, 63.77, 63.60, 60.85, 50.26, 53.41, 59.06, 56.77, .72, .52, 5.2},
		{46.23, 63.05, 59.56, 57.48, 51.55, 51.23, 57.76, 55.27, .67, .33, 6.2},
		{46.48, 60.81, 61.97, 56.95, 56.83, 60.97, 62.60, 58.09, .90, .42, 5.1},
		{46.29, 60.82, 58.15, 59.30, 54.29, 56.39, 55.29, 55.79, .89, .61, 7.1},
		{44.87, 61.33, 62.41, 58.94, 55.16, 55.54, 64.11, 57.48, .85, .46, 5.5},
		{44.93, 61.99, 62.39, 60.39, 55.65, 59.08, 62.21, 58.09, .94, .42, 5.0},
		{54.29, 67.55, 67.83, 67.58, 63.37, 62.71, 65.88, 64.17, .90, .58, 2.9},
		{60.68, 67.91, 70.47, 71.28, 67.30, 71.07, 61.83, 67.22, .74, .86, 2.7},
		{55.54, 68.84, 71.20, 71.70, 67.45, 71.14, 69.84, 67.96, 1, 1},
	}
	table6 = [][]float64{ // RAM and VRAM in MB, and time.
		{1.4e3, 0, 104, 3.0}, {0.1e3, 0, 127, 2.7}, {1.2e3, 0, 11, 2.0}, {1.3e3, 0, 10, 2.0},
		{2.5e3, 19.0e3, 3623, 8.0},
		{10.7e3, 31.9e3, 15211, 9.7}, {5.0e3, 31.9e3, 3157, 8.7}, {2.0e3, 31.8e3, 383, 7.3}, {1.8e3, 0, 105, 4.0},
		{1.6e3, 0, 9, 2.3},
	}
	table8 = [][]float64{ // Attribute MSE and edge AUC.
		{.9362, .5029, 6.5}, {.9958, .5058, 4.5}, {.9849, .5346, 6.5}, {.9958, .5645, 6.5}, {.9350, .5309, 8.0},
		{.9544, .5024, 5.5}, {.9590, .4958, 4.5}, {1.0141, .4593, 2.0}, {1.3971, .5542, 4.5}, {1.1765, .6323, 6.0},
	}
)

// printedRows returns a table as rows, and its ranks.
func printedRows(table [][]float64, metrics []result.Metric) (rows result.Rows, ranks []float64) {
	for i, values := range table {
		method := result.Original
		if len(values) > len(metrics) {
			method, ranks = strconv.Itoa(i), append(ranks, values[len(metrics)])
		}
		for j, metric := range metrics {
			rows = append(rows, result.Row{
				Method: method, Measurement: result.Measurement{
					Metric: metric, Value: result.Number(values[j] / metric.Shown(1)),
				},
			})
		}
	}
	return rows, ranks
}

func TestPaperModeGivesThePrintedRanksFromThePrintedTables(t *testing.T) {
	var accuracies []result.Metric
	for _, model := range []gnn.Model{gnn.MLP{}, gnn.SGC{}, gnn.GCN{}, gnn.GAT{}, gnn.Cheb{}, gnn.SAGE{}, gnn.APPNP{}} {
		accuracies = append(accuracies, utility.Transfer{Model: model}.Metrics()[0])
	}
	transfer, _ := printedRows(table5, accuracies)
	costs := check.Must(lgg.Bench(t.Context(), lgg.Experiment{Aspects: []result.Aspect{result.Scalability},
		Store: t.TempDir()}.On(testgraph.Parse("a-b"), gen.SBM{})))
	for name, c := range map[string]struct {
		table   [][]float64
		metrics []result.Metric
	}{
		"Table 5": {table5,
			append(accuracies, utility.Compare(transfer).Metric("mean_accuracy", "pearson", "spearman").Metrics()...)},
		"Table 6": {table6,
			append(costs.Metric("peak_megabytes", "gpu_megabytes").Metrics(), costs.Metric("seconds").Metrics()...)},
		"Table 8": {table8, []result.Metric{attack.Attribute{}.Metrics()[0], attack.Edge{}.Metrics()[0]}},
	} {
		rows, printed := printedRows(c.table, c.metrics)
		check.Near(t, name, lgg.AsInPaper(rows).Rankings()[0].Ranks, printed, 0.05)
		check.Equal(t, name+" by our own rules is the same",
			fmt.Sprintf("%.1f", rows.Rankings()[0].Ranks) == fmt.Sprintf("%.1f", printed), false)
	}
}
