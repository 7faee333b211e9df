package lp_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	simplex "gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/internal/lp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func triangles(g *graph.Graph, unit dp.Unit) *lp.Copies {
	if unit == dp.Node {
		return check.Must(lp.CliquesByNode(context.Background(), g, 3))
	}
	return check.Must(lp.CliquesByEdge(context.Background(), g, 3))
}

// incidence has a row for each node or pair, and a column for each triangle.
func incidence(g *graph.Graph, unit dp.Unit) (columns [][3]int, rows int) {
	pair := func(u, v int) int { return v*(v-1)/2 + u }
	for w := range g.NumNodes() {
		for v := range w {
			for u := range v {
				if g.HasEdge(u, v) && g.HasEdge(v, w) && g.HasEdge(u, w) {
					columns = append(columns,
						map[dp.Unit][3]int{dp.Node: {u, v, w}, dp.Edge: {pair(u, v), pair(v, w), pair(u, w)}}[unit])
				}
			}
		}
	}
	return columns, map[dp.Unit]int{dp.Node: g.NumNodes(), dp.Edge: pair(0, g.NumNodes())}[unit]
}

// maximize solves max gain·x with a·x ≤ limit and x ≥ 0 by gonum's simplex method.
// The limits must not be negative. They are nudged apart, so that it cannot cycle.
func maximize(gain []float64, a *mat.Dense, limit []float64) float64 {
	full := mat.NewDense(len(limit), len(gain)+len(limit), nil)
	cost := make([]float64, len(gain)+len(limit))
	basis := []int{}
	full.Copy(a)
	for i := range limit {
		full.Set(i, len(gain)+i, 1)
		basis = append(basis, len(gain)+i)
		limit[i] += 1e-8 * math.Sqrt(float64(i+2))
	}
	for j, g := range gain {
		cost[j] = -g
	}
	least, _, err := simplex.Simplex(cost, full, limit, 1e-10, basis)
	return -check.Must(least, err)
}

func packBySimplex(columns [][3]int, rows int, tau float64) float64 {
	a := mat.NewDense(rows+len(columns), len(columns), nil)
	gain := make([]float64, len(columns))
	limit := make([]float64, rows+len(columns))
	for t, members := range columns {
		for _, p := range members {
			a.Set(p, t, 1)
			limit[p] = tau
		}
		a.Set(rows+t, t, 1)
		gain[t], limit[rows+t] = 1, 1
	}
	return maximize(gain, a, limit)
}

// deletionsBySimplex maximises what is kept, f = 1 − z, with Σf − w ≤ 2 on each triangle.
func deletionsBySimplex(columns [][3]int, rows int, most float64) float64 {
	a := mat.NewDense(2*rows+len(columns), rows+len(columns), nil)
	gain := make([]float64, rows+len(columns))
	limit := make([]float64, 2*rows+len(columns))
	for p := range rows {
		a.Set(p, p, 1)
		gain[p], limit[p], limit[rows+p] = 1, 1, most
	}
	for t, members := range columns {
		for _, p := range members {
			a.Set(rows+p, rows+t, 1)
			a.Set(2*rows+t, p, 1)
		}
		a.Set(2*rows+t, rows+t, -1)
		limit[2*rows+t] = 2
	}
	return float64(rows) - maximize(gain, a, limit)
}

func TestBoundsHoldTheSimplexOptimum(t *testing.T) {
	const tolerance = 1e-4
	rng := random.Seed(1).Rand()
	for trial := range 24 {
		g := testgraph.Joined(9, func(u, v int) bool { return v < 3 || rng.IntN(3+u) < 3 })
		unit := []dp.Unit{dp.Edge, dp.Node}[trial%2]
		copies := triangles(g, unit)
		limit := 1 + 2*rng.Float64()
		columns, rows := incidence(g, unit)
		check.Equal(t, "triangles", copies.Count(), len(columns))

		packing := copies.Pack(limit)
		optimum := packBySimplex(columns, rows, limit)
		final := check.Must(copies.Pack(limit).Solve(t.Context()))
		if float64(final) > optimum+tolerance || float64(final) <= optimum-limit/10-1 {
			t.Errorf("trial %d: packed %d, and the optimum is %v", trial, final, optimum)
		}
		for low, high := 0, 1; low != high; check.OK(t, packing.Tighten(t.Context())) {
			if low, high = packing.Bounds(); final < low || final > high {
				t.Fatalf("trial %d: the bounds %d and %d miss the final value %d", trial, low, high, final)
			}
		}

		least := deletionsBySimplex(columns, rows, limit/2)
		_, _, err := copies.Deletions(t.Context(), limit/2, func(low, high float64) bool {
			if least < low-tolerance || least > high+tolerance {
				t.Fatalf("trial %d: the bounds %v and %v miss the least deletion %v", trial, low, high, least)
			}
			return high-low < 0.001
		})
		check.OK(t, err)

		const beta = 0.2
		excess := func(x float64) float64 { return deletionsBySimplex(columns, rows, math.Exp(beta*x)/2) - x }
		if x := check.Must(copies.Crossing(t.Context(), beta)); excess(x) > tolerance || excess(x-0.25) < -tolerance {
			t.Errorf("trial %d: %v is not within ¼ above the crossing", trial, x)
		}
	}
}

func TestSensitivitiesOnAllGraphsOfSixNodes(t *testing.T) {
	for _, unit := range []dp.Unit{dp.Edge, dp.Node} {
		for _, tau := range []float64{1, 2.5} {
			t.Run(fmt.Sprint("packing by ", unit, " at ", tau), func(t *testing.T) {
				t.Parallel()
				found := check.Must(audit.Sensitivity(t.Context(), 6, unit, audit.Count(func(g *graph.Graph) int {
					return check.Must(triangles(g, unit).Pack(tau).Solve(t.Context()))
				})))
				claimed := triangles(found.A, unit).Pack(tau).Sensitivity()
				if found.Value > float64(claimed) || found.Value < tau-1 {
					t.Errorf("the claim is %d, and the change %v", claimed, found)
				}
				uncapped := audit.Count(func(g *graph.Graph) int { return triangles(g, unit).Count() })
				twin := check.Must(audit.Sensitivity(t.Context(), 6, unit, uncapped))
				if tau == 1 && twin.Value <= float64(triangles(twin.A, unit).Pack(tau).Sensitivity()) {
					t.Errorf("a count with no cap is not caught: %v", twin)
				}
			})
		}
		t.Run(fmt.Sprint("crossing by ", unit), func(t *testing.T) {
			t.Parallel()
			found := check.Must(audit.Sensitivity(t.Context(), 6, unit, audit.Count(func(g *graph.Graph) int {
				return int(math.Ceil(4 * check.Must(triangles(g, unit).Crossing(t.Context(), 0.02))))
			})))
			if found.Value > 5 || found.Value < 4 { // So a claim of 3, its broken twin, is caught.
				t.Errorf("the claim is 5, and the change %v", found)
			}
		})
	}
}

func TestSolversStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	copies := triangles(testgraph.Joined(8, func(int, int) bool { return true }), dp.Edge)
	cancel()
	check.Is(t, check.Err(copies.Pack(2).Solve(ctx)), context.Canceled)
	check.Is(t, check.Err(copies.Crossing(ctx, 0.1)), context.Canceled)
}
