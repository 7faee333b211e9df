package mosaic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Towns returns a graph of overlapping cliques within towns of 150 nodes, with a few hubs, roads
// between neighbouring towns, and small components. A node's class is mostly its town's.
func Towns(towns int, seed uint64) *graph.Graph {
	const size, loose = 150, 90
	rng, n := rand.New(rand.NewPCG(seed, 0)), towns*size
	var edges []graph.Edge
	join := func(u, v int) { edges = append(edges, graph.Edge{U: int32(u), V: int32(v)}) }
	for v := range n {
		first := v / size * size
		clique := []int{v}
		for range 1 + rng.IntN(3) {
			clique = append(clique, first+(v+1+rng.IntN(12))%size)
		}
		if rng.IntN(3) == 0 {
			clique = append(clique, first+int(rng.ExpFloat64()*2))
		}
		for i, u := range clique {
			for _, w := range clique[:i] {
				join(u, w)
			}
		}
		if rng.IntN(10) == 0 {
			join(v, (first+size+rng.IntN(size))%n)
		}
	}
	for v := n; v < n+60; v += 2 {
		join(v, v+1)
	}
	labels := graph.Labels{Classes: []string{"a", "b", "c"}}
	for v := range n + loose {
		class := v / size % 3
		if rng.IntN(8) == 0 {
			class = rng.IntN(3)
		}
		labels.Of = append(labels.Of, int32(class))
	}
	return check.Must(check.Must(graph.New(n+loose, edges)).WithLabels(labels))
}

func fitted(t *testing.T, o Mosaic, g *graph.Graph) *parameters {
	t.Helper()
	m, _ := check.Must(o.Fit(t.Context(), g, random.Seed(1))).(*Model)
	return &m.params
}

func TestNoGroupIsSmallerThanMinGroup(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		n, k := rapid.IntRange(30, 150).Draw(rt, "n"), rapid.IntRange(1, 30).Draw(rt, "k")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		density := rapid.Float64Range(0, 6).Draw(rt, "density")
		g := testgraph.Joined(n, func(u, _ int) bool { return rng.Float64() < density/float64(n)+0.3/float64(1+u*u) })
		labels, x := graph.Labels{Classes: []string{"a", "b", "c", "d"}}, graph.NewMatrix(n, 2)
		for v := range n {
			labels.Of = append(labels.Of, int32(min(3, rng.ExpFloat64()*1.5))-int32(v%9/8))
			x.Row(v)[0], x.Row(v)[1] = float32(rng.NormFloat64()), float32(int(2+rng.ExpFloat64()*2))
		}
		m := fitted(t, Mosaic{MinGroup: k}, check.Must(check.Must(g.WithLabels(labels)).WithFeatures(x)))
		groups, kinds, bands := []int{}, make([]int, len(m.Kinds)), make([]int, len(m.Bands))
		for _, tile := range m.Tiles {
			groups = append(groups, tile.Kinds.Total())
			for _, e := range tile.Kinds {
				kinds[e.Key] += e.Count
			}
			for _, e := range tile.Bands {
				bands[e.Key] += e.Count
			}
		}
		for b, band := range m.Bands {
			if band.Mean != float64(band.From) || band.From > 4 {
				groups = append(groups, bands[b])
			}
		}
		for _, c := range m.Features.Columns {
			for _, share := range c.Marginal.Shares {
				groups = append(groups, int(math.Round(float64(share)*float64(n))))
			}
		}
		if least := slices.Min(append(groups, kinds...)); least < k {
			rt.Errorf("a group has %d nodes: %v, %v", least, groups, kinds)
		}
		check.Equal(rt, "nodes and check", []any{m.nodes(), m.check("mosaic")}, []any{n, error(nil)})
	})
}

func TestAHubsDegreeCannotBeReadOffItsTile(t *testing.T) {
	// Twenty stars in a row. Their sizes follow no smooth curve: two are far larger than the rest, and equal.
	var edges []graph.Edge
	next := int32(20)
	for hub := range int32(20) {
		for range 30 + 270*max(0, 1-hub/2) {
			edges = append(edges, graph.Edge{U: hub, V: next})
			next++
		}
		edges = append(edges, graph.Edge{U: hub, V: max(0, hub-1)})
	}
	g := check.Must(graph.New(int(next), edges))
	m := fitted(t, Mosaic{}, g)
	stubs := slices.Sorted(slices.Values(m.stubs()))
	// Unblurred, the two fullest tiles would each have 300 stubs and some 20 to 60 of leaves.
	if first, second := stubs[len(stubs)-1], stubs[len(stubs)-2]; first-second < 120 {
		t.Errorf("the fullest tiles have %v and %v stubs", first, second)
	}
	check.Equal(t, "edges", m.edges(), g.NumEdges())
}

func TestOnlyHubsOfSimilarDegreesTradePlaces(t *testing.T) {
	g := testgraph.Joined(300, func(u, v int) bool { return u < 3 && v >= 3 && v < []int{300, 33, 32}[u] })
	bands, traded := []band{{From: 20}}, 0.0
	for seed := range uint64(200) {
		weights := slices.Repeat([]float64{1}, 300)
		tradeHubs(g, upTo(300), bands, weights, random.Seed(seed).Rand())
		check.Near(t, "the largest, and the others' sum", []float64{weights[0], 30*weights[1] + 29*weights[2]},
			[]float64{1, 59}, 1e-9)
		traded += float64(oneIf(weights[1] != 1)) / 200
	}
	check.Near(t, "how often the others trade, within four standard errors", traded, 0.47, 0.14)
}

// grown returns a sample of the model's size, before it is polished.
func grown(t *testing.T, m *parameters, seed uint64) *mutableGraph {
	t.Helper()
	rng := random.Seed(seed).Rand()
	g := newMutableGraph(m.plan(t.Context(), m.nodes(), rng), rng)
	g.repair(t.Context(), grow(t.Context(), g, true))
	return g
}

func TestTheObjectiveAgreesWithARecount(t *testing.T) {
	m := fitted(t, Mosaic{}, Towns(4, 1))
	g := grown(t, m, 1)
	check.OK(t, g.setObjective(t.Context(), m.Targets))
	start := g.now
	for i := range 20_000 {
		if s, ok := g.propose(int32(g.rng.IntN(g.linked)), i%2 == 0); ok && g.allows(s) {
			g.now = g.now.plus(g.effect(s))
			g.apply(s)
		}
	}
	tracked := g.now
	check.OK(t, g.setObjective(t.Context(), m.Targets))
	check.Near(t, "residuals", tracked, g.now, 1e-5)
	check.Equal(t, "the swaps undid many triangles", tracked[inTriangles] < start[inTriangles]-0.2, true)
}

func TestWiringMakesNoLoopOrRepeatAndKeepsEveryDegree(t *testing.T) {
	dense := testgraph.Joined(120, func(u, v int) bool { return u < 40 && v < 40 || (u*u+v)%7 == 0 || u == 0 })
	for _, g := range []*graph.Graph{Towns(4, 1), dense} {
		m := fitted(t, Mosaic{}, g)
		for seed := range uint64(10) {
			draft := grown(t, m, seed)
			check.OK(t, draft.polish(t.Context(), m.Targets, random.Seed(seed)))
			made, short := check.Must(draft.freeze(nil)), 0
			for v, node := range draft.nodes {
				degree, listed := made.Degree(v), len(draft.adj[v])
				if degree != listed || degree > int(node.degree) {
					t.Fatalf("node %d has %d neighbours, lists %d, and should have %d", v, degree, listed, node.degree)
				}
				short += int(node.degree) - degree
			}
			// That holds even beside a node that is joined to all.
			check.Equal(t, "under 1% of the stubs are dropped", short < g.NumEdges()/50, true)
		}
	}
}

func TestBandsGiveBackTheirMoments(t *testing.T) {
	b := band{Mean: 100, Deviation: 25}
	for _, degrees := range [][]float64{b.even(50), b.skewed(50)} {
		mean, deviation := stat.PopMeanStdDev(degrees, nil)
		check.Near(t, "mean and deviation", []float64{mean, deviation}, []float64{100, 25}, 0.01)
	}
}

func TestTheSorterAgreesWithSort(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.Float32()).Draw(t, "values")
		var sorted []float32
		for _, v := range newSorter(len(values)).ascending(values) {
			sorted = append(sorted, values[v])
		}
		check.Equal(t, "sorted", sorted, slices.Sorted(slices.Values(values)))
	})
}

func TestPathLengthsAreCloseToTheExactOnes(t *testing.T) {
	g := Towns(40, 1)
	mean, longest, err := pathLengths(t.Context(), g, random.Seed(1))
	check.OK(t, err)
	exact := check.Must(stats.ShortestPaths(t.Context(), g, nil))
	check.Near(t, "mean, as a share", *mean/check.Defined(exact.MeanLength()), 1, 0.02)
	check.Near(t, "longest, as a share", *longest/float64(len(exact.Pairs)-1), 0.95, 0.05001)
}
