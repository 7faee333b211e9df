package stats

import (
	"context"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// Closeness returns for each node the inverse of its mean distance to the r others
// that it reaches, times r/(n−1); for an isolated node, 0. It is exact. Time O(nm),
// less the work that 64 searches at once can share.
//
// Reference: Wasserman and Faust, Social Network Analysis, 1994, page 201.
func Closeness(ctx context.Context, g *graph.Graph) ([]float64, error) {
	n := g.NumNodes()
	sweeps, totals := make([]*sweep, parallel.Workers()), make([][]int, parallel.Workers())
	for w := range sweeps {
		sweeps[w], totals[w] = newSweep(g), make([]int, n)
	}
	err := fromEverySource(ctx, "Closeness", n, func(_, worker int, sources []int32) {
		sweeps[worker].reached = func(v int32, searches uint64, distance int) {
			totals[worker][v] += distance * bits.OnesCount64(searches)
		}
		sweeps[worker].farthest(ctx, sources)
	}, func(int) {})
	if err != nil {
		return nil, err
	}
	closeness, components := make([]float64, n), Components(g)
	for v := range closeness {
		total, others := 0, float64(components.Sizes[components.Of[v]]-1)
		for _, part := range totals {
			total += part[v]
		}
		if total > 0 {
			closeness[v] = others / float64(total) * others / float64(n-1)
		}
	}
	return closeness, nil
}

// Betweenness returns for each node the share of the shortest paths between two
// other nodes that pass through it, averaged over all such pairs. It is exact. Time O(nm).
//
// Reference: Brandes, Journal of Mathematical Sociology 25(2), 2001.
func Betweenness(ctx context.Context, g *graph.Graph) ([]float64, error) {
	n := g.NumNodes()
	scores, searches := make([]float64, n), make([]*pathSearch, parallel.Workers())
	for slot := range searches {
		searches[slot] = &pathSearch{
			g: g, depth: slices.Repeat([]int32{-1}, n), paths: make([]float64, n), passed: make([]float64, n), scores: make([]float64, n),
		}
	}
	err := fromEverySource(ctx, "Betweenness", n, func(slot, _ int, sources []int32) {
		for _, source := range sources {
			if ctx.Err() == nil {
				searches[slot].add(source)
			}
		}
	}, func(slot int) {
		floats.Add(scores, searches[slot].scores)
		clear(searches[slot].scores)
	})
	if n > 2 {
		floats.Scale(1/(float64(n-1)*float64(n-2)), scores)
	}
	return scores, err
}

// fromEverySource searches from batches of nodes, as many at once as there are
// workers, and then collects each batch's slot in order. So sums do not depend on the cores.
func fromEverySource(ctx context.Context, title string, n int, search func(slot, worker int, sources []int32), collect func(slot int)) error {
	ctx, task := progress.Start(ctx, title, n)
	defer task.End()
	round := sweepWidth * parallel.Workers()
	for done := 0; done < n && ctx.Err() == nil; done += round {
		task.Report(done, "shortest paths")
		count := min(round, n-done)
		parallel.Each(count, sweepWidth, func(b parallel.Block) {
			sources := make([]int32, b.Hi-b.Lo)
			for i := range sources {
				sources[i] = int32(done + b.Lo + i)
			}
			search(b.Index, b.Worker, sources)
		})
		for slot := range parallel.Count(count, sweepWidth) {
			collect(slot)
		}
	}
	return ctx.Err()
}

// A pathSearch counts shortest paths from one source after another.
type pathSearch struct {
	g             *graph.Graph
	order, depth  []int32
	paths, passed []float64 // Shortest paths to a node, and (1 + its dependency)/paths.
	scores        []float64
}

func (s *pathSearch) add(source int32) {
	depth, paths := s.depth, s.paths
	order := s.order[:0]
	order = append(order, source)
	depth[source], paths[source] = 0, 1
	for head := 0; head < len(order); head++ {
		u := order[head]
		for _, v := range s.g.Neighbors(int(u)) {
			if depth[v] < 0 {
				depth[v], paths[v], order = depth[u]+1, paths[u], append(order, v)
			} else if depth[v] == depth[u]+1 {
				paths[v] += paths[u]
			}
		}
	}
	for _, u := range slices.Backward(order[1:]) {
		sum := 0.0
		for _, v := range s.g.Neighbors(int(u)) {
			if depth[v] == depth[u]+1 {
				sum += s.passed[v]
			}
		}
		s.scores[u] += sum * paths[u]
		s.passed[u] = 1/paths[u] + sum
	}
	for _, v := range order {
		depth[v] = -1
	}
	s.order = order
}
