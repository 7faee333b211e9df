package private

// An audit of whole outputs catches only gross faults. These tests hold each step's noise to its law.

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Over seeds, a check of the spread of 8,000 draws to 8% would fail less than once in a million.
const calibrationDraws, calibrationRoom = 8000, 0.08

func TestEachOfTheBlockModelsStatisticsHasTheNoiseOfItsSensitivity(t *testing.T) {
	const theta, rho = 8, 0.01 // At δ/2 = 1e-6, OpenDP gives that ρ an ε of 0.621693.
	guarantee := dp.Guarantee{Unit: dp.Node, Epsilon: 0.621693, Delta: 2e-6}
	labels := graph.Labels{Of: []int32{0}, Classes: []string{"a", "b", "c"}}
	g := check.Must(withAttributes(testgraph.Parse("x"), labels, graph.NewMatrix(1, 1), table.Table{}))
	features := func(b *dp.Budget) [2]noisy {
		sums, squares, err := noisyFeatureSums(g, 1, b)
		return check.Must([2]noisy{sums, squares}, err)
	}
	for name, step := range map[string]struct {
		draw               func(*dp.Budget) noisy
		sensitivity, share float64
	}{
		"degrees": {func(b *dp.Budget) noisy {
			return check.Must(noisyDegreeSums(g, theta, num.NewDegreeBlocks(theta, 100), b))
		}, theta + 1, 1},
		// The caps are 4 inside a class, and 2 towards each of the three others.
		"pairs": {func(b *dp.Budget) noisy {
			return check.Must(noisyPairCounts(g, theta, b))
		}, math.Sqrt(16 + 3*4), 1},
		"sums":    {func(b *dp.Budget) noisy { return features(b)[0] }, coarseGrid, 0.6},
		"squares": {func(b *dp.Budget) noisy { return features(b)[1] }, coarseGrid * coarseGrid, 0.05},
	} {
		src := noise.Seeded(random.Seed(1))
		draws := make([]float64, calibrationDraws)
		whole := dp.NewBudget(guarantee, dp.Concentrated, src)
		for i, budget := range whole.Disjoint("a draw", len(draws)) {
			draws[i] = step.draw(budget).values[0]
		}
		want := step.sensitivity / math.Sqrt(2*rho*step.share)
		check.Near(t, name+": the deviation over its law's", stat.StdDev(draws, nil)/want, 1, calibrationRoom)
	}
}

func TestPrivGraphsCountsHaveTheNoiseOfTheirSensitivities(t *testing.T) {
	const epsilon = 0.5
	g := testgraph.Joined(40, func(int, int) bool { return true })
	halves := stats.Partition{Of: make([]int32, 40), Sizes: []int{20, 20}}
	for v := range 20 {
		halves.Of[v] = 1
	}
	src := noise.Seeded(random.Seed(1))
	var insides, betweens []float64
	for range calibrationDraws {
		inside, between, err := noisyCounts(g, halves, false, edgeBudget(epsilon, src))
		check.OK(t, err)
		insides = append(insides, float64(inside[0]))
		betweens = append(betweens, float64(between[0]))
	}
	laplace := func(sensitivity float64) float64 {
		q := math.Exp(-epsilon / sensitivity)
		return math.Sqrt(2*q) / (1 - q)
	}
	check.Near(t, "inside: the deviation over its law's", stat.StdDev(insides, nil)/laplace(2), 1, calibrationRoom)
	check.Near(t, "between: the deviation over its law's", stat.StdDev(betweens, nil)/laplace(1), 1, calibrationRoom)
}

// The later of two partners joins the other's community, of two, at odds of e^(ε/4). The margin is six standard errors.
func TestPrivGraphsNodesFollowTheirNeighborsAtTheStatedOdds(t *testing.T) {
	const epsilon = 4
	pairs := make([]graph.Edge, calibrationDraws)
	for i := range pairs {
		pairs[i] = graph.Edge{U: int32(2 * i), V: int32(2*i + 1)}
	}
	g := check.Must(graph.New(2*len(pairs), pairs))
	p := stats.Partition{Of: make([]int32, g.NumNodes()), Sizes: make([]int, 2)}
	check.OK(t, adjustCommunities(t.Context(), g, p, edgeBudget(epsilon, noise.Seeded(random.Seed(1)))))
	together := 0.0
	for _, e := range pairs {
		if p.Of[e.U] == p.Of[e.V] {
			together++
		}
	}
	check.Near(t, "the share of partners together", together/calibrationDraws, 1/(1+math.Exp(-epsilon/4)), 0.03)
}
