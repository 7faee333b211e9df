package private

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// trial audits a claim about a generator by a number made from each synthetic graph.
func trial(
	t *testing.T, m Mechanism, claim dp.Guarantee, a, b *graph.Graph, runs int, summary func(*graph.Graph) float64,
) audit.Verdict {
	t.Helper()
	return check.Must(audit.Trial{A: a, B: b, Runs: runs, Seed: 1}.Function(t.Context(), claim,
		func(g *graph.Graph, src *noise.Source) float64 {
			terms := dp.Terms{Seed: new(src.Rand().Uint64()), Simulate: true}
			return summary(check.Must(Run(t.Context(), gen.Job{Generator: m, Original: g}, terms)).Graph)
		}))
}

// spending returns the mechanism at another ε. Held to the first one's claim, it is that one's broken twin.
func spending(m Mechanism, epsilon float64) Mechanism {
	return check.Must(settings.With(m, []string{fmt.Sprint("epsilon=", epsilon)}))
}

func hasAB(g *graph.Graph) float64 {
	if ends := check.Must(g.Nodes("a", "b")); g.HasEdge(ends[0], ends[1]) {
		return 1
	}
	return 0
}

func TestTheAuditorFindsEachEdgeGuaranteeTrueAndNotFarOffAndRefutesItsTwin(t *testing.T) {
	with, without := testgraph.Parse("a-b c-d-e"), testgraph.Parse("a b c-d-e")
	for m, c := range map[Mechanism]struct{ least, twin float64 }{
		NodeEdgeDP{Epsilon: 1, KeepIDs: true}: {0.65, 2}, NodeEdgeDP{Epsilon: 1, Tight: true, KeepIDs: true}: {0.75, 2},
		TopM{Epsilon: 1, KeepIDs: true}: {0.4, 3}, PrivGraph{Epsilon: 3, KeepIDs: true}: {0.2, 300},
	} {
		claim := check.Must(m.Guarantee())
		if v := trial(t, m, claim, with, without, 10_000, hasAB); v.Refuted() || v.Bound < c.least {
			t.Errorf("%+v: %v", m, v)
		}
		if v := trial(t, spending(m, c.twin), claim, with, without, 10_000, hasAB); !v.Refuted() {
			t.Errorf("%+v at ε = %v is not caught: %v", m, c.twin, v)
		}
	}
}

func TestTheAuditorRefutesNodeEdgeDPAsNodeDP(t *testing.T) {
	star := testgraph.Joined(6, func(u, _ int) bool { return u == 0 })
	size := func(g *graph.Graph) float64 { return float64(g.NumNodes()) }
	v := trial(t, NodeEdgeDP{Epsilon: 1}, dp.Guarantee{Unit: dp.Node, Epsilon: 1}, star,
		check.Must(star.WithoutNode("0")), 500, size)
	check.Equal(t, "refuted", v.Refuted(), true)
}

// A thousand runs can show an ε of 4.2, which is well above the claim of 1. The sound model has ρ = 0.0192, under
// which any event refutes it with a chance below 10⁻¹⁶. A twin is refuted by 73 hits against none, and has 700 or more
// on average. So the whole test fails by luck far less than once in a million.
func TestTheAuditorPassesTheBlockModelAndRefutesItWithoutNoise(t *testing.T) {
	star := testgraph.Own(testgraph.Joined(12, func(u, _ int) bool { return u == 0 }))
	x := graph.NewMatrix(12, 1)
	labels := graph.Labels{Of: make([]int32, 12), Classes: []string{"many", "one"}}
	x.Data[0], labels.Of[0] = 1e6, 1
	star = check.Must(withAttributes(star, labels, x, table.Table{}))
	for name, c := range map[string]struct {
		classes string
		summary func(*graph.Graph) float64
	}{
		"nodes": {"", func(g *graph.Graph) float64 { return float64(g.NumNodes()) }},
		"edges": {"", func(g *graph.Graph) float64 { return float64(g.NumEdges()) }},
		"class": {"many,one", func(g *graph.Graph) float64 { return float64(g.Labels().Sizes()[1]) }},
		"features": {"", func(g *graph.Graph) float64 {
			mean, _ := g.Features().AllMoments()
			return float64(mean[0])
		}},
	} {
		m := DPBlock{Epsilon: 1, Norm: 1, Theta: 3, Features: 1, Classes: c.classes}
		claim, less := check.Must(m.Guarantee()), check.Must(star.WithoutNode("0"))
		if v := trial(t, m, claim, star, less, 1000, c.summary); v.Refuted() {
			t.Errorf("by its %s: %v", name, v)
		}
		if v := trial(t, spending(m, dp.MaxEpsilon), claim, star, less, 1000, c.summary); !v.Refuted() {
			t.Errorf("by its %s, the twin is not caught: %v", name, v)
		}
	}
}

func TestTheAuditorPassesTheNamesOfClassesAndRefutesThemTakenAsPublic(t *testing.T) {
	labeled := func(literal string, labels graph.Labels) *graph.Graph {
		return check.Must(testgraph.Parse(literal).WithLabels(labels)).WithPublic(true)
	}
	with, without := labeled("a b", graph.Labels{Of: []int32{0, 1}, Classes: []string{"sales", "whistleblower"}}),
		labeled("a", graph.Labels{Of: []int32{0}, Classes: []string{"sales"}})
	m := DPBlock{Epsilon: 1}
	named := func(g *graph.Graph) float64 { return float64(len(g.Labels().Classes)) }
	sound := trial(t, m, check.Must(m.Guarantee()), testgraph.Own(with), testgraph.Own(without), 300, named)
	twin := trial(t, m, check.Must(m.Guarantee()), with, without, 300, named)
	check.Equal(t, "refuted", []bool{sound.Refuted(), twin.Refuted()}, []bool{false, true})
}

// flipLaw returns the chance of each graph on g's nodes when its pairs are flipped by these coins.
func flipLaw(g *graph.Graph, m responseModel) []float64 {
	law := []float64{1}
	for v := range g.NumNodes() {
		for u := range v {
			p := m.add.Chance()
			if g.HasEdge(u, v) {
				p = 1 - m.drop.Chance()
			}
			law = append(floats.ScaleTo(make([]float64, len(law)), 1-p, law),
				floats.ScaleTo(make([]float64, len(law)), p, law)...)
		}
	}
	return law
}

func TestTheExactLossOfFlippingIsWithinEpsilonOnAllSmallGraphs(t *testing.T) {
	src := noise.Seeded(random.Seed(1))
	loss := func(law audit.Statistic) float64 { return check.Must(audit.Loss(t.Context(), 4, dp.Edge, law)).Value }
	for _, epsilon := range []float64{1e-6, 0.1, 1, 8} {
		for _, m := range []NodeEdgeDP{{Epsilon: epsilon}, {Epsilon: epsilon, Tight: true}} {
			add, drop := m.chances(epsilon)
			got := loss(func(g *graph.Graph) []float64 {
				return flipLaw(g, newResponseModel(provenance{}, g, add, drop, src))
			})
			check.Equal(t, "the loss is just under ε", 0.999*epsilon < got && got <= epsilon, true)
			twin := loss(func(g *graph.Graph) []float64 {
				return flipLaw(g, newResponseModel(provenance{}, g, add, drop/2, src))
			})
			check.Equal(t, "that of a twin which drops half as many edges is over it", twin > epsilon, true)
		}
		coin, forFlips, err := TopM{Epsilon: epsilon}.spend(src)
		check.OK(t, err)
		q := 1 - coin.Chance()
		topM := func(forFlips float64) float64 {
			return loss(func(g *graph.Graph) []float64 {
				law := make([]float64, 64)
				for count := -10; count <= 20; count++ {
					weight := math.Pow(q, math.Abs(float64(count-g.NumEdges()))) / (1 + q)
					if count != -10 && count != 20 { // The two ends take the tails.
						weight *= 1 - q
					}
					add, drop := tiltedChances(6, count, forFlips)
					floats.AddScaled(law, weight, flipLaw(g, newResponseModel(provenance{}, g, add, drop, src)))
				}
				return law
			})
		}
		got := topM(forFlips)
		check.Equal(t, "Top-m's loss is under ε", 0.8*epsilon < got && got <= epsilon, true)
		check.Equal(t, "that of a twin which flips at 1.3ε is over it", topM(1.3*epsilon) > epsilon, true)
	}
}

func TestPrivGraphsCountsCostOneUnitOfNoise(t *testing.T) {
	parts := stats.Partition{Of: []int32{0, 0, 1, 1, 2}, Sizes: make([]int, 3)}
	for _, summed := range []bool{true, false} {
		cost := func(insideSensitivity float64) float64 {
			return check.Must(audit.Sensitivity(t.Context(), 5, dp.Edge, func(g *graph.Graph) (scaled []float64) {
				inside, between, err := noisyCounts(g, parts, summed,
					edgeBudget(dp.MaxEpsilon, noise.Seeded(random.Seed(1))))
				for _, count := range check.Must(inside, err) {
					scaled = append(scaled, float64(count)/insideSensitivity)
				}
				for _, count := range between {
					scaled = append(scaled, float64(count))
				}
				return scaled
			})).Value
		}
		check.Equal(t, "the cost, and that of a twin with the same noise inside parts", []float64{cost(2), cost(1)},
			[]float64{1, 2})
	}
}

// byID labels the nodes, and orders the edges, by their ids alone, so that neighbouring graphs agree on both.
func byID(g *graph.Graph, salt uint64) (labeled *graph.Graph, order []graph.Edge) {
	name := func(v int32) uint64 { return uint64(g.ID(int(v))[0]) }
	labels := graph.Labels{Classes: []string{"x", "y"}}
	for v := range g.NumNodes() {
		labels.Of = append(labels.Of, int32(rand.NewPCG(salt, name(int32(v))).Uint64()%3)-1)
	}
	for e := range g.Edges() {
		order = append(order, e)
	}
	place := func(e graph.Edge) int {
		return int(rand.NewPCG(salt, 1<<(name(e.U)%32)|1<<(name(e.V)%32)).Uint64() >> 2)
	}
	slices.SortFunc(order, func(a, b graph.Edge) int { return place(a) - place(b) })
	return check.Must(g.WithLabels(labels)), order
}

func TestOneNodeMovesTheBlockModelsPairCountsNoFurtherThanStated(t *testing.T) {
	const inside, across = 2, 1
	worst := 0.0
	for salt := range uint64(6) {
		found := check.Must(audit.Worst(t.Context(), 6, dp.Node, func(g *graph.Graph) []int {
			labeled, order := byID(g, salt)
			return pairCounts(labeled, order, inside, across)
		}, func(a, b []int) (squares float64) {
			for i := range a {
				squares += float64((a[i] - b[i]) * (a[i] - b[i]))
			}
			return squares
		}))
		worst = max(worst, found.Value)
	}
	check.Equal(t, "the squared sensitivity, which a claim of any less would fail", worst,
		inside*inside+2*across*across)
}

func TestClippedRowsNeverExceedTheNorm(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		row := rapid.SliceOfN(rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32), 1, 30).Draw(r, "row")
		norm := rapid.SampledFrom([]float64{1e-12, 1, 7.3, 1e12}).Draw(r, "norm")
		for power, grid := range map[int]int{1: fineGrid, 2: coarseGrid} {
			var steps []float64
			for _, step := range clip(row, power, norm, grid, make([]int, len(row))) {
				steps = append(steps, float64(step))
			}
			got := floats.Norm(steps, float64(power))
			check.Equal(r, "within the bound", got <= float64(grid), true)
			check.Near(r, "the length that is left", got/float64(grid), min(1, rowNorm(row, power)/norm), 0.002)
		}
	})
}
