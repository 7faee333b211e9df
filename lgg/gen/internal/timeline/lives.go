package timeline

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
)

// A life is when a node is active, in shares of the calendar's rows. Its width is 0 if that could be at any time.
type life struct{ middle, width float64 }

// activity returns how active a node is at a share of the calendar. It is Student's density, whose tails are long.
func (l life) activity(share float64) float64 {
	if l.width == 0 {
		return 1
	}
	distance := (share - l.middle) / l.width
	root := 1 + distance*distance/5
	return 1e-6 + 1/(root*root*root*root)
}

// drawLives gives a life to each node with two strands or more.
func (e eras) drawLives(rows Rows, rng *rand.Rand) []life {
	tiles, octaves := rows.nodeGroups()
	middles := e.Middles.Draw(rng, tiles)
	for v, tile := range tiles {
		if tile == given.None {
			middles[v] = given.None
		}
	}
	lives := make([]life, len(tiles))
	for v, class := range e.Widths.Draw(rng, tiles, octaves, middles) {
		if tiles[v] != given.None {
			lives[v] = life{(float64(middles[v]) + rng.Float64()) / eraCount, widthOf(class)}
		}
	}
	for range 4 {
		meetNeighbors(lives, rows)
	}
	return lives
}

// meetNeighbors deals out the middles of each tile again, in the order of when its nodes' neighbours are active.
// So two nodes that have a strand are more often active at once.
func meetNeighbors(lives []life, rows Rows) {
	sums, weights := make([]float64, len(lives)), make([]float64, len(lives))
	for _, s := range rows.Strands {
		u, v := s.Ends[0], s.Ends[1]
		if u == given.None || v == given.None || lives[u].width == 0 || lives[v].width == 0 {
			continue
		}
		weight := 1 / (lives[u].width*lives[u].width + lives[v].width*lives[v].width)
		sums[u], sums[v] = sums[u]+weight*lives[v].middle, sums[v]+weight*lives[u].middle
		weights[u], weights[v] = weights[u]+weight, weights[v]+weight
	}
	var nodes []int
	for v, weight := range weights {
		if weight > 0 {
			nodes, sums[v] = append(nodes, v), (lives[v].middle+2*sums[v]/weight)/3
		}
	}
	inTilesBy := func(key func(v int) float64) []int {
		return slices.SortedFunc(slices.Values(nodes), func(u, v int) int {
			return cmp.Or(int(rows.Tiles[u]-rows.Tiles[v]), cmp.Compare(key(u), key(v)))
		})
	}
	before := slices.Clone(lives)
	givers := inTilesBy(func(v int) float64 { return before[v].middle })
	for rank, v := range inTilesBy(func(v int) float64 { return sums[v] }) {
		lives[v].middle = before[givers[rank]].middle
	}
}

// placeStrands moves each strand to an era, and to a place in it, which are likeliest where both its ends are active.
func (m *Model) placeStrands(rows Rows, starts []int, ticks []int64, days *slots, rng *rand.Rand) {
	const candidates = 8
	lives := m.Eras.drawLives(rows, rng)
	byEra := make([][eraCount]float32, len(lives))
	for v, l := range lives {
		for era := range eraCount {
			nearest := min(max(float64(era)/eraCount, l.middle), float64(era+1)/eraCount)
			byEra[v][era] = float32(l.activity(nearest)+l.activity((float64(era)+0.5)/eraCount)) / 2
		}
	}
	lean := func(strand int, weights []float32) {
		for _, v := range rows.Strands[strand].Ends {
			for era := 0; era < len(weights) && v != given.None; era++ {
				weights[era] *= byEra[v][era]
			}
		}
	}
	for i, era := range m.Eras.Strands.DrawLeaning(rng, lean, rows.strandGroups(m.Strands)...) {
		var place, total float64
		for candidate := range candidates {
			share, weight := (float64(era)+(float64(candidate)+rng.Float64())/candidates)/eraCount, 1.0
			for _, v := range rows.Strands[i].Ends {
				if v != given.None {
					weight *= lives[v].activity(share)
				}
			}
			if total += weight; total*rng.Float64() < weight {
				place = share
			}
		}
		own := ticks[starts[i]:starts[i+1]]
		length := slices.Max(own)
		shift := days.inside(days.at(place)-length/2, 0, length)
		for row := range own {
			own[row] += shift
		}
	}
}
