package timeline

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// fitStrands counts the gaps and the turns within the strands. It returns nil if too few have a gap.
func (o Options) fitStrands(rows Rows, ticks []int64) []pace {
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
	paces := o.newPaces(lists)
	counts := make([][2][gapBins]int, len(paces))
	turns, chances := make([]int, len(paces)), make([]int, len(paces))
	for i, list := range lists {
		at, s := paceOf(paces, len(list)), rows.Strands[i]
		if at < 0 {
			continue
		}
		isForward := func(row int32) bool { return int(row) < starts[i]+int(s.Forward) }
		changes := 0
		for j, row := range list[1:] {
			reply := 0
			if isForward(row) != isForward(list[j]) {
				reply = 1
			}
			counts[at][reply][binOf(ticks[row]-ticks[list[j]])]++
			changes += reply
		}
		if changes > 0 {
			turns[at] += changes - 1
			chances[at] += mostChanges(s) - 1
		}
	}
	for at := range paces {
		paces[at].Gaps, paces[at].Replies = tally.New(counts[at][0][:]), tally.New(counts[at][1][:])
		paces[at].Turns = float64(1000*turns[at]/max(1, chances[at])) / 1000
	}
	return paces
}

// mostChanges returns how often a strand can change its direction.
func mostChanges(s Strand) int { return min(2*int(min(s.Forward, s.Backward)), s.size()-1) }

// drawStrands lays out each strand from tick 0. Rows with a short gap between them make a burst.
func (m *Model) drawStrands(rows Rows, starts []int, days *slots, rng *rand.Rand) *bursts {
	b := newBursts(starts[len(rows.Strands)], m.burstGap(days))
	var within [][2]gaps
	for _, p := range m.Strands {
		own := [2]gaps{newGaps(p.Gaps), newGaps(p.Replies)}
		if p.Gaps == nil {
			own[0] = own[1]
		} else if p.Replies == nil {
			own[1] = own[0]
		}
		within = append(within, own)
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
		for j, row := range order[1:] {
			if (row < s.Forward) == (order[j] < s.Forward) {
				steps = append(steps, within[at][0].draw(rng))
			} else {
				steps = append(steps, within[at][1].draw(rng))
			}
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
		gap = min(gap, 2*hour/m.Calendar.Tick)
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
