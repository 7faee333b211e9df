package gen

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// RMAT is the recursive matrix model: each edge falls into one quadrant of the
// adjacency matrix, then into a quadrant of that, and so on, with the same four
// probabilities at each level. It keeps skewed degrees, and loses homophily.
//
// Reference: Chakrabarti, Zhan and Faloutsos, SDM 2004.
type RMAT struct {
	// Skew, if set, replaces the fitted q. 0.76 gives Graph500's (0.57, 0.19, 0.19, 0.05).
	Skew float64 `json:"skew,omitempty" help:"a+b, from 0.5 to 0.79 (default: fitted to the degrees)"`
	AttributeOptions
}

const minSkew, maxSkew = 0.5, 0.79

// Name returns "rmat".
func (RMAT) Name() string { return "rmat" }

// Fit returns a [QuadrantModel] with g's number of edges. Degrees depend only
// on q = a+b, so it searches for the q whose expected distribution of ln(1+d) is
// nearest to g's in Wasserstein distance, and sets a:b = 3:1.
func (r RMAT) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	q := r.Skew
	if err := settings.CheckRange("skew", q, minSkew, maxSkew); q != 0 && err != nil {
		return nil, err
	}
	attributes, err := r.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	if q == 0 {
		q = fitSkew(g)
	}
	return QuadrantModel{A: 0.75 * q, B: 0.25 * q, EdgesPerNode: edgesPerNode(g), Attributes: attributes}, nil
}

func fitSkew(g *graph.Graph) float64 {
	n := g.NumNodes()
	counts := stats.DegreeCounts(g)
	withOnes := make([]float64, levels(n)+1) // How many node numbers have j one bits.
	for v := range n {
		withOnes[bits.OnesCount(uint(v))]++
	}
	best := minSkew
	least := math.Inf(1)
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
			best = q
			least = distance
		}
	}
	return best
}

// A QuadrantModel is an R-MAT model, fitted by [RMAT] or written by hand. The
// quadrants have the probabilities A, B, B and 1−A−2B.
type QuadrantModel struct {
	A            float64     `json:"a" help:"probability of the upper left quadrant"`
	B            float64     `json:"b" help:"probability of each quadrant off the diagonal"`
	EdgesPerNode float64     `json:"edges_per_node" help:"half the mean degree"`
	Attributes   *Attributes // Optional.
}

func (m QuadrantModel) initiator() Initiator { return Initiator{m.A, m.B, 1 - m.A - 2*m.B} }

func (m QuadrantModel) check() error {
	if !(m.A > 0 && m.B > 0 && m.A+2*m.B < 1 && m.EdgesPerNode >= 0) {
		return fmt.Errorf("a, b and 1−a−2b must be positive, and edges_per_node not negative; got %v, %v and %v",
			m.A, m.B, m.EdgesPerNode)
	}
	return nil
}

// Sample draws edges until it has n·EdgesPerNode distinct ones, or all pairs,
// discarding loops, repeats and nodes beyond n. A skewed model cannot fill a
// dense graph: needing over 200 draws for each edge is an error. Time O(m log n).
func (m QuadrantModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	everyRow := func(int) bool { return true }
	return recursiveModel{RMAT{}.Name(), m.initiator(), m.EdgesPerNode, everyRow, m.Attributes}.sample(ctx, n, src)
}
