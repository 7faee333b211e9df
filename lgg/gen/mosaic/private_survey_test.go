package mosaic

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A bounded statistic claims a sensitivity, of which it reaches at least some share on six nodes.
type bounded struct {
	name        string
	counts      func(*graph.Graph) []int
	sensitivity int
	reached     float64
}

func boundedStatistics(t *testing.T) []bounded {
	t.Helper()
	all := []bounded{
		{"degrees", frobenius, degreeSensitivity, 1},
		{"components", func(g *graph.Graph) []int { return []int{linkedComponents(g)} }, componentSensitivity, 1},
		{"pairs", func(g *graph.Graph) []int {
			return pairCounts(g, slices.Repeat([]int32{0, 1, 2}, g.NumNodes()), 3)
		}, pairSensitivity, 1},
	}
	for _, most := range []int{2, 3} {
		sum := func(g *graph.Graph) []int { return []int{cappedClustering(t.Context(), g, most)} }
		all = append(all, bounded{"clustering", sum, clusteringSensitivity(most), 0.9})
	}
	for _, m := range []cappedMixing{{most: 2, center: 1}, {most: 3, center: 1}, {most: 4, center: 4}} {
		sum := func(g *graph.Graph) []int { return []int{m.sum(g)} }
		all = append(all, bounded{"assortativity", sum, m.sensitivity(), 0.4})
	}
	for _, r := range []routes{{2, 1}, {3, 2}} {
		count := func(g *graph.Graph) []int { return []int{r.returns(t.Context(), g)} }
		all = append(all, bounded{"routes", count, r.sensitivity(), 0.7})
	}
	return all
}

func TestEachSensitivityHoldsOverAllNeighboursOfSixNodes(t *testing.T) {
	for _, b := range boundedStatistics(t) {
		worst := check.Must(audit.Sensitivity(t.Context(), 6, dp.Edge, audit.Counts(b.counts))).Value
		if claim := float64(b.sensitivity); worst > claim || worst < b.reached*claim {
			t.Errorf("%s moves by %v, and its sensitivity is %v", b.name, worst, claim)
		}
	}
}

// Six nodes are too few for long routes, and for an edge with many common neighbours.
func TestEachSensitivityHoldsAroundLargerGraphs(t *testing.T) {
	book := testgraph.Joined(24, func(u, v int) bool { return min(u, v) < 2 })
	long := routes{8, 3}
	returns := func(g *graph.Graph) []int { return []int{long.returns(t.Context(), g)} }
	for _, g := range []*graph.Graph{book, testgraph.Joined(24, func(u, v int) bool { return (u*v+u+v)%5 < 2 })} {
		neighbors := check.Must(audit.Neighbors(g, dp.Edge))
		for _, b := range append(boundedStatistics(t), bounded{"long routes", returns, long.sensitivity(), 0}) {
			before := b.counts(g)
			for _, other := range neighbors {
				moved := 0
				for i, count := range b.counts(other) {
					moved += max(count-before[i], before[i]-count)
				}
				if moved > b.sensitivity {
					t.Fatalf("%s moves by %d, and its sensitivity is %d", b.name, moved, b.sensitivity)
				}
			}
		}
	}
}

// Each pair of graphs moves its measurement by about the sensitivity. A twin has a quarter of the noise. The
// auditor's bound is wrong in under one run in a million.
func TestTheAuditorPassesEachMeasurementAndRefutesItsTwin(t *testing.T) {
	claim := dp.Guarantee{Unit: dp.Edge, Epsilon: 1}
	type measurement func(*graph.Graph, *dp.Budget) (reading, error)
	degrees := func(g *graph.Graph, b *dp.Budget) (reading, error) {
		noisy, err := noisyDegrees(g, b)
		return reading{value: float64(noisy[0] + noisy[1])}, err
	}
	clustering := func(g *graph.Graph, b *dp.Budget) (reading, error) { return noisyClustering(t.Context(), g, 2, b) }
	returns := func(g *graph.Graph, b *dp.Budget) (reading, error) { return routes{2, 1}.measure(t.Context(), g, b) }
	for name, c := range map[string]struct {
		without string
		measure measurement
	}{
		"degrees":       {"a-c-b a-d-b a-e-b a-f-b a-g-b a-h-b a-i-b a-j-b k l m n", degrees},
		"clustering":    {"a-c-b a-d-b", clustering},
		"assortativity": {"a-c-d b-e-f", cappedMixing{most: 2, center: 1, unit: 1}.measure},
		"routes":        {"a-c-b", returns},
		"components":    {"a b", noisyComponents},
	} {
		without := testgraph.Parse(c.without)
		trial := audit.Trial{A: check.Must(without.WithEdge("a", "b")), B: without, Runs: 3000, Seed: 1}
		spending := func(epsilon float64) audit.Verdict {
			return check.Must(trial.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
				budget := dp.NewBudget(dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}, dp.Pure, src)
				return check.Must(c.measure(g, budget)).value
			}))
		}
		sound, twin := spending(1), spending(4)
		refuted := []bool{sound.Refuted(), twin.Refuted()}
		check.Equal(t, fmt.Sprintln(name, sound, twin), refuted, []bool{false, true})
	}
}

// Over seeds, the spread of 3,000 draws would miss by 12% less than once in a million.
func TestASurveyAddsTheNoiseOfItsShares(t *testing.T) {
	const epsilon, left = 2.0, 2.0 * (100 - pairShare) / 100
	g, tiles := testgraph.Parse("a-b-c-a d-e"), []int32{0, 0, 1, 1, 1}
	var pairs, clustering, correlation, returns, components []float64
	src := noise.Seeded(random.Seed(1))
	for range 3000 {
		budget := dp.NewBudget(dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}, dp.Pure, src)
		s := check.Must(takeSurvey(t.Context(), g, tiles, budget))
		pairs, clustering = append(pairs, float64(s.pairs[0])), append(clustering, 5*s.clustering.value*0.3)
		off := s.correlation.value*s.mixing.unit - float64(s.mixing.sum(g))
		correlation = append(correlation, off/float64(s.mixing.sensitivity()))
		returns, components = append(returns, s.returns.value/18), append(components, s.components.value)
	}
	// Laplace noise for a sensitivity of 1 has the deviation √2/ε.
	spent := func(draws []float64) float64 { return 100 * math.Sqrt2 / stat.StdDev(draws, nil) }
	check.Near(t, "the ε spent over the ε stated", []float64{
		spent(pairs) / pairShare / epsilon, spent(clustering) / clusteringShare / left,
		spent(correlation) / correlationShare / left, spent(returns) / routeShare / left,
		spent(components) / componentShare / left,
	}, []float64{1, 1, 1, 1, 1}, 0.12)
}

func fallingDegrees(g *graph.Graph) (degrees []int) {
	for degree, count := range slices.Backward(stats.DegreeCounts(g)) {
		degrees = append(degrees, slices.Repeat([]int{degree}, count)...)
	}
	return degrees
}

func TestWithoutNoiseTheMeasurementsAreThoseOfPackageStats(t *testing.T) {
	check.Equal(t, "a triangle with a tail", frobenius(testgraph.Parse("a-b a-c a-d-c")), []int{3, 1, 0, 0, 3, 1, 0, 0})
	for _, g := range append(testgraph.Ladder()[1:], Towns(3, 1)) {
		n := g.NumNodes()
		check.Equal(t, "degrees", degreesFrom(frobenius(g), 0), fallingDegrees(g))
		mean := check.Defined(check.Must(stats.CountTriangles(t.Context(), g)).AverageClustering())
		check.Near(t, "clustering", float64(cappedClustering(t.Context(), g, n))/fullWeight/float64(n), mean, 1e-4)
	}
	g := Towns(3, 1)
	m := chooseMixing(fallingDegrees(g), 1e6)
	check.Near(t, "assortativity", float64(m.sum(g))/m.unit, check.Defined(stats.Assortativity(g)), 0.01)
}

func TestRoutesEndWhereAWalkByTheirRuleDoes(t *testing.T) {
	g, r := testgraph.Planted(90, 1), routes{length: 5, key: 7}
	found := map[[2]int32]bool{}
	for e := range g.Edges() {
		for _, arc := range [][2]int32{{e.U, e.V}, {e.V, e.U}} {
			from, at := arc[0], arc[1]
			for range r.length - 1 {
				hash := func(u int32) int { return int(uint32(rows.Mix(rows.Mix(r.key, uint64(at)), uint64(u)))) }
				cycle := slices.Clone(g.Neighbors(int(at)))
				slices.SortFunc(cycle, func(u, v int32) int { return hash(u) - hash(v) })
				from, at = at, cycle[(slices.Index(cycle, from)+1)%len(cycle)]
			}
			if g.HasEdge(int(arc[0]), int(at)) {
				found[[2]int32{arc[0], at}] = true
			}
		}
	}
	check.Equal(t, "returns", r.returns(t.Context(), g), len(found))
	check.Equal(t, "there are some", len(found) > 10, true)
}

func TestDescendingIsTheNearestListThatNeverRises(t *testing.T) {
	check.Equal(t, "fitted", descending([]int{12, 5, 9, 4, -3, 1}, 10), []int{10, 7, 7, 4, 0, 0})
	check.Equal(t, "a half rounds up", descending([]int{2, 3}, 10), []int{3, 3})
}
