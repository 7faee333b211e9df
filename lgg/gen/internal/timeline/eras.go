package timeline

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// eras say when nodes and strands are active. An era is one of 32 stretches of the calendar with equally many rows.
// Only a node with two strands or more has a middle and a width.
type eras struct {
	Middles tally.Mix `json:"nodes_by_middle"` // By tile.
	Widths  tally.Mix `json:"nodes_by_width"`  // By tile, by the octave of their strands, and by middle.
	Strands tally.Mix `json:"strands_by_era"`  // By pace, and by each end's tile.
}

const (
	eraCount   = 32
	widthCount = 8 // Each is twice the one before, and the last is half the calendar.
)

func widthOf(class int32) float64 { return math.Ldexp(0.5, int(class)+1-widthCount) }

func eraOf(share float64) int32 { return min(int32(share*eraCount), eraCount-1) }

func (e eras) valid() bool {
	return e.Middles.Keyed(1, eraCount) && e.Widths.Keyed(3, widthCount) && e.Strands.Keyed(3, eraCount)
}

// fitEras takes the rows that have a time, from the earliest.
func fitEras(rows Rows, paces []pace, timed []int32, ticks []int64) (e eras) {
	shares := make([]float64, len(ticks))
	for rank, row := range timed {
		shares[row] = (float64(rank) + 0.5) / float64(len(timed))
	}
	type moments struct{ strands, sum, squares float64 }
	nodes := make([]moments, len(rows.Tiles))
	starts, strandEras := rows.starts(), slices.Repeat([]int32{given.None}, len(rows.Strands))
	for i, s := range rows.Strands {
		first, last := 1.0, 0.0
		for row := starts[i]; row < starts[i+1]; row++ {
			if ticks[row] != graph.NoTime {
				first, last = min(first, shares[row]), max(last, shares[row])
			}
		}
		if first > last {
			continue
		}
		middle := (first + last) / 2
		strandEras[i] = eraOf(middle)
		for _, v := range s.Ends {
			if v != given.None {
				nodes[v] = moments{nodes[v].strands + 1, nodes[v].sum + middle, nodes[v].squares + middle*middle}
			}
		}
	}
	middles, widths := slices.Repeat([]int32{given.None}, len(nodes)), slices.Repeat([]int32{given.None}, len(nodes))
	for v, m := range nodes {
		if m.strands > 1 {
			deviation := math.Sqrt(max(0, m.squares-m.sum*m.sum/m.strands) / (m.strands - 1))
			middles[v] = eraOf(m.sum / m.strands)
			widths[v] = int32(min(max(0, math.Round(math.Log2(deviation/widthOf(0)))), widthCount-1))
		}
	}
	tiles, octaves := rows.nodeGroups()
	e.Middles = tally.Count(middles, tiles)
	e.Widths = tally.Count(widths, tiles, octaves, middles)
	e.Strands = tally.Count(strandEras, rows.strandGroups(paces)...)
	return e
}

// nodeGroups returns the tile of each node and the octave of its number of strands, or none for under two strands.
func (r Rows) nodeGroups() (tiles, octaves []int32) {
	tiles, octaves = slices.Clone(r.Tiles), make([]int32, len(r.Tiles))
	for _, s := range r.Strands {
		for _, v := range s.Ends {
			if v != given.None {
				octaves[v]++
			}
		}
	}
	for v, strands := range octaves {
		octaves[v] = min(int32(bits.Len32(uint32(strands))-2), 5)
		if strands < 2 {
			tiles[v], octaves[v] = given.None, given.None
		}
	}
	return tiles, octaves
}

func (r Rows) strandGroups(paces []pace) [][]int32 {
	groups := [][]int32{make([]int32, len(r.Strands)), make([]int32, len(r.Strands)), make([]int32, len(r.Strands))}
	for i, s := range r.Strands {
		groups[0][i] = int32(1 + paceOf(paces, s.size()))
		for end, v := range s.Ends {
			groups[1+end][i] = given.None
			if v != given.None {
				groups[1+end][i] = r.Tiles[v]
			}
		}
	}
	return groups
}
