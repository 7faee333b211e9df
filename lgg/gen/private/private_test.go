package private_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func simulate(t *testing.T, generator gen.Generator, g *graph.Graph) *graph.Graph {
	t.Helper()
	synthetic, _, err := gen.Generate(t.Context(), generator, g, 0, random.Seed(1))
	check.OK(t, err)
	return synthetic
}

// sources returns the original's node for each of a synthetic graph that kept its ids.
func sources(g, synthetic *graph.Graph) []int { return check.Must(g.Nodes(synthetic.IDs()...)) }

// survivors counts a synthetic graph's real and false edges.
func survivors(g, synthetic *graph.Graph) (kept, added float64) {
	from := sources(g, synthetic)
	for e := range synthetic.Edges() {
		if g.HasEdge(from[e.U], from[e.V]) {
			kept++
		}
	}
	return kept, float64(synthetic.NumEdges()) - kept
}

// binomial fails a right count once in a million.
func binomial(t *testing.T, what string, got float64, trials int, p float64) {
	t.Helper()
	check.Near(t, what, got, float64(trials)*p, 4.9*math.Sqrt(float64(trials)*p*(1-p))+1)
}

func TestNodeEdgeDPFlipsAtItsRates(t *testing.T) {
	g := testgraph.Planted(1500, 1)
	apart := 1500*1499/2 - g.NumEdges()
	p := 1 / (1 + math.E)
	tight := 1 / (1 + math.E*math.E)
	for m, chances := range map[private.NodeEdgeDP][2]float64{
		{Epsilon: 2, KeepIDs: true}: {1 - p*p, 2*p - p*p}, {Epsilon: 2, Tight: true, KeepIDs: true}: {1 - tight, tight},
	} {
		synthetic := simulate(t, m, g)
		kept, added := survivors(g, synthetic)
		binomial(t, "real edges", kept, g.NumEdges(), chances[0])
		binomial(t, "false edges", added, apart, chances[1])
		check.Near(t, "the flips foretold", m.Flips(1500), chances[1]*1500*1499/2, 1e-6)
	}
}

func TestNodeEdgeDPAddsItsNoiseToLabelsAndFeatures(t *testing.T) {
	g := testgraph.Planted(1500, 1)
	synthetic := simulate(t,
		private.NodeEdgeDP{Epsilon: 30, LabelEpsilon: 1, FeatureEpsilon: 400, Norm: 100, KeepIDs: true}, g)
	same, gaps := 0.0, []float64{}
	for w, v := range sources(g, synthetic) {
		if synthetic.Label(w) == g.Label(v) {
			same++
		}
		for j, x := range g.Features().Row(v) {
			gaps = append(gaps, math.Abs(float64(synthetic.Features().Row(w)[j]-x)))
		}
	}
	binomial(t, "labels kept", same, 1500, math.E/(math.E+3))
	check.Near(t, "the scale of the noise", stat.Mean(gaps, nil), 2*100.0/400, 4.9*0.5/math.Sqrt(12000))
	copied := simulate(t, private.NodeEdgeDP{Epsilon: 30, CopyFeatures: true, CopyLabels: true, KeepIDs: true}, g)
	check.Equal(t, "a copied row", copied.Features().Row(0), g.Features().Row(sources(g, copied)[0]))
	check.Says(t, copied.Origin().Guarantee, "NOT PRIVATE", "unprotected: the labels, the features and the ids",
		"not node DP")
}

func TestAStreamIsTheSampleInAscendingOrder(t *testing.T) {
	g := testgraph.Planted(1200, 1)
	src := random.Seed(1)
	fit := gen.Job{Generator: private.NodeEdgeDP{Epsilon: 3}, Original: g, FitOnly: true}
	sample := gen.Job{Model: check.Must(gen.Run(t.Context(), fit, src)).Model, Nodes: 1200}
	var streamed, held []graph.Edge
	stream := sample
	stream.Emit = func(edges []graph.Edge) error {
		streamed = append(streamed, edges...)
		return nil
	}
	check.Must(gen.Run(t.Context(), stream, src))
	for e := range check.Must(gen.Run(t.Context(), sample, random.Seed(2))).Graph.Edges() {
		held = append(held, e)
	}
	check.Equal(t, "the same edges, whatever the sample's seed", slices.Equal(streamed, held), true)
}

func TestTopMKeepsAboutAsManyEdgesAndHalfTheRealOnesAtItsTurningPoint(t *testing.T) {
	g := testgraph.Planted(1500, 1)
	m := float64(g.NumEdges())
	synthetic := simulate(t, private.TopM{Epsilon: math.Log(1500*1499/2/m-1) / 0.9, KeepIDs: true}, g)
	kept, added := survivors(g, synthetic)
	binomial(t, "real edges", kept, g.NumEdges(), 0.5)
	check.Near(t, "all edges", kept+added, m, 5*math.Sqrt(m))
	check.Says(t, synthetic.Origin().Guarantee, "unprotected: the labels, the features and the ids")
}

func TestLabelsAndFeaturesOfEdgePrivateGraphsDoNotDependOnTheEdges(t *testing.T) {
	g := testgraph.Planted(200, 1)
	for _, m := range []gen.Generator{private.TopM{Epsilon: 1}, private.NodeEdgeDP{Epsilon: 1}} {
		a, b := simulate(t, m, g), simulate(t, m, testgraph.WithShuffledNodes(g))
		check.Equal(t, m.Name(), []any{a.Labels(), a.Features(), a.Split()}, []any{b.Labels(), b.Features(), b.Split()})
	}
}

func TestPrivGraphKeepsCommunitiesWhenItCanAffordThem(t *testing.T) {
	rng := random.Seed(1).Rand()
	g := testgraph.Joined(600, func(u, v int) bool {
		return rng.Float64() < map[bool]float64{true: 0.3, false: 0.002}[u%4 == v%4]
	})
	modularity := func(epsilon float64) float64 {
		synthetic := simulate(t, private.PrivGraph{Epsilon: epsilon, KeepIDs: true}, g)
		truth := stats.Partition{Sizes: make([]int, 4)}
		for _, v := range sources(g, synthetic) {
			truth.Of = append(truth.Of, int32(v%4))
		}
		check.Near(t, "edges", float64(synthetic.NumEdges())/float64(g.NumEdges()), 1, 0.15)
		return check.Defined(stats.Modularity(synthetic, truth))
	}
	if rich, poor := modularity(30), modularity(0.3); rich < 0.15 || poor > 0.05 { // By chance it is within 0.02 of 0.
		t.Errorf("the true communities have a modularity of %.2f at ε = 30, and %.2f at ε = 0.3", rich, poor)
	}
}

func TestEveryRowOfKAnonymityIsTheMeanOfKNodes(t *testing.T) {
	g := testgraph.Planted(900, 1)
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: append(g.Labels().Classes, "rare")}
	labels.Of[0], labels.Of[1], labels.Of[2] = 3, 3, graph.Unlabeled
	g = check.Must(g.WithLabels(labels))
	for _, k := range []int{3, 5, 100, 400, 900} {
		synthetic := simulate(t, private.KAnonymity{K: k}, g)
		times := map[string]int{}
		for v := range synthetic.NumNodes() {
			times[fmt.Sprint(synthetic.Label(v), synthetic.Features().Row(v))]++
		}
		counts := slices.Sorted(maps.Values(times))
		check.Equal(t, "groups of k to 2k − 1", counts[0] >= k && counts[len(counts)-1] < 2*k, true)
		check.Equal(t, "the rare class is named", slices.Contains(synthetic.Labels().Classes, "rare"), false)
		got, _ := synthetic.Features().AllMoments()
		want, _ := g.Features().AllMoments()
		check.Near(t, "mean features", got, want, 1e-5)
		check.Near(t, "edges", float64(synthetic.NumEdges()), float64(g.NumEdges()),
			float64(k)+0.01*float64(g.NumEdges()))
		if k <= 100 {
			check.Near(t, "homophily", check.Defined(stats.Homophily(synthetic)), check.Defined(stats.Homophily(g)),
				0.05)
		}
	}
	check.Fails(t, check.Err(private.KAnonymity{K: 901}.Fit(t.Context(), g, random.Seed(1))), "too few for one group")
}

func TestTheBlockModelKeepsSizesHomophilyAndClassMeans(t *testing.T) {
	g := testgraph.Planted(3000, 1)
	synthetic := simulate(t, private.DPBlock{Epsilon: 4}, g)
	check.Equal(t, "the size is noisy", synthetic.NumNodes() != 3000, true)
	check.Near(t, "nodes, edges and homophily over the original's", []float64{
		float64(synthetic.NumNodes()) / 3000, float64(synthetic.NumEdges()) / float64(g.NumEdges()),
		check.Defined(stats.Homophily(synthetic)) / check.Defined(stats.Homophily(g)),
	}, []float64{1, 1, 1}, 0.15)
	for class := range 3 {
		var members []int32
		for v := range synthetic.NumNodes() {
			if synthetic.Label(v) == class {
				members = append(members, int32(v))
			}
		}
		mean, deviation, want := make([]float32, 8), make([]float32, 8), make([]float32, 8)
		synthetic.Features().Moments(members, mean, deviation)
		want[class] = 0.6
		check.Near(t, "class mean", mean, want, 0.12)
	}
}

func TestTinyEpsilonAndTinyGraphsGiveGraphsOrReasons(t *testing.T) {
	for _, g := range append(testgraph.Ladder()[1:], testgraph.Planted(40, 1)) {
		for _, epsilon := range []float64{0.01, 1, 1e6} {
			for _, m := range []private.Mechanism{
				private.NodeEdgeDP{Epsilon: epsilon}, private.TopM{Epsilon: epsilon},
				private.PrivGraph{Epsilon: epsilon}, private.DPBlock{Epsilon: epsilon},
			} {
				check.Equal(t, m.Name()+" on "+g.Name()+" has nodes", simulate(t, m, g).NumNodes() > 0, true)
			}
		}
	}
}

func TestBadOptionsAreRefusedWithNothingSpent(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	ledger := check.Must(dp.OpenLedger(t.Context(), "test", dp.Guarantee{Unit: dp.Edge, Epsilon: 9, Delta: 0.1}))
	g := testgraph.Parse("a-b")
	for cause, m := range map[string]private.Mechanism{
		"no default": private.TopM{}, "rank must": private.TopM{Epsilon: 1, Rank: -1},
		"not NaN": private.PrivGraph{Epsilon: math.NaN()}, "not -1": private.NodeEdgeDP{Epsilon: 1, LabelEpsilon: -1},
		"δ must": private.DPBlock{Epsilon: 1, Delta: 1}, "norm must": private.DPBlock{Epsilon: 1, Norm: -2},
		"theta must": private.DPBlock{Epsilon: 1, Theta: -1},
	} {
		_, err := releaseGraph(t.Context(), m, g, 0, dp.Terms{Ledger: ledger})
		check.Fails(t, err, cause)
	}
	_, err := releaseGraph(t.Context(), private.NodeEdgeDP{Epsilon: 1}, check.Must(graph.New(3_000_000, nil)), 0,
		dp.Terms{Ledger: ledger})
	check.Fails(t, err, "not enough memory", "needs about")
	_, err = releaseGraph(t.Context(), private.NodeEdgeDP{Epsilon: 1}, check.Must(graph.New(3000, nil)),
		30_000_000, dp.Terms{Ledger: ledger})
	check.Fails(t, err, "not enough memory")
	check.Equal(t, "releases", len(check.Must(ledger.Statement()).Releases), 0)
}

func TestFeaturesFromANodeTableGetNoFalsePromise(t *testing.T) {
	folder := t.TempDir()
	check.OK(t, os.WriteFile(filepath.Join(folder, "edges.csv"), []byte("source,target\na,b\n"), 0o666))
	check.OK(t, os.WriteFile(filepath.Join(folder, "nodes.csv"), []byte("id,wage\na,1.5\nb,900.5\nc,2.5\n"), 0o666))
	g := check.Must(graphio.Read(t.Context(), folder, graphio.Options{}))
	check.Equal(t, "features of the original, and of each synthetic graph", []int{
		g.Features().Cols, simulate(t, private.DPBlock{Epsilon: 1}, g).Features().Cols,
		simulate(t, private.NodeEdgeDP{Epsilon: 1}, g).Features().Cols,
	}, []int{1, 0, 0})
}
