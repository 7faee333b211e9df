package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// BTER is the block two-level Erdős–Rényi model. Nodes of similar degree form small
// dense affinity blocks, which hold the triangles, and their excess degree goes to
// random partners. It keeps degrees and clustering, and loses homophily.
//
// Reference: Seshadhri, Kolda and Pinar, Physical Review E 85, 2012; Kolda, Pinar,
// Plantenga and Seshadhri, SIAM Journal on Scientific Computing 36(5), 2014.
type BTER struct{ AttributeOptions }

// Name returns "bter".
func (BTER) Name() string { return "bter" }

// Fit returns a [GroupModel] with g's degrees and the mean clustering at each.
// Time O(m^1.5), to count the triangles.
func (b BTER) Fit(ctx context.Context, g *graph.Graph, src random.Source) (Model, error) {
	attributes, err := b.FitAttributes(ctx, g, src)
	if err != nil {
		return nil, err
	}
	triangles, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return nil, err
	}
	counts := stats.DegreeCounts(g)
	closed := make([]float64, len(counts))
	for v, count := range triangles.At {
		closed[g.Degree(v)] += float64(count)
	}
	m := GroupModel{Attributes: attributes}
	for d, count := range counts {
		if count > 0 {
			m.Degrees = append(m.Degrees, d)
			m.Counts = append(m.Counts, count)
			m.Clustering = append(m.Clustering, min(1, closed[d]/max(1, float64(count)*float64(num.Pairs(d)))))
		}
	}
	return m, nil
}

// A GroupModel is a block two-level Erdős–Rényi model, fitted by [BTER] or written by hand.
type GroupModel struct {
	Degrees    []int       `json:"degrees" help:"that occur, in ascending order"`
	Counts     []int       `json:"counts" help:"nodes of each of those degrees"`
	Clustering []float64   `json:"clustering" help:"mean clustering at each of those degrees"`
	Attributes *Attributes // Optional.
}

// check returns the mean degree.
func (m GroupModel) check() (meanDegree float64, err error) {
	if len(m.Counts) != len(m.Degrees) || len(m.Clustering) != len(m.Degrees) || num.Sum(m.Counts) <= 0 {
		return 0, fmt.Errorf("%d degrees need as many counts, not all 0, and clustering values", len(m.Degrees))
	}
	for i, d := range m.Degrees {
		if i > 0 && d <= m.Degrees[i-1] {
			return 0, fmt.Errorf("degrees must ascend, but %d follows %d", d, m.Degrees[i-1])
		}
		if err := errors.Join(
			settings.CheckRange("a degree", d, 0, graph.MaxNodes),
			settings.CheckRange("a count", m.Counts[i], 0, graph.MaxNodes),
			settings.CheckRange("clustering", m.Clustering[i], 0, 1),
		); err != nil {
			return 0, err
		}
		meanDegree += float64(d) * float64(m.Counts[i])
	}
	return meanDegree / float64(num.Sum(m.Counts)), nil
}

// An affinityBlock is an Erdős–Rényi subgraph.
type affinityBlock struct {
	span
	density float64
}

// Sample scales the counts to n nodes and takes them in ascending order. A node of
// degree d ≥ 2 and the d after it form an affinity block of density c(d)^⅓. Then each
// leaf gets one end of a random edge, and the other ends are drawn in proportion to
// excess degree, as in Chung and Lu's model. Time O(n + m).
func (m GroupModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	meanDegree, err := m.check()
	if err != nil {
		return nil, err
	}
	if err := m.Attributes.CheckSize(n, wantedEdges(n, meanDegree/2)); err != nil {
		return nil, err
	}
	groups, leaves, excess := m.plan(n)
	inside, err := collect(ctx, len(groups), 64, func(edges []graph.Edge, b parallel.Block) []graph.Edge {
		rng := src.For("groups").At(b.Index).Rand()
		for _, g := range groups[b.Lo:b.Hi] {
			edges = erdosRenyi(edges, g.span, g.span, g.density, rng)
		}
		return edges
	})
	if err != nil {
		return nil, err
	}
	between, err := chungLu(ctx, leaves, excess, src)
	if err != nil {
		return nil, err
	}
	return Draft{BTER{}.Name(), n, slices.Concat(inside, between), m.Attributes, nil}.Finish(ctx, src)
}

// plan returns the affinity blocks, the nodes of degree 1, and each other node's excess degree.
func (m GroupModel) plan(n int) (groups []affinityBlock, leaves span, excess []float64) {
	blocks, _ := scaleBlocks(m.Counts, n, nil)
	excess = make([]float64, n)
	var last affinityBlock
	for i, block := range blocks {
		d := min(m.Degrees[i], n-1)
		if m.Degrees[i] == 1 {
			leaves = block
		}
		for v := block.lo; v < block.hi && m.Degrees[i] > 1; v++ {
			if v >= last.hi {
				last = affinityBlock{span{v, min(n, v+d+1)}, math.Cbrt(m.Clustering[i])}
				groups = append(groups, last)
			}
			excess[v] = float64(d) - last.density*float64(last.size()-1)
		}
	}
	return groups, leaves, excess
}

// chungLu returns the edges of BTER's second phase.
func chungLu(ctx context.Context, leaves span, excess []float64, src random.Source) ([]graph.Edge, error) {
	total := 0.0
	for _, e := range excess {
		total += e
	}
	ends := make([]int32, leaves.size()+int(math.Round(total)))
	if drawn := ends[leaves.size():]; len(drawn) > 0 {
		nodes := random.NewWeighted(excess)
		err := parallel.For(ctx, len(drawn), pollEvery, func(b parallel.Block) {
			rng := src.For("ends").At(b.Index).Rand()
			for i := b.Lo; i < b.Hi; i++ {
				drawn[i] = int32(nodes.Pick(rng.Uint64()))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	rng := src.For("leaves").Rand()
	// Only the last steps of a shuffle are needed, since the other ends are in random order.
	for i := leaves.size() - 1; i >= 0 && !stopped(ctx, i); i-- {
		j := i + rng.IntN(len(ends)-i)
		ends[i] = ends[j]
		ends[j] = int32(leaves.lo + i)
	}
	edges := make([]graph.Edge, len(ends)/2)
	for i := range edges {
		edges[i] = graph.Edge{U: ends[2*i], V: ends[2*i+1]}
	}
	return edges, ctx.Err()
}
