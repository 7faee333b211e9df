package mosaic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/random"
)

// drawDegrees gives each node a degree from its band, so that those of block r add up to stubs[r].
// A band gives no node more than most.
func drawDegrees(ctx context.Context, nodes []node, bands []band, stubs []int, most int, rng *rand.Rand) {
	byBand, byBlock := make([][]*node, len(bands)), make([][]*node, len(stubs))
	for i := range nodes {
		if v := &nodes[i]; v.band >= 0 && bands[v.band].Mean > 0 {
			byBand[v.band] = append(byBand[v.band], v)
			byBlock[v.block] = append(byBlock[v.block], v)
		}
	}
	spare := slices.Clone(stubs)
	shifts := degreeShifts(byBlock, bands, stubs)
	for b, members := range byBand {
		shuffle(members, rng)
		rankBy(members, func(v *node) float64 {
			shift := shifts[v.block] * bands[b].Deviation / math.Sqrt(3)
			return shift + max(0.05, 1-math.Abs(shift))*(2*rng.Float64()-1)
		})
		degrees := bands[b].even(len(members))
		if b == len(bands)-1 && len(members) > 0 {
			degrees = bands[b].skewed(len(members))
			power := math.Log(degrees[0]/degrees[len(degrees)-1]) / math.Log(float64(len(degrees)+1))
			rankHubs(members, spare, power)
		}
		var whole rounder
		for i, v := range members {
			v.degree = int32(min(max(1, whole.Next(degrees[i])), most))
			spare[v.block] -= int(v.degree)
		}
	}
	for r, members := range byBlock {
		if spare[r] != 0 {
			addStubs(ctx, members, bands, spare[r], rng)
		}
	}
}

// degreeShifts returns for each block how far its nodes must lie above the means of their bands, in variances.
func degreeShifts(blocks [][]*node, bands []band, stubs []int) []float64 {
	shifts := make([]float64, len(blocks))
	for r, members := range blocks {
		excess, variance := float64(stubs[r]), 1e-9
		for _, v := range members {
			b := bands[v.band]
			excess -= b.Mean
			variance += b.Deviation * b.Deviation
		}
		shifts[r] = excess / variance
	}
	return shifts
}

// rankBy sorts nodes from the highest score down. It asks for each score once, in order.
func rankBy(nodes []*node, score func(*node) float64) {
	type scored struct {
		*node
		score float64
	}
	ranked := make([]scored, len(nodes))
	for i, v := range nodes {
		ranked[i] = scored{v, score(v)}
	}
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for i, c := range ranked {
		nodes[i] = c.node
	}
}

// rankHubs puts first the hubs whose blocks can spare them the most stubs. A block's hubs share by a power of rank.
func rankHubs(hubs []*node, spare []int, power float64) {
	seen, sum := make([]float64, len(spare)), make([]float64, len(spare))
	for _, v := range hubs {
		seen[v.block]++
		sum[v.block] += math.Pow(seen[v.block], -power)
	}
	clear(seen)
	rankBy(hubs, func(v *node) float64 {
		seen[v.block]++
		return math.Pow(seen[v.block], -power) * float64(spare[v.block]) / sum[v.block]
	})
}

// addStubs adds so many stubs to a block's nodes, or takes them away, mostly where the band leaves
// the degree open. A node loses its last stub only if no other can lose one.
func addStubs(ctx context.Context, members []*node, bands []band, change int, rng *rand.Rand) {
	weights, above := make([]float64, len(members)), 0
	for i, v := range members {
		d := float64(v.degree)
		weights[i] = min(bands[v.band].Deviation, d/8) + (d-0.9)/50
		above += int(v.degree) - 1
	}
	if change <= -above {
		for i, v := range members {
			v.degree = 1
			if i < -change-above {
				v.degree = 0
			}
		}
		return
	}
	choice := random.NewWeighted(weights)
	for step := 1; change != 0 && !stopped(ctx, step); step++ {
		v := members[choice.Pick(rng.Uint64())]
		if change > 0 {
			v.degree++
			change--
		} else if v.degree > 1 {
			v.degree--
			change++
		}
	}
}
