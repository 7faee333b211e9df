package mosaic

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

const perMille = 1000

// fitTileRates gives each binary column its rate in the tiles that have far more ones than their kinds explain: the
// words of a community, which a few factors cannot hold. Smaller counts are mostly chance, and point to their nodes.
func (f *features) fitTileRates(y graph.Matrix, modelled []int, at membership, means graph.Matrix) {
	const fewestOnes, deviations = 4, 3
	ones, expected := make([]float32, y.Cols), make([]float32, y.Cols)
	for t, members := range groupsOf(at.tile) {
		clear(ones)
		clear(expected)
		for _, v := range members {
			addScaled(ones, 1, y.Row(int(v)))
			addScaled(expected, 1, means.Row(int(at.kind[v])))
		}
		size := float64(len(members))
		for i, j := range modelled {
			c, got, want := &f.Columns[j], float64(ones[i]), float64(expected[i])
			if c.Marginal != nil || got < fewestOnes || got <= want+deviations*math.Sqrt(max(0, want*(1-want/size))) {
				continue
			}
			if rate := int(math.Round(perMille * got / size)); rate > 0 {
				c.Tiles = append(c.Tiles, tally.Entry{Key: t, Count: rate})
			}
		}
	}
}

// A headcount is a sample's membership, with the size of each group.
type headcount struct {
	membership
	tiles, kinds []float64
}

// observeBits gives each kind's ones to its nodes of highest latent value: first in the tiles that have a rate of
// their own, up to that rate, and then in the others.
func (c column) observeBits(values []float32, at headcount, s *sorter, rng *rand.Rand) {
	ofKind, left := make([]int, len(at.kinds)), 0
	for k, size := range at.kinds {
		ofKind[k] = max(0, int(size)-int(size*(1-float64(c.Means[k]))+rng.Float64()))
		left += ofKind[k]
	}
	ofTile := slices.Repeat([]int{-1}, len(at.tiles))
	for _, e := range c.Tiles {
		ofTile[e.Key] = int(at.tiles[e.Key]*float64(e.Count)/perMille + rng.Float64())
	}
	shifts := c.shifts() // They let a tile's kinds compete for its ones.
	for v, k := range at.kind {
		values[v] += shifts[k]
	}
	order := s.ascending(values)
	clear(values)
	give := func(open func(tile int32) bool) {
		for i := len(order) - 1; i >= 0 && left > 0; i-- {
			v := order[i]
			if t, k := at.tile[v], at.kind[v]; ofKind[k] > 0 && values[v] == 0 && open(t) {
				values[v] = 1
				ofKind[k]--
				left--
				if ofTile[t] > 0 {
					ofTile[t]--
				}
			}
		}
	}
	if c.Tiles != nil {
		give(func(t int32) bool { return ofTile[t] > 0 })
		give(func(t int32) bool { return ofTile[t] < 0 })
	}
	give(func(int32) bool { return true })
}

// shifts returns how far each kind's latent values must move for its ones to be those above 0.
func (c column) shifts() []float32 {
	const tail = 1e-4 // Keeps them finite.
	shifts := make([]float32, len(c.Means))
	for k, rate := range c.Means {
		shifts[k] = float32(distuv.UnitNormal.Quantile(min(max(tail, float64(rate)), 1-tail)))
	}
	return shifts
}
