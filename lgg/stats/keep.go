package stats

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
)

// leastKept is the size, in nodes and edges, below which no statistic is slow. Audits try millions of such graphs.
const leastKept = 500

// keep returns a statistic of g's topology, which in a notebook is computed only once, whatever else of g changes.
// The key names the statistic and holds its other arguments.
func keep[T any](
	ctx context.Context, g *graph.Graph, key kept.Key, compute func(context.Context, *graph.Graph) (T, error),
) (T, error) {
	if g.NumNodes()+g.NumEdges() < leastKept {
		return compute(ctx, g)
	}
	g = g.Topology()
	return kept.Do(ctx, kept.Key{key, g}, func(ctx context.Context) (T, error) { return compute(ctx, g) })
}
