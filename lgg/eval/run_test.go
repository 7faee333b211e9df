package eval_test

import (
	"context"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// edgesSeen is an attack that reports the edges of the graph that it scores, and of one that it has the method make.
type edgesSeen struct{ edgeRatio }

func (edgesSeen) Metrics() []result.Metric {
	return []result.Metric{{Key: "scored"}, {Key: "refitted"}}
}

func (edgesSeen) Withhold(g *graph.Graph, _ random.Source) *graph.Graph { return g }

func (edgesSeen) Control(*graph.Graph, random.Source) *graph.Graph { return testgraph.Parse("a-b") }

func (edgesSeen) Probe(
	ctx context.Context, original, synthetic *graph.Graph, refit eval.Refit, src random.Source,
) ([]result.Value, error) {
	other, err := refit(ctx, original, src)
	return []result.Value{result.Count(synthetic.NumEdges()), result.Count(other.NumEdges())}, err
}

func TestASubjectsRoleDecidesWhatIsScored(t *testing.T) {
	original, synthetic := testgraph.Parse("a-b-c-d-e"), testgraph.Parse("a-b-c")
	refit := func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error) {
		return testgraph.Parse("a-b-c-d"), nil
	}
	run := func(m eval.Measure, s eval.Subject) ([]result.Measurement, error) {
		return eval.Run(t.Context(), m, original, s, random.Seed(1))
	}
	for role, want := range map[eval.Role][]float64{
		eval.Synthetic: {2, 3}, eval.Original: {4, 4}, eval.Control: {1, 1},
	} {
		got := check.Must(run(edgesSeen{}, eval.Subject{Role: role, Graph: synthetic, Refit: refit}))
		check.Equal(t, "edges", []float64{check.Defined(got[0].Value), check.Defined(got[1].Value)}, want)
	}
	check.Fails(t, check.Err(run(edgeRatio{}, eval.Subject{Role: eval.Control})), "has no control")
	check.Fails(t, check.Err(run(edgesSeen{}, eval.Subject{Graph: synthetic})), "1 values for 2 metrics")
}
