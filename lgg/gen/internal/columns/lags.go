package columns

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
)

// A lag leads from each row of an edge list to a row that goes with it, such as the last that its source received.
type lag struct {
	name    string
	onPair  bool                                // Whether that is on its pair or on the reverse.
	partner func(row int, rng *rand.Rand) int32 // It may be random, and is [given.None] if there is none.
}

// lagsOf returns none unless the rows are those of an edge list. Time O(rows).
func lagsOf(known given.Rows, all chains) (lags []lag) {
	from, to, pair := all.named("from"), all.named("to"), all.named(pairChain)
	isIncomplete := func(c *chain) bool { return c == nil || slices.Contains(c.Of, given.None) }
	if slices.ContainsFunc([]*chain{from, to, pair}, isIncomplete) {
		return nil
	}
	roles := [][2]*chain{{from, from}, {to, to}, {pair, pair}}
	if known.OneMode {
		roles = append(roles, [2]*chain{from, to}, [2]*chain{to, from})
	}
	if clock, err := known.Columns.Column("@time"); err == nil {
		times, whole := clock.Floats(), all.withTable(known.Count).named(tableChain)
		lags = newPast(whole, whole, times).lags()[:1]
		for _, role := range roles {
			lags = append(lags, newPast(role[0], role[1], times).lags()...)
		}
	} else {
		for _, role := range roles {
			lags = append(lags, anyOther(role[0], role[1]))
		}
	}
	if answers := all.named(answerChain); answers != nil {
		for _, anyRow := range answers.repeatWays() {
			answered := func(row int, rng *rand.Rand) int32 { return int32(answers.earlier(row, anyRow, rng)) }
			lags = append(lags, lag{fmt.Sprint(answerChain, " ", anyRow), true, answered})
		}
	}
	if replies := all.named(replyChain); replies != nil {
		lags = append(lags, lag{replyChain, true, func(row int, _ *rand.Rand) int32 { return replies.previous[row] }})
	}
	return lags
}

// anyOther leads to a random row of the group in one chain that has the number of the row's group in another.
func anyOther(own, other *chain) lag {
	return lag{own.Name + " " + other.Name, own.Name == pairChain, func(row int, rng *rand.Rand) int32 {
		rows := other.members[own.Of[row]]
		if len(rows) == 0 {
			return given.None
		}
		return rows[rng.IntN(len(rows))]
	}}
}

// A past is, for each row, the rows before it among those from which [anyOther] would choose.
type past struct {
	own, other *chain
	bounds     [][2]int32 // How many have an earlier time, and how many there are.
}

// newPast takes the rows' times, which ascend.
func newPast(own, other *chain, times []float64) past {
	p := past{own, other, make([][2]int32, len(times))}
	type group struct {
		latest float64
		bounds [2]int32 // For a further row at that time.
	}
	groups := make([]group, other.Count)
	at := func(g group, time float64) [2]int32 {
		if g.latest != time {
			g.bounds[0] = g.bounds[1]
		}
		return g.bounds
	}
	for row, time := range times {
		p.bounds[row] = at(groups[own.Of[row]], time)
		g := &groups[other.Of[row]]
		g.bounds, g.latest = at(*g, time), time
		g.bounds[1]++
	}
	return p
}

// lags lead to a row at the same time, and then to the latest, a recent and any row at an earlier time.
func (p past) lags() []lag {
	between := func(name string, span func(earlier, all int32) (lo, hi int32)) lag {
		l := anyOther(p.own, p.other)
		l.name += " " + name
		l.partner = func(row int, rng *rand.Rand) int32 {
			lo, hi := span(p.bounds[row][0], p.bounds[row][1])
			if lo = max(0, lo); lo >= hi {
				return given.None
			}
			return p.other.members[p.own.Of[row]][lo+rng.Int32N(hi-lo)]
		}
		return l
	}
	back := func(least, most int32) func(earlier, _ int32) (lo, hi int32) {
		return func(earlier, _ int32) (lo, hi int32) { return earlier - most, earlier - least + 1 }
	}
	return []lag{
		between("tied", func(earlier, all int32) (lo, hi int32) { return earlier, all }),
		between("latest", back(1, 1)), between("recent", back(2, 6)), between("any", back(1, math.MaxInt32)),
	}
}

// draw appends each of some rows with its partner, if that is another row.
func (l lag) draw(pairs [][2]int32, rows []int32, rng *rand.Rand) [][2]int32 {
	for _, row := range rows {
		if other := l.partner(int(row), rng); other != given.None && other != row {
			pairs = append(pairs, [2]int32{row, other})
		}
	}
	return pairs
}
