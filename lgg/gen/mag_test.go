package gen

import (
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// plantedBits make a core, two kinds of community, and two sides that mostly link across.
var plantedBits = []Bit{
	{0.3, Initiator{0.2, 0.5, 0.9}},
	{0.5, Initiator{0.8, 0.1, 0.8}},
	{0.4, Initiator{0.7, 0.15, 0.9}},
	{0.5, Initiator{0.3, 0.8, 0.4}},
}

// plantMAG flips a coin for each pair of n nodes, and returns the coins' probabilities too.
func plantMAG(n int, seed uint64) (*graph.Graph, func(u, v int) float64) {
	rng := random.Seed(seed).Rand()
	ones := make([][4]int, n)
	for v := range n {
		for l, bit := range plantedBits {
			ones[v][l] = boolToInt(rng.Float64() < bit.Mu)
		}
	}
	chance := func(u, v int) float64 {
		p := 1.0
		for l, bit := range plantedBits {
			p *= bit.byOnes()[ones[u][l]+ones[v][l]]
		}
		return p
	}
	return testgraph.Joined(n, func(u, v int) bool { return rng.Float64() < chance(u, v) }), chance
}

// meanOf returns the mean of three entries when two bits are 1 with probabilities x and y.
func meanOf(entries [3]float64, x, y float64) float64 {
	return entries[0]*(1-x)*(1-y) + entries[1]*(x*(1-y)+y*(1-x)) + entries[2]*x*y
}

// chance returns E[P_uv^power] under the beliefs.
func (f *magFit) chance(u, v int, power int) float64 {
	p := 1.0
	for l, t := range f.theta {
		if power == 2 {
			t = squares(t)
		}
		p *= meanOf(t, f.beliefs(u)[l], f.beliefs(v)[l])
	}
	return p
}

// boundByPairs works out the bound from its definition, with no average partner.
func (f *magFit) boundByPairs() (bound float64) {
	for u := range f.g.NumNodes() {
		for l, p := range f.beliefs(u) {
			bound -= p*math.Log(p/f.mu(l)) + (1-p)*math.Log((1-p)/(1-f.mu(l)))
		}
		for v := range u {
			if !f.g.HasEdge(u, v) {
				bound -= f.chance(u, v, 1) + f.chance(u, v, 2)/2
				continue
			}
			for l, t := range f.theta {
				logs := [3]float64{math.Log(t[0]), math.Log(t[1]), math.Log(t[2])}
				bound += meanOf(logs, f.beliefs(u)[l], f.beliefs(v)[l])
			}
		}
	}
	return bound
}

func TestMagFitRaisesItsBoundAndPredictsHiddenPairsBetterThanKronFit(t *testing.T) {
	const n, shown = 1024, 0.9
	g, truth := plantMAG(n, 1)
	hidden := func(u, v int) bool { return (u+v)%10 == 0 }
	seen := testgraph.Joined(n, func(u, v int) bool { return g.HasEdge(u, v) && !hidden(u, v) })
	likelihood := func(chance func(u, v int) float64) (sum float64) {
		for u := range n {
			for v := (10 - u%10) % 10; v < u; v += 10 {
				p := min(chance(u, v), 0.99)
				sum += math.Log([2]float64{1 - p, p}[boolToInt(g.HasEdge(u, v))])
			}
		}
		return sum
	}

	mag := check.Must(MAG{Bits: 4}.newMagFit(t.Context(), seen, random.Seed(1)))
	bounds := []float64{mag.boundByPairs()}
	for round := range 4 {
		check.OK(t, mag.round(t.Context(), random.Seed(1).At(round)))
		bounds = append(bounds, mag.boundByPairs())
	}
	if !slices.IsSorted(bounds) || bounds[0] == bounds[4] {
		t.Errorf("the bound goes %.0f", bounds)
	}

	kron := check.Must(Kronecker{Swaps: 10 * n}.kronFit(t.Context(), seen, random.Seed(1)))
	var ofKind [kinds]float64
	kron.eachKind(func(kind int, _ [3]float64, p float64) { ofKind[kind] = p })
	var positions [][]uint32 // KronFit predicts by the mean over many.
	for range 20 {
		check.Must(kron.metropolis(t.Context(), 10*n))
		positions = append(positions, slices.Clone(kron.position))
	}
	byKronFit := likelihood(func(u, v int) (p float64) {
		for _, at := range positions {
			p += ofKind[kindOf(at[u], at[v])] / float64(len(positions)) / shown
		}
		return p
	})
	byMagFit := likelihood(func(u, v int) float64 { return mag.chance(u, v, 1) / shown })
	byTruth := likelihood(truth)
	t.Logf("log-likelihood of hidden pairs: truth %.0f, MagFit %.0f, KronFit %.0f", byTruth, byMagFit, byKronFit)
	closesTheGap := byMagFit > 0.9*byTruth+0.1*byKronFit && byMagFit > byKronFit
	check.Equal(t, "MagFit closes nine tenths of the gap from KronFit to the truth", closesTheGap, true)
}

func TestMagFitRecoversPlantedBits(t *testing.T) {
	// A bit is known only up to its scale, its place and the swap of 0 and 1.
	shapes := func(bits []Bit) (shapes [][]float64) {
		for _, b := range bits {
			if b.A > b.D {
				b = Bit{1 - b.Mu, Initiator{b.D, b.B, b.A}}
			}
			total := b.A + b.B + b.D
			shapes = append(shapes, []float64{b.B / total, b.A / total, b.D / total, b.Mu})
		}
		slices.SortFunc(shapes, slices.Compare)
		return shapes
	}
	g, _ := plantMAG(1024, 2)
	fitted := check.Must(MAG{Bits: 4, Rounds: 6}.Fit(t.Context(), g, random.Seed(1))).(BitModel)
	check.Near(t, "bits", shapes(fitted.Bits), shapes(plantedBits), 0.08) // Five deviations of a share of 1,024 nodes.
}

func TestBitModelJoinsEachPairOfTypesAsTheDenseFormulaSays(t *testing.T) {
	const n, scale = 3000, 2.0
	model := BitModel{Bits: plantedBits}
	types := check.Must(model.drawTypes(t.Context(), n, random.Seed(1)))
	var drawn [16][16]float64
	for _, e := range check.Must(model.drawEdges(t.Context(), types, scale, random.Seed(2))) {
		drawn[types.of[e.U]][types.of[e.V]]++
	}
	for from, row := range drawn {
		share := 1.0
		for l, bit := range plantedBits {
			share *= [2]float64{1 - bit.Mu, bit.Mu}[from>>l&1]
		}
		senders := float64(types.first[from+1] - types.first[from])
		check.Near(t, "nodes of a type", senders, n*share, 5.5*math.Sqrt(n*share))
		for to, arcs := range row {
			mean := scale / 2 * senders * float64(types.first[to+1]-types.first[to])
			for l, bit := range plantedBits {
				mean *= bit.byOnes()[from>>l&1+to>>l&1]
			}
			// All 272 hold but once in 10,000 seeds.
			check.Near(t, "arcs between two types", arcs, mean, 5.5*math.Sqrt(mean))
		}
	}
}

func TestMagFitIsTheSameOnAnyCores(t *testing.T) {
	// Enough for several blocks in a batch.
	g := check.Must(AttachmentModel{Links: 2}.Sample(t.Context(), 20_000, random.Seed(1)))
	check.SameOnAnyCores(t, "model", func() Model {
		return check.Must(MAG{Bits: 3, Rounds: 1}.Fit(t.Context(), g, random.Seed(1)))
	})
}
