package stats_test

import (
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestThePaperSetRanksTable4AsThePaperDoes(t *testing.T) {
	table4 := [][]float64{ // LGGBench's values on ogbn-arxiv: the original, then each method and its rank.
		{169343, 1157799, 13.7, 1, 169343, 25, 2.2e6, 1.5423, .9160, .0162, .0005, .2261, .654},
		{169343, 1280076, 15.1, 44, 169300, 11, 5.4e3, 1.3906, .9883, .0007, .0019, .0006, .682, 3.6},
		{169343, 2315359, 27.3, 82, 169262, 7, 1.2e4, 1.3319, .9788, .0004, .0019, .0004, .116, 5.5},
		{169343, 1185398, 14.0, 1, 169343, 10, 2.6e6, 3.2808, .9997, .5010, .0024, .5075, .080, 4.9},
		{169343, 1185373, 14.0, 1, 169343, 6, 1.4e4, 3.0957, .9720, .0007, .0013, .0010, .113, 3.4},
		{169343, 163880, 1.9, 5463, 31, 4, 0, 3.9333, .9693, 0, .0021, 0, 1, 6.3},
		{29799, 32192, 2.2, 13015, 14821, 23, 320, 2.2144, .9063, .0040, .0022, .0008, .591, 4.8},
		{2000, 15161, 15.2, 568, 1433, 8, 51, 1.5395, .8323, .0001, .0077, .0034, .020, 6.2},
		{1727, 269, 0.3, 1526, 161, 5, 94, 4.3777, .5431, .0245, .0057, .0084, .405, 6.8},
		{169343, 2366146, 27.9, 1, 169343, 5, 3.5e4, 1.9169, .9961, .0015, .0023, .0016, .208, 5.0},
		{169343, 2460593, 29.1, 1, 169343, 6, 2.3e6, 1.4782, .9738, .0145, .0010, .0333, .349, 3.3},
	}
	var rows result.Rows
	var printed []float64
	for i, values := range table4 {
		method := result.Original
		if i > 0 {
			method, printed = strconv.Itoa(i), append(printed, values[13])
		}
		for j, metric := range stats.Paper.Metrics() {
			rows = append(rows, result.Row{Method: method, Measurement: result.Measurement{Metric: metric, Value: result.Number(values[j])}})
		}
	}
	check.Near(t, "mean ranks", rows.Rankings()[0].Ranks, printed, 0.05)
}
