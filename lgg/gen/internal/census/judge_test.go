package census_test

import (
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen/internal/census"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

func budget(epsilon float64, seed uint64) *dp.Budget {
	guarantee := dp.Guarantee{Unit: dp.Node, Epsilon: epsilon, Delta: 1e-6}
	return dp.NewBudget(guarantee, dp.Concentrated, noise.Seeded(random.Seed(seed)))
}

func copyOf(tb testing.TB, g *graph.Graph, epsilon float64, seed uint64) (*graph.Graph, *census.Model) {
	tb.Helper()
	m := check.Must(census.Take(tb.Context(), g, budget(epsilon, seed)))
	return check.Must(m.Sample(tb.Context(), m.Size(), random.Seed(seed))), m
}

// withColumns gives g's skeleton three made-up columns, and any labels as a fourth. Fame rises with the degree and has
// a heavy tail, the stars are the most famous, and taste is shared among neighbours.
func withColumns(g *graph.Graph) *graph.Graph {
	n, rng := g.NumNodes(), random.Seed(7).Rand()
	fame := table.Column{Name: "fame", Kind: table.Integer, Integers: make([]int64, n)}
	star := table.Column{Name: "star", Kind: table.Category, Levels: []string{"no", "yes"}, Integers: make([]int64, n)}
	taste := table.Column{Name: "taste", Kind: table.Real, Reals: make([]float64, n)}
	own := make([]float64, n)
	for v := range n {
		fame.Integers[v] = int64(100 * float64(1+g.Degree(v)) * math.Exp(1.3*rng.NormFloat64()))
		own[v] = rng.NormFloat64()
	}
	famous := slices.Sorted(slices.Values(fame.Integers))[n*94/100]
	for v := range n {
		if fame.Integers[v] > famous {
			star.Integers[v] = 1
		}
		for _, u := range g.Neighbors(v) {
			taste.Reals[v] += own[u] / math.Sqrt(float64(g.Degree(v)))
		}
		taste.Reals[v] = math.Round(100*(50+7*(taste.Reals[v]+own[v]))) / 100
	}
	t := table.Table{Columns: []table.Column{fame, star, taste}}
	if classes := g.Labels().Classes; classes != nil {
		class := table.Column{Name: "class", Kind: table.Category, Levels: classes, Integers: make([]int64, n)}
		for v := range n {
			class.Integers[v] = int64(max(0, g.Label(v)))
		}
		t.Columns = append(t.Columns, class)
	}
	return check.Must(g.Topology().WithTable(t))
}

// newman returns the assortativity of a category.
func newman(g *graph.Graph, name string) float64 {
	c := check.Must(g.Table().Column(name))
	cells, ends := c.Cells(), map[string]float64{}
	var equal, byChance float64
	for e := range g.Edges() {
		ends[cells[e.U]] += 0.5 / float64(g.NumEdges())
		ends[cells[e.V]] += 0.5 / float64(g.NumEdges())
		if cells[e.U] == cells[e.V] {
			equal += 1 / float64(g.NumEdges())
		}
	}
	for _, share := range ends {
		byChance += share * share
	}
	return (equal - byChance) / (1 - byChance)
}

// degreeDistance returns Kolmogorov and Smirnov's between two graphs' degrees.
func degreeDistance(g, h *graph.Graph) (distance float64) {
	gaps := make([]float64, max(g.NumNodes(), h.NumNodes()))
	for v := range g.NumNodes() {
		gaps[g.Degree(v)] += 1 / float64(g.NumNodes())
	}
	for v := range h.NumNodes() {
		gaps[h.Degree(v)] -= 1 / float64(h.NumNodes())
	}
	sum := 0.0
	for _, gap := range gaps {
		sum += gap
		distance = max(distance, math.Abs(sum))
	}
	return distance
}

// errorsOf returns how far a copy is from its original: signed errors, and ratios for the edges and triangles.
func errorsOf(tb testing.TB, g, h *graph.Graph) map[string]float64 {
	tb.Helper()
	triangles := func(g *graph.Graph) float64 {
		return float64(check.Must(stats.CountTriangles(tb.Context(), g)).Total())
	}
	errs := map[string]float64{
		"edges": float64(h.NumEdges()) / float64(g.NumEdges()), "degrees": degreeDistance(g, h),
		"triangles": triangles(h) / max(1, triangles(g)),
	}
	for _, c := range fidelity.Columns(g, h) {
		errs[c.Name+" distance"] = check.Defined(c.Distance)
		errs[c.Name+" by degree"] = check.Defined(c.Degree[1]) - check.Defined(c.Degree[0])
		errs[c.Name+" assortativity"] = check.Defined(c.Neighbors[1]) - check.Defined(c.Neighbors[0])
		if !c.Numeric() {
			errs[c.Name+" assortativity"] = newman(h, c.Name) - newman(g, c.Name)
		}
	}
	return errs
}
