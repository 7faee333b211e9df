package mosaic

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A kind is the nodes of one class or, if it comes after the classes, those without a label.
type kind struct {
	Edges tally `json:"edges_by_kind,omitempty"` // To itself and to later kinds.
}

// fitKinds keeps the classes that have MinGroup nodes or more, and returns each node's kind.
// The other classes lose their label and their name. If the nodes without a label are then
// too few, they join the smallest class.
func (c *contents) fitKinds(ctx context.Context, g *graph.Graph) places {
	var classes []string
	k := c.MinGroup
	sizes, least := g.Labels().Sizes(), k
	if len(sizes) > mostTiles {
		least = max(k, slices.Sorted(slices.Values(sizes))[len(sizes)-mostTiles-1]+1)
	}
	kindOf, rest, smallest, lost := slices.Repeat([]int32{-1}, len(sizes)+1), g.NumNodes(), -1, 0
	for class, size := range sizes {
		if size >= least {
			kindOf[class], classes, rest = int32(len(classes)), append(classes, g.Labels().Classes[class]), rest-size
			if smallest < 0 || size < sizes[smallest] {
				smallest = class
			}
		} else if size > 0 {
			lost++
		}
	}
	if lost > 0 {
		progress.Notice(ctx, fmt.Sprintf("Mosaic leaves out the labels of %s of under %d nodes.", prose.Count(lost, "class"), least))
	}
	other := int32(len(classes))
	if rest < k && smallest >= 0 {
		other = kindOf[smallest]
	}
	of := make([]int32, g.NumNodes())
	for v := range of {
		if of[v] = kindOf[strata.Of(g, v)]; of[v] < 0 {
			of[v] = other
		}
	}
	c.Classes, c.Kinds = classes, make([]kind, max(len(classes), int(other)+1))
	return places{kind: of}
}

func labelsOf(kinds []int32, classes []string) graph.Labels {
	if len(classes) == 0 {
		return graph.Labels{}
	}
	labels := graph.Labels{Of: make([]int32, len(kinds)), Classes: classes}
	for v, kind := range kinds {
		labels.Of[v] = strata.Label(int(kind), classes)
	}
	return labels
}

// mix exchanges the places of two nodes of a block whenever that brings the edges between
// kinds closer to the model's. It stops when a sweep over the nodes gains little.
func mix(ctx context.Context, g *graph.Graph, at places, blockOf []int32, kinds []kind, rng *rand.Rand) {
	const mostSweeps, leastTries = 60, 20_000
	var wanted []tally
	for _, k := range kinds {
		wanted = append(wanted, k.Edges)
	}
	m, n := newMixture(wanted, g.NumEdges(), 10), g.NumNodes()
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
	surplus, met := make([]float64, len(kinds)), []int32(nil) // How many more of u's neighbours than of v's are of each kind.
	meet := func(u, but int32, sign float64) {
		for _, x := range g.Neighbors(int(u)) {
			if k := at.kind[x]; x != but {
				if surplus[k] == 0 {
					met = append(met, k)
				}
				surplus[k] += sign
			}
		}
	}
	var moved []entry
	for sweep, before := 0, math.Inf(1); sweep < mostSweeps && m.gains(before, 0.02, g.NumEdges()); sweep++ {
		before = m.loss
		for try := range max(n, min(leastTries, 20*n)) {
			u := int32(try % n)
			v := pick(blocks[blockOf[at.tile[u]]], rng)
			from, to, loss := at.kind[u], at.kind[v], m.loss
			if stopped(ctx, try) {
				return
			} else if from == to {
				continue
			}
			met, moved = met[:0], moved[:0]
			meet(u, v, 1)
			meet(v, u, -1)
			for _, k := range met {
				if surplus[k] != 0 {
					m.add(from, k, -surplus[k])
					m.add(to, k, surplus[k])
					moved, surplus[k] = append(moved, entry{int(k), int(surplus[k])}), 0
				}
			}
			if m.loss < loss {
				at.kind[u], at.kind[v], at.tile[u], at.tile[v] = to, from, at.tile[v], at.tile[u]
				continue
			}
			for _, e := range moved {
				m.add(from, int32(e.key), float64(e.count))
				m.add(to, int32(e.key), -float64(e.count))
			}
			m.loss = loss
		}
	}
}
