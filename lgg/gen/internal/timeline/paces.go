package timeline

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A pace is the gaps within the strands, or at the nodes, that have from so many rows up to the next pace's.
// Those rows are about MinGroup people or more. A gap is counted by its bin.
type pace struct {
	From int             `json:"from_rows"`
	Gaps tally.Histogram `json:"gaps"`

	// Within are the same gaps of a strand, by their [situation].
	Within []tally.Histogram `json:"gaps_by_situation,omitempty"`
	// Turns is how often a strand changes its direction, as a share of how often it could.
	Turns float64 `json:"turns,omitempty"`
}

// Gaps of under 16 ticks have a bin each. Above that, each doubling has 8.
const (
	binsInOctave = 8
	gapBins      = 61 * binsInOctave
)

func binOf(gap int64) int {
	shift := max(0, bits.Len64(uint64(gap))-4)
	return shift*binsInOctave + int(gap>>shift)
}

// leastGap returns the least gap of a bin.
func leastGap(bin int) int64 {
	shift := max(0, bin/binsInOctave-1)
	return int64(bin-shift*binsInOctave) << shift
}

// gaps draws from a histogram of bins.
type gaps struct {
	bins   tally.Histogram
	choice random.Weighted
}

func newGaps(bins tally.Histogram) gaps {
	if len(bins) == 0 {
		return gaps{}
	}
	weights := make([]float64, len(bins))
	for i, e := range bins {
		weights[i] = float64(e.Count)
	}
	return gaps{bins, random.NewWeighted(weights)}
}

// draw returns 0 if there are no gaps.
func (g gaps) draw(rng *rand.Rand) int64 {
	if len(g.bins) == 0 {
		return 0
	}
	bin := g.bins[g.choice.Pick(rng.Uint64())].Key
	return leastGap(bin) + rng.Int64N(1<<max(0, bin/binsInOctave-1))
}

// newPaces returns empty paces for some lists of rows, of which those with one row have no gap. A pace starts at a
// power of two. The highest are merged until they have enough people, and so is the lowest.
func (o Options) newPaces(lists [][]int32) (paces []pace) {
	lists = slices.DeleteFunc(slices.Clone(lists), func(rows []int32) bool { return len(rows) < 2 })
	slices.SortFunc(lists, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	crowd, members := o.People.Crowd(), 0
	for i, rows := range lists {
		members++
		for _, row := range rows {
			crowd.Add(int(row))
		}
		octave := bits.Len(uint(len(rows)))
		isLastOfOctave := i+1 == len(lists) || bits.Len(uint(len(lists[i+1]))) < octave
		if isLastOfOctave && min(members, crowd.Size()) >= o.MinGroup {
			paces = append(paces, pace{From: 1 << (octave - 1)})
			members = 0
			crowd.Clear()
		}
	}
	if paces == nil {
		return nil
	}
	slices.Reverse(paces)
	paces[0].From = 2
	return paces
}

// paceOf returns the index of the pace for so many rows, or -1.
func paceOf(paces []pace, rows int) int {
	return sort.Search(len(paces), func(i int) bool { return paces[i].From > rows }) - 1
}

func validPaces(paces []pace) bool {
	for i, p := range paces {
		ascends := i == 0 || p.From > paces[i-1].From
		if !ascends || !(tally.Mix{{p.Gaps}, p.Within}).Keyed(2, gapBins-binsInOctave) {
			return false
		}
	}
	return true
}
