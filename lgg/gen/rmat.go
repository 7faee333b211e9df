package gen

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// RMAT is the recursive matrix model: each edge falls into one quarter of the
// adjacency matrix, then into a quarter of that, and so on, with the same four
// probabilities at each level. It keeps skewed degrees, and loses homophily.
//
// Reference: Chakrabarti, Zhan and Faloutsos, SDM 2004.
type RMAT struct {
	// Skew, if set, replaces the fitted q. 0.76 gives Graph500's (0.57, 0.19, 0.19, 0.05).
	Skew float64 `json:"skew,omitempty" help:"a+b, from 0.5 to 0.79 (default: fitted to the degrees)"`
}

const minSkew, maxSkew = 0.5, 0.79

// Name returns "rmat".
func (RMAT) Name() string { return "rmat" }

// Fit returns a [QuadrantModel] with g's number of edges. Degrees depend only
// on q = a+b, so it searches for the q whose expected distribution of ln(1+d) is
// nearest to g's in Wasserstein distance, and sets a:b = 3:1.
func (r RMAT) Fit(_ context.Context, g *graph.Graph, src random.Source) (Model, error) {
	if g.NumNodes() == 0 {
		return nil, errNoNodes
	}
	q := r.Skew
	if q == 0 {
		q = fitSkew(g)
	} else if !(minSkew <= q && q <= maxSkew) {
		return nil, fmt.Errorf("skew must be between %v and %v, not %v", minSkew, maxSkew, q)
	}
	return QuadrantModel{
		A: 0.75 * q, B: 0.25 * q,
		EdgesPerNode: float64(g.NumEdges()) / float64(g.NumNodes()), Attributes: FitAttributes(g, src),
	}, nil
}

func fitSkew(g *graph.Graph) float64 {
	n, counts := g.NumNodes(), stats.DegreeCounts(g)
	withOnes := make([]float64, levels(n)+1) // How many node numbers have j one bits.
	for v := range n {
		withOnes[bits.OnesCount(uint(v))]++
	}
	best, least := minSkew, math.Inf(1)
	for q := minSkew; q <= maxSkew && g.NumEdges() > 0; q += 0.0025 {
		// A node with j one bits has a Poisson degree, with mean ∝ ((1−q)/q)^j.
		mass := 0.0
		for j, nodes := range withOnes {
			mass += nodes * math.Pow((1-q)/q, float64(j))
		}
		distance, observed := 0.0, 0
		for d, next := 0, 1; d < n; d, next = next, next+1+next/16 {
			for _, count := range counts[min(d, len(counts)):min(next, len(counts))] {
				observed += count
			}
			expected := 0.0
			for j, nodes := range withOnes {
				mean := 2 * float64(g.NumEdges()) * math.Pow((1-q)/q, float64(j)) / mass
				expected += nodes * distuv.Poisson{Lambda: mean}.CDF(float64(next-1))
			}
			distance += math.Abs(expected-float64(observed)) * math.Log(float64(next+1)/float64(d+1))
		}
		if distance < least {
			best, least = q, distance
		}
	}
	return best
}

// levels returns ⌈log₂ n⌉.
func levels(n int) int { return bits.Len(uint(n - 1)) }

// A QuadrantModel is an R-MAT model, fitted by [RMAT] or written by hand. The
// quarters have the probabilities A, B, B and 1−A−2B.
type QuadrantModel struct {
	A, B         float64
	EdgesPerNode float64
	Attributes   *Attributes // Optional.
}

// Sample draws edges until it has n·EdgesPerNode distinct ones, or all pairs,
// discarding loops, repeats and nodes beyond n. A skewed model cannot fill a
// dense graph: after 200 draws for each edge that is an error. Time O(m log n).
func (m QuadrantModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if !(m.A > 0 && m.B > 0 && m.A+2*m.B < 1 && m.EdgesPerNode >= 0) {
		return nil, fmt.Errorf("the quarters' probabilities A, B, B and 1−A−2B must be positive, and EdgesPerNode not negative; got %v, %v and %v", m.A, m.B, m.EdgesPerNode)
	}
	want := math.Round(min(m.EdgesPerNode*float64(n), float64(pairs(n))))
	if err := checkSize(n, want, m.Attributes); err != nil {
		return nil, err
	}
	const blockSize = 4096
	edges, seen := make([]graph.Edge, 0, int(want)), newEdgeSet(int(want))
	batch := make([]graph.Edge, blockSize*min(64, parallel.Count(cap(edges), blockSize)))
	for round := 0; len(edges) < cap(edges); round++ {
		if float64(round*len(batch)) > 200*want+1e6 {
			return nil, fmt.Errorf("R-MAT found only %d of %d distinct edges: the graph is too dense for so large a skew", len(edges), cap(edges))
		}
		err := parallel.For(ctx, len(batch), blockSize, func(b parallel.Block) {
			m.descend(batch[b.Lo:b.Hi], levels(n), src.For("edges").At(round).At(b.Index).Rand())
		})
		if err != nil {
			return nil, err
		}
		for _, e := range batch {
			if len(edges) < cap(edges) && e.U != e.V && int(max(e.U, e.V)) < n && seen.add(e) {
				edges = append(edges, e)
			}
		}
	}
	return sample{method: RMAT{}.Name(), n: n, edges: edges}.finish(ctx, m.Attributes, src)
}

// descend fills edges with independent draws. Each level takes 32 random bits
// and no branch, since a branch on a random number is often mispredicted.
func (m QuadrantModel) descend(edges []graph.Edge, levels int, rng *rand.Rand) {
	a, ab, abc := int64(m.A*(1<<32)), int64((m.A+m.B)*(1<<32)), int64((m.A+2*m.B)*(1<<32))
	atLeast := func(r, bound int64) int32 { return int32(uint64(bound-1-r) >> 63) }
	for i := range edges {
		var u, v int32
		var word uint64
		for level := range levels {
			if word >>= 32; level%2 == 0 {
				word = rng.Uint64()
			}
			r := int64(uint32(word))
			lower := atLeast(r, ab)
			u, v = u<<1|lower, v<<1|(atLeast(r, a)^lower^atLeast(r, abc))
		}
		edges[i] = graph.Edge{U: u, V: v}
	}
}
