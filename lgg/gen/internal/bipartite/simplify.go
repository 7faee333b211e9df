package bipartite

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Simplify removes the repeats among some edges, by swapping their targets with other edges'. That keeps all degrees.
// It first tries edges that share a tile with the repeat, which keeps the edges between tiles too, and it drops
// a repeat for which it finds no swap. If the two sides are one set, self-loops go as well. Expected time O(m).
func Simplify(ctx context.Context, edges []graph.Edge, tiles [2][]int32, oneSet bool, rng *rand.Rand) []graph.Edge {
	const inTile, anywhere = 200, 400 // The tries after which it gives each up.
	present := make(map[graph.Edge]bool, len(edges))
	isFree := func(e graph.Edge) bool { return !present[e] && (e.U != e.V || !oneSet) }
	isRepeat := make([]bool, len(edges))
	byTile := [2]map[int32][]int32{{}, {}}
	for row, e := range edges {
		isRepeat[row] = !isFree(e)
		present[e] = true
		for side, tile := range [2]int32{tiles[0][e.U], tiles[1][e.V]} {
			byTile[side][tile] = append(byTile[side][tile], int32(row))
		}
	}
	for row := 0; row < len(edges) && ctx.Err() == nil; row++ {
		for try := 0; isRepeat[row] && try < anywhere; try++ {
			e, side := edges[row], try%2
			other := rng.IntN(len(edges))
			if try < inTile {
				peers := byTile[side][tiles[side][[2]int32{e.U, e.V}[side]]]
				other = int(peers[rng.IntN(len(peers))])
			}
			f := edges[other]
			first, second := graph.Edge{U: e.U, V: f.V}, graph.Edge{U: f.U, V: e.V}
			if !isFree(first) || !isFree(second) || first == second {
				continue
			}
			if !isRepeat[other] {
				delete(present, f)
			}
			if side == 0 { // Each row keeps its tiles.
				first, second = second, first
			}
			edges[row], edges[other] = first, second
			present[first], present[second] = true, true
			isRepeat[row], isRepeat[other] = false, false
		}
	}
	for row, e := range edges {
		if isRepeat[row] && isFree(e) { // The edge that it repeated has moved since.
			present[e] = true
		} else if isRepeat[row] {
			edges[row].U = graph.NoNode
		}
	}
	return slices.DeleteFunc(edges, func(e graph.Edge) bool { return e.U == graph.NoNode })
}
