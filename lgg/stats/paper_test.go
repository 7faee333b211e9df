package stats_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestThePaperSetRanksTable4AsThePaperDoes(t *testing.T) {
	var rows result.Rows
	var printed []float64
	for _, row := range testgraph.Table4() {
		if row.Method != result.Original {
			printed = append(printed, row.Rank)
		}
		for j, metric := range stats.Paper.Metrics() {
			measurement := result.Measurement{Metric: metric, Value: result.Number(row.Values[j])}
			rows = append(rows, result.Row{Method: row.Method, Measurement: measurement})
		}
	}
	check.Near(t, "mean ranks", rows.Rankings()[0].Ranks, printed, 0.05)
}
