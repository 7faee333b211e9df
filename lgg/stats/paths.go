package stats

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Paths describes the shortest paths from some of a graph's nodes. Its means are
// exact if those are all the nodes. If they are a uniform sample, each is an
// estimate with a 95% interval.
type Paths struct {
	Pairs []int64 // For each distance from 0, how many pairs of a source and a node lie so far apart.

	nodes, work int
	from        []reach // For each source.
}

// A reach sums 1, the distance and its inverse over the other nodes that one source reaches.
type reach struct{ others, distance, harmonic float64 }

// fromPaths searches from a sample, and then from all nodes if the searches shared enough work to make that affordable.
func fromPaths(ctx context.Context, g *graph.Graph, o Options) (values, error) {
	sources := SampleNodes(g, o.sources(g), o.Random.For("sources"))
	p, err := ShortestPaths(ctx, g, sources)
	workForAll := float64(p.work) * float64(p.nodes) / float64(len(sources))
	if err == nil && o.Sources == 0 && len(sources) < p.nodes && workForAll <= exactSteps {
		p, err = ShortestPaths(ctx, g, nil)
	}
	if err != nil {
		return nil, err
	}
	return values{
		"mean_path_length":  p.MeanLength(),
		"global_efficiency": p.Efficiency(),
		"mean_closeness":    p.MeanCloseness(),
		"mean_betweenness":  p.MeanBetweenness(),
	}, nil
}

// ShortestPaths searches from each of the sources, which must be distinct nodes, or
// for nil from all. Time O(n + m) a source, less what 64 searches at once can share.
func ShortestPaths(ctx context.Context, g *graph.Graph, sources []int32) (Paths, error) {
	sources, err := checkSources(g, sources)
	if err != nil {
		return Paths{}, err
	}
	ctx, task := progress.Start(ctx, "Shortest paths", len(sources))
	defer task.End()
	p := Paths{nodes: g.NumNodes(), from: make([]reach, len(sources))}
	searches := make(bfsPool, parallel.Workers())
	pairs, work := make([][]int64, len(searches)), make([]int, len(searches))
	err = parallel.For(ctx, len(sources), bfsWidth, func(b parallel.Block) {
		if b.Worker == 0 {
			task.Report(b.Lo, "")
		}
		s, from := searches.of(g, b.Worker), p.from[b.Lo:b.Hi]
		_, scanned := s.run(ctx, sources[b.Lo:b.Hi], func(distance int) {
			pairs[b.Worker] = grown(pairs[b.Worker], distance+1)
			counts := countBits(s.now, s.frontier)
			for i, count := range counts[:len(from)] {
				pairs[b.Worker][distance] += int64(count)
				r, c := &from[i], float64(count)
				if distance > 0 {
					r.others += c
					r.distance += c * float64(distance)
					r.harmonic += c / float64(distance)
				}
			}
		})
		work[b.Worker] += scanned
	})
	for worker, part := range pairs {
		p.work += work[worker]
		p.Pairs = grown(p.Pairs, len(part))
		for distance, count := range part {
			p.Pairs[distance] += count
		}
	}
	return p, err
}

func grown[T any](s []T, length int) []T { return append(s, make([]T, max(0, length-len(s)))...) }

// countBits returns, for each bit, how many of the nodes have it in their words.
// It adds eight bits at once, each in a byte of its own.
func countBits(words []uint64, nodes []int32) (counts [bfsWidth]int) {
	for chunk := range slices.Chunk(nodes, math.MaxUint8) {
		var bytes [8]uint64
		for _, v := range chunk {
			for shift := range bytes {
				bytes[shift] += words[v] >> shift & 0x0101010101010101
			}
		}
		for bit := range counts {
			counts[bit] += int(uint8(bytes[bit%8] >> (bit &^ 7)))
		}
	}
	return counts
}

// Closeness returns for each node the inverse of its mean distance to the r others
// that it reaches, times r/(n−1); for an isolated node, 0. It is exact. Time O(nm),
// less what 64 searches at once can share.
//
// Reference: Wasserman and Faust, Social Network Analysis, 1994, page 201.
func Closeness(ctx context.Context, g *graph.Graph) ([]float64, error) {
	p, err := ShortestPaths(ctx, g, nil)
	return p.Closeness(), err
}

// Closeness returns the exact [Closeness] of each source.
func (p Paths) Closeness() []float64 {
	all := float64(max(1, p.nodes-1))
	return p.each(func(r reach) float64 { return r.others / max(1, r.distance) * r.others / all })
}

// MeanCloseness returns the mean of [Closeness].
func (p Paths) MeanCloseness() result.Value {
	if p.nodes == 0 {
		return noNodes
	}
	return sampleMean(p.Closeness(), p.nodes)
}

// MeanBetweenness returns the mean of [Betweenness]. Shortest paths of length d
// pass through d − 1 nodes, so it follows from the distances alone.
func (p Paths) MeanBetweenness() result.Value {
	if p.nodes < 3 {
		return result.Undefined("the graph has fewer than three nodes")
	}
	pairs := float64(p.nodes-1) * float64(p.nodes-2)
	return sampleMean(p.each(func(r reach) float64 { return (r.distance - r.others) / pairs }), p.nodes)
}

// Efficiency returns the mean of 1/distance over all pairs of nodes, taking 0
// where there is no path. LGGBench's formula for mean closeness is n − 1 times this.
//
// Reference: Latora and Marchiori, Physical Review Letters 87(19), 2001.
func (p Paths) Efficiency() result.Value {
	if p.nodes < 2 {
		return result.Undefined("the graph has fewer than two nodes")
	}
	return sampleMean(p.each(func(r reach) float64 { return r.harmonic / float64(p.nodes-1) }), p.nodes)
}

// MeanLength returns the mean distance over the pairs of nodes that a path joins.
func (p Paths) MeanLength() result.Value {
	if len(p.Pairs) < 2 {
		return result.Undefined("no node that was searched from has an edge")
	}
	distances := p.each(func(r reach) float64 { return r.distance })
	return sampleRatio(distances, p.each(func(r reach) float64 { return r.others }), p.nodes)
}

func (p Paths) each(of func(reach) float64) []float64 {
	values := make([]float64, len(p.from))
	for i, r := range p.from {
		values[i] = of(r)
	}
	return values
}
