package mosaic

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
)

// repeats say how many rows each pair has.
type repeats struct {
	Bands []band `json:"bands"` // Of numbers of rows. The pairs in each are about MinGroup people or more.
	// Forward has each strand's first way, by whether it has a second, and by either end's tile.
	Forward mix `json:"pairs_by_band"`
	// Backward has the second ways, by the band of the first, and by either end's tile.
	Backward mix `json:"reverse_pairs_by_band"`

	Strengths [2]strengths `json:"strengths"`
}

// fitRepeats fits nothing if every pair has one row.
func (f *fitting) fitRepeats(i int, strands []timeline.Strand) {
	if len(distinct(f.relations[i].edges, f.Relations[i].Directed)) == len(f.relations[i].edges) {
		return
	}
	m := &repeats{Bands: fitRowBands(strands, f.peopleOn(&f.Relations[i], pairsAmong(strands)), f.options.MinGroup)}
	forward, backward := make([]int32, len(strands)), make([]int32, len(strands))
	for j, s := range strands {
		forward[j], backward[j] = int32(bandOf(m.Bands, int(s.Forward))), int32(bandOf(m.Bands, int(s.Backward)))
	}
	r, tiles := &f.Relations[i], f.endTiles(i)
	groupings := repeatGroupings(strands, tiles)
	m.Forward = tally.Count(forward, groupings...)
	m.Backward = tally.Count(backward, forward, groupings[1], groupings[2])
	for end, counts := range r.loadOf(strands, tiles) {
		m.Strengths[end] = fitStrengths(counts, tiles[end], r.commonAt(end), f.options.MinGroup)
	}
	r.Repeats = m
}

func repeatGroupings(strands []timeline.Strand, tiles [2][]int32) [][]int32 {
	mutual := make([]int32, len(strands))
	for i, s := range strands {
		mutual[i] = oneIf(s.Backward > 0)
	}
	ends := endsOf(pairsAmong(strands))
	return [][]int32{mutual, gathered(tiles[0], ends[0]), gathered(tiles[1], ends[1])}
}

// fitRowBands merges bands, from the top down, until each has k people. The band of one row may have fewer.
func fitRowBands(strands []timeline.Strand, people given.People, k int) (bands []band) {
	type counted struct{ rows, strand int32 }
	var ways []counted
	for i, s := range strands {
		ways = append(ways, counted{s.Forward, int32(i)})
		if s.Backward > 0 {
			ways = append(ways, counted{s.Backward, int32(i)})
		}
	}
	slices.SortFunc(ways, func(a, b counted) int { return cmp.Compare(b.rows, a.rows) })
	crowd := people.Crowd()
	var counts []float64
	starts := bandStarts(int(ways[0].rows))[1:]
	for _, from := range slices.Backward(starts) {
		for ; len(ways) > 0 && int(ways[0].rows) >= from; ways = ways[1:] {
			crowd.Add(int(ways[0].strand))
			counts = append(counts, float64(ways[0].rows))
		}
		if counts != nil && (crowd.Size() >= k || from == 1) {
			mean, deviation := stat.PopMeanStdDev(counts, nil)
			bands = append(bands, band{From: from, Mean: round(mean), Deviation: round(deviation)})
			counts = nil
			crowd.Clear()
		}
	}
	slices.Reverse(bands)
	return bands
}

// draw takes strands with one row for each way that they go, and gives them their numbers of rows.
func (m *repeats) draw(r *relation, strands []timeline.Strand, tiles [2][]int32, rng *rand.Rand) {
	if len(strands) == 0 {
		return
	}
	groupings := repeatGroupings(strands, tiles)
	forward := m.Forward.Draw(rng, groupings...)
	mutual := slices.DeleteFunc(upTo(len(strands)), func(i int32) bool { return strands[i].Backward == 0 })
	groupings[0] = forward
	for i, of := range groupings {
		groupings[i] = gathered(of, mutual)
	}
	backward := m.Backward.Draw(rng, groupings...)
	ways := make([][]*int32, len(m.Bands))
	for i, b := range forward {
		ways[b] = append(ways[b], &strands[i].Forward)
	}
	for i, b := range backward {
		ways[b] = append(ways[b], &strands[mutual[i]].Backward)
	}
	for b, own := range ways {
		shuffle(own, rng)
		counts := valuesIn(m.Bands, b, len(own))
		var whole rounder
		for i, rows := range own {
			*rows = int32(max(1, whole.Next(counts[i])))
		}
	}
	m.balance(r, strands, tiles, rng)
}
