package gen

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// TrillionG draws R-MAT's edges one source node at a time, so that it needs
// memory only for one node's edges: its model is a [Streamer].
//
// Reference: Park and Kim, SIGMOD 2017.
type TrillionG struct {
	RMAT
	// Noise varies the quarters' probabilities from level to level, which smooths
	// the waves in R-MAT's distribution of degrees.
	Noise *float64 `json:"noise,omitempty" help:"most that b varies by between levels (default 0.1)"`
}

// Name returns "trilliong".
func (TrillionG) Name() string { return "trilliong" }

// Fit returns a [VectorModel] with the quarters that [RMAT] fits.
func (t TrillionG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	quadrants, err := t.fit(ctx, g, src)
	if err != nil {
		return nil, err
	}
	m := VectorModel{quadrants, *cmp.Or(t.Noise, new(0.1))}
	return m, m.check()
}

// A VectorModel is TrillionG's recursive vector model, fitted by [TrillionG] or written by hand.
//
// It differs from the paper's in being undirected: a node draws only targets
// before it, so that no two nodes can draw the same edge. It draws their number
// from the Poisson law, which the paper's rounded normal approximates. And it drops
// repeats, having drawn enough more that n·EdgesPerNode edges are expected.
type VectorModel struct {
	QuadrantModel
	// Noise bounds the uniform ν that each level adds to B, and takes from the
	// diagonal in proportion. ν stays within nine tenths of B and of (1−2B)/2.
	Noise float64 `json:"noise" help:"most that b varies by between levels"`
}

func (m VectorModel) check() error {
	if !(0 <= m.Noise && m.Noise <= 0.5) {
		return fmt.Errorf("noise must be between 0 and 0.5, not %v", m.Noise)
	}
	return m.QuadrantModel.check()
}

// Sample gathers the stream into a graph. Time O((n + m) log n).
func (m VectorModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	expected := wantedEdges(n, m.EdgesPerNode)
	if err := cmp.Or(m.check(), checkSize(n, expected, m.Attributes.numFeatures())); err != nil {
		return nil, err
	}
	parts, err := m.Parts(ctx, n, src)
	if err != nil {
		return nil, err
	}
	edges := make([]graph.Edge, 0, int(1.02*expected))
	tally, err := parts.each(ctx, Shard{}, func(part []graph.Edge) error {
		edges = append(edges, part...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	g, err := graph.New(n, edges)
	if err != nil {
		return nil, err
	}
	return m.Attributes.Assign(ctx, stamp(g, TrillionG{}.Name(), tally), src)
}

// Parts implements [Streamer]. A part is the edges of some consecutive nodes, which
// are scattered over the matrix's rows, so that parts are of about one size.
func (m VectorModel) Parts(ctx context.Context, n int, src random.Source) (Parts, error) {
	if err := cmp.Or(m.check(), checkNodes(n), ctx.Err()); err != nil {
		return Parts{}, err
	}
	matrix, nodes := m.noisyMatrix(levels(n), src.For("noise").Rand()), src.For("shuffle").Permutation(n)
	rate, err := matrix.rateFor(n, wantedEdges(n, m.EdgesPerNode), src.For("rate").Rand())
	size := int(max(1, (1<<14)/(4+m.EdgesPerNode)))
	draw := func(edges []graph.Edge, part int) ([]graph.Edge, Tally) {
		rng, tally := src.For("edges").At(part).Rand(), Tally{}
		var targets []int32
		for u := part * size; u < min(n, (part+1)*size); u++ {
			targets = matrix.drawTargets(targets[:0], nodes.Index(u), rate, rng)
			slices.Sort(targets)
			distinct := slices.Compact(targets)
			tally.add(Tally{Edges: len(distinct), Repeats: len(targets) - len(distinct)})
			for _, v := range distinct {
				edges = append(edges, graph.Edge{U: int32(u), V: int32(nodes.At(int(v)))})
			}
		}
		return edges, tally
	}
	return Parts{Count: (n + size - 1) / size, Draw: draw}, err
}

// A levelMatrix gives cell (u, v) the product over the bits k of entry [k][u_k + v_k].
type levelMatrix [][3]float64

func (m VectorModel) noisyMatrix(depth int, rng *rand.Rand) (matrix levelMatrix) {
	t := m.initiator()
	for range depth {
		noise := (2*rng.Float64() - 1) * min(m.Noise, 0.9*t.B, 0.9*(t.A+t.D)/2)
		shrink := 1 - 2*noise/(t.A+t.D)
		matrix = append(matrix, [3]float64{t.A * shrink, t.B + noise, t.D * shrink})
	}
	return matrix
}

// drawTargets appends columns before u, each a Poisson number of times with mean rate·P_uv.
func (m levelMatrix) drawTargets(targets []int32, u int, rate float64, rng *rand.Rand) []int32 {
	// The recursive vector: below[k] is the mass of the columns below 2^k. The next 2^k
	// repeat their pattern, smaller by a factor of stretch[k].
	var below, stretch [32]float64
	below[0] = 1
	for k, t := range m {
		below[0] *= t[u>>k&1]
	}
	before := 0.0 // The mass of the columns below u.
	for k, t := range m {
		bit := u >> k & 1
		stretch[k] = t[bit] / t[bit+1]
		below[k+1] = below[k] + below[k]/stretch[k]
		before = [2]float64{before, below[k] + before/stretch[k]}[bit]
	}
	for range poisson(rate*before, rng) {
		r, v := rng.Float64()*before, 0
		for k := levels(u) - 1; k >= 0; k-- {
			bit := boolToInt(r >= below[k])
			r, v = [2]float64{r, (r - below[k]) * stretch[k]}[bit], v|bit<<k
		}
		targets = append(targets, int32(min(v, u-1))) // Rounding might reach u.
	}
	return targets
}

// rateFor returns the rate at which the cells v < u < n give m distinct edges in
// expectation. It estimates the share of repeats from a fixed number of cells, to about 0.2%.
func (m levelMatrix) rateFor(n int, edges float64, rng *rand.Rand) (float64, error) {
	if edges == 0 {
		return 0, nil
	}
	const wanted, tries = 1 << 14, 1 << 21
	var cells []float64
	for try := 0; try < tries && len(cells) < wanted; try++ {
		u, v, p := 0, 0, 1.0
		for k, t := range m {
			r := rng.Float64()
			lower := boolToInt(r >= t[0]+t[1])
			right := boolToInt(r >= t[0]) ^ lower ^ boolToInt(r >= t[0]+2*t[1])
			u, v, p = u|lower<<k, v|right<<k, p*t[lower+right]
		}
		if u != v && max(u, v) < n {
			cells = append(cells, p)
		}
	}
	mass := m.massOfPairs(n)
	distinct := func(rate float64) (expected float64) { // Σ 1−exp(−rate·P), from cells drawn ∝ P.
		for _, p := range cells {
			expected -= math.Expm1(-rate*p) / p * mass / float64(len(cells))
		}
		return expected
	}
	low, high := edges/mass, mostDraws*edges/mass
	if found := distinct(high); found < 0.9*edges {
		return 0, tooDense(found, edges)
	}
	for high > 1.001*low {
		if middle := math.Sqrt(low * high); distinct(middle) < edges {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(low * high), nil
}

// massOfPairs returns the sum of the cells v < u < n.
func (m levelMatrix) massOfPairs(n int) float64 {
	// Over the low bits so far: all cells, those with v < u, those with u at most n−1, and those with both.
	all, ordered, bounded, both := 1.0, 0.0, 1.0, 0.0
	for k, t := range m {
		if (n-1)>>k&1 == 0 {
			bounded, both = (t[0]+t[1])*bounded, t[0]*both
		} else {
			bounded, both = (t[0]+t[1])*all+(t[1]+t[2])*bounded, t[0]*ordered+t[1]*bounded+t[2]*both
		}
		all, ordered = (t[0]+2*t[1]+t[2])*all, (t[0]+t[2])*ordered+t[1]*all
	}
	return both
}
