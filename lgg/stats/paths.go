package stats

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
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

func fromPaths(ctx context.Context, g *graph.Graph, o Options) (values, error) {
	p, err := o.affordablePaths(ctx, g)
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

// affordablePaths searches from all nodes if that is within the budget, and otherwise from a sample that is. The work
// depends on how much the searches share, which only a trial tells, so it starts with the least sample.
func (o Options) affordablePaths(ctx context.Context, g *graph.Graph) (Paths, error) {
	n, src := g.NumNodes(), o.Random.For("sources")
	if o.Exact || o.Sources > 0 || n <= leastSources || n*(n+2*g.NumEdges()) <= searchSteps {
		return ShortestPaths(ctx, g, SampleNodes(g, o.sources(g), src))
	}
	sample := SampleNodes(g, min(n-1, sampleSize(g)), src)
	first, err := ShortestPaths(ctx, g, sample[:leastSources])
	if err != nil {
		return Paths{}, err
	}
	affordable := leastSources * searchSteps / first.work
	if all := everySource(g); len(all.nodes) <= mostSharing*affordable {
		all.gather(g)
		if len(all.nodes) <= affordable || all.expectedWork(ctx, g) <= searchSteps {
			return all.paths(ctx, g)
		}
	}
	more := sample[leastSources:max(leastSources, min(len(sample), affordable/bfsWidth*bfsWidth))]
	rest, err := search(ctx, g, more, nil)
	first.add(rest)
	return first, err
}

// mostSharing bounds how many times less work searches take from nodes that lie together than from random ones.
const mostSharing = 8

// ShortestPaths searches from each of the sources, which must be distinct nodes, or
// for nil from all. Time O(n + m) a source, less what 64 searches at once can share.
func ShortestPaths(ctx context.Context, g *graph.Graph, sources []int32) (Paths, error) {
	compute := func(ctx context.Context, g *graph.Graph) (Paths, error) { return shortestPaths(ctx, g, sources) }
	return keep(ctx, g, kept.Key{"paths", sources}, compute)
}

func shortestPaths(ctx context.Context, g *graph.Graph, sources []int32) (Paths, error) {
	sources, err := checkSources(g, sources)
	if err != nil {
		return Paths{}, err
	}
	if len(sources) < g.NumNodes() || !slices.IsSorted(sources) {
		return search(ctx, g, sources, nil)
	}
	all := everySource(g)
	all.gather(g)
	return all.paths(ctx, g)
}

// search runs the searches in the order given. A source v counts in the pairs as 1 + twins[v], if there are twins.
func search(ctx context.Context, g *graph.Graph, sources, twins []int32) (Paths, error) {
	ctx, task := progress.Start(ctx, "Shortest paths", len(sources))
	defer task.End()
	p := Paths{nodes: g.NumNodes(), from: make([]reach, len(sources))}
	searches, parts := make(bfsPool, parallel.Workers()), make([]Paths, parallel.Workers())
	err := parallel.For(ctx, len(sources), bfsWidth, func(b parallel.Block) {
		if b.Worker == 0 {
			task.Report(b.Lo, "")
		}
		s, from, pairs := searches.of(g, b.Worker), p.from[b.Lo:b.Hi], parts[b.Worker].Pairs
		times := slices.Repeat([]int{1}, len(from))
		for i := 0; i < len(times) && twins != nil; i++ {
			times[i] += int(twins[sources[b.Lo+i]])
		}
		_, work := s.run(ctx, sources[b.Lo:b.Hi], func(distance int) {
			counts, total := countBits(s.now, s.frontier), 0
			for i, count := range counts[:len(from)] {
				total += times[i] * count
				r, c := &from[i], float64(count)
				if distance > 0 {
					r.others += c
					r.distance += c * float64(distance)
					r.harmonic += c / float64(distance)
				}
			}
			pairs = grown(pairs, distance+1)
			pairs[distance] += int64(total)
		})
		parts[b.Worker].Pairs = pairs
		parts[b.Worker].work += work
	})
	for _, part := range parts {
		p.add(part)
	}
	return p, err
}

// add takes in the paths from further sources.
func (p *Paths) add(other Paths) {
	p.work += other.work
	p.from = append(p.from, other.from...)
	p.Pairs = grown(p.Pairs, len(other.Pairs))
	for distance, count := range other.Pairs {
		p.Pairs[distance] += count
	}
}

func grown[T any](s []T, length int) []T { return append(s, make([]T, max(0, length-len(s)))...) }

// countBits returns, for each bit, how many of the nodes have it in their words.
// It adds eight bits at once, each in a byte of its own.
func countBits(words []uint64, nodes []int32) (counts [bfsWidth]int) {
	for chunk := range slices.Chunk(nodes, math.MaxUint8) {
		const ones = 0x0101010101010101
		var a, b, c, d, e, f, g, h uint64 // Unlike an array, these stay in registers.
		for _, v := range chunk {
			w := words[v]
			a, b, c, d = a+w&ones, b+w>>1&ones, c+w>>2&ones, d+w>>3&ones
			e, f, g, h = e+w>>4&ones, f+w>>5&ones, g+w>>6&ones, h+w>>7&ones
		}
		bytes := [8]uint64{a, b, c, d, e, f, g, h}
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
