package stats

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Wedges returns the number of paths of two edges, Σ d(d−1)/2. Time O(n).
func Wedges(g *graph.Graph) int64 {
	var total int64
	for v := range g.NumNodes() {
		total += wedgesAt(g, v)
	}
	return total
}

func wedgesAt(g *graph.Graph, v int) int64 {
	d := int64(g.Degree(v))
	return d * (d - 1) / 2
}

// closure is what the triangles say of a graph.
type closure struct{ triangles, transitivity, averageClustering result.Value }

// triangleWork bounds the steps that [CountTriangles] takes.
func triangleWork(g *graph.Graph) float64 {
	return parallel.Sum(g.NumNodes(), 4096, func(b parallel.Block) float64 {
		work := 0
		for u := b.Lo; u < b.Hi; u++ {
			for _, v := range g.Neighbors(u) {
				work += min(g.Degree(u), g.Degree(int(v)))
			}
		}
		return float64(work) / 2
	})
}

// sampleClosure estimates a closure from the share of random wedges that an edge
// closes: among all wedges for the transitivity, and at uniform nodes for the
// average clustering. The graph must have a wedge. Time O(n + k log n) for k trials.
//
// Reference: Seshadhri, Pinar and Kolda, SDM 2013.
func sampleClosure(ctx context.Context, g *graph.Graph, trials int, src random.Source) (closure, error) {
	closed := func(src random.Source, center func(*rand.Rand) int) float64 {
		return parallel.Sum(trials, 1<<14, func(b parallel.Block) (hits float64) {
			rng := src.At(b.Index).Rand()
			for i := b.Lo; i < b.Hi && ctx.Err() == nil; i++ {
				if ends := g.Neighbors(center(rng)); len(ends) >= 2 {
					first := rng.IntN(len(ends))
					if second := (first + 1 + rng.IntN(len(ends)-1)) % len(ends); g.HasEdge(int(ends[first]), int(ends[second])) {
						hits++
					}
				}
			}
			return hits
		})
	}
	byWedges, wedges := weightedNodes(g, func(v int) int64 { return wedgesAt(g, v) })
	ofAll := closed(src.For("wedges"), byWedges)
	atNodes := closed(src.For("nodes"), func(rng *rand.Rand) int { return rng.IntN(g.NumNodes()) })
	triangles := sampleShare(ofAll, float64(trials), float64(wedges)/3)
	count, _ := triangles.Float()
	low, high := triangles.Bounds()
	return closure{
		triangles:         result.Bounded(math.Round(count), math.Floor(low), math.Ceil(high)),
		transitivity:      sampleShare(ofAll, float64(trials), 1),
		averageClustering: sampleShare(atNodes, float64(trials), 1),
	}, ctx.Err()
}

// clusteringAt returns the exact clustering of some nodes. Time O(Σ d) over their neighbours.
func clusteringAt(ctx context.Context, g *graph.Graph, nodes []int32) ([]float64, error) {
	clustering, marks := make([]float64, len(nodes)), make([][]uint8, parallel.Workers())
	err := parallel.For(ctx, len(nodes), 1, func(b parallel.Block) {
		marks[b.Worker] = grown(marks[b.Worker], g.NumNodes())
		marked, v, ends := marks[b.Worker], int(nodes[b.Lo]), 0
		for _, u := range g.Neighbors(v) {
			marked[u] = 1
		}
		for _, u := range g.Neighbors(v) {
			for _, w := range g.Neighbors(int(u)) {
				ends += int(marked[w])
			}
		}
		for _, u := range g.Neighbors(v) {
			marked[u] = 0
		}
		clustering[b.Lo] = float64(ends/2) / float64(max(1, wedgesAt(g, v)))
	})
	return clustering, err
}
