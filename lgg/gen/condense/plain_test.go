package condense

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestQuotasAreProportionalAndLeaveOutNoClass(t *testing.T) {
	check.Equal(t, "even", quotas([]int{20, 20, 0, 20}, 30), []int{10, 10, 0, 10})
	check.Equal(t, "a rare class", quotas([]int{1, 600, 399}, 11), []int{1, 6, 4})
	check.Equal(t, "too few for all", quotas([]int{1, 5, 3}, 2), []int{0, 1, 1})
	check.Property(t, func(t *rapid.T) {
		counts := append(rapid.SliceOfN(rapid.IntRange(0, 500), 0, 9).Draw(t, "counts"), 1)
		n := rapid.IntRange(1, 2000).Draw(t, "n")
		shares := quotas(counts, n)
		check.Equal(t, "nodes and classes", []int{num.Sum(shares), present(shares)}, []int{n, min(n, present(counts))})
		for a := range counts {
			for b := range counts {
				check.Equal(t, "a node should move", (shares[a]-1)*counts[b] > shares[b]*counts[a], false)
			}
		}
	})
}

func TestNoNodeIsPickedAgainBeforeTheRestOfItsClass(t *testing.T) {
	picked, labels := stratifiedSample([][]int32{{0, 1}, {2, 3, 4, 5}}, 12, random.Seed(1))
	check.Equal(t, "picked", slices.Sorted(slices.Values(picked)), []int32{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5})
	for i, v := range picked {
		check.Equal(t, "class", labels[i], min(1, v/2))
	}
}

func dense(x graph.Matrix) *mat.Dense {
	m := mat.NewDense(x.Rows, x.Cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return float64(x.Row(i)[j]) }, m)
	return m
}

// propagateByHand returns ÂX and Â²X.
func propagateByHand(a, x *mat.Dense) (once, twice *mat.Dense) {
	var normal mat.Dense
	normal.Apply(func(i, j int, weight float64) float64 {
		if i == j {
			weight++
		}
		return weight / math.Sqrt((1+mat.Sum(a.RowView(i)))*(1+mat.Sum(a.RowView(j))))
	}, a)
	once, twice = new(mat.Dense), new(mat.Dense)
	once.Mul(&normal, x)
	twice.Mul(&normal, once)
	return once, twice
}

func adjacencyOf(g *graph.Graph) *mat.Dense {
	a := mat.NewDense(g.NumNodes(), g.NumNodes(), nil)
	for e, weight := range g.Edges() {
		a.Set(int(e.U), int(e.V), weight)
		a.Set(int(e.V), int(e.U), weight)
	}
	return a
}

func originalOf(g *graph.Graph) *original {
	return check.Must(newOriginal(g, check.Must(trainingNodes(g))))
}

// An entry of a sample has a deviation under 1, so a mean of 20,000 is off by 0.04 in under one run of 10⁶.
func TestSampledNeighborhoodsEstimateThePropagatedFeatures(t *testing.T) {
	planted, rng := testgraph.Planted(60, 1), random.Seed(1).Rand()
	var edges []graph.Edge
	var weights []float64
	for e := range planted.Edges() {
		edges, weights = append(edges, e), append(weights, 2*rng.Float64())
	}
	g := check.Must(graph.NewWeighted(60, edges, weights))
	g = check.Must(check.Must(g.WithFeatures(planted.Features())).WithLabels(planted.Labels()))
	o := originalOf(g)
	_, want := propagateByHand(adjacencyOf(g), dense(o.x))
	once := check.Must(o.propagate(t.Context(), o.x))
	twice := check.Must(o.propagate(t.Context(), once))
	check.Near(t, "in full", dense(twice).RawMatrix().Data, want.RawMatrix().Data, 1e-5)

	got := graph.NewMatrix(2, o.x.Cols)
	o.addSampled(got.Row(0), 7, 1, []int{60, 60}, rng)
	for range 20_000 {
		o.addSampled(got.Row(1), 7, 1.0/20_000, []int{3, 2}, rng)
	}
	check.Near(t, "with every neighbour", dense(got).RawRowView(0), want.RawRowView(7), 1e-5)
	check.Near(t, "on average", dense(got).RawRowView(1), want.RawRowView(7), 0.04)
}

func TestScalingMakesUnitsAlikeAndCanBeUndone(t *testing.T) {
	x := graph.Matrix{Rows: 2, Cols: 4, Data: []float32{1990, 0, 0, 7, 2010, 1, 0, 7}}
	s, unit := fitScaling(x), float32(math.Sqrt(1.5/4))
	check.Near(t, "scaled", s.apply(x).Data, []float32{-1 / unit, 0, 0, 0, 1 / unit, 1 / unit, 0, 0}, 1e-5)
	check.Near(t, "undone", s.undo(s.apply(x)).Data, x.Data, 1e-3)
}

func TestCandidatesAreMutualAndHalfOfThemNear(t *testing.T) {
	const n, slots = 1000, 8
	line := graph.NewMatrix(n, 1)
	for v := range line.Data {
		line.Data[v] = float32(v)
	}
	draw := func() candidates { return check.Must(drawCandidates(t.Context(), line, slots, random.Seed(1))) }
	check.SameOnAnyCores(t, "candidates", draw)
	c, near, far := draw(), 0, 0
	_, mutual := c.mirrors()
	check.Equal(t, "mutual", mutual, true)
	for u := range int32(n) {
		others := slices.DeleteFunc(slices.Clone(c.of(u)), func(v int32) bool { return v == u })
		check.Equal(t, "distinct", len(slices.Compact(slices.Sorted(slices.Values(others)))), len(others))
		for _, v := range others {
			if max(u-v, v-u) <= 2 {
				near++
			} else {
				far++
			}
		}
	}
	check.Near(t, "near and far partners for each node", []float64{float64(near) / n, float64(far) / n},
		[]float64{4, 4}, 0.1)
}

// twoClasses joins each node to those within reach on a ring, by 1 if both are odd or both even, and else by less.
func twoClasses(n, reach int, across float64) *graph.Graph {
	var edges []graph.Edge
	var weights []float64
	for u := range n {
		for step := 1; step <= reach; step++ {
			edges = append(edges, graph.Edge{U: int32(u), V: int32((u + step) % n)})
			weights = append(weights, []float64{1, across}[step%2])
		}
	}
	return check.Must(graph.NewWeighted(n, edges, weights))
}

// The share within classes has a deviation of 0.012, so it is off by 0.06 in under one run of 10⁵.
func TestSparsificationPicksByWeight(t *testing.T) {
	g := check.Must(powerLaw{3, 4}.sparsify(t.Context(), twoClasses(601, 300, 0.25), random.Seed(1)))
	check.Equal(t, "edges and weights", []any{g.NumEdges(), g.Weighted()}, []any{1202, false})
	within := 0.0
	for e := range g.Edges() {
		if step := int(e.V - e.U); min(step, 601-step)%2 == 0 {
			within++
		}
	}
	check.Near(t, "share within classes", within/1202, 0.8, 0.06)
}

// Under the law with exponent 2, 61% of draws are 1, and one in 27 is 16 or more.
func TestSparsificationMakesHubsBeyondTheCandidates(t *testing.T) {
	g := check.Must(powerLaw{2, 10}.sparsify(t.Context(), twoClasses(4000, 4, 1), random.Seed(1)))
	counts := stats.DegreeCounts(g)
	check.Equal(t, "edges, isolated nodes and a hub", []any{g.NumEdges(), counts[0], len(counts) > 200},
		[]any{20_000, 0, true})
	picks := powerLaw{2, 10}.picks(4000, random.Seed(1).Rand())
	check.Near(t, "share that pick fewest", 1-float64(slices.Index(picks, picks[3999]))/4000, 0.61, 0.04)
}

func TestSparsificationOfTheSmallestGraphs(t *testing.T) {
	for n, want := range map[int]int{1: 0, 2: 1, 5: 10} {
		for _, law := range []powerLaw{{0, 8}, {1.5, 8}} {
			check.Equal(t, "edges",
				check.Must(law.sparsify(t.Context(), twoClasses(n, n-1, 1), random.Seed(1))).NumEdges(), want)
		}
	}
}
