package mosaic_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func generate(t *testing.T, g *graph.Graph, n int, seed uint64) *graph.Graph {
	t.Helper()
	h, _, err := gen.Generate(t.Context(), mosaic.Mosaic{}, g, n, random.Seed(seed))
	check.OK(t, err)
	return h
}

// local returns the logarithms of figures that do not depend on a graph's size.
func local(t *testing.T, g *graph.Graph) []float64 {
	t.Helper()
	triangles, n := check.Must(stats.CountTriangles(t.Context(), g)), float64(g.NumNodes())
	figures := []float64{
		float64(g.NumEdges()) / n,
		float64(triangles.Total()) / n,
		check.Defined(triangles.AverageClustering()),
		check.Defined(stats.Homophily(g)),
		check.Defined(stats.PowerLawExponent(g)),
		float64(len(stats.Components(g).Sizes)) / n,
	}
	for i, x := range figures {
		figures[i] = math.Log(x)
	}
	return figures
}

func meanPath(t *testing.T, g *graph.Graph) float64 {
	t.Helper()
	return check.Defined(check.Must(stats.ShortestPaths(t.Context(), g, nil)).MeanLength())
}

func TestTheStructureIsKept(t *testing.T) {
	g := mosaic.Towns(12, 1)
	for seed := range uint64(3) {
		h := generate(t, g, 0, seed)
		check.Near(t, "local figures", local(t, h), local(t, g), 0.02)
		check.Near(t, "path length, as a share", meanPath(t, h)/meanPath(t, g), 1, 0.1)
		was, is := check.Defined(stats.Assortativity(g)), check.Defined(stats.Assortativity(h))
		check.Near(t, "assortativity", is, was, 0.02)
		check.Equal(t, "edges", h.NumEdges(), g.NumEdges())
		check.Equal(t, "largest component", stats.Components(h).LargestSize(), stats.Components(g).LargestSize())
		check.Equal(t, "classes", h.Labels().Sizes(), g.Labels().Sizes())
	}
	for _, n := range []int{600, 8000} {
		check.Near(t, fmt.Sprint("the same at ", n), local(t, generate(t, g, n, 1)), local(t, g), 0.06)
	}
}

func TestTheRealGraphsThatItWasTunedOnAreKept(t *testing.T) {
	for _, name := range []string{"cora", "squirrel-filtered"} {
		g := open(t, name)
		h := generate(t, check.Must(g.WithFeatures(graph.Matrix{})), 0, 1)
		check.Near(t, name, local(t, h), local(t, g), 0.05)
		check.Near(t, name+"'s path length, as a share", meanPath(t, h)/meanPath(t, g), 1, 0.1)
	}
}

func TestEachStepDoesItsPart(t *testing.T) {
	g := mosaic.Mixed(mosaic.Towns(12, 1))
	m, _ := check.Must(mosaic.Mosaic{MinGroup: 100}.Fit(t.Context(), g, random.Seed(1))).(*mosaic.Model)
	without := func(steps ...mosaic.Step) *graph.Graph {
		return check.Must(m.Without(steps...).Sample(t.Context(), g.NumNodes(), random.Seed(1)))
	}
	logTriangles := func(g *graph.Graph) float64 { return local(t, g)[1] }
	unclosed := logTriangles(without(mosaic.Triangles, mosaic.Polish))
	check.Equal(t, "random wiring loses half the triangles", unclosed < logTriangles(g)-math.Ln2, true)
	check.Near(t, "growing alone nearly has them", logTriangles(without(mosaic.Polish)), logTriangles(g), 0.15)
	check.Near(t, "the correlation of two columns without factors", correlation(without(mosaic.Factors), 0, 1), 0, 0.1)
}

func TestMixingFindsWhatTilesCannotHold(t *testing.T) {
	// Two classes that avoid each other, in a graph that is one tile.
	g := testgraph.Joined(200, func(u, v int) bool {
		return (u+v)%2 == 1 && (u*u+3*v)%41 == 0 || (u+v)%2 == 0 && (u*u+3*v)%83 == 0
	})
	labels := graph.Labels{Classes: []string{"even", "odd"}}
	for v := range 200 {
		labels.Of = append(labels.Of, int32(v%2))
	}
	g = check.Must(g.WithLabels(labels))
	m, _ := check.Must(mosaic.Mosaic{MinGroup: 100}.Fit(t.Context(), g, random.Seed(1))).(*mosaic.Model)
	miss := func(m *mosaic.Model) float64 {
		h := check.Must(m.Sample(t.Context(), 200, random.Seed(1)))
		return math.Abs(check.Defined(stats.Homophily(h)) - check.Defined(stats.Homophily(g)))
	}
	if with, without := miss(m), miss(m.Without(mosaic.Mixing)); with > 0.02 || without < 0.06 {
		t.Errorf("homophily is off by %.3f with mixing and %.3f without", with, without)
	}
}

func column(g *graph.Graph, j int, keep func(v int) bool) (values []float64) {
	for v := range g.NumNodes() {
		if keep == nil || keep(v) {
			values = append(values, float64(g.Features().Row(v)[j]))
		}
	}
	return values
}

func correlation(g *graph.Graph, i, j int) float64 {
	return stat.Correlation(column(g, i, nil), column(g, j, nil), nil)
}

// With 3,000 nodes a correlation has a standard error under 0.02, and a class's mean one of 0.03 deviations.
func TestMixedFeaturesKeepTheirDistributionsAndRelations(t *testing.T) {
	g := mosaic.Mixed(mosaic.Towns(20, 1))
	h := generate(t, g, 0, 1)
	for j := range g.Features().Cols {
		was, is := slices.Sorted(slices.Values(column(g, j, nil))), slices.Sorted(slices.Values(column(h, j, nil)))
		name := fmt.Sprint("column ", j)
		check.Near(t, name+": Kolmogorov-Smirnov distance", stat.KolmogorovSmirnov(was, nil, is, nil), 0, 0.015)
		check.Equal(t, name+" stays in its range", is[0] >= was[0] && is[len(is)-1] <= was[len(was)-1], true)
		check.Near(t, name+": mean", stat.Mean(is, nil), stat.Mean(was, nil), 0.005+0.01*stat.StdDev(was, nil))
		for class := range 3 {
			mean := func(g *graph.Graph) float64 {
				return stat.Mean(column(g, j, func(v int) bool { return g.Label(v) == class }), nil)
			}
			check.Near(t, fmt.Sprint("its mean in class ", class), mean(h), mean(g), 0.15*stat.StdDev(was, nil))
		}
	}
	fractional := func(x float64) bool { return x != math.Round(x) }
	for _, j := range []int{3, 5, 6, 7} {
		check.Equal(t, "counts and bits are whole", slices.ContainsFunc(column(h, j, nil), fractional), false)
	}
	for _, pair := range [][2]int{{0, 1}, {0, 6}, {1, 6}, {1, 4}} {
		i, j := pair[0], pair[1]
		check.Near(t, fmt.Sprint("the correlation of ", pair), correlation(h, i, j), correlation(g, i, j), 0.12)
	}
	across := func(g *graph.Graph) float64 {
		x := graph.NewMatrix(g.NumNodes(), 1)
		for v := range x.Data {
			x.Data[v] = g.Features().Row(v)[0]
		}
		return check.Defined(check.Must(stats.FeatureCorrelation(t.Context(), check.Must(g.WithFeatures(x)))))
	}
	check.Equal(t, "neighbours are alike in the original", across(g) > 0.25, true)
	check.Near(t, "the correlation across edges, beyond what classes explain", across(h), across(g), 0.12)
}

func TestMissingAndRareLabels(t *testing.T) {
	g := mosaic.Towns(3, 1)
	labels := graph.Labels{
		Of: slices.Repeat([]int32{0, 2, graph.Unlabeled}, g.NumNodes()/3), Classes: []string{"a", "rare", "c"},
	}
	labels.Of[0], labels.Of[3] = 1, 1
	var notices check.Notices
	g = check.Must(g.WithLabels(labels))
	h, _, err := gen.Generate(progress.With(t.Context(), &notices), mosaic.Mosaic{}, g, 0, random.Seed(1))
	check.OK(t, err)
	check.Equal(t, "classes", h.Labels().Classes, []string{"a", "c"})
	check.Equal(t, "sizes", h.Labels().Sizes(), []int{178, 180})
	check.Says(t, notices.String(), "1 class of under 20 nodes")
}

func TestAnyGraphGivesASyntheticGraphOfAnySize(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		g, n := testgraph.Rich(rt), rapid.IntRange(1, 40).Draw(rt, "n")
		if g.NumNodes() == 0 {
			return
		}
		k := rapid.IntRange(0, 4).Draw(rt, "k")
		tooSmall := g.NumNodes() < cmp.Or(k, 20)
		_, err := mosaic.Mosaic{MinGroup: k}.Fit(t.Context(), testgraph.Own(g), random.Seed(1))
		check.Equal(rt, "the user's own graph is refused", err != nil, tooSmall)
		h, _, err := gen.Generate(t.Context(), mosaic.Mosaic{MinGroup: k}, g.WithPublic(true), n, random.Seed(1))
		check.OK(rt, err)
		check.Equal(rt, "nodes", h.NumNodes(), n)
		check.Equal(rt, "features", h.AlignedWith(g).Features().Cols, g.Features().Cols)
	})
}

func TestPlainShapesKeepTheirEdgesAndComponents(t *testing.T) {
	for name, joined := range map[string]func(u, v int) bool{
		"ring":        func(u, v int) bool { return v == u+1 || v-u == 299 },
		"tree":        func(u, v int) bool { return u == (v-1)/3 },
		"clique":      func(_, v int) bool { return v < 60 },
		"two cliques": func(u, v int) bool { return u/40 == v/40 && v < 80 },
		"triangles":   func(u, v int) bool { return u/3 == v/3 },
		"grid":        func(u, v int) bool { return v == u+1 && v%20 > 0 || v == u+20 },
	} {
		g := testgraph.Joined(300, joined)
		h := generate(t, g, 0, 1)
		check.Near(t, name+": edges, as a share", float64(h.NumEdges())/float64(g.NumEdges()), 1, 0.01)
		check.Equal(t, name+": components", len(stats.Components(h).Sizes), len(stats.Components(g).Sizes))
	}
}

func TestTheResultIsTheSameOnAnyCores(t *testing.T) {
	g := mosaic.Mixed(mosaic.Towns(5, 1))
	wide := graph.NewMatrix(g.NumNodes(), 70)
	for i := range wide.Data {
		wide.Data[i] = g.Features().Data[i*7%len(g.Features().Data)]
	}
	g = check.Must(g.WithFeatures(wide))
	check.SameOnAnyCores(t, "digest", func() string { return generate(t, g, 0, 1).Digest() })
}

func TestBadOptionsAreRefused(t *testing.T) {
	ctx, src := t.Context(), random.Seed(1)
	check.Fails(t, check.Err(mosaic.Mosaic{MinGroup: -3}.Fit(ctx, mosaic.Towns(1, 1), src)), "min_group", "-3")
	check.Fails(t, check.Err(mosaic.Sketch{Tiles: 2, Clustering: 1.5}.Sample(ctx, 10, src)), "clustering from 0 to 1")
}
