package graphmaker

import (
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// eachChosen visits each number below count with the given chance, in time
// proportional to how many it visits.
func eachChosen(count int, chance float64, rng *rand.Rand, visit func(i int)) {
	if !(chance > 0) {
		return
	}
	rate := -math.Log1p(-min(chance, 1))
	for i := -1; ; {
		gap := rng.ExpFloat64() / rate
		if gap >= float64(count-1-i) {
			return
		}
		i += 1 + int(gap)
		visit(i)
	}
}

// noisyEdges returns g after each pair has been left alone with the given chance,
// and else redrawn at density d. Time O(n + m), not O(n²): a pair is an edge if it
// was one and is left alone, or is redrawn as one.
func noisyEdges(g *graph.Graph, kept float64, d density, src random.Source) *graph.Graph {
	rng, n := src.Rand(), g.NumNodes()
	added := (1 - kept) * float64(d)
	edges := make([]graph.Edge, 0, g.NumEdges())
	for e := range g.Edges() {
		if rng.Float64() < kept/(1-added) { // With the draw below, the chance is kept + added.
			edges = append(edges, e)
		}
	}
	for v := range n {
		eachChosen(v, added, rng, func(u int) { edges = append(edges, edge(u, v)) })
	}
	return neural.Must(graph.New(n, edges))
}

// noisy returns x after each entry has been left alone with the given chance, and
// else redrawn from its column's frequencies.
func (c columns) noisy(x codes, kept float64, src random.Source) codes {
	if c.sparse() {
		return c.noisyBits(x, kept, src.Rand())
	}
	// An entry becomes the number of its thresholds that a uniform draw reaches.
	k, noisy := c.categories(), newCodes(x.rows(), x.width)
	thresholds := make([]uint32, 0, len(c)*k*(k-1))
	for _, column := range c {
		for from := range k {
			below := 0.0
			for to := range k - 1 {
				if to >= len(column.Shares)-1 {
					below = 1
				} else {
					below += (1 - kept) * column.Shares[to]
				}
				if to == from {
					below += kept
				}
				thresholds = append(thresholds, uint32(min(below, 1)*(1<<31)))
			}
		}
	}
	parallel.Each(x.rows(), 256, func(b parallel.Block) {
		seeds := src.At(b.Index).Rand()
		// The generator is called directly, since this loop is much of an update's time.
		rng := rand.NewPCG(seeds.Uint64(), seeds.Uint64())
		for v := b.Lo; v < b.Hi; v++ {
			to := noisy.row(v)
			for j, from := range x.row(v)[:len(c)] {
				draw, reached := uint32(rng.Uint64()>>33), uint32(0)
				for _, threshold := range thresholds[(j*k+int(from))*(k-1):][:k-1] {
					reached += (threshold - 1 - draw) >> 31
				}
				to[j] = uint8(reached)
			}
		}
	})
	return noisy
}

// noisyBits is noisy for bits that are mostly 0, done as [noisyEdges] is.
func (c columns) noisyBits(x codes, kept float64, rng *rand.Rand) codes {
	noisy, added := newCodes(x.rows(), x.width), make([]float64, len(c))
	for j, column := range c {
		added[j] = (1 - kept) * (1 - column.Shares[0])
		eachChosen(x.rows(), added[j], rng, func(v int) { noisy.row(v)[j] = 1 })
	}
	for v := range x.rows() {
		x.eachOne(v, func(j int) {
			if rng.Float64() < kept/(1-added[j]) {
				noisy.row(v)[j] = 1
			}
		})
	}
	return noisy
}
