package mosaic

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func drawn(t *testing.T, o Private, g *graph.Graph, src *noise.Source) *Model {
	t.Helper()
	m, _ := check.Must(o.Draw(t.Context(), g, src)).(*Model)
	return m
}

func TestWhatIsFittedWithoutNoiseDoesNotDependOnTheEdges(t *testing.T) {
	g := testgraph.Planted(600, 1)
	other := testgraph.Joined(600, func(u, v int) bool { return u*v%97 == 1 })
	other = check.Must(check.Must(other.WithLabels(g.Labels())).WithFeatures(g.Features()))
	public := func(g *graph.Graph) []string {
		m := drawn(t, Private{Epsilon: 4}, g, noise.Seeded(random.Seed(1)))
		parts := []string{asJSON(m.params.Features), asJSON(m.params.Kinds), asJSON(m.params.Classes)}
		for _, tile := range m.params.Tiles {
			parts = append(parts, asJSON(tile.Kinds))
		}
		return parts
	}
	check.Equal(t, "the public part", public(g), public(other))
	check.Equal(t, "classes are cut into tiles", len(public(g)) > 3+3, true)
}

// The auditor's bound is wrong in under one run in a million.
func TestTheAuditorFindsTheGuaranteeTrueAndATwinThatSpendsMoreFalse(t *testing.T) {
	with, without := testgraph.Parse("a-b c d e f"), testgraph.Parse("a b c d e f")
	trial, claim := audit.Trial{A: with, B: without, Runs: 10_000, Seed: 1}, dp.Guarantee{Unit: dp.Edge, Epsilon: 2}
	spending := func(epsilon float64) audit.Verdict {
		return check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
			budget := dp.NewBudget(dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}, dp.Pure, src)
			s := check.Must(takeSurvey(t.Context(), g, []int32{0, 0, 0, 1, 1, 1}, budget))
			return float64(oneIf(s.pairs[0] > 0) + oneIf(s.degrees[0] > 0)) // Both are signs of the edge.
		}))
	}
	if verdict := spending(2); verdict.Refuted() || verdict.Bound < 0.4 {
		t.Error(verdict)
	}
	if twin := spending(8); !twin.Refuted() {
		t.Errorf("a twin that spends four times as much is not caught: %v", twin)
	}
}

// unfitted is Private without the search for a ring, which takes most of its time and sees only noisy answers.
type unfitted struct{ Private }

func (o unfitted) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	c, s, err := o.readEdges(ctx, g, src)
	c.setEdges(s.pairs, num.Sum(s.degrees)/2)
	return &Model{params: c}, err
}

// The ids of a file can follow the first appearance of each node among its edges. An edge
// between early nodes then moves others up the order, and with it into other tiles.
func TestTheAuditorPassesTilesInASecretOrderAndRefutesThemInTheFilesOrder(t *testing.T) {
	const n = 40
	var cliques []graph.Edge
	for v := range int32(n) {
		for u := v / 20 * 20; u < v; u++ {
			cliques = append(cliques, graph.Edge{U: u, V: v})
		}
	}
	without := check.Must(check.Must(graph.New(n, cliques)).WithFeatures(graph.NewMatrix(n, 1))).WithPublic(true)
	with := check.Must(without.WithEdge("0", "39")).Shuffled(random.Seed(1))
	trial, o := audit.Trial{A: with, B: without, Runs: 1000}, unfitted{Private{Epsilon: 2}}
	claim := check.Must(o.Guarantee())
	audited := func(fit func(*graph.Graph, *noise.Source) *Model) audit.Verdict {
		return check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
			inside := 0
			for r, tile := range fit(g, src).params.Tiles {
				if len(tile.Edges) > 0 && tile.Edges[0].Key == r {
					inside += tile.Edges[0].Count
				}
			}
			return float64(inside)
		}))
	}
	sound := audited(func(g *graph.Graph, src *noise.Source) *Model {
		job := gen.Job{Generator: o, Original: g, FitOnly: true}
		return check.Must(private.Run(t.Context(), job, dp.Terms{Seed: new(src.Rand().Uint64())})).Model.(*Model)
	})
	twin := audited(func(g *graph.Graph, src *noise.Source) *Model {
		return check.Must(o.Draw(t.Context(), g, src)).(*Model)
	})
	check.Equal(t, fmt.Sprint(sound, "\n", twin), []bool{sound.Refuted(), twin.Refuted()}, []bool{false, true})
}

func TestAtALargeEpsilonTheTotalsSurvive(t *testing.T) {
	g := Towns(8, 1)
	m := drawn(t, Private{Epsilon: 50}, g, noise.Seeded(random.Seed(1)))
	h := check.Must(m.Sample(t.Context(), g.NumNodes(), random.Seed(1)))
	figures := func(g *graph.Graph) []float64 {
		return []float64{
			math.Log(float64(g.NumEdges())),
			math.Log(float64(check.Must(stats.CountTriangles(t.Context(), g)).Total())),
			math.Log(check.Defined(stats.Homophily(g))),
			math.Log(check.Defined(stats.PowerLawExponent(g))),
		}
	}
	check.Near(t, "logarithms of edges, triangles, homophily and exponent", figures(h), figures(g), 0.05)
}

func TestAnyEpsilonGivesAValidModel(t *testing.T) {
	for _, g := range append(testgraph.Ladder()[1:], testgraph.Planted(90, 1)) {
		for i, epsilon := range []float64{dp.MinEpsilon, 1e-3, 0.1, 1, dp.MaxEpsilon} {
			m := drawn(t, Private{Epsilon: epsilon}, g, noise.Seeded(random.Seed(uint64(i))))
			check.OK(t, m.params.check("mosaic-dp"))
			check.Equal(t, "nodes", check.Must(m.Sample(t.Context(), 40, random.Seed(1))).NumNodes(), 40)
		}
	}
}

func TestAModelDrawnOutsideALedgerIsNeverCalledPrivate(t *testing.T) {
	origin := drawn(t, Private{Epsilon: 1}, testgraph.Planted(90, 1), noise.Keyed([32]byte{1})).params.Origin
	check.Says(t, origin.Guarantee, "NOT PRIVATE", "unprotected: the labels and the features")
	check.Is(t, check.Err(Private{}.Guarantee()), limits.ErrNoEpsilon)
	check.Fails(t, check.Err(Private{Epsilon: math.NaN()}.Guarantee()), "must be a positive number")
	check.Fails(t, check.Err(Private{Epsilon: 1, MinGroup: -1}.Guarantee()), "min_group")
}

func TestAPrivateGraphSmallerThanOneGroupIsRefused(t *testing.T) {
	g := testgraph.Own(testgraph.Planted(19, 1))
	check.Fails(t, check.Err(Mosaic{}.Fit(t.Context(), g, random.Seed(1))), "too few for one group of min_group = 20")
	check.Must(Mosaic{MinGroup: 19}.Fit(t.Context(), g, random.Seed(1)))
}
