package audit

import (
	"context"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

var edges = Count((*graph.Graph).NumEdges)

func TestEveryPairIsTriedAndTheWitnessIsReal(t *testing.T) {
	// On 4 nodes there are 64 graphs, each with 6 pairs, and 4 nodes of 8 neighbourhoods.
	for unit, want := range map[dp.Unit]Finding{
		dp.Edge: {Value: 1, Tried: 64 * 6 / 2}, dp.Node: {Value: 3, Tried: 64 * 4},
		Rewire: {Value: 3, Tried: 64 * 4 * 7 / 2},
	} {
		found := check.Must(Sensitivity(t.Context(), 4, unit, edges))
		check.Equal(t, string(unit), []float64{found.Value, float64(found.Tried)},
			[]float64{want.Value, float64(want.Tried)})
		check.Equal(t, "the witness", distance(edges(found.A), edges(found.B)), want.Value)
		check.Equal(t, "neighbours", areNeighbors(found.A, found.B, unit), unit != Rewire)
	}
	check.Says(t, check.Must(Sensitivity(t.Context(), 3, dp.Node, edges)).String(),
		`2, the most among 24 pairs, between "b c" and "a-b a-c"`)
}

func TestLossIsExact(t *testing.T) {
	response := func(truthful float64) Statistic {
		return func(g *graph.Graph) []float64 {
			if g.HasEdge(0, 1) {
				return []float64{1 - truthful, truthful}
			}
			return []float64{0.5, 0.5}
		}
	}
	found := check.Must(Loss(t.Context(), 3, dp.Edge, response(0.9)))
	check.Near(t, "loss", found.Value, math.Log(0.5/0.1), 1e-12)
	check.Equal(t, "A is where the outcome is likelier", found.A.HasEdge(0, 1), false)
	check.Equal(t, "an impossible outcome", check.Must(Loss(t.Context(), 3, dp.Edge, response(1))).Value, math.Inf(1))
	check.Equal(t, "NaN is seen", math.IsNaN(check.Must(Loss(t.Context(), 3, dp.Edge, response(math.NaN()))).Value),
		true)
}

func TestNeighborsAndClimbs(t *testing.T) {
	g := testgraph.Parse("x-b-c d")
	for unit, want := range map[dp.Unit]int{dp.Edge: 6, dp.Node: 4 + 16} {
		distinct := map[string]bool{}
		for _, other := range check.Must(Neighbors(g, unit)) {
			check.Equal(t, literal(other), areNeighbors(g, other, unit), true)
			distinct[literal(other)] = true
		}
		check.Equal(t, "neighbours", len(distinct), want)
	}
	check.Equal(t, "local sensitivity", check.Must(LocalSensitivity(g, dp.Node, edges)).Value, 4)
	empty := testgraph.Joined(12, func(int, int) bool { return false })
	check.Equal(t, "the top", check.Must(Climb(t.Context(), empty, dp.Node, 1000, edges, distance)).Value, 11)
}

func TestBoundsMatchSciPy(t *testing.T) {
	for _, c := range []struct {
		often, seldom, runs int
		delta, want         float64
	}{
		{73106, 26894, 100000, 0, 0.965185},
		{20000, 0, 20000, 0, 7.228379},
		{300, 4, 5000, 0, 2.227244},
		{300, 4, 5000, 0.02, 1.637709},
		{12, 9, 100, 0, 0.000000},
	} {
		check.Near(t, "bound", lossBound(c.often, c.seldom, c.runs, c.delta), c.want, 1e-5)
	}
}

func TestATrialComesCloseToTheTrueEpsilon(t *testing.T) {
	trial := Trial{A: testgraph.Parse("a-b"), B: testgraph.Parse("b a"), Runs: 100_000}
	claim := dp.Guarantee{Unit: dp.Edge, Epsilon: 1}
	for _, epsilon := range []float64{1, 1.2, 2} { // The bound passes ε once in a million seeds.
		verdict := check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
			return src.Perturb(g.NumEdges(), 1, epsilon)
		}))
		if verdict.Bound > epsilon || verdict.Bound < 0.92*epsilon {
			t.Errorf("at a true ε of %v: %v", epsilon, verdict)
		}
		check.Says(t, verdict.String(), map[bool]string{true: "VIOLATION", false: "No violation found"}[epsilon > 1])
	}
}

func TestATrialSeesWhatNoThresholdDoes(t *testing.T) {
	trial := Trial{A: testgraph.Parse("a-b"), B: testgraph.Parse("a")}
	parity := func(g *graph.Graph, src *noise.Source) float64 { return float64(2*src.Rand().IntN(100) + g.NumEdges()) }
	verdict := check.Must(trial.Function(t.Context(), dp.Guarantee{Unit: dp.Node, Epsilon: 5}, parity))
	check.Equal(t, verdict.String(), verdict.Refuted(), true)
}

func TestDeltaExcusesARareLeak(t *testing.T) {
	trial := Trial{A: testgraph.Parse("a-b"), B: testgraph.Parse("a b")}
	leaky := func(g *graph.Graph, src *noise.Source) float64 {
		return float64(g.NumEdges() * (src.Rand().IntN(20) / 19))
	}
	for delta, refuted := range map[float64]bool{0.01: true, 0.05: false} {
		claim := dp.Guarantee{Unit: dp.Edge, Epsilon: 0.1, Delta: delta}
		check.Equal(t, "refuted", check.Must(trial.Function(t.Context(), claim, leaky)).Refuted(), refuted)
	}
}

func TestBadAuditsAreRefused(t *testing.T) {
	ctx := t.Context()
	g := testgraph.Parse("a-b-c")
	run := func(ctx context.Context, other string, unit dp.Unit, output float64) error {
		return check.Err(Trial{A: g, B: testgraph.Parse(other)}.Function(ctx, dp.Guarantee{Unit: unit, Epsilon: 1},
			func(*graph.Graph, *noise.Source) float64 { return output }))
	}
	check.Fails(t, run(ctx, "a b c", dp.Edge, 0), "exactly one edge")
	check.Fails(t, run(ctx, "a-b", dp.Edge, 0), "exactly one edge")
	check.Fails(t, run(ctx, "a b", dp.Node, 0), "exactly one node")
	check.Fails(t, run(ctx, "a-b c", dp.Edge, math.NaN()), "NaN")
	check.Fails(t, check.Err(Sensitivity(ctx, 8, dp.Edge, edges)), "from 2 to 7")
	check.Fails(t, check.Err(Sensitivity(ctx, 3, "pair", edges)), "edge, node, rewire")
	check.Fails(t, check.Err(Neighbors(testgraph.Planted(30, 1), dp.Node)), "too many")
	ended, cancel := context.WithCancel(ctx)
	cancel()
	check.Is(t, run(ended, "a-b c", dp.Edge, 0), context.Canceled)
	check.Is(t, check.Err(Sensitivity(ended, 7, dp.Edge, edges)), context.Canceled)
}
