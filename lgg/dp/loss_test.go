package dp_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/internal/local"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func countAndWidths(q dp.Query, g *graph.Graph) (int, *local.Widths) {
	count, widths, err := dp.CountWithWidths(context.Background(), g, q)
	return int(check.Must(count, err).Int64()), widths
}

// A ladder is the law of the mechanism by its definition.
type ladder struct {
	count     int
	width     func(t int) int
	decay     float64 // Of the logarithm of the chance, from one rung to the next.
	unshifted bool    // A fault: every rung starts at the count.
}

// ladderReach is the largest answer, and minus the least, whose chance is listed.
const ladderReach = 120

func soundLadder(q dp.Query, g *graph.Graph, epsilon float64) ladder {
	count, widths := countAndWidths(q, g)
	return ladder{count: count, width: func(t int) int { return int(widths.At(t).Int64()) }, decay: epsilon / 2}
}

func (l ladder) law() []float64 {
	chances, total := make([]float64, 2*ladderReach+1), 1.0
	chances[ladderReach+l.count] = 1
	for rung, start := 1, 0; rung < 400; rung++ {
		weight := math.Exp(-l.decay * float64(rung))
		width := l.width(rung - 1)
		for offset := start + 1; offset <= start+width && offset < 2*ladderReach; offset++ {
			for _, i := range []int{ladderReach + l.count - offset, ladderReach + l.count + offset} {
				if 0 <= i && i < len(chances) {
					chances[i] += weight
				}
			}
		}
		total += 2 * float64(width) * weight
		if !l.unshifted {
			start += width
		}
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}

func TestLadderLosesAtMostEpsilon(t *testing.T) {
	for _, q := range []dp.Query{dp.Triangles(), dp.Stars(3), dp.KTriangles(2), dp.Cliques(4)} {
		found := check.Must(audit.Loss(t.Context(), 5, dp.Edge, func(g *graph.Graph) []float64 {
			return soundLadder(q, g, 1).law()
		}))
		if found.Value > 1 || found.Value < 0.5 {
			t.Errorf("%v: at ε = 1 the loss is %v", q, found)
		}
		twin := check.Must(audit.Loss(t.Context(), 5, dp.Edge, func(g *graph.Graph) []float64 {
			return soundLadder(q, g, 2).law()
		}))
		if twin.Value <= 1 {
			t.Errorf("%v: a ladder without the half is not caught: %v", q, twin)
		}
	}
}

func TestLadderLosesAtMostEpsilonBetweenEdgeLists(t *testing.T) {
	for _, q := range []dp.Query{dp.Triangles(), dp.Stars(3), dp.KTriangles(2), dp.Cliques(4)} {
		loss := func(source graph.NodeSource) audit.Finding {
			return check.Must(audit.Loss(t.Context(), 5, dp.Edge, func(g *graph.Graph) []float64 {
				return soundLadder(q, testgraph.EdgeListed(g).WithNodeSource(source), 1).law()
			}))
		}
		if found, twin := loss(graph.FromEdges), loss(graph.Declared); !(found.Value <= 1 && twin.Value > 1) {
			t.Errorf("%v: at ε = 1 the loss is %v, and with the cap for n nodes %v", q, found, twin)
		}
	}
}

// A cauchy is independent noise of one scale about each centre.
type cauchy struct {
	centres []int
	scale   float64
}

// cauchyLoss returns the largest log ratio of two such densities.
func cauchyLoss(a, b cauchy) (loss float64) {
	for i := range a.centres {
		shift, stretch := float64(a.centres[i]-b.centres[i]), a.scale-b.scale
		loss += 2 * math.Asinh(math.Sqrt((shift*shift+stretch*stretch)/(4*a.scale*b.scale)))
	}
	return loss
}

func TestCauchyLossIsTheLargestRatio(t *testing.T) {
	density := func(x, centre, scale float64) float64 { return scale / (scale*scale + (x-centre)*(x-centre)) }
	most := 0.0
	for x := -50.0; x < 50; x += 0.001 {
		most = max(most, math.Log(density(x, 0, 2)/density(x, 3, 2.5)))
	}
	check.Near(t, "loss", cauchyLoss(cauchy{[]int{0}, 2}, cauchy{[]int{3}, 2.5}), most, 1e-6)
}

func TestCauchyMechanismsLoseAtMostEpsilon(t *testing.T) {
	epsilons := []float64{0.001, 1, 8, 200}
	laws := map[string]func(g *graph.Graph, epsilon float64) cauchy{}
	for _, theta := range []int{1, 2, 40} {
		laws[fmt.Sprint("truncation at ", theta)] = func(g *graph.Graph, epsilon float64) cauchy {
			return cauchy{
				dp.TruncatedHistogram(g, theta), dp.Truncation{Theta: theta}.Scale(stats.DegreeCounts(g), epsilon),
			}
		}
	}
	for _, q := range []dp.Query{dp.Triangles(), dp.Stars(3), dp.KTriangles(2), dp.Cliques(4)} {
		laws["smooth-tight on "+q.String()] = func(g *graph.Graph, epsilon float64) cauchy {
			count, widths := countAndWidths(q, g)
			return cauchy{[]int{count}, dp.TightScale(widths, epsilon)}
		}
	}
	for _, q := range []dp.Query{dp.Triangles(), dp.Stars(3)} {
		declared := laws["smooth-tight on "+q.String()]
		laws["smooth-tight on an edge list's "+q.String()] = func(g *graph.Graph, epsilon float64) cauchy {
			return declared(testgraph.EdgeListed(g), epsilon)
		}
	}
	for name, law := range laws {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unit, epsilons := map[byte]dp.Unit{'t': dp.Node, 's': dp.Edge}[name[0]], epsilons
			if strings.Contains(name, "edge list") {
				epsilons = epsilons[1:] // The least takes thousands of terms for each graph.
			}
			measure := func(g *graph.Graph) (each []cauchy) {
				for _, epsilon := range epsilons {
					each = append(each, law(g, epsilon))
				}
				return each
			}
			shareOfEpsilon := func(a, b []cauchy) (most float64) {
				for i, epsilon := range epsilons {
					most = max(most, cauchyLoss(a[i], b[i])/epsilon)
				}
				return most
			}
			twin := func(g *graph.Graph) []cauchy {
				each := measure(g)
				for i := range each {
					each[i].scale /= 2
					if unit == dp.Node { // As published, truncation lacks the factor 2(2θ+1).
						each[i].scale /= float64(2*len(each[i].centres) - 1)
					}
				}
				return each
			}
			complete, twinCaught := testgraph.Joined(30, func(int, int) bool { return true }), false
			for _, search := range []func(func(*graph.Graph) []cauchy) (audit.Finding, error){
				func(law func(*graph.Graph) []cauchy) (audit.Finding, error) {
					return audit.Climb(t.Context(), complete, unit, 20, law, shareOfEpsilon)
				},
				func(law func(*graph.Graph) []cauchy) (audit.Finding, error) {
					return audit.Climb(t.Context(), fan(41), unit, 100, law, shareOfEpsilon)
				},
				func(law func(*graph.Graph) []cauchy) (audit.Finding, error) {
					return audit.Worst(t.Context(), 6, unit, law, shareOfEpsilon)
				},
			} {
				if found := check.Must(search(measure)); !(found.Value <= 1) {
					t.Errorf("the loss over ε is %v", found)
				}
				twinCaught = twinCaught || check.Must(search(twin)).Value > 1
			}
			check.Equal(t, "a twin with too little noise is caught", twinCaught, true)
		})
	}
}

// An overspender is the broken twin of a mechanism: it claims that one's guarantee, and spends many times its ε.
type overspender struct {
	dp.Mechanism
	times float64
}

func (m overspender) Prepare(ctx context.Context, g *graph.Graph, q dp.Query, src *noise.Source) (dp.Draw, error) {
	draw, err := m.Mechanism.Prepare(ctx, g, q, src)
	return func(epsilon float64) (dp.Value, error) { return draw(m.times * epsilon) }, err
}

// An edgeLister is a mechanism that meets each graph as an edge list, whose nodes it takes to come from a source.
type edgeLister struct {
	dp.Mechanism
	source graph.NodeSource
}

func (m edgeLister) Prepare(ctx context.Context, g *graph.Graph, q dp.Query, src *noise.Source) (dp.Draw, error) {
	return m.Mechanism.Prepare(ctx, testgraph.EdgeListed(g).WithNodeSource(m.source), q, src)
}

// auditWithTwin reports unless a trial passes a request, and the same trial refutes it with a broken mechanism.
// The seed is fixed. Over seeds, each sound mechanism would fail once in a million.
func auditWithTwin(t *testing.T, trial audit.Trial, r dp.Request, twin dp.Mechanism, summary func(dp.Value) float64) {
	t.Helper()
	if verdict := check.Must(trial.Request(t.Context(), r, summary)); verdict.Refuted() {
		t.Error(verdict)
	}
	r.Mechanism = twin
	if verdict := check.Must(trial.Request(t.Context(), r, summary)); !verdict.Refuted() {
		t.Errorf("its broken twin is not caught: %v", verdict)
	}
}

func TestATrialPassesEachMechanismAndRefutesItsTwin(t *testing.T) {
	g := testgraph.Parse("a-b a-c-b a-d-b a-e-b c-d")
	neighbors := map[dp.Unit]*graph.Graph{
		dp.Edge: check.Must(g.WithoutEdge("a", "b")), dp.Node: check.Must(g.WithoutNode("a")),
	}
	for _, r := range smallRequests(2) {
		t.Run(fmt.Sprint(r.Query, " by ", dp.Label(r.Mechanism)), func(t *testing.T) {
			t.Parallel()
			trial := audit.Trial{A: g, B: neighbors[check.Must(r.Guarantee()).Unit], Runs: 2500}
			twin := overspender{r.Mechanism, 10_000}
			if _, grows := r.Mechanism.(dp.Recursive); grows { // Its cap is a power of e^ε, and so is its noise.
				twin.times = 10
			}
			withCap := func(v dp.Value) float64 { return v.Float() + 1e6*float64(v.Chosen["tau"]) }
			auditWithTwin(t, trial, r, twin, withCap)
			if m, ok := r.Mechanism.(dp.NodeBlind); ok && m.CheckNodeBlind(r.Query, r.Epsilon) == nil {
				r.Mechanism = edgeLister{m, graph.FromEdges}
				auditWithTwin(t, trial, r, edgeLister{twin, graph.FromEdges}, withCap)
			}
		})
	}
}

// Here the twin is the mechanism's own form for declared nodes.
func TestATrialRefutesTheFormsThatCountTheNodesOfAnEdgeList(t *testing.T) {
	pair := testgraph.Parse("a-b c d")
	hub := star(40)
	longest := func(v dp.Value) float64 { return float64(len(v.Shares)) }
	for _, c := range []struct {
		request dp.Request
		a, b    *graph.Graph
		summary func(dp.Value) float64
	}{
		{dp.Request{Query: dp.Triangles(), Mechanism: dp.Ladder{}}, pair, check.Must(pair.WithEdge("b", "c")), nil},
		{dp.Request{Query: dp.Stars(2), Mechanism: dp.Smooth{}}, pair, check.Must(pair.WithEdge("c", "d")), nil},
		{dp.Request{Query: dp.Degrees(), Mechanism: dp.CumulativeDegrees{}}, pair, check.Must(pair.WithEdge("c", "d")),
			longest},
		{dp.Request{Query: dp.Degrees(), Mechanism: dp.ThetaBlocks{Theta: 2}}, hub, check.Must(hub.WithoutNode("0")),
			nil},
	} {
		t.Run(c.request.Mechanism.Name(), func(t *testing.T) {
			t.Parallel()
			twin := edgeLister{c.request.Mechanism, graph.Declared}
			c.request.Mechanism, c.request.Epsilon = edgeLister{c.request.Mechanism, graph.FromEdges}, 1
			auditWithTwin(t, audit.Trial{A: c.a, B: c.b, Runs: 4000}, c.request, twin, c.summary)
		})
	}
}
