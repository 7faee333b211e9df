package timeline

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

const situations = 10

// situation numbers what a gap depends on: whether the strand changes its direction, and how many quick gaps it has
// just had. The longer an exchange has gone on, the likelier it is to continue.
func situation(isReply bool, quick int) int {
	number := 2 * min(bits.Len(uint(quick)), situations/2-1)
	if isReply {
		number++
	}
	return number
}

// quickAfter returns the number of quick gaps in a row after one more gap.
func quickAfter(quick int, gap, longest int64) int {
	if gap > longest {
		return 0
	}
	return quick + 1
}

// medianGap returns the end of the bin that holds the middle gap of some lists of rows.
func medianGap(lists [][]int32, ticks []int64) int64 {
	counts := num.Cumulative(countGaps([]pace{{}}, lists, ticks)[0][:])
	bin, _ := slices.BinarySearch(counts, (counts[gapBins-1]+1)/2)
	return leastGap(bin+1) - 1
}

// fitStrands counts the gaps and the turns within the strands, and says which gaps are quick.
// It returns no pace if too few have a gap.
func (o Options) fitStrands(rows Rows, ticks []int64) (paces []pace, longestQuick int64) {
	starts, all := rows.starts(), make([]int32, 0, len(ticks))
	lists := make([][]int32, len(rows.Strands))
	for i := range lists {
		first := len(all)
		for row := starts[i]; row < starts[i+1]; row++ {
			if ticks[row] != graph.NoTime {
				all = append(all, int32(row))
			}
		}
		lists[i] = all[first:]
		sortByTime(lists[i], ticks)
	}
	if paces = o.newPaces(lists); paces == nil {
		return nil, 0
	}
	longestQuick = medianGap(lists, ticks)
	counts := make([][situations][gapBins]int, len(paces))
	turns, chances := make([]int, len(paces)), make([]int, len(paces))
	for i, list := range lists {
		at, s := paceOf(paces, len(list)), rows.Strands[i]
		if at < 0 {
			continue
		}
		isForward := func(row int32) bool { return int(row) < starts[i]+int(s.Forward) }
		changes, quick := 0, 0
		for j, row := range list[1:] {
			isReply, gap := isForward(row) != isForward(list[j]), ticks[row]-ticks[list[j]]
			counts[at][situation(isReply, quick)][binOf(gap)]++
			quick = quickAfter(quick, gap, longestQuick)
			if isReply {
				changes++
			}
		}
		if changes > 0 {
			turns[at] += changes - 1
			chances[at] += mostChanges(s) - 1
		}
	}
	for at, all := range countGaps(paces, lists, ticks) {
		paces[at].Gaps = tally.New(all[:])
		for _, own := range counts[at] {
			paces[at].Within = append(paces[at].Within, tally.New(own[:]))
		}
		paces[at].Turns = float64(1000*turns[at]/max(1, chances[at])) / 1000
	}
	return paces, longestQuick
}

// mostChanges returns how often a strand can change its direction.
func mostChanges(s Strand) int { return min(2*int(min(s.Forward, s.Backward)), s.size()-1) }

// drawStrands lays out each strand from tick 0. Rows with a short gap between them make a burst.
func (m *Model) drawStrands(rows Rows, starts []int, days *slots, rng *rand.Rand) *bursts {
	b := newBursts(starts[len(rows.Strands)], m.burstGap(days))
	within := make([][situations]gaps, len(m.Strands))
	for at, p := range m.Strands {
		for j := range situations {
			within[at][j] = newGaps(p.Gaps)
			if j < len(p.Within) && p.Within[j] != nil {
				within[at][j] = newGaps(p.Within[j])
			}
		}
	}
	span := days.span()
	var order []int32
	var steps []int64
	for i, s := range rows.Strands {
		at := paceOf(m.Strands, s.size())
		if at < 0 { // Nothing is known of its gaps, so its rows fall anywhere.
			for row := starts[i] + 1; row < starts[i+1]; row++ {
				b.ticks[row] = rng.Int64N(span + 1)
			}
			continue
		}
		order = drawTurns(order[:0], s, m.Strands[at].Turns, rng)
		steps = steps[:0]
		quick := 0
		for j, row := range order[1:] {
			isReply := (row < s.Forward) != (order[j] < s.Forward)
			steps = append(steps, within[at][situation(isReply, quick)].draw(rng))
			quick = quickAfter(quick, steps[j], m.Quick)
		}
		shorten(steps, span)
		for j, step := range steps {
			last, row := int32(starts[i])+order[j], int32(starts[i])+order[j+1]
			b.ticks[row] = b.ticks[last] + step
			if step <= b.gap {
				b.join(last, row)
			}
		}
	}
	return b
}

// burstGap returns the longest gap within a burst. It is short beside the calendar and, if there are hours of the
// day to keep, beside those.
func (m *Model) burstGap(days *slots) int64 {
	gap := days.span() / 400
	if m.Calendar.Week != nil {
		gap = min(gap, hour/m.Calendar.Tick)
	}
	return gap
}

// drawTurns appends a strand's rows, counted from its first, in the order in which they happen.
func drawTurns(order []int32, s Strand, turns float64, rng *rand.Rand) []int32 {
	changes := min(1, mostChanges(s))
	for range mostChanges(s) - 1 {
		if rng.Float64() < turns {
			changes++
		}
	}
	next, left := [2]int32{0, s.Forward}, [2]int{int(s.Forward), int(s.Backward)}
	way := rng.IntN(2)
	if left[way] < changes/2+1 {
		way = 1 - way
	}
	var runs [2]int // That are still to end.
	runs[way], runs[1-way] = changes/2+1, (changes+1)/2
	for range s.size() {
		order = append(order, next[way])
		next[way]++
		left[way]--
		if left[way] == 0 || rng.IntN(left[way]) < runs[way]-1 {
			runs[way]--
			way = 1 - way
		}
	}
	return order
}

// shorten cuts the longest steps down to one length, so that all together fit in a span.
func shorten(steps []int64, span int64) {
	sum := 0.0
	for _, step := range steps {
		sum += float64(step)
	}
	if sum <= float64(span) {
		return
	}
	var longest int64
	for i, step := range slices.Sorted(slices.Values(steps)) {
		if longest = span / int64(len(steps)-i); step > longest {
			break
		}
		span -= step
	}
	for i, step := range steps {
		steps[i] = min(step, longest)
	}
}
