package dp_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func exact(q dp.Query) audit.Statistic {
	return func(g *graph.Graph) []float64 { return []float64{check.Must(q.Exact(context.Background(), g)).Float()} }
}

// inOrder and scrambled order the edges by their ids, so that neighbours agree on it.
func inOrder(g *graph.Graph) dp.Projector {
	return dp.Ordered(g, func(_, _ graph.Edge) int { return 0 })
}

func scrambled(g *graph.Graph) dp.Projector {
	key := func(e graph.Edge) (hash uint32) {
		for _, letter := range g.ID(int(e.U)) + "-" + g.ID(int(e.V)) {
			hash = (hash ^ uint32(letter)) * 2654435761
			hash ^= hash >> 15
		}
		return hash
	}
	return dp.Ordered(g, func(a, b graph.Edge) int { return cmp.Compare(key(a), key(b)) })
}

func l1(a, b []float64) (distance float64) {
	for i := range a {
		distance += math.Abs(a[i] - b[i])
	}
	return distance
}

func widest(a, b []float64) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(a[i]-b[i]))
	}
	return gap
}

// A bound is a sensitivity that some mechanism rests on.
type bound struct {
	name      string
	unit      dp.Unit
	claim     int
	tight     bool // Whether six nodes reach it.
	statistic audit.Statistic
	gap       func(a, b []float64) float64
}

func projectionBounds(name string, order func(*graph.Graph) dp.Projector, theta int) []bound {
	name = fmt.Sprintf(" of the projection %s at %d", name, theta)
	of := func(counts func(dp.Projector, int) []int) audit.Statistic {
		return audit.Counts(func(g *graph.Graph) []int { return counts(order(g), theta) })
	}
	aboveEach := func(p dp.Projector, theta int) []int { return dp.NodesAbove(p.Histogram(theta)) }
	return []bound{
		{"histogram" + name, dp.Node, 2*theta + 1, theta < 3, of(dp.Projector.Histogram), l1},
		{"cumulative histogram" + name, dp.Node, theta + 1, true, of(dp.Projector.Cumulative), l1},
		{"nodes above a degree" + name, dp.Node, theta + 1, true, of(dp.Projector.Above), widest},
		{"nodes above each degree" + name, dp.Node, 2 * theta, theta < 3, of(aboveEach), l1},
		{"nodes above each degree, by edge" + name, dp.Edge, 2, true, of(aboveEach), l1},
		{"cumulative histogram, by edge" + name, dp.Edge, 2, true, of(dp.Projector.Cumulative), l1},
		{"edges" + name, dp.Node, theta, true, audit.Count(func(g *graph.Graph) int {
			return order(g).NumEdges(theta)
		}), l1},
	}
}

func flowBounds(d int) []bound {
	_, _, sensitivity, err := dp.FlowHistogram(testgraph.Parse(""), d)
	return []bound{
		{fmt.Sprint("flow histogram at ", d), dp.Node, 6*d + 1, false, audit.Counts(func(g *graph.Graph) []int {
			histogram, _, _, err := dp.FlowHistogram(g, d)
			return check.Must(histogram, err)
		}), l1},
		{fmt.Sprint("maximum flow at ", d), dp.Node, check.Must(sensitivity, err), true,
			audit.Count(func(g *graph.Graph) int {
				_, total, _, err := dp.FlowHistogram(g, d)
				return check.Must(total, err)
			}), l1},
	}
}

// nodeBounds hold for graphs of any size.
func nodeBounds() (bounds []bound) {
	for theta := 1; theta <= 4; theta++ {
		bounds = append(bounds, projectionBounds("in order", inOrder, theta)...)
	}
	bounds = append(bounds, projectionBounds("scrambled", scrambled, 2)...)
	for d := 1; d <= 3; d++ {
		bounds = append(bounds, flowBounds(d)...)
	}
	return append(bounds, bound{"costs of groupings", dp.Node, 6*4 + 4, false, func(g *graph.Graph) []float64 {
		return check.Must(inOrder(g).GroupingBiases(dp.ThetaOmega{MaxTheta: 4, Ratios: "4"}))
	}, widest})
}

func TestSensitivitiesOnAllGraphsOfSixNodes(t *testing.T) {
	histogram := audit.Counts(func(g *graph.Graph) []int { return append(stats.DegreeCounts(g), 0, 0, 0, 0, 0, 0)[:6] })
	bounds := append(nodeBounds(),
		bound{"histogram by edge", dp.Edge, 4, true, histogram, l1},
		bound{"histogram by node", dp.Node, 2*6 - 1, true, histogram, l1},
		bound{"nodes above each degree", dp.Edge, 2, true, func(g *graph.Graph) []float64 {
			above := audit.Counts(func(g *graph.Graph) []int { return dp.NodesAbove(stats.DegreeCounts(g)) })
			return append(above(g), 0, 0, 0, 0, 0)[:5]
		}, l1},
		bound{"sorted degrees", dp.Edge, 2, true, audit.Counts(dp.SortedDegreeList), l1},
		bound{"cumulative degrees", dp.Edge, 2, true, audit.Counts(dp.CumulativeDegreeList), l1},
	)
	for _, q := range []dp.Query{dp.Edges(), dp.Triangles(), dp.Stars(3), dp.KTriangles(2), dp.Cliques(4)} {
		bounds = append(bounds,
			bound{q.String() + " by edge", dp.Edge, int(dp.EdgeSensitivity(q, 6).Int64()), true, exact(q), l1},
			bound{q.String() + " by node", dp.Node, int(dp.NodeSensitivity(q, 6).Int64()), true, exact(q), l1})
	}
	// The broken twin of a tight bound is one less. Those of the others are in broken_test.go.
	for _, b := range bounds {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			found := check.Must(audit.Worst(t.Context(), 6, b.unit, b.statistic, b.gap))
			if found.Value > float64(b.claim) || b.tight && found.Value < float64(b.claim) {
				t.Errorf("the claim is %d, and the change %v", b.claim, found)
			}
		})
	}
}

func path(n int) *graph.Graph { return testgraph.Joined(n, func(u, v int) bool { return v == u+1 }) }
func star(n int) *graph.Graph { return testgraph.Joined(n, func(u, _ int) bool { return u == 0 }) }

// fan is a hub joined to both ends of many separate edges.
func fan(n int) *graph.Graph {
	return testgraph.Joined(n, func(u, v int) bool { return u == 0 || u%2 == 1 && v == u+1 })
}

func TestSensitivitiesNearLargerWitnesses(t *testing.T) {
	for _, b := range nodeBounds() {
		for _, start := range []*graph.Graph{path(100), star(30), fan(41), path(12)} {
			found := check.Must(audit.Climb(t.Context(), start, b.unit, 6000/start.NumNodes(), b.statistic, b.gap))
			if found.Value > float64(b.claim) {
				t.Errorf("%s: the claim is %d, and the change %v", b.name, b.claim, found)
			}
		}
	}
}

func TestALocalReportMovesByLessThanItsCap(t *testing.T) {
	const kept, grid = 3, 1 << 32
	for _, epsilon := range []float64{1e-6, 0.5, 4, 100} {
		p := float64(dp.FlipThreshold(epsilon)) / grid
		if math.Log((1-p)/p) > epsilon || p >= 0.5 || p > 1/(1+math.Exp(epsilon))+1e-9 {
			t.Errorf("ε = %v: bits flip with chance %v", epsilon, p)
		}
	}
	for _, published := range []func(u, v int32) bool{
		func(_, _ int32) bool { return true }, func(u, _ int32) bool { return u == 0 },
	} {
		change := func(limit int) audit.Finding {
			return check.Must(audit.Sensitivity(t.Context(), 6, dp.Edge, func(g *graph.Graph) (reports []float64) {
				for _, list := range dp.EarlierNeighbors(g, []int{3, 0, 5, 1, 4, 2}) {
					reports = append(reports,
						float64(dp.ClosedPairs(list[:min(limit, len(list))], published, dp.FlipThreshold(2)))/grid)
				}
				return reports
			}))
		}
		if found := change(kept); found.Value > kept || found.Value < 1 {
			t.Errorf("the claim is %d, and the change %v", kept, found)
		}
		if twin := change(6); twin.Value <= kept {
			t.Errorf("a report with no cap is not caught: %v", twin)
		}
	}
}
