package graphvae

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

var src = random.Seed(1)

func randomGraph(n int, density float64, rng *rand.Rand) *graph.Graph {
	draws := neural.Uniform(0.5).Append(nil, cells(n), random.Seed(rng.Uint64()))
	return testgraph.Joined(n, func(u, v int) bool { return float64(draws[cell(u, v)])+0.5 < density })
}

func randomSoft(k int, rng *rand.Rand) probGraph {
	s := probGraph{k, make([]float32, cells(k))}
	for i := range s.probs {
		s.probs[i] = 0.01 + 0.98*rng.Float32()
	}
	return s
}

func placed(g *graph.Graph, k int, slots []int) []float32 {
	triangle := make([]float32, cells(k))
	place(triangle, g, slots)
	return triangle
}

func TestAssignmentsAreTheBestOfAll(t *testing.T) {
	rng := src.Rand()
	for trial := range 300 {
		rows := 1 + rng.IntN(5)
		columns := rows + rng.IntN(3)
		gains := make([]float32, rows*columns)
		for i := range gains {
			gains[i] = float32(rng.IntN(2+trial) - trial/2) // The first trials are full of ties.
		}
		total := func(columnOf []int) (sum float32) {
			for row, column := range columnOf {
				sum += gains[row*columns+column]
			}
			return sum
		}
		got := hungarian(gains, rows, columns)
		best := float32(math.Inf(-1))
		for _, choice := range combin.Permutations(columns, rows) {
			best = max(best, total(choice))
		}
		check.Equal(t, "sum", total(got), best)
		check.Equal(t, "columns used", len(slices.Compact(slices.Sorted(slices.Values(got)))), rows)
	}
}

func TestPoolingFollowsTheFormulaOnAllFourIndices(t *testing.T) {
	const n, k, rounds = 7, 9, 12
	rng := src.Rand()
	g := randomGraph(n, 0.4, rng)
	s := randomSoft(k, rng)
	similarity := func(i, j, a, b int) float64 {
		switch {
		case i == j && a == b:
			gap := float64(g.Degree(i))
			for c := range k {
				if c != a {
					gap -= float64(s.at(a, c))
				}
			}
			return float64(s.at(a, a)) / (1 + math.Abs(gap))
		case a != b && g.HasEdge(i, j):
			return float64(s.at(a, b) * s.at(a, a) * s.at(b, b))
		}
		return 0
	}
	x := slices.Repeat([]float64{1}, n*k)
	for range rounds {
		next := make([]float64, n*k)
		for ia := range next {
			for j := range n {
				most := 0.0
				for b := range k {
					most = max(most, x[j*k+b]*similarity(ia/k, j, ia%k, b))
				}
				next[ia] += most
			}
		}
		floats.ScaleTo(x, 1/floats.Norm(next, 2), next)
	}
	check.Near(t, "correspondences", widened(s.maxPool(g, rounds)), x, 1e-5)
}

// Each graph is asymmetric, so one answer is right. The larger are random, and hide among spare slots and noise.
func TestMatchingRecoversARandomPermutationOfAnAsymmetricGraph(t *testing.T) {
	rng := src.Rand()
	for _, c := range []struct {
		g     *graph.Graph
		k     int
		noise float32
	}{
		{testgraph.Parse("a-b a-c c-d a-e e-f f-g"), 7, 0}, // The smallest asymmetric tree.
		{randomGraph(20, 0.3, rng), 20, 0},
		{randomGraph(20, 0.3, rng), 24, 0.02},
		{randomGraph(38, 0.2, rng), 38, 0},
	} {
		for range 5 {
			slots := rng.Perm(c.k)[:c.g.NumNodes()]
			s := probGraph{c.k, placed(c.g, c.k, slots)}
			for i, chance := range s.probs {
				s.probs[i] += (1 - 2*chance) * c.noise * rng.Float32()
			}
			check.Equal(t, "slots", s.match(c.g, 75), slots)
		}
	}
}

// crossEntropy is the paper's: the mean over the slots plus the mean over their pairs.
func crossEntropy(s probGraph, triangle []float32) (sum float64) {
	for a := range s.k {
		for b := range s.k {
			term := -math.Log(math.Abs(float64(1 - triangle[cell(a, b)] - s.at(a, b))))
			if a != b {
				term /= float64(s.k - 1)
			}
			sum += term / float64(s.k)
		}
	}
	return sum
}

func TestPolishingKeepsTheGraphAndLeavesNoExchangeThatHelps(t *testing.T) {
	const n, k = 5, 7
	rng := src.Rand()
	all := combin.Permutations(k, n)
	for range 20 {
		g := randomGraph(n, 0.5, rng)
		s := randomSoft(k, rng)
		triangle := placed(g, k, rng.Perm(k)[:n])
		before := crossEntropy(s, triangle)
		s.polish(triangle)
		found := slices.IndexFunc(all, func(slots []int) bool { return slices.Equal(placed(g, k, slots), triangle) })
		if found < 0 || crossEntropy(s, triangle) > before {
			t.Fatal("the graph has changed, or fits worse")
		}
		for _, pair := range combin.Combinations(k, 2) {
			slots := slices.Clone(all[found])
			for v, slot := range slots {
				if slices.Contains(pair, slot) {
					slots[v] = pair[0] + pair[1] - slot
				}
			}
			gain := crossEntropy(s, triangle) - crossEntropy(s, placed(g, k, slots))
			check.Equal(t, "an exchange helps", gain > 1e-3, false)
		}
	}
}

func widened(values []float32) (wide []float64) {
	for _, value := range values {
		wide = append(wide, float64(value))
	}
	return wide
}
