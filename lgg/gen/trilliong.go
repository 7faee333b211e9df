package gen

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// TrillionG draws R-MAT's edges one source node at a time, so that it needs
// memory only for one node's edges: its model is a [Streamer].
//
// Reference: Park and Kim, SIGMOD 2017.
type TrillionG struct {
	RMAT
	// Noise varies the quadrants' probabilities from level to level, which smooths
	// the waves in R-MAT's distribution of degrees.
	Noise *float64 `json:"noise,omitempty" help:"most that b varies by between levels (default 0.1)"`
}

// Name returns "trilliong".
func (TrillionG) Name() string { return "trilliong" }

// Fit returns a [VectorModel] with the quadrants that [RMAT] fits.
func (t TrillionG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	noise := *cmp.Or(t.Noise, new(0.1))
	if err := checkNoise(noise); err != nil {
		return nil, err
	}
	rmat, err := t.RMAT.Fit(ctx, g, src)
	if err != nil {
		return nil, err
	}
	return VectorModel{rmat.(QuadrantModel), noise}, nil
}

// A VectorModel is TrillionG's recursive vector model, fitted by [TrillionG] or written by hand.
//
// It differs from the paper's in being undirected: a node draws only targets
// before it, so that no two nodes can draw the same edge. It draws their number
// from a Poisson distribution, which the paper's rounded normal approximates. And it drops
// repeats, having drawn enough more that n·EdgesPerNode edges are expected.
type VectorModel struct {
	QuadrantModel
	// Noise bounds the uniform ν that each level adds to B, and takes from the
	// diagonal in proportion. ν stays within nine tenths of B and of (1−2B)/2.
	Noise float64 `json:"noise" help:"most that b varies by between levels"`
}

func (m VectorModel) check() error { return errors.Join(checkNoise(m.Noise), m.QuadrantModel.check()) }

func checkNoise(noise float64) error { return settings.CheckRange("noise", noise, 0, 0.5) }

// Sample gathers the stream into a graph. Time O((n + m) log n).
func (m VectorModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	expected := wantedEdges(n, m.EdgesPerNode)
	if err := m.Attributes.CheckSize(n, expected); err != nil {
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
	if err := errors.Join(m.check(), limits.CheckNodes(n), ctx.Err()); err != nil {
		return Parts{}, err
	}
	matrix := m.noisyMatrix(levels(n), src.For("noise").Rand())
	nodes := num.NewPermutation(n, src.For("shuffle").Rand())
	rate, err := matrix.rateFor(n, wantedEdges(n, m.EdgesPerNode), src.For("rate").Rand())
	if err != nil {
		return Parts{}, err
	}
	if err := sys.CheckMemory("drawing the edges of the largest hub", 24*rate*matrix.heaviestRow()); err != nil {
		return Parts{}, err
	}
	size := int(max(1, (1<<14)/(4+m.EdgesPerNode)))
	draw := func(edges []graph.Edge, part int) ([]graph.Edge, Tally) {
		rng := src.For("edges").At(part).Rand()
		tally := Tally{}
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
	return Parts{Count: parallel.Count(n, size), Draw: draw}, nil
}
