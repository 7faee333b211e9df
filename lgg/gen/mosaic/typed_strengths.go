package mosaic

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// strengths are the numbers of rows at the nodes of one end of an edge list, or of both ends if it is undirected.
type strengths struct {
	Common histogram `json:"rows_by_common_node,omitempty"` // By tile, at a public end.
	Bands  []band    `json:"bands"`                         // Of all other nodes that have a row.
	Nodes  histogram `json:"nodes_by_band"`
}

// A workload is the rows at each node of either end. The two are one list if the relation is undirected.
type workload [2][]int

func (r *relation) loadOf(strands []timeline.Strand, tiles [2][]int32) workload {
	l := workload{make([]int, len(tiles[0])), make([]int, len(tiles[1]))}
	if !r.Directed {
		l[1] = l[0]
	}
	for _, s := range strands {
		for end, v := range s.Ends {
			l[end][v] += int(s.Forward)
			if s.Backward > 0 {
				l[1-end][v] += int(s.Backward)
			}
		}
	}
	return l
}

// change gives a strand the rows of another. It returns how much that adds to the chi-squared distance of the workload
// from the one wanted.
func (l workload) change(s *timeline.Strand, to timeline.Strand, wanted [2][]float64) (loss float64) {
	add := func(end int, v, rows int32) {
		if rows != 0 {
			excess := float64(l[end][v]) - wanted[end][v]
			loss += float64(rows) * (2*excess + float64(rows)) / wanted[end][v]
			l[end][v] += int(rows)
		}
	}
	for end, v := range s.Ends {
		add(end, v, to.Forward-s.Forward)
		add(1-end, v, to.Backward-s.Backward)
	}
	s.Forward, s.Backward = to.Forward, to.Backward
	return loss
}

func (r *relation) commonAt(end int) []int32 {
	if r.Wiring == nil {
		return nil
	}
	return r.Wiring.Ends[end].Common
}

// uncommon returns the nodes that have rows, and are not among the common ones.
func uncommon(counts []int, tiles, common []int32) []int32 {
	isLeftOut := func(v int32) bool { return counts[v] == 0 || int(tiles[v]) < len(common) }
	return slices.DeleteFunc(upTo(len(counts)), isLeftOut)
}

func fitStrengths(counts []int, tiles, common []int32, k int) strengths {
	nodes := uncommon(counts, tiles, common)
	s := strengths{Bands: fitBands(func(v int) int { return counts[v] }, nodes, k)}
	sizes := make([]int, len(s.Bands))
	for _, v := range nodes {
		sizes[bandOf(s.Bands, counts[v])]++
	}
	s.Nodes, s.Common = tally.New(sizes), tally.New(num.Pick(counts, places(common), 0))
	return s
}

// wanted returns the rows that each node should have. The nodes keep their order by the rows that they have, and all
// together keep their number of rows.
func (s *strengths) wanted(counts []int, tiles, common []int32, rng *rand.Rand) []float64 {
	nodes, wanted := uncommon(counts, tiles, common), make([]float64, len(counts))
	shuffle(nodes, rng)
	slices.SortFunc(nodes, func(u, v int32) int { return counts[u] - counts[v] })
	var values []float64
	drawn := s.Nodes.Sample(len(nodes), rng)
	for b, own := range given.SortedInto(len(s.Bands), upTo(len(drawn)), drawn) {
		values = append(values, valuesIn(s.Bands, b, len(own))...)
	}
	slices.Sort(values)
	for rank, value := range values {
		wanted[nodes[rank]] = value
	}
	rescale(wanted, counts, nodes)
	for _, e := range s.Common {
		wanted[common[e.Key]] = float64(e.Count)
	}
	rescale(wanted, counts, common)
	return wanted
}

// rescale gives some nodes' wanted rows the sum of those that they have.
func rescale(wanted []float64, counts []int, nodes []int32) {
	var sum, total float64
	for _, v := range nodes {
		sum, total = sum+wanted[v], total+float64(counts[v])
	}
	for _, v := range nodes {
		wanted[v] = max(1, wanted[v]*total/max(1, sum))
	}
}

// valuesIn returns n values of a band, which have a long tail if it is the last.
func valuesIn(bands []band, b, n int) []float64 {
	if b == len(bands)-1 && n > 0 {
		return bands[b].skewed(n)
	}
	return bands[b].even(n)
}

// balance lets strands trade their numbers of rows wherever that brings their ends nearer to the rows that those
// should have. Only numbers that are near trade, so what else they depend on is hardly changed. Time O(n log n).
func (m *repeats) balance(r *relation, strands []timeline.Strand, tiles [2][]int32, rng *rand.Rand) {
	const work, leastTries, mostTries = 2_000_000, 3, 40 // The tries are for each strand.
	l := r.loadOf(strands, tiles)
	wanted := [2][]float64{m.Strengths[0].wanted(l[0], tiles[0], r.commonAt(0), rng)}
	wanted[1] = wanted[0]
	if r.Directed {
		wanted[1] = m.Strengths[1].wanted(l[1], tiles[1], r.commonAt(1), rng)
	}
	for ways := int32(1); ways <= 2; ways++ {
		isOther := func(i int32) bool { return 1+min(1, strands[i].Backward) != ways }
		own := slices.DeleteFunc(upTo(len(strands)), isOther)
		rowsOf := func(i int32) int32 { return strands[i].Forward + strands[i].Backward }
		slices.SortFunc(own, func(i, j int32) int { return cmp.Compare(rowsOf(i), rowsOf(j)) })
		sorted := make([]int32, len(own)) // The numbers stay in their places, and the strands move.
		for place, i := range own {
			sorted[place] = rowsOf(i)
		}
		repeated, _ := slices.BinarySearch(sorted, ways+1)
		for range min(max(leastTries, work/len(strands)), mostTries) * (len(own) - repeated) {
			high := repeated + rng.IntN(len(own)-repeated)
			half, _ := slices.BinarySearch(sorted, sorted[high]/2)
			low := half + rng.IntN(high-half+1)
			a, b := &strands[own[high]], &strands[own[low]]
			if more, fewer := *a, *b; l.change(a, fewer, wanted)+l.change(b, more, wanted) < -0.05 {
				own[high], own[low] = own[low], own[high]
			} else {
				l.change(a, more, wanted)
				l.change(b, fewer, wanted)
			}
		}
	}
}
