package gen

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

var graph500 = VectorModel{QuadrantModel{A: 0.57, B: 0.19, EdgesPerNode: 8}, 0.1}

// dense multiplies the levels out.
func (m levelMatrix) dense() *mat.Dense {
	p := power([3]float64{}, 0)
	for _, level := range m {
		var next mat.Dense
		next.Kronecker(power(level, 1), p)
		p = &next
	}
	return p
}

// checkCells is Pearson's χ² test of Poisson counts. A correct sampler fails it once in a million seeds.
func checkCells(t *testing.T, drawn map[graph.Edge]float64, n int, mean func(u, v int) float64) {
	t.Helper()
	chiSquare := 0.0
	for u := range n {
		for v := range u {
			cell := graph.Edge{U: int32(u), V: int32(v)}
			chiSquare += math.Pow(drawn[cell]-mean(u, v), 2) / mean(u, v)
			delete(drawn, cell)
		}
	}
	check.Equal(t, "cells outside the triangle", len(drawn), 0)
	if p := (distuv.ChiSquared{K: float64(num.Pairs(n))}).Survival(chiSquare); p < 1e-6 {
		t.Errorf("χ² is %.0f for %d cells: p = %.2g", chiSquare, num.Pairs(n), p)
	}
}

func TestRecursiveVectorDrawsEachCellWithItsExactProbability(t *testing.T) {
	const depth, n, rate = 6, 1 << 6, 2e6 // Every cell's mean is then over 5.
	for _, noise := range []float64{0, 0.05} {
		rng := random.Seed(1).Rand()
		drawn := map[graph.Edge]float64{}
		matrix := VectorModel{QuadrantModel{A: 0.42, B: 0.19}, noise}.noisyMatrix(depth, rng)
		for u := range n {
			for _, v := range matrix.drawTargets(nil, u, rate, rng) {
				drawn[graph.Edge{U: int32(u), V: v}]++
			}
		}
		chances := matrix.dense()
		check.Near(t, "sum of all cells", mat.Sum(chances), 1, 1e-12)
		check.Equal(t, "the levels are alike", matrix[0] == matrix[1], noise == 0)
		checkCells(t, drawn, n, func(u, v int) float64 { return rate * chances.At(u, v) })
	}
}

func TestRMATSamplerDrawsEachCellWithItsExactProbability(t *testing.T) {
	const depth, n = 7, 100 // More levels than one stride, and rows without nodes.
	initiator := Initiator{0.35, 0.2, 0.25}
	d := newRMATSampler(initiator, n, func(int) bool { return true }, random.Seed(1))
	chances := power(initiator.byOnes(), depth)
	edges := make([]graph.Edge, 400_000)
	drawn := map[graph.Edge]float64{}
	d.fill(edges, random.Seed(2).Rand())
	for _, e := range edges {
		if u, v := slices.Index(d.nodes, e.U), slices.Index(d.nodes, e.V); u != v {
			drawn[graph.Edge{U: int32(max(u, v)), V: int32(min(u, v))}]++
		}
	}
	rate := float64(len(edges)) / mat.Sum(chances.Slice(0, n, 0, n))
	checkCells(t, drawn, n, func(u, v int) float64 { return 2 * rate * chances.At(u, v) })
}

func TestMassOfPairsAgreesWithTheDenseMatrix(t *testing.T) {
	matrix := graph500.noisyMatrix(5, random.Seed(1).Rand())
	chances := matrix.dense()
	mass := 0.0
	for u := range 32 {
		for v := range u {
			mass += chances.At(u, v)
		}
		check.Near(t, "mass", matrix.massOfPairs(u+1), mass, 1e-12)
	}
}

func TestShardsMakeUpTheSample(t *testing.T) {
	const n = 20_000
	stream := func(shard Shard) (edges []graph.Edge) {
		job := Job{Model: graph500, Nodes: n, Shard: shard}
		job.Emit = func(part []graph.Edge) error {
			edges = append(edges, part...)
			return nil
		}
		tally := check.Must(Run(t.Context(), job, random.Seed(1))).Tally
		check.Equal(t, "tally", tally.Edges, len(edges))
		return edges
	}
	whole := stream(Shard{})
	g := check.Must(Run(t.Context(), Job{Model: graph500, Nodes: n}, random.Seed(1))).Graph
	check.Near(t, "edges for each node", float64(len(whole))/n, graph500.EdgesPerNode, 0.15) // Over five deviations.
	check.Equal(t, "the stream has no loop or repeat", len(whole), g.NumEdges())
	check.Equal(t, "it is the sample", slices.ContainsFunc(whole, func(e graph.Edge) bool {
		return !g.HasEdge(int(e.U), int(e.V))
	}), false)
	for _, count := range []int{3, 40} { // The second is more than there are parts.
		var joined []graph.Edge
		for i := range count {
			joined = append(joined, stream(Shard{i, count})...)
		}
		check.Equal(t, "the shards in order are the whole", slices.Equal(joined, whole), true)
	}
}

func TestAStreamsMemoryDoesNotGrowWithTheGraph(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	live := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	for _, n := range []int{1 << 18, graph.MaxNodes} { // 16 MB of edges, and 137 GB.
		before := live()
		parts := 0
		enough := errors.New("enough")
		emit := func([]graph.Edge) error {
			parts++
			if parts%50 == 0 && live()-before > 8<<20 {
				t.Errorf("%d nodes: %d bytes are held after %d parts", n, live()-before, parts)
			}
			if parts == 150 {
				return enough
			}
			return nil
		}
		_, err := Run(t.Context(), Job{Model: graph500, Nodes: n, Emit: emit}, random.Seed(1))
		check.Is(t, err, enough)
	}
}

func TestShardsAreReadAndChecked(t *testing.T) {
	check.Equal(t, "shard", check.Must(ParseShard("2/3")), Shard{2, 3})
	for text, phrase := range map[string]string{
		"3/3": "numbered from 0", "-1/3": "no shard", "0/0": "written i/k", "1": "written i/k", "1/2/3": "written i/k",
	} {
		check.Fails(t, check.Err(ParseShard(text)), phrase)
	}
	job := Job{Model: AttachmentModel{Links: 1}, Nodes: 9, Emit: func([]graph.Edge) error { return nil }}
	check.Fails(t, check.Err(Run(t.Context(), job, random.Seed(1))), "cannot stream")
}
