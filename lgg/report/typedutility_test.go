package report

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestATaskWithNothingToLearnIsNotCalledKept(t *testing.T) {
	for ap, untested := range map[float64]int{0.51: 1, 0.9: 0} {
		var scores []result.Measurement
		for i, metric := range (utility.FutureLinks{}).Metrics() {
			scores = append(scores, result.Measurement{Metric: metric, Value: result.Number([]float64{ap, 1, 1, 1}[i])})
		}
		var r Report
		r.judgeTask("predicting future links", [2][]result.Measurement{scores, scores})
		check.Equal(t, "untested", len(r.Untested), untested)
	}
}
