package figure_test

import (
	"math"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func sampleTradeoff(errors ...float64) result.Tradeoff {
	t := result.Tradeoff{Graph: "g", Question: "7-stars", Measure: "Error", Epsilons: []float64{1}}
	for i, x := range errors {
		t.Curves = append(t.Curves, result.Curve{
			Method: []string{"one", hostile}[i], Points: []result.Point{{Error: x, High: 2 * x}}, Seconds: 0.5,
			Cost: 1234.4,
		})
	}
	return t
}

func textsOf(t *testing.T, f figure.Figure) string {
	t.Helper()
	check.Must(f.Render("pdf"))
	return strings.Join(svgTexts(t, check.Must(f.Render("svg"))), "\n")
}

func TestTradeoffsDrawAnyRangeOfErrors(t *testing.T) {
	check.Says(t, textsOf(t, figure.Tradeoffs(sampleTradeoff(1e-5, 1e20), sampleTradeoff(0), sampleTradeoff(1, 1))),
		hostile, "1e20", "×1,234", "g: 7-stars")
	table := figure.TradeoffTable(sampleTradeoff(0.012345, 3))
	check.Equal(t, "best", []bool{table.Rows[0][1].Best, table.Rows[1][1].Best}, []bool{true, false})
	check.Says(t, table.String(), "ε = 1", "0.0123")
	refused(t, figure.Tradeoffs(), "no curve")
	refused(t, figure.Tradeoffs(sampleTradeoff(math.NaN())), "finite point")
	check.Fails(t, check.Err(figure.TradeoffTable(result.Tradeoff{}).Render("txt")), "at least one ε")
}

func TestSeriesAreDrawnWhereMostOfThemLie(t *testing.T) {
	answers := figure.Series{Name: hostile, Values: []float64{1e15}}
	for i := range 200 {
		answers.Values = append(answers.Values, float64(100+i%41))
	}
	check.Says(t, textsOf(t, figure.Outcomes("Answer", answers)), hostile, "\n120\n")
	whole := figure.Series{Name: "true", Values: []float64{0, 0.5, 0.5}}
	short := figure.Series{Name: "short", Values: []float64{1}}
	check.Says(t, textsOf(t, figure.Shares(whole, short)), "short", "\n3\n")
	refused(t, figure.Shares(), "no series")
	refused(t, figure.Outcomes("x", figure.Series{Name: "bad", Values: []float64{math.Inf(1)}}), `"bad"`)
}
