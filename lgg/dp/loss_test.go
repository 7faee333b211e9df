package dp_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/internal/local"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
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
		weight, width := math.Exp(-l.decay*float64(rung)), l.width(rung-1)
		for offset := start + 1; offset <= start+width && offset < 2*ladderReach; offset++ {
			for _, i := range []int{ladderReach + l.count - offset, ladderReach + l.count + offset} {
				if 0 <= i && i < len(chances) {
					chances[i] += weight
				}
			}
		}
		if total += 2 * float64(width) * weight; !l.unshifted {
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
		found := check.Must(audit.Loss(t.Context(), 5, dp.Edge, func(g *graph.Graph) []float64 { return soundLadder(q, g, 1).law() }))
		if found.Value > 1 || found.Value < 0.5 {
			t.Errorf("%v: at ε = 1 the loss is %v", q, found)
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
			return cauchy{dp.TruncatedHistogram(g, theta), dp.Truncation{Theta: theta}.Scale(stats.DegreeCounts(g), epsilon)}
		}
	}
	for _, q := range []dp.Query{dp.Triangles(), dp.Stars(3), dp.KTriangles(2), dp.Cliques(4)} {
		laws["smooth-tight on "+q.String()] = func(g *graph.Graph, epsilon float64) cauchy {
			count, widths := countAndWidths(q, g)
			return cauchy{[]int{count}, dp.SmoothScale(dp.SmoothTight{}, widths, epsilon)}
		}
	}
	for name, law := range laws {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unit := map[byte]dp.Unit{'t': dp.Node, 's': dp.Edge}[name[0]]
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
			complete := testgraph.Joined(30, func(int, int) bool { return true })
			for _, found := range []audit.Finding{
				check.Must(audit.Worst(t.Context(), 6, unit, measure, shareOfEpsilon)),
				check.Must(audit.Climb(t.Context(), complete, unit, 20, measure, shareOfEpsilon)),
				check.Must(audit.Climb(t.Context(), fan(41), unit, 100, measure, shareOfEpsilon)),
			} {
				if !(found.Value <= 1) {
					t.Errorf("the loss over ε is %v", found)
				}
			}
		})
	}
}

func TestNoTrialRefutesAMechanism(t *testing.T) {
	// The seed is fixed. Over seeds, each sound mechanism would fail once in a million.
	g := testgraph.Parse("a-b a-c-b a-d-b a-e-b c-d")
	neighbors := map[dp.Unit]*graph.Graph{dp.Edge: check.Must(g.WithoutEdge("a", "b")), dp.Node: check.Must(g.WithoutNode("a"))}
	for _, r := range smallRequests(2) {
		t.Run(fmt.Sprint(r.Query, " by ", dp.Label(r.Mechanism)), func(t *testing.T) {
			t.Parallel()
			trial := audit.Trial{A: g, B: neighbors[check.Must(r.Guarantee()).Unit], Runs: 2500}
			if verdict := check.Must(trial.Request(t.Context(), r, nil)); verdict.Refuted() {
				t.Error(verdict)
			}
		})
	}
}
