package private

import (
	"context"
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A responseModel is randomised response on each pair of a graph: it is joined by one coin if
// it is apart, and parted by another if it is an edge. It holds the secret graph and the key
// of the noise, so its flips are fixed but need no memory, and it must not be saved.
type responseModel struct {
	provenance
	secret    *graph.Graph // With the labels and features that are to be released.
	add, drop noise.Coin
	family    func(part int) *noise.Source
}

// newResponseModel rounds both chances up, towards more noise, but never makes an edge less likely than a non-edge.
func newResponseModel(s provenance, secret *graph.Graph, add, drop float64, src *noise.Source) responseModel {
	m := responseModel{s, secret, noise.CoinAtLeast(add), noise.CoinAtLeast(drop), src.Family()}
	if m.add.Chance()+m.drop.Chance() > 1 {
		m.drop = m.add.Opposite()
	}
	return m
}

// Sample builds the graph, and resizes it as a [noisyGraph] does.
func (m responseModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	size := m.secret.NumNodes()
	expected := m.add.Chance()*float64(num.Pairs(size)) + float64(m.secret.NumEdges())
	if err := limits.CheckSize(size, expected, 0); err != nil {
		return nil, err
	}
	parts := m.parts()
	edges := make([][]graph.Edge, parts.Count)
	err := parallel.For(ctx, parts.Count, 1, func(b parallel.Block) { edges[b.Index], _ = parts.Draw(nil, b.Index) })
	if err != nil {
		return nil, err
	}
	g, err := Rewired(m.secret, slices.Concat(edges...))
	if err != nil {
		return nil, err
	}
	return noisyGraph{m.provenance, g}.Sample(ctx, n, src)
}

var errCannotStream = errors.New("a noisy graph streams only at the original's size, and without its ids")

// Parts implements [gen.Streamer].
func (m responseModel) Parts(ctx context.Context, n int, _ random.Source) (gen.Parts, error) {
	if n != m.secret.NumNodes() || m.secret.IDs() != nil {
		return gen.Parts{}, errCannotStream
	}
	return m.parts(), ctx.Err()
}

// parts are runs of rows of the adjacency matrix, above its diagonal, with up to about 2¹⁶ flips each.
func (m responseModel) parts() gen.Parts {
	n := m.secret.NumNodes()
	rows := int(max(1, min(1024, 65536/(m.add.Chance()*float64(n)))))
	drawPart := func(edges []graph.Edge, part int) ([]graph.Edge, gen.Tally) {
		before := len(edges)
		src := m.family(part)
		for u := part * rows; u < min(n, (part+1)*rows); u++ {
			edges = m.flipRow(edges, u, src)
		}
		return edges, gen.Tally{Edges: len(edges) - before}
	}
	return gen.Parts{Count: parallel.Count(n, rows), Draw: drawPart}
}

// flipRow appends u's edges to higher nodes. They come in ascending order, which hides which are real.
func (m responseModel) flipRow(edges []graph.Edge, u int, src *noise.Source) []graph.Edge {
	n := m.secret.NumNodes()
	truth := m.secret.Neighbors(u)
	first, _ := slices.BinarySearch(truth, int32(u))
	truth = truth[first:]
	added := u + 1 + src.Failures(m.add, n) // The next node for which the coin add succeeds.
	kept := src.Failures(m.drop, n)         // The number of real edges before the next that is dropped.
	for added < n || len(truth) > 0 {
		v := added
		if len(truth) > 0 && int(truth[0]) <= added {
			v, truth = int(truth[0]), truth[1:]
			kept--
		}
		if kept >= 0 {
			edges = append(edges, graph.Edge{U: int32(u), V: int32(v)})
		} else {
			kept = src.Failures(m.drop, n)
		}
		if v == added {
			added += 1 + src.Failures(m.add, n)
		}
	}
	return edges
}
