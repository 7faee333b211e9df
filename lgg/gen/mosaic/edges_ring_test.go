package mosaic

import (
	"math"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestAFenwickFindsWhatAListDoes(t *testing.T) {
	counts := []int{2, 0, 3, 1, 0, 0, 4}
	f := newFenwick(counts)
	f.add(2, -2)
	for item, bin := range []int{0, 0, 2, 3, 6, 6, 6, 6} {
		check.Equal(t, "the bin", f.find(item), bin)
	}
	check.Equal(t, "counts", []int{f.count(0), f.count(1), f.count(2), f.count(6)}, []int{2, 0, 1, 4})
	near := []int{f.near(4, 0, false), f.near(4, 0, true), f.near(4, 0.5, false), f.near(0, 0, true)}
	check.Equal(t, "round the circle", near, []int{6, 3, 0, 6})
}

func TestARingJoinsNoPairTwiceAndFillsItsDegreesAndTiles(t *testing.T) {
	m := drawn(t, Private{Epsilon: 50}, Towns(4, 1), noise.Seeded(random.Seed(1)))
	people := m.params.crowd(m.Size(), random.Seed(1).Rand())
	for _, r := range []ring{{}, {Heat: 5, Pull: 1}, {Teams: 9, Closure: 0.9, Strays: 0.02}, {Shortcuts: math.Inf(1)}} {
		edges := people.wire(t.Context(), r, people.teams(r, random.Seed(2)), random.Seed(3).Rand())
		g := check.Must(graph.New(m.Size(), edges))
		check.Equal(t, "distinct edges", g.NumEdges(), len(edges))
		check.Near(t, "the share that is placed", float64(len(edges))/float64(m.params.edges()), 1, 0.02)
		for v, degree := range people.degrees {
			check.Equal(t, "a degree is exceeded", g.Degree(v) > degree, false)
		}
		misplaced, wanted := 0, pairCounts(g, people.tile, len(people.edges))
		for s, row := range people.edges {
			for r, count := range row[:s+1] {
				misplaced += max(0, count/int(1+oneIf(r == s))-wanted[s*(s+1)/2+r])
			}
		}
		check.Near(t, "the share between other tiles", float64(misplaced)/float64(len(edges)), 0, 0.05)
	}
}

func TestWithoutLabelsAReleaseKeepsClusteringPathsAndComponents(t *testing.T) {
	const n = 1500
	rng := random.Seed(1).Rand()
	world := testgraph.Joined(n, func(u, v int) bool {
		gap := max(u-v, v-u)
		return gap <= 5 && rng.Float64() < 0.8 || rng.Float64() < 1.5/n
	})
	chance := testgraph.Joined(n, func(int, int) bool { return rng.Float64() < 8.0/n })
	islands := testgraph.Joined(n, func(u, v int) bool {
		return u/2 == v/2 && u < 400 || min(u, v) >= 400 && rng.Float64() < 6.0/n
	})
	figures := func(g *graph.Graph) []float64 {
		paths := check.Must(stats.ShortestPaths(t.Context(), g, stats.SampleNodes(g, 256, random.Seed(1))))
		return []float64{
			math.Log(float64(g.NumEdges())), math.Log(check.Defined(paths.MeanLength())),
			3 * check.Defined(check.Must(stats.CountTriangles(t.Context(), g)).AverageClustering()),
			float64(linkedComponents(g)) / 400,
		}
	}
	for _, g := range []*graph.Graph{world, chance, islands} {
		m := drawn(t, Private{Epsilon: 8}, g, noise.Seeded(random.Seed(1)))
		h := check.Must(m.Sample(t.Context(), n, random.Seed(1)))
		check.Near(t, "edges, mean path, clustering and components", figures(h), figures(g), 0.15)
		check.Near(t, "the degrees' KL", check.Defined(stats.DegreeKL(g, h)), 0, 0.2)
	}
}

func TestDamageToARingIsNamedOrHarmless(t *testing.T) {
	o := Private{Epsilon: 4}
	_, path := saved(t, o, Towns(2, 1).Skeleton())
	text := string(check.Must(os.ReadFile(path)))
	check.Says(t, text, `"version": 4`)
	for _, damage := range [][3]string{
		{`"nodes_by_degree": "[^"]*"`, `"nodes_by_degree": "3:20"`, "must add up"},
		{`"heat": [^,]+`, `"heat": -1`, "negative"},
		{`"closure": [^,]+`, `"closure": 2`, "share above 1"},
		{`"pull": [^,]+`, `"pull": 99`, "from -10 to 10"},
	} {
		check.OK(t, os.WriteFile(path, []byte(regexp.MustCompile(damage[0]).ReplaceAllString(text, damage[1])), 0o600))
		check.Fails(t, check.Err(o.Load(t.Context(), path)), path, damage[2])
	}
	for _, spot := range regexp.MustCompile(`": -?\d[\d.e+-]*`).FindAllStringIndex(text, -1) {
		for _, number := range []string{"0", "1", "-9", "1e300"} {
			changed := slices.Concat([]byte(text[:spot[0]+3]), []byte(number), []byte(text[spot[1]:]))
			check.OK(t, os.WriteFile(path, changed, 0o600))
			if m, err := o.Load(t.Context(), path); err == nil {
				check.Equal(t, "nodes", check.Must(m.Sample(t.Context(), 30, random.Seed(1))).NumNodes(), 30)
			}
		}
	}
}
