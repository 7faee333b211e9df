package dp_test

// Each mechanism here has a known fault, which the auditor must catch.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func indicator(b bool) float64 { return map[bool]float64{true: 1}[b] }

func TestTrialsCatchBrokenMechanisms(t *testing.T) {
	b := testgraph.Parse("a-b c d")
	a := check.Must(b.WithEdge("b", "c"))
	for name, mechanism := range map[string]func(*graph.Graph, *noise.Source) float64{
		"half the noise": func(g *graph.Graph, src *noise.Source) float64 { return src.Perturb(g.NumEdges(), 1, 2) },
		"ε on both the choice and the release": func(g *graph.Graph, src *noise.Source) float64 {
			return 1000*indicator(src.Perturb(g.NumEdges(), 1, 1) >= 2) + src.Perturb(g.NumEdges(), 1, 1)
		},
		"noise scaled to the local sensitivity": func(g *graph.Graph, src *noise.Source) float64 {
			count, widths := countAndWidths(dp.Triangles(), g)
			return src.Perturb(count, int(widths.At(0).Int64()), 1)
		},
		"noise only on the bins that are not empty": func(g *graph.Graph, src *noise.Source) float64 {
			count := append(stats.DegreeCounts(g), 0)[2]
			return src.Perturb(count, 4*min(1, count), 1)
		},
		"randomised response that only adds edges": func(g *graph.Graph, src *noise.Source) float64 {
			return indicator(g.HasEdge(1, 2) || src.Rand().Float64() < 1/(1+math.E))
		},
		"floating-point noise, seen by its last bit": func(g *graph.Graph, src *noise.Source) float64 {
			answer := float64(g.NumEdges()-1) + math.Log(1-src.Rand().Float64())*float64(1-2*src.Rand().IntN(2))
			return indicator(math.Mod(answer, 0x1p-53) != 0)
		},
		"one seed used again": func(g *graph.Graph, _ *noise.Source) float64 {
			return noise.Seeded(random.Seed(7)).Perturb(g.NumEdges(), 1, 1)
		},
	} {
		verdict := check.Must(audit.Trial{A: a, B: b}.Function(t.Context(), dp.Guarantee{Unit: dp.Edge, Epsilon: 1},
			mechanism))
		if !verdict.Refuted() {
			t.Errorf("%s: %v", name, verdict)
		}
	}
}

func TestExactLossCatchesBrokenMechanisms(t *testing.T) {
	spoiled := func(spoil func(*ladder)) audit.Statistic {
		return func(g *graph.Graph) []float64 {
			l := soundLadder(dp.Triangles(), g, 1)
			spoil(&l)
			return l.law()
		}
	}
	for name, law := range map[string]audit.Statistic{
		"a ladder whose widths are all the local sensitivity": spoiled(func(l *ladder) {
			first := l.width(0)
			l.width = func(int) int { return first }
		}),
		"a ladder without the half":       spoiled(func(l *ladder) { l.decay *= 2 }),
		"a ladder without rungs' offsets": spoiled(func(l *ladder) { l.unshifted = true }),
		"the top-m filter with top-up":    toppedUpFilter,
	} {
		if found := check.Must(audit.Loss(t.Context(), 5, dp.Edge, law)); !(found.Value > 1.05) {
			t.Errorf("%s: at ε = 1 the loss is only %v", name, found)
		}
	}
	const theta, epsilon = 1, 1
	unscaled := check.Must(audit.Worst(t.Context(), 5, dp.Node, func(g *graph.Graph) cauchy {
		sound := dp.Truncation{Theta: theta}.Scale(stats.DegreeCounts(g), epsilon)
		return cauchy{dp.TruncatedHistogram(g, theta), sound * epsilon / (2 * (2*theta + 1))}
	}, cauchyLoss))
	if unscaled.Value <= epsilon {
		t.Errorf("truncation without the factor 2(2θ+1)/ε: at ε = 1 the loss is only %v", unscaled)
	}
}

// toppedUpFilter is the law, over sets of pairs, of keeping each edge whose noisy
// bit passes a threshold, then adding non-edges up to a noisy total. It claims ε = 1.
// Sets with more edges than any total are left out, so that the loss is not simply infinite.
func toppedUpFilter(g *graph.Graph) []float64 {
	const pairs, forEdges, forTotal = 10, 0.9, 0.1
	var edges uint
	for e := range g.Edges() {
		edges |= 1 << (e.V*(e.V-1)/2 + e.U)
	}
	m := g.NumEdges()
	law := make([]float64, 1<<pairs)
	totals := make([]float64, pairs/2+1)
	for z := -400; z <= 400; z++ {
		totals[min(max(m+z, 1), pairs/2)] += math.Tanh(forTotal/2) * math.Exp(-forTotal*math.Abs(float64(z)))
	}
	for total, chance := range totals {
		stay := float64(total) * math.Exp(forEdges) / (pairs - float64(total) + float64(total)*math.Exp(forEdges))
		for set := range law {
			kept, added := bits.OnesCount(uint(set)&edges), bits.OnesCount(uint(set)&^edges)
			if kept <= pairs/2 && added == min(max(0, total-kept), pairs-m) {
				ofKept := math.Pow(stay, float64(kept)) * math.Pow(1-stay, float64(m-kept))
				law[set] += chance * ofKept / float64(combin.Binomial(pairs-m, added))
			}
		}
	}
	return law
}

func TestSearchesCatchWrongSensitivities(t *testing.T) {
	byDegree := func(g *graph.Graph) dp.Projector {
		sum := func(e graph.Edge) int { return g.Degree(int(e.U)) + g.Degree(int(e.V)) }
		return dp.Ordered(g, func(a, b graph.Edge) int { return cmp.Compare(sum(a), sum(b)) })
	}
	clipped := func(g *graph.Graph, theta int) []int {
		histogram := make([]int, theta+1)
		for v := range g.NumNodes() {
			histogram[min(theta, g.Degree(v))]++
		}
		return histogram
	}
	for _, broken := range []struct {
		name      string
		unit      dp.Unit
		claim     float64
		witness   *graph.Graph // Or else all graphs of six nodes.
		statistic audit.Statistic
	}{
		{"truncation with a global 2θ+1", dp.Node, 3, nil, audit.Counts(func(g *graph.Graph) []int {
			return dp.TruncatedHistogram(g, 1)
		})},
		{"projection in order of degree", dp.Node, 3, nil, audit.Counts(func(g *graph.Graph) []int {
			return byDegree(g).Cumulative(2)
		})},
		{"θ+1 when a node is rewired", audit.Rewire, 3, nil, audit.Counts(func(g *graph.Graph) []int {
			return inOrder(g).Cumulative(2)
		})},
		{"θ+1 for the nodes above each degree", dp.Node, 3 + 1, nil, audit.Counts(func(g *graph.Graph) []int {
			return dp.NodesAbove(inOrder(g).Histogram(3))
		})},
		{"θ+1 for a hub whose leaves vanish with it", dp.Node, 3, star(30), audit.Counts(func(g *graph.Graph) []int {
			return inOrder(testgraph.EdgeListed(g)).Cumulative(2)
		})},
		{"θ+1 for the plain histogram", dp.Node, 3 + 1, nil, audit.Counts(func(g *graph.Graph) []int {
			return inOrder(g).Histogram(3)
		})},
		{"a flow of sensitivity D", dp.Node, 2, nil, flowBounds(2)[1].statistic},
		{"degrees merely clipped at D", dp.Node, 6*2 + 1, star(30),
			audit.Counts(func(g *graph.Graph) []int { return clipped(g, 2) })},
		{"groups scored on the raw histogram", dp.Node, 6*4 + 4, star(60), func(g *graph.Graph) []float64 {
			return []float64{dp.Unevenness(clipped(g, 4), 4)}
		}},
		{"a projection's edges by pair of labels", dp.Node, 2, path(100), audit.Count(func(g *graph.Graph) (alike int) {
			label := func(v int32) int { return check.Must(strconv.Atoi(g.ID(int(v)))) / 2 % 2 }
			for e := range g.WithoutEdges(inOrder(g).Dropped(1)...).Edges() {
				alike += int(indicator(label(e.U) == label(e.V)))
			}
			return alike
		})},
	} {
		var found audit.Finding
		if broken.witness == nil {
			found = check.Must(audit.Sensitivity(t.Context(), 6, broken.unit, broken.statistic))
		} else {
			found = check.Must(audit.Climb(t.Context(), broken.witness, broken.unit, 0, broken.statistic, l1))
		}
		if found.Value <= broken.claim {
			t.Errorf("%s: the claim is %v, and the change only %v", broken.name, broken.claim, found)
		}
	}
}

// A staircase is a count with the widths that a mechanism believes it to have.
type staircase struct {
	count  int
	widths []int
}

// unsoundness is positive if the first width does not cover the change, or a width passes the neighbour's next.
func unsoundness(a, b staircase) float64 {
	most := b.count - a.count - a.widths[0]
	for t := range len(a.widths) - 1 {
		most = max(most, a.widths[t]-b.widths[t+1])
	}
	return float64(most)
}

func commonNeighbors(g *graph.Graph, u, v int) int {
	return len(slices.DeleteFunc(slices.Clone(g.Neighbors(u)), func(w int32) bool { return !g.HasEdge(v, int(w)) }))
}

func TestSearchesCatchWrongWidths(t *testing.T) {
	triangleWidths := func(counted func(joined bool, common int) bool) func(*graph.Graph) staircase {
		return func(g *graph.Graph) staircase {
			count, _ := countAndWidths(dp.Triangles(), g)
			s := staircase{count, make([]int, 8)}
			for u := range g.NumNodes() {
				for v := range u {
					a := commonNeighbors(g, u, v)
					ends := g.Degree(u) + g.Degree(v) - 2*int(indicator(g.HasEdge(u, v)))
					for t := 0; t < len(s.widths) && counted(g.HasEdge(u, v), a); t++ {
						s.widths[t] = max(s.widths[t], min(a+t, (ends+t)/2, g.NumNodes()-2))
					}
				}
			}
			return s
		}
	}
	for name, c := range map[string]struct {
		sound   bool
		measure func(*graph.Graph) staircase
	}{
		"all pairs":         {true, triangleWidths(func(bool, int) bool { return true })},
		"only joined pairs": {false, triangleWidths(func(joined bool, _ int) bool { return joined })},
		"only pairs with a common neighbour": {false,
			triangleWidths(func(_ bool, common int) bool { return common > 0 })},
		"stars from degrees that are all zero": {false, func(g *graph.Graph) staircase {
			count, _ := countAndWidths(dp.Stars(3), g)
			_, widths := countAndWidths(dp.Stars(3), testgraph.Parse("a b c d e"))
			return staircase{count, []int{int(widths.At(0).Int64()), int(widths.At(1).Int64())}}
		}},
	} {
		found := check.Must(audit.Worst(t.Context(), 5, dp.Edge, c.measure, unsoundness))
		if found.Value <= 0 != c.sound {
			t.Errorf("%s: unsound by %v", name, found)
		}
	}
}

func TestTheRingWithTipsCatchesThePublishedGrowth(t *testing.T) {
	ring := testgraph.Parse("a c a-b-c-d-a a-e-b-f-a b-g-c-h-b c-i-d-j-c d-k-a-l-d")
	for k, want := range map[int]float64{3: 12 - (4 + 7), 4: 4 - (0 + 2)} {
		found := check.Must(audit.Climb(t.Context(), ring, dp.Edge, 0, func(g *graph.Graph) staircase {
			count, widths := countAndWidths(dp.KTriangles(k), g)
			a, first := 0, int(widths.At(0).Int64())
			for u := range g.NumNodes() {
				for v := range u {
					a = max(a, commonNeighbors(g, u, v))
				}
			}
			return staircase{
				count, []int{first, first + int(3*num.Binomial(a, k-1).Int64()) + a*int(num.Binomial(a, k-2).Int64())},
			}
		}, unsoundness))
		check.Equal(t, "excess over the published bound", found.Value, want)
	}
}
