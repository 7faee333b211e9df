package gen

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// power returns the dense Kronecker power of an initiator.
func power(theta [3]float64, depth int) *mat.Dense {
	p := mat.NewDense(1, 1, []float64{1})
	for range depth {
		var next mat.Dense
		next.Kronecker(mat.NewDense(2, 2, []float64{theta[0], theta[1], theta[1], theta[2]}), p)
		p = &next
	}
	return p
}

// likelihoodByPairs works out ℓ(Θ,σ) from its definition, given Θ's power.
func likelihoodByPairs(g *graph.Graph, chances *mat.Dense, position []uint32) (sum float64) {
	for u := range position {
		for v := range u {
			p := chances.At(int(position[u]), int(position[v]))
			if u < g.NumNodes() && g.HasEdge(u, v) {
				sum += math.Log(p)
			} else {
				sum += math.Log(1 - p)
			}
		}
	}
	return sum
}

func TestKronFitAgreesWithTheLikelihoodOfEveryPair(t *testing.T) {
	g := testgraph.Planted(50, 1)
	f := newKronFit(g, random.Seed(1))
	f.theta = [3]float64{0.9, 0.6, 0.3}
	f.tabulate()
	check.Must(f.metropolis(t.Context(), 1000)) // So that its counts must have kept up with many swaps.
	likelihood := func(theta []float64) float64 {
		return likelihoodByPairs(g, power([3]float64(theta), f.depth), f.position)
	}
	slopes := f.gradient(check.Must(f.metropolis(t.Context(), 0)))
	numerical := fd.Gradient(nil, likelihood, f.theta[:], &fd.Settings{Formula: fd.Central})
	check.Near(t, "gradient", slopes[:], numerical, 1e-4)
	for _, v := range append([]int32{1, 2, 60}, g.Neighbors(0)...) {
		before := likelihood(f.theta[:])
		change := f.swapGain(0, int(v)) + f.swapGain(int(v), 0)
		f.position[0], f.position[v] = f.position[v], f.position[0]
		check.Near(t, "what a swap adds", change, likelihood(f.theta[:])-before, 1e-9)
	}
}

// The seed is fixed: the fit's error is mostly bias, with no theory to bound it.
func TestKronFitRecoversAPlantedInitiator(t *testing.T) {
	const depth, margin = 10, 0.05
	for _, planted := range [][3]float64{{0.8, 0.6, 0.4}, {0.99, 0.5, 0.3}, {0.99, 0.57, 0.05}} {
		chances := power(planted, depth)
		rng := random.Seed(1).Rand()
		at := rng.Perm(1 << depth)
		g := testgraph.Joined(1<<depth, func(u, v int) bool { return rng.Float64() < chances.At(at[u], at[v]) })
		start := newKronFit(g, random.Seed(1)).theta
		check.Equal(t, "the fit starts near the answer", floats.EqualApprox(start[:], planted[:], margin), false)
		fitted := check.Must(Kronecker{}.Fit(t.Context(), g, random.Seed(1))).(KroneckerModel)
		check.Near(t, "initiator", fitted.byOnes(), planted, margin)
	}
}

func TestKroneckerModelHasTheEdgesAndDegreesOfItsDenseMatrix(t *testing.T) {
	const depth, n, samples = 9, 1 << 9, 20
	planted := Initiator{0.7, 0.6, 0.3}
	chances := power(planted.byOnes(), depth)
	edges := 0.0
	isolated := 0.0
	for u := range n {
		degree := mat.Sum(chances.RowView(u)) - chances.At(u, u)
		edges += degree / 2
		isolated += samples * math.Exp(-degree)
	}
	found := 0.0
	for seed := range uint64(samples) {
		g := check.Must(KroneckerModel{Initiator: planted}.Sample(t.Context(), n, random.Seed(seed)))
		check.Equal(t, "edges", g.NumEdges(), int(math.Round(edges)))
		for v := range n {
			found += float64(boolToInt(g.Degree(v) == 0))
		}
	}
	check.Near(t, "isolated nodes", found, isolated, 5*math.Sqrt(isolated)) // Fails once in a million seeds.
}
