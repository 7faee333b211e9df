package timeline

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// lists returns the rows with a time at each node that has two or more, from the earliest.
func (s Side) lists(ticks []int64) [][]int32 {
	return slices.DeleteFunc(s.byNode(ticks), func(rows []int32) bool { return len(rows) < 2 })
}

// byNode returns the rows with a time at every node, from the earliest.
func (s Side) byNode(ticks []int64) (lists [][]int32) {
	each := func(visit func(v, row int32)) {
		for i, nodes := range s {
			for row, v := range nodes {
				if v != given.None && ticks[row] != graph.NoTime && (i == 0 || v != s[0][row]) {
					visit(v, int32(row))
				}
			}
		}
	}
	var counts []int
	total := 0
	each(func(v, _ int32) {
		counts = append(counts, make([]int, max(0, int(v)+1-len(counts)))...)
		counts[v]++
		total++
	})
	all := make([]int32, total)
	for _, count := range counts {
		lists = append(lists, all[:0:count])
		all = all[count:]
	}
	each(func(v, row int32) { lists[v] = append(lists[v], row) })
	for _, rows := range lists {
		sortByTime(rows, ticks)
	}
	return lists
}

// fitSide counts the gaps at the nodes of a side. It returns nil if too few have a gap.
func (o Options) fitSide(side Side, ticks []int64) []pace {
	lists := side.lists(ticks)
	paces := Options{MinGroup: o.MinGroup}.newPaces(lists)
	for at, counts := range countGaps(paces, lists, ticks) {
		paces[at].Gaps = tally.New(counts[:])
	}
	return paces
}

func countGaps(paces []pace, lists [][]int32, ticks []int64) [][gapBins]int {
	counts := make([][gapBins]int, len(paces))
	for _, rows := range lists {
		at := paceOf(paces, len(rows))
		for j := 1; j < len(rows) && at >= 0; j++ {
			counts[at][binOf(ticks[rows[j]]-ticks[rows[j-1]])]++
		}
	}
	return counts
}

// A gathering is the work of giving the nodes of one side their gaps.
type gathering struct {
	paces  []pace
	lists  [][]int32
	strand []int32 // Of each row.
	stops  []int   // The bins up to which it works in turn.
	done   int     // The first bin that it has not worked on.
}

// gather draws bursts together wherever a side has too few short gaps. It goes from the shortest gaps up, as Kruskal's
// algorithm does, and a burst that has grown moves as a whole, so no gap is undone. The calendar is then restored.
func (m *Model) gather(ctx context.Context, rows Rows, b *bursts, days *slots, rng *rand.Rand) {
	strand := rows.strandOf()
	var sides []*gathering
	for i, side := range rows.Sides {
		g := &gathering{paces: m.Sides[i], lists: side.lists(b.ticks), strand: strand}
		g.plan(b.ticks)
		if g.stops != nil {
			sides = append(sides, g)
		}
	}
	if sides == nil {
		return
	}
	var short []int32
	strands := Side{strand}.lists(b.ticks)
	for bin := 0; bin < gapBins && ctx.Err() == nil; bin++ {
		if short == nil && leastGap(bin) > b.gap {
			short = slices.Clone(b.of)
		}
		for _, g := range sides {
			if slices.Contains(g.stops, bin) || bin == binOf(b.gap) && bin < slices.Max(g.stops) {
				if short != nil { // So that no move tears a strand apart at a gap of about this length.
					b.joinWithin(strands, 2*leastGap(bin+1))
				}
				g.reach(bin, b, rng)
			}
		}
	}
	const stride = 12 // Larger bursts upset the hours more.
	b.spread(days, days, short, stride, rng)
}

// plan sets a stop after each twentieth of the wanted gaps, wherever there are too few up to that length.
// Gaps that are only a third too long count as there already.
func (g *gathering) plan(ticks []int64) {
	const step, tolerated = 0.05, 0.02
	var wanted, present [gapBins]float64
	all := 0.0
	for at, counts := range countGaps(g.paces, g.lists, ticks) {
		own := 0.0
		for bin, count := range counts {
			present[binOf(leastGap(bin)-leastGap(bin)/4)] += float64(count)
			own += float64(count)
		}
		total := float64(g.paces[at].Gaps.Total())
		for _, e := range g.paces[at].Gaps {
			wanted[e.Key] += own * float64(e.Count) / total
		}
		all += own
	}
	var lacking, since float64
	for bin := range gapBins {
		lacking += wanted[bin] - present[bin]
		since += wanted[bin]
		if since >= step*all && lacking > tolerated*all {
			g.stops = append(g.stops, bin)
			since = 0
		}
	}
}

// reach shortens the shortest of the gaps between strands that lie beyond a bin, until each pace has its share of gaps
// up to that bin.
func (g *gathering) reach(bin int, b *bursts, rng *rand.Rand) {
	for _, rows := range g.lists {
		sortByTime(rows, b.ticks)
	}
	longest := 3 * max(b.gap, leastGap(bin)) // Without a bound, all bursts would soon be one.
	isOpen := func(earlier, later int32) bool {
		return b.of[earlier] != b.of[later] && g.strand[earlier] != g.strand[later] &&
			b.joinedLength(earlier, later) <= longest
	}
	quotas := make([][gapBins]int, len(g.paces)) // The gaps that may be shortened, and then those that are to be.
	short, all := make([]int, len(g.paces)), make([]int, len(g.paces))
	g.eachGap(b.ticks, func(at, own int, earlier, later int32) {
		all[at]++
		if own <= bin {
			short[at]++
		} else if isOpen(earlier, later) {
			quotas[at][own]++
		}
	})
	fresh := make([]gaps, len(g.paces))
	for at, p := range g.paces {
		upTo := slices.DeleteFunc(slices.Clone(p.Gaps), func(e tally.Entry) bool { return e.Key > bin })
		lacking := int(float64(all[at])*float64(upTo.Total())/float64(max(1, p.Gaps.Total()))) - short[at]
		fresh[at] = newGaps(slices.DeleteFunc(upTo, func(e tally.Entry) bool { return e.Key < g.done }))
		if len(fresh[at].bins) == 0 {
			lacking = 0
		}
		for own, count := range quotas[at] {
			quotas[at][own] = max(0, min(count, lacking))
			lacking -= count
		}
	}
	g.eachGap(b.ticks, func(at, own int, earlier, later int32) {
		if own > bin && quotas[at][own] > 0 && isOpen(earlier, later) {
			quotas[at][own]--
			b.joinAt(earlier, later, fresh[at].draw(rng))
		}
	})
	g.done = bin + 1
}

// eachGap visits the gaps of the nodes that have a pace, with the bins that they had before any visit.
func (g *gathering) eachGap(ticks []int64, visit func(pace, bin int, earlier, later int32)) {
	before := slices.Clone(ticks)
	for _, rows := range g.lists {
		at := paceOf(g.paces, len(rows))
		for j := 1; j < len(rows) && at >= 0; j++ {
			visit(at, binOf(before[rows[j]]-before[rows[j-1]]), rows[j-1], rows[j])
		}
	}
}
