package mosaic

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/random"
)

// drawDegrees gives each node a degree from its band, so that those of block r add up to ends[r].
func (p *plan) drawDegrees(ctx context.Context, bands []band, ends []int, rng *rand.Rand) {
	byBand, byBlock := make([][]*node, len(bands)), make([][]*node, len(ends))
	for i := range p.nodes {
		if v := &p.nodes[i]; v.band >= 0 && bands[v.band].Mean > 0 {
			byBand[v.band], byBlock[v.block] = append(byBand[v.band], v), append(byBlock[v.block], v)
		}
	}
	spare, most := slices.Clone(ends), max(1, len(p.nodes)-1)
	lean := leanings(byBlock, bands, ends)
	for b, members := range byBand {
		shuffle(members, rng)
		rankBy(members, func(v *node) float64 {
			shift := lean[v.block] * bands[b].Deviation / math.Sqrt(3)
			return shift + max(0.05, 1-math.Abs(shift))*(2*rng.Float64()-1)
		})
		degrees := bands[b].even(len(members))
		if b == len(bands)-1 && len(members) > 0 {
			degrees = bands[b].skewed(len(members))
			rankHubs(members, spare, math.Log(degrees[0]/degrees[len(degrees)-1])/math.Log(float64(len(degrees)+1)))
		}
		var whole rounder
		for i, v := range members {
			v.degree = int32(min(max(1, whole.next(degrees[i])), most))
			spare[v.block] -= int(v.degree)
		}
	}
	for r, members := range byBlock {
		if spare[r] != 0 {
			settle(ctx, members, bands, spare[r], rng)
		}
	}
}

// leanings returns for each block how far its nodes must lie above the means of their bands, in variances.
func leanings(blocks [][]*node, bands []band, ends []int) []float64 {
	lean := make([]float64, len(blocks))
	for r, members := range blocks {
		excess, variance := float64(ends[r]), 1e-9
		for _, v := range members {
			excess, variance = excess-bands[v.band].Mean, variance+bands[v.band].Deviation*bands[v.band].Deviation
		}
		lean[r] = excess / variance
	}
	return lean
}

// rankBy sorts nodes from the highest claim down. It asks for each claim once, in order.
func rankBy(nodes []*node, claim func(*node) float64) {
	type claimant struct {
		*node
		claim float64
	}
	ranked := make([]claimant, len(nodes))
	for i, v := range nodes {
		ranked[i] = claimant{v, claim(v)}
	}
	slices.SortFunc(ranked, func(a, b claimant) int { return cmp.Compare(b.claim, a.claim) })
	for i, c := range ranked {
		nodes[i] = c.node
	}
}

// rankHubs puts first the hubs whose blocks have the most ends to spare for them. Those of one block share by that power of their rank.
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

// settle adds so many ends to a block's nodes, or takes them away, mostly where the band leaves
// the degree open. A node loses its last end only if no other can lose one.
func settle(ctx context.Context, members []*node, bands []band, change int, rng *rand.Rand) {
	weights, above := make([]float64, len(members)), 0
	for i, v := range members {
		d := float64(v.degree)
		weights[i], above = min(bands[v.band].Deviation, d/8)+(d-0.9)/50, above+int(v.degree)-1
	}
	if change <= -above {
		for i, v := range members {
			if v.degree = 1; i < -change-above {
				v.degree = 0
			}
		}
		return
	}
	choice := random.NewWeighted(weights)
	for step := 1; change != 0 && !stopped(ctx, step); step++ {
		if v := members[choice.Pick(rng.Uint64())]; change > 0 {
			v.degree, change = v.degree+1, change-1
		} else if v.degree > 1 {
			v.degree, change = v.degree-1, change+1
		}
	}
}
