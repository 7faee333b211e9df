package stats

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Triangles holds a graph's triangle counts, from which its clustering follows.
type Triangles struct {
	At    []int64 // For each node, the number of edges among its neighbours.
	Least []int64 // For each node, the triangles in which it has the least degree; of equals, the lowest number.
	g     *graph.Graph
}

func fromTriangles(ctx context.Context, g *graph.Graph, o Options) (values, error) {
	if !o.countsTriangles(g) {
		return sampleWedges(ctx, g, wedgeTrials, o.Random.For("triangles"))
	}
	t, err := CountTriangles(ctx, g)
	if err != nil {
		return nil, err
	}
	return values{
		"triangles":          result.Count(t.Total()),
		"transitivity":       t.Transitivity(),
		"average_clustering": t.AverageClustering(),
	}, nil
}

// CountTriangles counts the triangles at every node, exactly. It points each
// edge at its end of higher degree, so that every triangle is found once and no
// hub's list is scanned.
//
// Time O(m^1.5), space O(m) and O(n) for each core.
//
// Reference: Chiba and Nishizeki, SIAM Journal on Computing 14(1), 1985.
func CountTriangles(ctx context.Context, g *graph.Graph) (Triangles, error) {
	t, err := keep(ctx, g, kept.Key{"triangles"}, countTriangles)
	if err == nil {
		t.g = g
	}
	return t, err
}

func countTriangles(ctx context.Context, g *graph.Graph) (Triangles, error) {
	n := g.NumNodes()
	offsets, higher := orient(g)
	counts, least := make([][]int64, parallel.Workers()), make([]int64, n)
	marks := make([][]uint8, parallel.Workers())
	err := parallel.For(ctx, n, 256, func(b parallel.Block) {
		if counts[b.Worker] == nil {
			counts[b.Worker], marks[b.Worker] = make([]int64, n), make([]uint8, n)
		}
		count, marked := counts[b.Worker], marks[b.Worker]
		for u := b.Lo; u < b.Hi; u++ {
			above := higher[offsets[u]:offsets[u+1]]
			for _, v := range above {
				marked[v] = 1
			}
			for _, v := range above {
				found := int64(0)
				for _, w := range higher[offsets[v]:offsets[v+1]] {
					if marked[w] != 0 {
						found++
						count[w]++
					}
				}
				least[u] += found
				count[v] += found
			}
			for _, v := range above {
				marked[v] = 0
			}
		}
	})
	if err != nil {
		return Triangles{}, err
	}
	t := Triangles{At: slices.Clone(least), Least: least, g: g}
	for _, count := range counts {
		for v, c := range count {
			t.At[v] += c
		}
	}
	return t, nil
}

// orient lists for each node the neighbours that follow it in order of (degree, number).
func orient(g *graph.Graph) (offsets []int, higher []int32) {
	n := g.NumNodes()
	degrees := make([]int32, n)
	for v := range n {
		degrees[v] = int32(g.Degree(v))
	}
	offsets, higher = make([]int, n+1), make([]int32, 0, g.NumEdges())
	for u, du := range degrees {
		for _, v := range g.Neighbors(u) {
			if dv := degrees[v]; dv > du || dv == du && int(v) > u {
				higher = append(higher, v)
			}
		}
		offsets[u+1] = len(higher)
	}
	return offsets, higher
}

// Total returns the number of triangles.
func (t Triangles) Total() int64 {
	var corners int64
	for _, count := range t.At {
		corners += count
	}
	return corners / 3
}

// Transitivity returns 3T/W for T triangles and W [Wedges]. It is not the mean
// of the local coefficients: see [Triangles.AverageClustering].
func (t Triangles) Transitivity() result.Value {
	wedges := Wedges(t.g)
	if wedges == 0 {
		return result.Undefined("no node has two neighbours")
	}
	return result.Number(3 * float64(t.Total()) / float64(wedges))
}

// Clustering returns for each node the share of its pairs of neighbours that are
// joined, taking 0 for a node with fewer than two.
//
// Reference: Watts and Strogatz, Nature 393, 1998.
func (t Triangles) Clustering() []float64 {
	clustering := make([]float64, len(t.At))
	for v, count := range t.At {
		clustering[v] = float64(count) / float64(max(1, wedgesAt(t.g, v)))
	}
	return clustering
}

// AverageClustering returns the mean of [Triangles.Clustering] over all nodes.
// LGGBench prints it as GloCC and calls it closeness centrality.
func (t Triangles) AverageClustering() result.Value {
	if len(t.At) == 0 {
		return noNodes
	}
	return result.Number(stat.Mean(t.Clustering(), nil))
}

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

// sampleWedges estimates the triangles from the share of random wedges that an edge
// closes: among all wedges for the transitivity, and at uniform nodes for the
// average clustering. The graph must have a wedge. Time O(n + k log n) for k trials.
//
// Reference: Seshadhri, Pinar and Kolda, SDM 2013.
func sampleWedges(ctx context.Context, g *graph.Graph, trials int, src random.Source) (values, error) {
	closed := func(src random.Source, center func(*rand.Rand) int) float64 {
		return parallel.Sum(trials, 1<<14, func(b parallel.Block) (hits float64) {
			rng := src.At(b.Index).Rand()
			for i := b.Lo; i < b.Hi && ctx.Err() == nil; i++ {
				if ends := g.Neighbors(center(rng)); len(ends) >= 2 {
					first := rng.IntN(len(ends))
					second := (first + 1 + rng.IntN(len(ends)-1)) % len(ends)
					if g.HasEdge(int(ends[first]), int(ends[second])) {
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
	return values{
		"triangles":          result.Bounded(math.Round(count), math.Floor(low), math.Ceil(high)),
		"transitivity":       sampleShare(ofAll, float64(trials), 1),
		"average_clustering": sampleShare(atNodes, float64(trials), 1),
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
