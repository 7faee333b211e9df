package modelfile_test

// The files in testdata stand for those that users have saved, in version 1 of each
// format. They are never written again: a change that fails here would break such files.
//
// All were fitted to one toy graph of 90 nodes and 120 edges: a ring of 20 diamonds (four
// nodes with five edges), and 10 isolated nodes. Half of each are of the class north,
// and the rest south. The features are about -1 and 0 in the north, about 1 and 1 in the
// south, then 7, and then a rare bit. The table has a town, hill or port, that goes with
// the class; a score, 20 to 30 or 40 to 50, that a fifth lack; and two dates in order.

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/cgt"
	"github.com/lgg-go/lggbench/lgg/gen/condense"
	"github.com/lgg-go/lggbench/lgg/gen/deepgmg"
	"github.com/lgg-go/lggbench/lgg/gen/graphmaker"
	"github.com/lgg-go/lggbench/lgg/gen/graphrnn"
	"github.com/lgg-go/lggbench/lgg/gen/graphvae"
	"github.com/lgg-go/lggbench/lgg/gen/ile"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestMain(m *testing.M) { testxla.Main(m) }

func fixture(name string) string { return filepath.Join("testdata", name+".json") }

// savesAgain checks that reading a fixture has lost none of it.
func savesAgain(t *testing.T, name string, save func(path string) error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "again.json")
	check.OK(t, save(path))
	check.Equal(t, "the file, saved again", string(check.Must(os.ReadFile(path))),
		string(check.Must(os.ReadFile(fixture(name)))))
}

// sample draws n nodes from a generator's fixture.
func sample(t *testing.T, generator gen.Loader, n int) *graph.Graph {
	t.Helper()
	model, err := generator.Load(t.Context(), fixture(generator.Name()))
	check.OK(t, err)
	savesAgain(t, generator.Name(), model.(gen.Saver).Save)
	g, err := model.Sample(t.Context(), n, random.Seed(1))
	check.OK(t, err)
	check.Equal(t, "method, nodes and classes", []any{g.Origin().Method, g.NumNodes(), g.Labels().Classes},
		[]any{generator.Name(), n, []string{"north", "south"}})
	return g
}

// classMeans returns the mean features of the north and of the south.
func classMeans(g *graph.Graph) [][]float64 {
	x := g.Features()
	sizes := g.Labels().Sizes()
	means := [][]float64{make([]float64, x.Cols), make([]float64, x.Cols)}
	for v, class := range g.Labels().Of {
		for j, value := range x.Row(v) {
			means[class][j] += float64(value) / float64(sizes[class])
		}
	}
	return means
}

func homophily(g *graph.Graph) float64 {
	return check.Defined(stats.Homophily(g))
}

var toyMeans = [][]float64{{-1, 0, 7, 0}, {1, 1, 7, 0}}

func triangles(t *testing.T, g *graph.Graph) float64 {
	t.Helper()
	return float64(check.Must(stats.CountTriangles(t.Context(), g)).Total())
}

// checkTable checks the table of a sample of 900 nodes, of which about so many live in their class's town.
func checkTable(t *testing.T, g *graph.Graph, atHome float64) {
	t.Helper()
	nodes := g.Table()
	check.Equal(t, "columns", nodes.Names(), []string{
		"id", "side", "split", "town", "joined", "left", "score", "member",
	})
	column := func(name string) table.Column { return check.Must(nodes.Column(name)) }
	side, town, member := column("side"), column("town"), column("member")
	joined, left, score := column("joined"), column("left"), column("score")
	missing, typical := 0, 0.0
	for v := range g.NumNodes() {
		x, known := score.Number(v)
		badScore := known && (x < 20 || x > 50)
		badSide := side.Cell(v) != g.Labels().Classes[g.Label(v)]
		badDates := !strings.HasPrefix(joined.Cell(v), "2020-01-") || joined.Cell(v) > left.Cell(v)
		if badScore || badSide || badDates || !slices.Contains([]string{"yes", "no"}, member.Cell(v)) {
			t.Fatalf("node %d has the side %s, the dates %s and %s, the score %v and the answer %s", v, side.Cell(v),
				joined.Cell(v), left.Cell(v), x, member.Cell(v))
		}
		if !known {
			missing++
		}
		if town.Cell(v) == []string{"hill", "port"}[g.Label(v)] {
			typical++
		}
	}
	check.Equal(t, "missing scores and training nodes", []int{missing, len(g.Labeled(graph.Train))}, []int{180, 600})
	check.Near(t, "nodes in their class's town", typical, atHome, 50)
}

func TestSavedMosaicsDrawTheToy(t *testing.T) {
	plain, private := sample(t, mosaic.Mosaic{}, 900), sample(t, mosaic.Private{}, 900)
	for _, g := range []*graph.Graph{plain, private} {
		check.Near(t, "edges", float64(g.NumEdges()), 1200, 20)
		check.Near(t, "triangles", triangles(t, g), 400, 100)
		check.Near(t, "homophily", homophily(g), 0.98, 0.05)
		check.Near(t, "features", classMeans(g), toyMeans, 0.2)
	}
	checkTable(t, plain, 900)
	check.Equal(t, "guarantee", plain.Origin().Guarantee, gen.NoGuarantee)
	check.Says(t, private.Origin().Guarantee, "NOT PRIVATE", "ε = 20")
}

func TestASavedCGTDrawsTreesWithTheirRootsFeatures(t *testing.T) {
	g := sample(t, cgt.CGT{}, 700)
	check.Equal(t, "edges in 100 trees of 7 nodes", g.NumEdges(), 600)
	means := classMeans(g)
	// A tenth are null.
	check.Near(t, "the features that tell the class", [][]float64{means[0][:2], means[1][:2]},
		[][]float64{{-0.9, 0}, {0.9, 0.9}}, 0.15)
}

func TestSavedGraphMakersKeepTheClassesApart(t *testing.T) {
	for _, generator := range []gen.Loader{graphmaker.GraphMaker{}, graphmaker.Sparse{}} { // Sync and async.
		g := sample(t, generator, 900)
		check.Near(t, "edges", float64(g.NumEdges()), 1200, 150)
		check.Near(t, "homophily", homophily(g), 0.98, 0.05)
		check.Near(t, "features", classMeans(g), toyMeans, 0.15)
	}
}

// At its own size, a condensed graph's features and weights are not random.
func TestSavedCondensersGiveTheirGraphs(t *testing.T) {
	for generator, want := range map[gen.Loader]struct {
		edges              int
		lightest, heaviest float64
		means              [][]float64
	}{
		// Sparsified.
		condense.GCond{}: {11, 1, 1, [][]float64{{-1.205, -0.250, 6.954, 0.004}, {0.962, 0.751, 7.047, -0.008}}},
		condense.SimGC{}: {28, 0.367, 0.801, [][]float64{
			{-0.899, 0.341, 7.113, 0.116}, {0.859, 1.101, 7.001, -0.055},
		}},
		condense.SparseGCond{}: {16, 0.235, 0.617, [][]float64{
			{-1.202, -0.241, 7.016, 0.034}, {1.101, 0.758, 6.987, -0.029},
		}},
		condense.SparseSimGC{}: {15, 0.467, 0.883, [][]float64{
			{-0.970, 0.198, 7.055, 0.096}, {1.009, 1.161, 7.058, -0.017},
		}},
	} {
		g := sample(t, generator, 8)
		var weights []float64
		for _, weight := range g.Edges() {
			weights = append(weights, weight)
		}
		check.Equal(t, "edges of "+generator.Name(), len(weights), want.edges)
		check.Near(t, "weights of "+generator.Name(), []float64{slices.Min(weights), slices.Max(weights)},
			[]float64{want.lightest, want.heaviest}, 0.002)
		check.Near(t, "features of "+generator.Name(), classMeans(g), want.means, 0.002)
	}
}

func TestSavedPatchedModelsDrawTheToy(t *testing.T) {
	for _, generator := range []gen.Loader{graphrnn.Patches{}, deepgmg.Patches{}, graphvae.Patches{}, ile.Patches{}} {
		t.Run(generator.Name(), func(t *testing.T) {
			g := sample(t, generator, 900)
			share, _ := patch.ShareOf(g)
			check.Near(t, "share of the edges inside patches", share.Fraction(), 5.0/6, 0.01)
			check.Near(t, "edges", float64(g.NumEdges()), 1200, 100)
			check.Near(t, "triangles", triangles(t, g), 400, 150)
			check.Near(t, "features", classMeans(g), toyMeans, 0.1)
			checkTable(t, g, 800) // Neighbours should share a town too, and here they need not share a class.
		})
	}
}

// These are the networks of the patched models. Chance gives a diamond 6·(5/6)⁵·(1/6) of the time.
func TestSavedNetworksDrawDiamonds(t *testing.T) {
	for learner, want := range map[patch.Learner]float64{
		patch.ErdosRenyi{}: 0.4, graphrnn.GraphRNN{}: 0.7, deepgmg.DeepGMG{}: 1, graphvae.GraphVAE{}: 0.95,
		ile.ILE{}: 0.95,
	} {
		network, err := patch.LoadNetwork(fixture(learner.Name()), learner)
		check.OK(t, err)
		savesAgain(t, learner.Name(), func(path string) error { return patch.SaveNetwork(path, learner, network) })
		graphs := check.Must(network.Draw(t.Context(), 200, random.Seed(1)))
		diamonds := slices.DeleteFunc(graphs, func(g *graph.Graph) bool {
			return g.NumNodes() != 4 || g.NumEdges() != 5
		})
		check.Near(t, "share of diamonds from "+learner.Name(), float64(len(diamonds))/200, want, 0.15)
		check.Fails(t, check.Err(network.Draw(t.Context(), -1, random.Seed(1))), "count")
	}
}
