package ile

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

var (
	src    = random.Seed(1)
	planar = graphset.Planar(24, 24, src).Train
)

// It grows each graph from one node as sampling does, with the decisions that training
// would teach. Sampling numbers the nodes in its own way, which names follows.
func TestWithTheTrueDecisionsExpansionRebuildsTheInput(t *testing.T) {
	rng := src.Rand()
	for _, g := range slices.Concat(testgraph.Ladder()[1:], planar[:3], []*graph.Graph{testgraph.Planted(100, 1)}) {
		for radius := 1; radius <= 2; radius++ {
			levels := finest(g).sequence(rng)
			grown := check.Must(graph.New(1, nil))
			parent := []int32{0, 0}
			names := []int32{0}
			for l := len(levels) - 1; l > 0; l-- {
				example := undo(levels[l-1], levels[l], radius, rng)
				x := expand(grown, parent, radius, rng)
				coarseNames := names
				scores := make([]float32, x.decisions())
				names = make([]int32, x.nodes())
				x.splits = example.splits
				for p, children := range x.children {
					for i, v := range children {
						names[v] = example.children[coarseNames[p]][i]
						scores[v] = example.truth[names[v]]
					}
				}
				for i, e := range x.candidates {
					if k := slices.Index(example.candidates, ordered(names[e.U], names[e.V])); k >= 0 {
						scores[x.nodes()+i] = example.truth[example.nodes()+k]
					}
				}
				grown, parent = x.refined(scores)
			}
			check.Equal(t, "nodes and edges of "+g.Name(), []int{grown.NumNodes(), grown.NumEdges()},
				[]int{g.NumNodes(), g.NumEdges()})
			for e := range grown.Edges() {
				check.Equal(t, "an edge is the input's", g.HasEdge(int(names[e.U]), int(names[e.V])), true)
			}
		}
	}
}

func TestCandidatesJoinSiblingsAndNearChildren(t *testing.T) {
	path := testgraph.Parse("a-b b-c c-d")
	rng := src.Rand()
	shares := map[graph.Edge]float64{}
	for range 2000 {
		for _, e := range expand(path, []int32{0, 1, 2, 3, 0}, 2, rng).candidates {
			shares[e] += 1.0 / 2000
		}
	}
	want := map[graph.Edge]float64{
		ordered(0, 4): 1, ordered(0, 1): 1, ordered(4, 1): 1, ordered(1, 2): 1, ordered(2, 3): 1,
		ordered(0, 2): 0.5, ordered(4, 2): 0.5, ordered(1, 3): 0.5,
	}
	check.Near(t, "shares", shares, want, 0.06) // Over five deviations.
	check.Equal(t, "at radius 1", len(expand(path, []int32{0, 1, 2, 3, 0}, 1, rng).candidates), 5)
}

// Loukas's cost of a set is ‖AᵀΠLΠA‖, where Π centres on the set, and L has its edges and twice those that leave it.
func TestCostsAreLoukassLocalVariation(t *testing.T) {
	for _, l := range finest(planar[0]).sequence(src.Rand())[:3] {
		var energy, a mat.Dense
		lap := laplacian(l.Graph)
		b := l.basis.Slice(0, l.NumNodes(), 1, preserved) // The first column is zero.
		energy.Product(b.T(), lap, b)
		var root mat.SymDense
		check.OK(t, root.PowPSD(mat.NewSymDense(preserved-1, energy.RawMatrix().Data), -0.5))
		a.Mul(b, &root)
		for _, c := range l.contractions() {
			u, v := int(c.U), int(c.V)
			w := -lap.At(u, v)
			centring := mat.NewDense(2, 2, []float64{0.5, -0.5, -0.5, 0.5})
			local := mat.NewDense(2, 2, []float64{2*lap.At(u, u) - w, -w, -w, 2*lap.At(v, v) - w})
			rows := mat.NewDense(2, preserved-1, slices.Concat(a.RawRowView(u), a.RawRowView(v)))
			var variation mat.Dense
			variation.Product(rows.T(), centring, local, centring, rows)
			check.Near(t, "cost", c.cost, mat.Norm(&variation, 2), 1e-9)
		}
	}
}

// spectralError returns the mean relative error of the lowest eigenvalues after a contraction, in which a node weighs
// its size.
func spectralError(fine, coarse level) (mean float64) {
	sizes := make([]float64, coarse.NumNodes())
	lap := laplacian(coarse.Graph)
	for _, p := range coarse.parent {
		sizes[p]++
	}
	for i := range sizes {
		for j := range i + 1 {
			lap.SetSym(i, j, lap.At(i, j)/math.Sqrt(sizes[i]*sizes[j]))
		}
	}
	want, _, _ := eigen(laplacian(fine.Graph))
	got, _, _ := eigen(lap)
	for k := 1; k < preserved; k++ {
		mean += math.Abs(got[k]/want[k]-1) / (preserved - 1)
	}
	return mean
}

func TestCoarseningKeepsTheSpectrumBetterThanRandomContraction(t *testing.T) {
	rng := src.Rand()
	ours := 0.0
	theirs := 0.0
	for _, g := range planar[:40] {
		l := finest(g)
		pairs := l.choose(rng)
		all := l.contractions()
		taken := map[int32]bool{}
		check.Equal(t, "a tenth to three tenths of 24 nodes go", 3 <= len(pairs) && len(pairs) <= 8, true)
		var others []graph.Edge
		for _, i := range rng.Perm(len(all)) {
			if e := all[i].Edge; len(others) < len(pairs) && !taken[e.U] && !taken[e.V] {
				others = append(others, e)
				taken[e.U] = true
				taken[e.V] = true
			}
		}
		ours += spectralError(l, l.contracted(pairs)) / 40
		theirs += spectralError(l, l.contracted(others)) / 40
	}
	if ours > theirs/2 {
		t.Errorf("eigenvalues are off by %.3f, and by %.3f after random contraction", ours, theirs)
	}
}

func TestSpectralFeaturesOfAPathOfThree(t *testing.T) {
	features := check.Must(spectralFeatures(testgraph.Parse("a-b b-c"), 3))
	for i, x := range features {
		features[i] = max(x, -x)
	}
	const r = math.Sqrt2 / 2
	check.Near(t, "features", features, []float32{1, r, 2, 0.5, 0, 0, 1, 0, 2, r, 0, 0, 1, r, 2, 0.5, 0, 0}, 1e-6)
}
