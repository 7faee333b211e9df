package mosaic

import (
	"math"
	"os"
	"regexp"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func sampled(t *testing.T, c *parameters, n int) (*graph.Graph, membership) {
	t.Helper()
	g, at, err := (&Model{params: *c}).sampleNodes(t.Context(), n, random.Seed(2))
	check.OK(t, err)
	return g, at
}

func valuesOf(g *graph.Graph, j int) (values []float64) {
	for v := range g.NumNodes() {
		values = append(values, float64(g.Features().Row(v)[j]))
	}
	return values
}

// categorical has a real column, a flag, and one-hot groups at 2 to 6 and 10 to 209. The first has a rare
// level, and all levels of the second are rare. Columns 7 to 9 are no group, since some nodes have none of them.
func categorical() *graph.Graph {
	g := Towns(10, 1)
	x, rng := graph.NewMatrix(g.NumNodes(), 210), random.Seed(1).Rand()
	for v := range x.Rows {
		row, z := x.Row(v), rng.NormFloat64()
		level := int(min(max(0, z+float64(g.Label(v))+rng.NormFloat64()/2), 3))
		if v%200 == 0 {
			level = 4
		}
		row[0], row[1], row[2+level], row[10+v%200] = float32(z), float32(oneIf(level > 1 && v%3 == 0)), 1, 1
		if other := rng.IntN(4); other < 3 {
			row[7+other] = 1
		}
	}
	return check.Must(g.WithFeatures(x))
}

// A share of a correlation has a standard error of 0.06 here, and a rate is all but exact.
func TestOneHotGroupsStayOneHot(t *testing.T) {
	g := categorical()
	c := fitted(t, Mosaic{}, g)
	check.Equal(t, "groups", c.Features.OneHots, []oneHot{{2, 5}, {10, 200}})
	for _, n := range []int{1, 40, g.NumNodes()} {
		h, _ := sampled(t, c, n)
		for v := range n {
			ones := func(lo, hi int) float64 { return dot(h.Features().Row(v)[lo:hi], h.Features().Row(v)[lo:hi]) }
			if ones(2, 7) != 1 || ones(10, 210) != 1 {
				t.Fatalf("node %d of %d has %v", v, n, h.Features().Row(v))
			}
		}
	}
	h, _ := sampled(t, c, g.NumNodes())
	for j := 1; j < 210; j++ {
		check.Near(t, "a level's rate", stat.Mean(valuesOf(h, j), nil), stat.Mean(valuesOf(g, j), nil), 0.02)
	}
	for _, j := range []int{2, 5} {
		withReal := func(g *graph.Graph) float64 { return stat.Correlation(valuesOf(g, 0), valuesOf(g, j), nil) }
		check.Near(t, "the share kept of its correlation with column 0", withReal(h)/withReal(g), 0.8, 0.35)
	}
}

func TestSparseWordsAreNoOneHotGroup(t *testing.T) {
	x, rng := graph.NewMatrix(2000, 500), random.Seed(1).Rand()
	for i := range x.Data {
		x.Data[i] = float32(oneIf(rng.Float64() < 0.005))
	}
	check.Equal(t, "groups", len(findOneHots(t.Context(), x)), 0)
}

// worded gives each of 12 towns ten words, which a third of its nodes use, and 1% of the others.
func worded() *graph.Graph {
	g := Towns(12, 1)
	x, rng := graph.NewMatrix(g.NumNodes(), 120), random.Seed(1).Rand()
	for i := range x.Data {
		own := i/x.Cols/150 == i%x.Cols/10
		x.Data[i] = float32(oneIf(rng.Float64() < 0.01+0.32*float64(oneIf(own))))
	}
	return check.Must(g.WithFeatures(x))
}

func TestATilesWordsKeepTheirRates(t *testing.T) {
	g := worded()
	c := fitted(t, Mosaic{}, g)
	h, at := sampled(t, c, g.NumNodes())
	rates, stored := meansBy(h.Features(), at.tile, len(c.Tiles)), 0
	var misses []float64
	for j, column := range c.Features.Columns {
		for _, e := range column.Tiles {
			stored++
			ones := float64(e.Count) / perMille * float64(c.Tiles[e.Key].Kinds.Total())
			check.Equal(t, "a rate stands for four ones or more", ones > 3.9, true)
			misses = append(misses, math.Abs(float64(rates.Row(e.Key)[j])-float64(e.Count)/perMille))
		}
	}
	check.Equal(t, "most words have a tile", stored > 120, true)
	check.Near(t, "the mean miss, where chance would give 0.08", stat.Mean(misses, nil), 0, 0.02)
}

func TestDenoisingPoolsLikeKindsAndKeepsALoneContrast(t *testing.T) {
	const size, columns = 100, 400
	truth := func(kind, j int) float64 { // The kinds lie on a line, except in the first column.
		if j == 0 {
			return 1.2 * float64(oneIf(kind == 0))
		}
		return 0.2 * float64(kind/2*(j%3-1))
	}
	y, kinds, rng := graph.NewMatrix(8*size, columns), make([]int32, 8*size), random.Seed(1).Rand()
	for v := range kinds {
		kinds[v] = int32(v / size)
		for j := range columns {
			y.Row(v)[j] = float32(truth(v/size, j) + rng.NormFloat64())
		}
	}
	squaredError := func(means graph.Matrix) (sum float64) {
		for i, mean := range means.Data {
			sum += math.Pow(float64(mean)-truth(i/columns, i%columns), 2)
		}
		return sum
	}
	exact := meansBy(y, kinds, 8)
	kept := standardize(y).denoised(exact, sizesOf(kinds, 8))
	// A mean and one contrast are 2 of 8 numbers, and so have a quarter of the error.
	check.Near(t, "the error, as a share", squaredError(kept)/squaredError(exact), 0.25, 0.1)
	check.Near(t, "the lone contrast", float64(kept.Row(0)[0]-kept.Row(1)[0]), 1, 0.45)
}

// mostlyHidden returns g with only every fourth label.
func mostlyHidden(g *graph.Graph) *graph.Graph {
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: g.Labels().Classes}
	for v := range labels.Of {
		if v%4 > 0 {
			labels.Of[v] = graph.Unlabeled
		}
	}
	return check.Must(g.WithLabels(labels))
}

func TestNodesWithoutALabelResembleTheClassesAroundThem(t *testing.T) {
	g := mostlyHidden(Mixed(Towns(20, 1)))
	c := fitted(t, Mosaic{}, g)
	h, at := sampled(t, c, g.NumNodes())
	check.Equal(t, "kinds, and the least has min_group nodes",
		[]any{len(c.Kinds), slices.Min(sizesOf(at.kind, len(c.Kinds))) >= 20}, []any{6, true})
	check.Equal(t, "labels", h.Labels().Sizes(), g.Labels().Sizes())
	check.Near(t, "homophily", check.Defined(stats.Homophily(h)), check.Defined(stats.Homophily(g)), 0.01)
	slope := func(g *graph.Graph) float64 { // Of a column of unlabelled nodes, in their neighbours' classes.
		var classes, values []float64
		for v := range g.NumNodes() {
			for _, u := range g.Neighbors(v) {
				if g.Label(v) != graph.Unlabeled && g.Label(int(u)) == graph.Unlabeled {
					classes = append(classes, float64(g.Label(v)))
					values = append(values, float64(g.Features().Row(int(u))[5]))
				}
			}
		}
		_, slope := stat.LinearRegression(classes, values, nil, false)
		return slope
	}
	check.Near(t, "the slope, of about 0.23 ± 0.015", slope(h), slope(g), 0.05)
}

func TestGuessesLearnThatNeighborsDiffer(t *testing.T) {
	var edges []graph.Edge
	kinds, rng := make([]int32, 600), random.Seed(1).Rand()
	for v := range int32(600) {
		for range 4 {
			edges = append(edges, graph.Edge{U: v, V: 2*rng.Int32N(300) + 1 - v%2})
		}
		kinds[v] = max(v%2, 2*oneIf(v >= 300))
	}
	g := check.Must(check.Must(graph.New(600, edges)).WithFeatures(graph.NewMatrix(600, 1)))
	wrong := 0
	for v, class := range guessClasses(t.Context(), g, kinds, 2, random.Seed(1)) {
		wrong += int(oneIf(int(class) != v%2))
	}
	check.Near(t, "wrong guesses of 300", float64(wrong), 0, 15)
}

func TestGuessesTileRatesAndOneHotsAreSavedAndChecked(t *testing.T) {
	for _, c := range []struct {
		g                  *graph.Graph
		part, damage, says string
	}{
		{categorical(), `"levels": 5`, `"levels": 9`, "one-hot group 1"},
		{categorical(), `"first": 2`, `"first": 0`, "one-hot group 0"},
		{worded(), `"per_mille_by_tile": "[^"]*"`, `"per_mille_by_tile": "999:5"`, "a tile that the model lacks"},
		{mostlyHidden(Mixed(Towns(3, 1))), `"guessed": true`, `"guessed": false`, "6 kinds for 3 classes"},
	} {
		model, path := saved(t, Mosaic{}, c.g)
		text := string(check.Must(os.ReadFile(path)))
		check.Says(t, text, `"version": 4`)
		loaded := check.Must(Mosaic{}.Load(t.Context(), path))
		was := check.Must(model.Sample(t.Context(), 99, random.Seed(1)))
		is := check.Must(loaded.Sample(t.Context(), 99, random.Seed(1)))
		check.Equal(t, "digest", is.Digest(), was.Digest())
		check.OK(t, os.WriteFile(path, []byte(regexp.MustCompile(c.part).ReplaceAllString(text, c.damage)), 0o600))
		check.Fails(t, check.Err(Mosaic{}.Load(t.Context(), path)), c.says)
	}
}
