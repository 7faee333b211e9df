package stats

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// SampleNodes returns k distinct nodes, drawn uniformly and in random order; or, if
// there are no more than k, all of them in their own order. Time O(n).
func SampleNodes(g *graph.Graph, k int, src random.Source) []int32 {
	nodes, rng := upTo[int32](g.NumNodes()), src.Rand()
	if k >= len(nodes) {
		return nodes
	}
	for i := range k {
		j := i + rng.IntN(len(nodes)-i)
		nodes[i], nodes[j] = nodes[j], nodes[i]
	}
	return append([]int32{}, nodes[:max(0, k)]...)
}

// checkSources returns the sources of searches, which for nil are all nodes.
func checkSources(g *graph.Graph, sources []int32) ([]int32, error) {
	if sources == nil {
		return upTo[int32](g.NumNodes()), nil
	}
	if len(sources) == 0 && g.NumNodes() > 0 {
		return nil, errors.New("there is no source to search from")
	}
	taken := make([]bool, g.NumNodes())
	for _, v := range sources {
		if v < 0 || int(v) >= len(taken) {
			return nil, fmt.Errorf("the source %d is not one of the %d nodes", v, len(taken))
		}
		if taken[v] {
			return nil, fmt.Errorf("the source %d is given twice", v)
		}
		taken[v] = true
	}
	return sources, nil
}

// weightedNodes returns a function that draws a node in proportion to its weight, and the total weight.
func weightedNodes(g *graph.Graph, weight func(v int) int64) (draw func(*rand.Rand) int, total int64) {
	ends := make([]int64, g.NumNodes())
	for v := range ends {
		total += weight(v)
		ends[v] = total
	}
	return func(rng *rand.Rand) int {
		v, _ := slices.BinarySearch(ends, 1+rng.Int64N(total))
		return v
	}, total
}

// sampleMean estimates the mean of a population of non-negative numbers from a sample without repeats.
func sampleMean(xs []float64, population int) result.Value {
	estimate := sampleRatio(xs, slices.Repeat([]float64{1}, len(xs)), population)
	if mean, ok := estimate.Float(); ok {
		low, high := estimate.Bounds()
		return result.Bounded(mean, max(0, low), high)
	}
	return estimate
}

// sampleRatio estimates Σx/Σy over a population from a sample without repeats,
// with Student's 95% interval. It is exact if the sample is the population.
//
// Reference: Cochran, Sampling Techniques, 1977, section 2.11.
func sampleRatio(xs, ys []float64, population int) result.Value {
	k, total := float64(len(xs)), floats.Sum(ys)
	ratio := floats.Sum(xs) / total
	if len(xs) == population {
		return result.Number(ratio)
	}
	if len(xs) < 2 {
		return result.Undefined("a sample of one has no interval")
	}
	squares := 0.0
	for i, x := range xs {
		squares += (x - ratio*ys[i]) * (x - ratio*ys[i])
	}
	deviation := math.Sqrt((1-k/float64(population))*squares*k/(k-1)) / total
	margin := deviation * distuv.StudentsT{Sigma: 1, Nu: k - 1}.Quantile(0.975)
	return result.Bounded(ratio, ratio-margin, ratio+margin)
}

// sampleShare estimates scale times a probability from independent trials, with Wilson's 95% interval.
func sampleShare(hits, trials, scale float64) result.Value {
	const z = 1.959964
	center := (hits + z*z/2) / (trials + z*z)
	margin := z / (trials + z*z) * math.Sqrt(hits*(trials-hits)/trials+z*z/4)
	share := hits / trials
	return result.Bounded(scale*share, scale*max(0, min(share, center-margin)), scale*min(1, max(share, center+margin)))
}
