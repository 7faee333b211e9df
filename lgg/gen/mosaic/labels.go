package mosaic

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A kind is the nodes of one class or, if it comes after the classes, nodes without a label.
type kind struct {
	Edges histogram `json:"edges_by_kind,omitempty"` // To itself and to later kinds.
	// Guessed marks one of several kinds without a label, each of nodes that are likely to be of one class.
	Guessed bool `json:"guessed,omitempty"`
}

// fitKinds keeps the classes that have MinGroup nodes or more, and returns each node's kind.
// The other classes lose their label and their name. If the nodes without a label are then
// too few, they join the smallest class.
func (c *parameters) fitKinds(ctx context.Context, g *graph.Graph) []int32 {
	sizes, least := g.Labels().Sizes(), c.MinGroup
	if len(sizes) > mostTiles {
		least = max(least, slices.Sorted(slices.Values(sizes))[len(sizes)-mostTiles-1]+1)
	}
	kindOf := slices.Repeat([]int32{-1}, len(sizes)+1)
	rest, smallest, lost := g.NumNodes(), -1, 0
	for class, size := range sizes {
		if size >= least {
			kindOf[class] = int32(len(c.Classes))
			c.Classes = append(c.Classes, g.Labels().Classes[class])
			rest -= size
			if smallest < 0 || size < sizes[smallest] {
				smallest = class
			}
		} else if size > 0 {
			lost++
		}
	}
	if lost > 0 {
		classes := prose.Count(lost, "class")
		progress.Notice(ctx, fmt.Sprintf("Mosaic leaves out the labels of %s of under %d nodes.", classes, least))
	}
	other := int32(len(c.Classes))
	if rest < c.MinGroup && smallest >= 0 {
		other = kindOf[smallest]
	}
	c.Kinds = make([]kind, max(len(c.Classes), int(other)+1))
	of := make([]int32, g.NumNodes())
	for v := range of {
		of[v] = kindOf[strata.Of(g, v)]
		if of[v] < 0 {
			of[v] = other
		}
	}
	return of
}

func labelsOf(kinds []int32, classes []string) graph.Labels {
	if len(classes) == 0 {
		return graph.Labels{}
	}
	labels := graph.Labels{Of: make([]int32, len(kinds)), Classes: classes}
	for v, kind := range kinds {
		labels.Of[v] = strata.Label(min(int(kind), len(classes)), classes)
	}
	return labels
}

// matchMixing swaps the kinds and tiles of two nodes of a block whenever that brings the mixing
// matrix of the kinds closer to the model's. It stops when a sweep over the nodes gains little.
func matchMixing(ctx context.Context, g *graph.Graph, at membership, blockOf []int32, kinds []kind, rng *rand.Rand) {
	const mostSweeps, leastTries = 60, 20_000
	var wanted []histogram
	classes := 0
	for _, k := range kinds {
		wanted = append(wanted, k.Edges)
		classes += int(oneIf(!k.Guessed))
	}
	m := newMixingLoss(wanted, g.NumEdges(), classes)
	if m == nil {
		return
	}
	for e := range g.Edges() {
		m.add(at.kind[e.U], at.kind[e.V], 1)
	}
	blocks := make([][]int32, len(blockOf))
	for v, t := range at.tile {
		blocks[blockOf[t]] = append(blocks[blockOf[t]], int32(v))
	}
	surplus := make([]float64, len(kinds)) // How many more of u's neighbours than of v's are of each kind.
	var met []int32
	meet := func(u, but int32, sign float64) {
		for _, x := range g.Neighbors(int(u)) {
			if x == but {
				continue
			}
			k := at.kind[x]
			if surplus[k] == 0 {
				met = append(met, k)
			}
			surplus[k] += sign
		}
	}
	var moved []tally.Entry
	n := g.NumNodes()
	for sweep, before := 0, math.Inf(1); sweep < mostSweeps && m.gains(before, 0.02, g.NumEdges()); sweep++ {
		before = m.loss
		for try := range max(n, min(leastTries, 20*n)) {
			u := int32(try % n)
			v := pick(blocks[blockOf[at.tile[u]]], rng)
			if stopped(ctx, try) {
				return
			}
			from, to, loss := at.kind[u], at.kind[v], m.loss
			if from == to {
				continue
			}
			met, moved = met[:0], moved[:0]
			meet(u, v, 1)
			meet(v, u, -1)
			for _, k := range met {
				if surplus[k] != 0 {
					m.add(from, k, -surplus[k])
					m.add(to, k, surplus[k])
					moved = append(moved, tally.Entry{Key: int(k), Count: int(surplus[k])})
					surplus[k] = 0
				}
			}
			if m.loss < loss {
				at.kind[u], at.kind[v] = to, from
				at.tile[u], at.tile[v] = at.tile[v], at.tile[u]
				continue
			}
			for _, e := range moved {
				m.add(from, int32(e.Key), float64(e.Count))
				m.add(to, int32(e.Key), -float64(e.Count))
			}
			m.loss = loss
		}
	}
}
