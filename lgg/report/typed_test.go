package report_test

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

func anyKindOfGraph(t *rapid.T) *graph.Graph {
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		return testgraph.Events(t, 8, rapid.Bool().Draw(t, "directed"))
	case 1:
		return testgraph.Events(t, 8, true).Plain()
	case 2:
		return check.Must(testgraph.Shop(t).Select("ratings"))
	}
	return testgraph.Shop(t)
}

func TestAnyTwoSmallGraphsGetAReportAndATypedOneKeepsAllOfItself(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		q := report.Request{Original: anyKindOfGraph(rt), Aspects: []result.Aspect{result.Fidelity, result.Privacy}}
		for _, q.Synthetic = range []*graph.Graph{anyKindOfGraph(rt), q.Original} {
			r := check.Must(q.Judge(t.Context(), random.Seed(1)))
			check.Must(json.Marshal(r))
			if q.Synthetic == q.Original {
				check.Equal(rt, "what is lost", r.Lost, []string{})
			}
		}
	})
}
