package timeline

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A crowding is one round of moving rows into their ends' spells.
type crowding struct {
	*diary
	*bursts
	days   *slots
	scales int
	excess entropies
	rng    *rand.Rand
	steps  []step
}

// A step is a change in the number of a holder's rows in a spell.
type step struct {
	spell spell
	rows  int
}

// crowd moves strands and bursts to where their ends have other rows, until the nodes' entropies are the original's at
// the two coarsest scales. What the finer ones then lack is left to [Model.gather].
// The calendar is restored after each round. The spells may be nil.
//
// Time O(rows log rows) for each round, of which a long table gets fewer.
func (s *spells) crowd(ctx context.Context, rows Rows, b *bursts, days *slots, rng *rand.Rand) {
	const mostRounds, work, tolerated, progress, stride = 12, 1_000_000, 0.05, 0.95, 200
	if s == nil || !rows.areEdges() {
		return
	}
	lists, last := Side{rows.strandOf()}.byNode(b.ticks), math.Inf(1)
	for round := 0; round < max(1, min(work/len(b.ticks), mostRounds)) && ctx.Err() == nil; round++ {
		c := crowding{diary: newDiary(rows, b.ticks, days), bursts: b, days: days, scales: s.Scales, rng: rng}
		for kind, own := range c.entropies(s.Scales) {
			floats.SubTo(c.excess[kind][:], own[:], s.Entropies[kind][:])
		}
		coarse := slices.Concat(c.excess[sourceKind][:2], c.excess[targetKind][:2])
		if slices.Max(coarse) <= tolerated || slices.Min(coarse) < -tolerated || c.excess.squares() > progress*last {
			return
		}
		last = c.excess.squares()
		for _, strand := range rng.Perm(len(lists)) {
			c.moveStrand(strand, lists[strand])
		}
		b.spread(days, days, b.of, stride, rng)
		for _, own := range lists {
			sortByTime(own, b.ticks)
		}
	}
}

// squares sums those of some excesses. The strands' count for more, since their gaps were right before any move.
func (e *entropies) squares() (sum float64) {
	for kind, weight := range [holderKinds]float64{sourceKind: 1, targetKind: 1, strandKind: 8} {
		sum += weight * floats.Dot(e[kind][:], e[kind][:])
	}
	return sum
}

// moveStrand takes its rows from the earliest. It offers a move to them all, and then to each burst, by up to half of
// a gap beside it.
func (c *crowding) moveStrand(strand int, rows []int32) {
	c.move(strand, rows, math.MaxInt64)
	isOneBurst := c.of[rows[0]] == c.of[rows[len(rows)-1]]
	for start, end := 0, 0; start < len(rows) && !isOneBurst; start = end {
		for end < len(rows) && c.of[rows[end]] == c.of[rows[start]] {
			end++
		}
		slack := int64(math.MaxInt64)
		for _, at := range [2]int{start, end} {
			if at > 0 && at < len(rows) {
				slack = min(slack, (c.ticks[rows[at]]-c.ticks[rows[at-1]])/2)
			}
		}
		c.move(strand, rows[start:end], slack)
	}
}

// move shifts some rows so that one of them is near a row of one of their ends, if that lessens the excesses.
func (c *crowding) move(strand int, rows []int32, slack int64) {
	const nearScales = 3
	tick, end := c.ticks[rows[c.rng.IntN(len(rows))]], c.holders(strand)[c.rng.IntN(2)]
	others := c.held[end]
	if slack < c.days.span() {
		others = c.between(end, c.days.spellAt(tick-slack), c.days.spellAt(tick+slack)+1)
	}
	if len(others) <= len(rows) {
		return
	}
	lo, hi := partOf(others[c.rng.IntN(len(others))], max(0, c.scales-1-c.rng.IntN(nearScales)))
	shift := c.days.at((float64(lo)+c.rng.Float64()*float64(hi-lo))/spellCount) - tick
	shift = c.days.inside(shift, c.ticks[rows[0]], c.ticks[rows[len(rows)-1]])
	if max(shift, -shift) > slack {
		return
	}
	if excess := c.after(strand, rows, shift); excess.squares() < c.excess.squares() {
		c.excess = excess
		for _, row := range rows {
			c.ticks[row] += shift
			c.rewrite(strand, row, c.days.spellAt(c.ticks[row]))
		}
	}
}

// after returns the excesses that a shift of some rows would leave. It takes a burst to lie in its first row's spell.
func (c *crowding) after(strand int, rows []int32, shift int64) entropies {
	c.steps = c.steps[:0]
	for i, row := range rows {
		if i == 0 || c.of[row] != c.of[rows[i-1]] {
			c.steps = append(c.steps, step{c.spells[row], 0}, step{c.days.spellAt(c.ticks[row] + shift), 0})
		}
		c.steps[len(c.steps)-2].rows--
		c.steps[len(c.steps)-1].rows++
	}
	slices.SortFunc(c.steps, func(a, b step) int { return int(a.spell) - int(b.spell) })
	excess, holders := c.excess, c.holders(strand)
	for scale := range c.scales {
		for rest := c.steps; len(rest) > 0; {
			first, end := partOf(rest[0].spell, scale)
			gained := 0
			for ; len(rest) > 0 && rest[0].spell < end; rest = rest[1:] {
				gained += rest[0].rows
			}
			for i := 0; i < len(holders) && gained != 0; i++ {
				count, kind := max(-gained, len(c.between(holders[i], first, end))), c.kinds[holders[i]]
				excess[kind][scale] += (xLogX(count) - xLogX(count+gained)) / c.totals[kind]
			}
		}
	}
	return excess
}
