package condense

import (
	"cmp"
	"context"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
)

// candidates are the pairs that a sparse variant may join. Each node has so many
// slots, and a pair takes one at both of its nodes. A spare slot holds its own node.
type candidates struct {
	Slots    int     `json:"slots"`
	Partners []int32 `json:"partners"` // Node after node.
}

func noCandidates(n, slots int) candidates {
	c := candidates{slots, make([]int32, n*slots)}
	for i := range c.Partners {
		c.Partners[i] = int32(i / slots)
	}
	return c
}

func (c candidates) of(v int32) []int32 { return c.Partners[int(v)*c.Slots:][:c.Slots] }

// join adds a pair if it is new and both nodes have a spare slot among their first so many.
func (c candidates) join(u, v int32, slots int) {
	i, j := slices.Index(c.of(u)[:slots], u), slices.Index(c.of(v)[:slots], v)
	if i >= 0 && j >= 0 && !slices.Contains(c.of(u), v) {
		c.of(u)[i], c.of(v)[j] = v, u
	}
}

// mirrors returns for each slot the one that its pair takes at the other node, or false if one is missing.
func (c candidates) mirrors() ([]int32, bool) {
	mirrors := make([]int32, len(c.Partners))
	for i, v := range c.Partners {
		if v < 0 || int(v) >= len(c.Partners)/c.Slots {
			return nil, false
		}
		slot := slices.Index(c.of(v), int32(i/c.Slots))
		if slot < 0 {
			return nil, false
		}
		mirrors[i] = v*int32(c.Slots) + int32(slot)
	}
	return mirrors, true
}

// drawCandidates fills half of each node's slots with near rows of x, the nearest
// pairs first, and the rest at random. Near rows are sought within groups of about
// a hundred alike ones. Time O(nF log n) for F features.
func drawCandidates(ctx context.Context, x graph.Matrix, slots int, src random.Source) (candidates, error) {
	const leastGroup = 64
	c, rng := noCandidates(x.Rows, slots), src.Rand()
	groups := rows.BisectingKMeans(ctx, x, src.For("groups").Shuffled(x.Rows), leastGroup, rng)
	err := parallel.For(ctx, len(groups), 1, func(b parallel.Block) {
		for _, pair := range nearestFirst(x, groups[b.Index]) {
			c.join(pair.U, pair.V, slots/2)
		}
	})
	if err != nil {
		return c, err
	}
	open := src.For("random").Shuffled(x.Rows)
	for range 4 * slots {
		open = slices.DeleteFunc(open, func(v int32) bool { return c.of(v)[slots-1] != v })
		rng.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
		for i := 1; i < len(open) && (i%4096 != 1 || ctx.Err() == nil); i += 2 {
			c.join(open[i-1], open[i], slots)
		}
	}
	return c, ctx.Err()
}

type distantPair struct {
	graph.Edge
	squared float32
}

// nearestFirst returns all pairs among some rows of x, by Euclidean distance.
func nearestFirst(x graph.Matrix, group []int32) []distantPair {
	pairs, norms := make([]distantPair, 0, len(group)*len(group)/2), make([]float32, len(group))
	for i, u := range group {
		row := x.Row(int(u))
		norms[i] = dot(row, row)
		for j, v := range group[:i] {
			squared := norms[i] + norms[j] - 2*dot(row, x.Row(int(v)))
			pairs = append(pairs, distantPair{graph.Edge{U: u, V: v}, squared})
		}
	}
	slices.SortFunc(pairs, func(a, b distantPair) int { return cmp.Compare(a.squared, b.squared) })
	return pairs
}
