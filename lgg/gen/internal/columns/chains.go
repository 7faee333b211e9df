package columns

import (
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
)

// A chain links each row to the earlier rows of its group, or to the row that it answers.
type chain struct {
	given.Group
	previous []int32 // For each row, or [given.None].

	// A chain of answers has no groups, and so none of these.
	members [][]int32
	place   []int32 // Of each row among its group's members.

	// Only a chain of answers has these, and only if the rows' pairs are given.
	pairs, bothWays *chain
	untimed         bool // Then the order of the rows means nothing, and nor does which one is the latest.
}

// These name the chains that are not given groups.
const answerChain, replyChain, tableChain = "@answer", "@reply", "@table"

// pairChain is the given group of the rows with one source and one target. Those of bothWaysChain are a pair's and its
// reverse's.
const pairChain, bothWaysChain = "pair", "@both ways"

func newChain(g given.Group) *chain {
	c := &chain{Group: g, members: given.Members(g.Of, g.Count), place: make([]int32, len(g.Of))}
	c.previous = slices.Repeat([]int32{given.None}, len(g.Of))
	for _, rows := range c.members {
		for place := 1; place < len(rows); place++ {
			c.place[rows[place]], c.previous[rows[place]] = int32(place), rows[place-1]
		}
	}
	return c
}

func (c *chain) grouped() bool { return c.place != nil }

type chains []*chain

// chainsOf returns one for each group, and one for any answers.
func chainsOf(known given.Rows) (all chains) {
	for _, g := range known.Groups {
		all = append(all, newChain(g))
	}
	if known.Answers == nil {
		return all
	}
	answers := &chain{Group: given.Group{Name: answerChain}, previous: known.Answers}
	pairs := all.named(pairChain)
	isAnswer := func(answered int32) bool { return answered != given.None }
	if pairs == nil || slices.Contains(pairs.Of, given.None) || !slices.ContainsFunc(known.Answers, isAnswer) {
		return append(all, answers)
	}
	answers.pairs, answers.bothWays = pairs, joinReverses(pairs, known.Answers)
	isTimed := slices.Contains(known.Columns.Names(), "@time")
	answers.untimed = !known.Twins && !isTimed
	all = append(all, answers, answers.bothWays)
	if closing := replies(known.Answers); isTimed && 10*closing.links() < 9*answers.links() {
		all = append(all, closing)
	}
	return all
}

// replies returns the chain of the answers that close an exchange: the first to a row that is itself no reply. A bill
// is paid back once, and the next row opens another.
func replies(answers []int32) *chain {
	previous, closed := slices.Repeat([]int32{given.None}, len(answers)), make([]bool, len(answers))
	for row, answered := range answers {
		if answered != given.None && !closed[answered] {
			previous[row], closed[row], closed[answered] = answered, true, true
		}
	}
	return &chain{Group: given.Group{Name: replyChain}, previous: previous}
}

// links counts the rows that have an earlier one.
func (c *chain) links() (count int) {
	for _, before := range c.previous {
		count += int(oneIf(before != given.None))
	}
	return count
}

// joinReverses returns the chain in which a pair and its reverse are one group, with the lesser of their numbers.
func joinReverses(pairs *chain, answers []int32) *chain {
	joined := make([]int32, pairs.Count)
	for pair := range joined {
		joined[pair] = int32(pair)
	}
	for row, answered := range answers {
		if answered != given.None {
			there, back := pairs.Of[row], pairs.Of[answered]
			joined[max(there, back)] = min(there, back)
		}
	}
	of := make([]int32, len(answers))
	for row, pair := range pairs.Of {
		of[row] = joined[pair]
	}
	return newChain(given.Group{Name: bothWaysChain, Of: of, Count: pairs.Count})
}

// withTable adds a chain of all n rows.
func (all chains) withTable(n int) chains {
	return append(slices.Clip(all), newChain(given.Group{Name: tableChain, Of: make([]int32, n), Count: 1}))
}

// named returns nil if there is none.
func (all chains) named(name string) *chain {
	if i := slices.IndexFunc(all, func(c *chain) bool { return c.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// earlier returns the row before one in a chain, or with anyRow a random one of all before it, which for an answer
// are those on the reverse pair. A row that has none, as all do in a nil chain, gets [given.None].
func (c *chain) earlier(row int, anyRow bool, rng *rand.Rand) int {
	switch {
	case c == nil:
		return given.None
	case anyRow && c.grouped() && c.place[row] > 1:
		return int(c.members[c.Of[row]][rng.Int32N(c.place[row])])
	case anyRow && c.pairs != nil && c.previous[row] != given.None:
		reverse := c.pairs.members[c.pairs.Of[c.previous[row]]]
		before, _ := slices.BinarySearch(reverse, int32(row))
		return int(reverse[rng.Int32N(int32(before))])
	}
	return int(c.previous[row])
}

// ways returns the values of anyRow that differ in the chain.
func (c *chain) ways() []bool {
	if !c.grouped() && c.pairs == nil || c.Name == bothWaysChain {
		return []bool{false}
	}
	return []bool{false, true}
}

// repeatWays returns those of its ways by which a row may repeat another.
func (c *chain) repeatWays() []bool {
	switch {
	case c.Name == bothWaysChain, c.Name == replyChain: // Its pairs and answers do.
		return nil
	case c.untimed:
		return []bool{true}
	}
	return c.ways()
}

// hasManyGroups reports whether two random rows are seldom in one group.
func (c *chain) hasManyGroups() bool {
	squares := 0.0
	for _, rows := range c.members {
		squares += float64(len(rows)) * float64(len(rows))
	}
	return !c.grouped() || 10*squares <= float64(len(c.Of))*float64(len(c.Of))
}

// matches returns for each row the chance that [chain.earlier] has its value, or -1 if there is no such row.
// Values are numbered from 0 up to a count.
func (c *chain) matches(anyRow bool, values []int32, count int) []float32 {
	matches := slices.Repeat([]float32{-1}, len(values))
	for row := 0; row < len(values) && !anyRow; row++ {
		if other := c.earlier(row, false, nil); other != given.None {
			matches[row] = 0
			if values[other] == values[row] {
				matches[row] = 1
			}
		}
	}
	if anyRow && c.pairs != nil {
		c.matchReverses(matches, values, count)
		return matches
	}
	seen := make([]float32, count)
	for i := 0; i < len(c.members) && anyRow; i++ {
		for place, row := range c.members[i] {
			if place > 0 {
				matches[row] = seen[values[row]] / float32(place)
			}
			seen[values[row]]++
		}
		for _, row := range c.members[i] {
			seen[values[row]] = 0
		}
	}
	return matches
}

// matchReverses fills in, for each row that has earlier ones on its reverse pair, the share of those with its value.
func (c *chain) matchReverses(matches []float32, values []int32, count int) {
	seen := make([][2]float32, count)
	for group, rows := range c.bothWays.members {
		var sizes [2]float32
		for _, row := range rows {
			side := int(oneIf(int(c.pairs.Of[row]) == group))
			if sizes[1-side] > 0 && c.previous[row] != given.None {
				matches[row] = seen[values[row]][1-side] / sizes[1-side]
			}
			seen[values[row]][side]++
			sizes[side]++
		}
		for _, row := range rows {
			seen[values[row]] = [2]float32{}
		}
	}
}
