package private

// The laws and constructions of the published baselines, each against brute force or a known answer.

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// noiseless returns a budget so large that its noise is 0.
func noiseless() *dp.Budget { return edgeBudget(dp.MaxEpsilon, noise.Seeded(random.Seed(1))) }

func generated(t *testing.T, generator gen.Generator, g *graph.Graph) *graph.Graph {
	t.Helper()
	return check.Must(gen.Run(t.Context(), gen.Job{Generator: generator, Original: g}, random.Seed(1))).Graph
}

func degreesOf(g *graph.Graph) (degrees []int) {
	for v := range g.NumNodes() {
		degrees = append(degrees, g.Degree(v))
	}
	return degrees
}

func TestHavelHakimiRealisesTheDegreesOfAnyGraphAndExceedsNoOthers(t *testing.T) {
	check.Property(t, func(r *rapid.T) {
		g := testgraph.Bare(r, 30)
		n := g.NumNodes()
		check.Equal(r, "degrees", degreesOf(check.Must(graph.New(n, havelHakimi(degreesOf(g))))), degreesOf(g))
		wanted := rapid.SliceOfN(rapid.IntRange(0, max(0, n-1)), n, n).Draw(r, "any degrees")
		edges := havelHakimi(wanted)
		h := check.Must(graph.New(n, edges))
		check.Equal(r, "distinct edges", h.NumEdges(), len(edges))
		for v, degree := range wanted {
			check.Equal(r, "within its degree", h.Degree(v) <= degree, true)
		}
	})
}

func TestWithoutNoiseDPdKKeepsItsDistribution(t *testing.T) {
	g := testgraph.Planted(1000, 1)
	one := generated(t, DPdK{Epsilon: dp.MaxEpsilon}, g)
	check.Equal(t, "the degrees for d = 1", stats.DegreeCounts(one), stats.DegreeCounts(g))
	check.Equal(t, "the nodes are in order of degree", slices.IsSorted(degreesOf(one)), false)

	stars := testgraph.Joined(900, func(u, v int) bool { return u/9 == v/9 && min(u, v)%9 < 1+u/9%3 })
	two := generated(t, DPdK{Epsilon: dp.MaxEpsilon, D: 2}, stars)
	gap := 0
	for i, count := range jointDegrees(two, 8) {
		gap += max(0, jointDegrees(stars, 8)[i]-count)
	}
	check.Near(t, "the share of edges out of their cells for d = 2", float64(gap)/float64(stars.NumEdges()), 0, 0.05)
	check.Equal(t, "the cells of a path", jointDegrees(testgraph.Parse("a-b-c-d e-f"), 2), []int{1, 2, 1})
}

func TestARepairedTableFitsItsNodesAndEdgesAndLosesNoMoreThanItMust(t *testing.T) {
	rng := random.Seed(1).Rand()
	counts := slices.Repeat([]int{1}, num.Pairs(41))
	edgesLeft := func(n, m int) int { return num.Sum(newJointTable(counts, 40, rng).repaired(n, m).stubs(0)) / 2 }
	check.Equal(t, "with room for all", edgesLeft(1000, 820), 820)
	check.Near(t, "with room for half the edges", float64(edgesLeft(1000, 410)), 400, 10)
	check.Equal(t, "with one node", edgesLeft(1, 820) <= 1, true)
}

func TestTheKroneckerMomentsAreThoseOfItsMatrix(t *testing.T) {
	const power, n = 3, 8
	initiator := gen.Initiator{A: 0.9, B: 0.55, D: 0.3}
	p := func(u, v int) float64 {
		if u == v {
			return 0
		}
		both, one := float64(bits.OnesCount(uint(u&v))), float64(bits.OnesCount(uint(u^v)))
		return math.Pow(initiator.A, power-both-one) * math.Pow(initiator.B, one) * math.Pow(initiator.D, both)
	}
	var want moments
	for u := range n {
		for v := range n {
			want.edges += p(u, v) / 2
			for w := range v {
				want.wedges += p(u, v) * p(u, w)
				want.triangles += p(u, v) * p(u, w) * p(v, w) / 3
				for x := range w {
					want.threeStars += p(u, v) * p(u, w) * p(u, x)
				}
			}
		}
	}
	check.Near(t, "relative errors", expectedMoments(initiator, power).relativeErrors(want), make([]float64, 4), 1e-12)
}

func TestTheFitFindsAnInitiatorFromItsMoments(t *testing.T) {
	for _, want := range []gen.Initiator{
		{A: 0.99, B: 0.48, D: 0.25}, {A: 0.9, B: 0.6, D: 0.05}, {A: 1, B: 0.3, D: 0.8},
	} {
		got := fitInitiator(expectedMoments(want, 14), 14)
		check.Near(t, "the initiator", []float64{max(got.A, got.D), got.B, min(got.A, got.D)},
			[]float64{want.A, want.B, want.D}, 0.005)
	}
}

func TestWithoutNoiseTheMomentsAreTheGraphs(t *testing.T) {
	got := check.Must(noisyMoments(t.Context(), testgraph.Parse("a-b-c-a-d a-e f"), noiseless()))
	check.Equal(t, "edges, wedges, 3-stars and triangles",
		[]float64{got.edges, got.wedges, got.threeStars, got.triangles}, []float64{5, 8, 4, 1})
}

func TestDGGGivesEachNodeAboutItsDegreeAndClosesTriangles(t *testing.T) {
	g := testgraph.Joined(600, func(u, v int) bool { return (u < 30) != (v < 30) && (u+v)%5 == 0 })
	synthetic := generated(t, DGG{Epsilon: 10, KeepIDs: true}, g)
	for w, v := range check.Must(g.Nodes(synthetic.IDs()...)) {
		check.Equal(t, "a hub", synthetic.Degree(w) > 50, g.Degree(v) > 50)
	}
	// The original has no triangle. Here 81 blocks of 7 have the density ln 8/ln 115, and so 239 on average.
	rest := testgraph.Joined(600, func(u, v int) bool {
		return synthetic.HasEdge(u, v) && max(synthetic.Degree(u), synthetic.Degree(v)) <= 50
	})
	small := float64(check.Must(stats.CountTriangles(t.Context(), rest)).Total())
	check.Near(t, "the triangles without a hub", small, 239, 100)
}

func TestKMeansFindsClustersThatAreFarApart(t *testing.T) {
	var matrix []int
	for v := range 300 {
		matrix = append(matrix, 1000*(v%3)+v%7, v%5)
	}
	clusters := kMeans(t.Context(), matrix, 2, 3, random.Seed(1).Rand())
	check.Equal(t, "the first three", slices.Sorted(slices.Values(clusters[:3])), []int32{0, 1, 2})
	check.Equal(t, "the rest", clusters, slices.Repeat(clusters[:3], 100))
	check.Equal(t, "of equal rows", kMeans(t.Context(), []int{4, 4, 4}, 1, 2, random.Seed(1).Rand()), []int32{0, 0, 0})
}

func TestReportsAreSharedAsTheirGroupsAre(t *testing.T) {
	got := regrouped([]int{6, 1, 0, 0, -3, 2, 0, 0}, []int32{0, 0, 0, 1}, []int32{0, 1, 1, 0}, 2)
	check.Near(t, "estimates", got, []float64{3, 4, 0, 0, 1, -2, 0, 0}, 1e-12)
}

func TestLDPGenAndPrivHRGKeepCommunitiesWhenTheyCanAffordThem(t *testing.T) {
	rng := random.Seed(1).Rand()
	g := testgraph.Joined(120, func(u, v int) bool { return u%4 == 0 == (v%4 == 0) && rng.Float64() < 0.8 })
	for _, m := range []func(epsilon float64) gen.Generator{
		func(epsilon float64) gen.Generator { return LDPGen{Epsilon: epsilon, KeepIDs: true} },
		func(epsilon float64) gen.Generator { return PrivHRG{Epsilon: epsilon, KeepIDs: true} },
	} {
		across := func(epsilon float64) (share float64) {
			synthetic := generated(t, m(epsilon), g)
			from := check.Must(g.Nodes(synthetic.IDs()...))
			for e := range synthetic.Edges() {
				if from[e.U]%4 == 0 != (from[e.V]%4 == 0) {
					share += 1 / float64(synthetic.NumEdges())
				}
			}
			return share
		}
		if rich, poor := across(30), across(0.02); rich > 0.05 || poor < 0.25 { // By chance it is 0.38.
			t.Errorf("%s: %.2f of the edges lie across at ε = 30, and %.2f at ε = 0.02", m(1).Name(), rich, poor)
		}
	}
}

// splits describes a dendrogram by the two sets of leaves at each inner node, as masks, in a fixed order.
func (d *dendrogram) splits() (splits [][2]int) {
	mask := func(r int32) (mask int) {
		for _, v := range d.leaves(nil, r) {
			mask |= 1 << v
		}
		return mask
	}
	for _, r := range d.nodes[len(d.marked):] {
		a, b := mask(r.children[0]), mask(r.children[1])
		splits = append(splits, [2]int{min(a, b), max(a, b)})
	}
	slices.SortFunc(splits, func(a, b [2]int) int { return a[0] + a[1] - b[0] - b[1] })
	return splits
}

// allDendrograms lists those over a set of leaves, as [dendrogram.splits] describes them.
func allDendrograms(set int) (all [][][2]int) {
	if bits.OnesCount(uint(set)) == 1 {
		return [][][2]int{nil}
	}
	for a := (set - 1) & set; a > 0; a = (a - 1) & set {
		for _, left := range allDendrograms(a) {
			for _, right := range allDendrograms(set - a) {
				if a < set-a {
					splits := slices.Concat(left, right, [][2]int{{a, set - a}})
					slices.SortFunc(splits, func(a, b [2]int) int { return a[0] + a[1] - b[0] - b[1] })
					all = append(all, splits)
				}
			}
		}
	}
	return all
}

// denseLikelihood returns the log-likelihood of a dendrogram, pair by pair.
func denseLikelihood(g *graph.Graph, splits [][2]int) (sum float64) {
	for _, split := range splits {
		var joined, apart float64
		for u := range g.NumNodes() {
			for v := range g.NumNodes() {
				switch {
				case split[0]&(1<<u) == 0 || split[1]&(1<<v) == 0:
				case g.HasEdge(u, v):
					joined++
				default:
					apart++
				}
			}
		}
		if joined > 0 && apart > 0 {
			sum += joined*math.Log(joined/(joined+apart)) + apart*math.Log(apart/(joined+apart))
		}
	}
	return sum
}

func TestTheChainsLimitIsTheExponentialMechanism(t *testing.T) {
	const rate = 0.5
	g := testgraph.Parse("a-b-c-a c-d-e")
	all := allDendrograms(1<<5 - 1)
	check.Equal(t, "dendrograms", len(all), 105)
	law := check.NormalizedLaw(0, 104, func(i int) float64 { return math.Exp(rate * denseLikelihood(g, all[i])) })
	d, rng := newDendrogram(g), random.Seed(1).Rand()
	check.Law(t, "the dendrogram", 10_000, law, func() int {
		d.walk(100, rate, rng)
		splits := d.splits()
		return slices.IndexFunc(all, func(other [][2]int) bool { return slices.Equal(other, splits) })
	})
}

func TestADendrogramsBlocksHoldEachPairOnceAndCountItsEdges(t *testing.T) {
	g := testgraph.Planted(80, 1)
	d := newDendrogram(g)
	d.walk(5000, 1, random.Seed(1).Rand())
	for _, epsilon := range []float64{0.5, dp.MaxEpsilon} {
		blocks, counts := d.blocks(epsilon)
		times := map[graph.Edge]int{}
		for i, b := range blocks {
			own := map[graph.Edge]bool{}
			for _, u := range b.from {
				for _, v := range b.to {
					own[graph.Edge{U: min(u, v), V: max(u, v)}] = u != v
				}
			}
			maps.DeleteFunc(own, func(_ graph.Edge, isPair bool) bool { return !isPair })
			edges := 0
			for e := range own {
				times[e]++
				if g.HasEdge(int(e.U), int(e.V)) {
					edges++
				}
			}
			check.Equal(t, "pairs and edges", []int{b.pairs, counts[i]}, []int{len(own), edges})
		}
		check.Equal(t, "the times of each pair", slices.Collect(maps.Values(times)),
			slices.Repeat([]int{1}, num.Pairs(80)))
		check.Equal(t, "some subtrees are one block", len(blocks) < 79, epsilon < 1)
	}
}

func baselines(epsilon float64) []gen.Generator {
	return []gen.Generator{
		DPdK{Epsilon: epsilon}, DPdK{Epsilon: epsilon, D: 2}, PrivSKG{Epsilon: epsilon}, DGG{Epsilon: epsilon},
		LDPGen{Epsilon: epsilon}, PrivHRG{Epsilon: epsilon, Sweeps: 10},
	}
}

func TestTheBaselinesMakeAGraphOfAnyGraphAtAnyEpsilon(t *testing.T) {
	graphs := testgraph.Ladder()[1:]
	for _, n := range []int{5, 9, 33, 70} {
		graphs = append(graphs, testgraph.Joined(n, func(u, _ int) bool { return u == 0 }),
			testgraph.Joined(n, func(u, _ int) bool { return u < n/3 }),
			testgraph.Joined(n, func(int, int) bool { return true }))
	}
	for _, g := range graphs {
		for _, epsilon := range []float64{dp.MinEpsilon, 0.01, 1, dp.MaxEpsilon} {
			for _, m := range baselines(epsilon) {
				check.Equal(t, m.Name()+"'s nodes", generated(t, m, g).NumNodes(), g.NumNodes())
			}
		}
	}
}

func TestTheBaselinesRefuseBadOptionsAndTooLongAChain(t *testing.T) {
	g := check.Must(graph.New(30_001, nil))
	for cause, m := range map[string]gen.Generator{
		"d must be from 1 to 2": DPdK{Epsilon: 1, D: 3}, "groups must": LDPGen{Epsilon: 1, Groups: -1},
		"sweeps must": PrivHRG{Epsilon: 1, Sweeps: -1}, "no default": PrivHRG{},
		"30,000 nodes at sweeps=1000": PrivHRG{Epsilon: 1},
	} {
		check.Fails(t, check.Err(m.Fit(t.Context(), g, random.Seed(1))), cause)
	}
}

func TestPrivHRGPromisesNothing(t *testing.T) {
	m := gen.Generator(PrivHRG{Epsilon: 1, Sweeps: 1})
	_, isMechanism := m.(Mechanism)
	origin := generated(t, m, testgraph.Planted(40, 1)).Origin()
	check.Equal(t, "a mechanism, a release or a simulation of one",
		[]bool{isMechanism, origin.Released(), origin.Simulated()}, make([]bool, 3))
	check.Says(t, origin.Guarantee, gen.NoGuarantee, "not proved private", "unprotected: the labels")
}
