package leak

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// An event is a row of a log.
type event struct {
	time  int64
	token uint64
	row   int32
}

// A history is the events of one node in one part, as sender or receiver, or of one pair of nodes, in order of time.
type history []event

const (
	shortestHistory = 3   // Shorter ones are left to the tests of rows.
	plantedEvents   = 10  // A planted history has so many events or more, if any has.
	mostPlanted     = 300 // Histories.
	mostEnds        = 4   // Of a set of events, whose pairs have histories.
)

func pairsTest() test {
	return test{
		key: Pairs, subject: "The history of a pair",
		title: "Real pairs whose events have the same gaps or values, in the same order, as those of a synthetic pair",
	}
}

func sequencesTest() test {
	return test{
		key: Sequences, subject: "A record's sequence of events",
		title: "Real records whose events have the same gaps or values, in the same order, as those of a synthetic one",
	}
}

// untestedHistories stand for the tests of histories where no synthetic table has any.
func untestedHistories() []test {
	tests := []test{pairsTest(), sequencesTest()}
	for i := range tests {
		tests[i].untested = "the copy has no rows between records with the original's times or values"
	}
	return tests
}

// historyTests returns the tests of pairs' and of nodes' histories.
func (l logs) historyTests(ctx context.Context) ([]test, error) {
	if l[0].story == nil && (l[0].times == nil || l[1].times == nil) {
		return nil, nil
	}
	var ofPairs, ofNodes [2][]history
	for side := range l {
		ofPairs[side], ofNodes[side] = l[side].histories()
	}
	pairs, err := l.historyTest(ctx, pairsTest(), "real pair", ofPairs)
	if err != nil {
		return nil, err
	}
	nodes, err := l.historyTest(ctx, sequencesTest(), "real record", ofNodes)
	return []test{pairs, nodes}, err
}

// histories returns those of the pairs, in both directions together, and those of the nodes. What is public has none.
func (l log) histories() (ofPairs, ofNodes []history) {
	order := l.chronological()
	if l.times != nil {
		order = slices.DeleteFunc(order, func(row int) bool { return l.times[row] == graph.NoTime })
	}
	var byPair, byNode []owned
	for _, row := range order {
		for k, end := range l.Ends {
			u := end.Nodes[row]
			if u == graph.NoNode {
				continue
			}
			if l.private[k] {
				part := int32(k) * int32(indicator(l.Directed))
				byNode = append(byNode, owned{[2]int32{u, part}, row})
			}
			for earlier := 0; earlier < k && k < mostEnds; earlier++ {
				if v := l.Ends[earlier].Nodes[row]; v != graph.NoNode && (l.private[k] || l.private[earlier]) {
					byPair = append(byPair, owned{[2]int32{min(u, v), max(u, v)}, row})
				}
			}
		}
	}
	return l.grouped(byPair), l.grouped(byNode)
}

// An owned row belongs to the history of a node and its part, or of two nodes.
type owned struct {
	owner [2]int32
	row   int
}

// grouped returns the history of each owner that has enough rows. It keeps their order.
func (l log) grouped(all []owned) (histories []history) {
	places := map[[2]int32]int{}
	for _, o := range all {
		place, known := places[o.owner]
		if !known {
			place = len(histories)
			places[o.owner], histories = place, append(histories, nil)
		}
		e := event{row: int32(o.row)}
		if l.times != nil {
			e.time = l.times[o.row]
		}
		if l.story != nil {
			e.token = l.story[o.row]
		}
		histories[place] = append(histories[place], e)
	}
	return slices.DeleteFunc(histories, func(h history) bool { return len(h) < shortestHistory })
}

// sameOccasion reports whether two real events are one row, or are rows of an edge list with a node in common and so
// little time apart, as the copies of a circular are. Histories that share those are no twins.
func (l log) sameOccasion(a, b event, within int64) bool {
	if a.row == b.row || !l.OfEdges || l.times == nil || max(a.time-b.time, b.time-a.time) > within {
		return a.row == b.row
	}
	from, to := l.Ends[0].Nodes, l.Ends[1].Nodes
	return from[a.row] == from[b.row] || from[a.row] == to[b.row] || to[a.row] == from[b.row] || to[a.row] == to[b.row]
}

// Likenesses hold for each real history the bits of its best match, under any reading.
type likenesses struct {
	twins, across []float64 // With another real history, and with a synthetic one.
	planted       []float64 // With the blurred copy of itself, if one was made.
	even          float64   // The bits of the best match that chance would give, if the model of bits is right.
	synthetic     int       // The number of synthetic histories.
}

// historyTest fills in a test of some real and synthetic histories.
func (l logs) historyTest(ctx context.Context, t test, noun string, all [2][]history) (test, error) {
	if len(all[0]) == 0 || len(all[1]) == 0 {
		t.untested = fmt.Sprintf("in one of the graphs, none has %d rows", shortestHistory)
		return t, nil
	}
	plantable, fewest := plantableOf(all[0])
	var copies []history
	for _, i := range plantable {
		copies = append(copies, all[0][i].blurred(stream.For("blur").At(i)))
	}
	like, err := l.likenessesOf(ctx, all[0], all[1], copies)
	t.largest = min(len(plantable), len(all[1]))
	t.describe = func(size int) string {
		return fmt.Sprintf("the events of %s with %d rows or more, each moved a little",
			prose.Count(size, noun), fewest)
	}
	t.look = func(ctx context.Context, planted int, src random.Source) (evidence, error) {
		own := like
		own.across = slices.Clone(like.across)
		for _, i := range sample(plantable, planted, src) {
			own.across[i] = max(own.across[i], like.planted[i])
		}
		e := own.judge()
		e.sentence = fmt.Sprintf("It holds the events of %s: their gaps or their values follow in the same order.",
			prose.Count(e.found, noun)) + byChance(e.expected)
		return e, ctx.Err()
	}
	return t, err
}

// plantableOf chooses some histories at random, among those with the fewest events or more.
func plantableOf(histories []history) (chosen []int, fewest int) {
	fewest = min(plantedEvents, len(slices.MaxFunc(histories, func(a, b history) int { return len(a) - len(b) })))
	for i, h := range histories {
		if len(h) >= fewest {
			chosen = append(chosen, i)
		}
	}
	return sample(chosen, mostPlanted, stream.For("plantable")), fewest
}

// blurred returns a copy in which each time has moved by up to a fiftieth of the median gap.
func (h history) blurred(src random.Source) history {
	var gaps []int64
	for i := 1; i < len(h); i++ {
		gaps = append(gaps, h[i].time-h[i-1].time)
	}
	slices.Sort(gaps)
	reach, rng, moved := gaps[len(gaps)/2]/50, src.Rand(), slices.Clone(h)
	for i := range moved {
		moved[i].time += rng.Int64N(2*reach+1) - reach
	}
	slices.SortStableFunc(moved, func(a, b event) int { return cmp.Compare(a.time, b.time) })
	return moved
}

// likenessesOf aligns the real histories with each other, with the synthetic ones and with the copies.
func (l logs) likenessesOf(ctx context.Context, own, synthetic, copies []history) (likenesses, error) {
	var readings []reading
	if l[0].story != nil {
		readings = append(readings, reading{ofTokens: true})
	}
	if l[0].times != nil && l[1].times != nil {
		readings = append(readings, readingsOfTimes(own)...)
	}
	best := make([][3][]float64, len(readings))
	err := parallel.For(ctx, len(readings), 1, func(b parallel.Block) {
		index := newHistoryIndex(readings[b.Lo], own)
		isOneOccasion := func(a, c event) bool { return l[0].sameOccasion(a, c, readings[b.Lo].scale) }
		best[b.Lo] = [3][]float64{index.twins(isOneOccasion), index.matches(synthetic), index.matches(copies)}
	})
	var all [3][]float64
	for k := range all {
		all[k] = make([]float64, len(own))
		for r := 0; r < len(best) && err == nil; r++ {
			for i, bits := range best[r][k] {
				all[k][i] = max(all[k][i], bits)
			}
		}
	}
	even := math.Log2(float64(l[0].Len()) * float64(l[1].Len()))
	return likenesses{all[0], all[1], all[2], even, len(synthetic)}, err
}

// judge weighs the matches against the twins, which finds many copies, and against the model of bits, which finds a
// few. The model decides only of a match that is far better than any of the original's with itself, since a pattern
// that the original repeats belongs to the population.
func (like likenesses) judge() evidence {
	const tolerance, trust, margin = 2, 0.5, 1.5
	n := len(like.across)
	exposure := float64(n) / float64(2*like.synthetic)
	grades := []float64{like.even - 10, like.even, like.even + 15, 2 * like.even, 4 * like.even, 10 * like.even}
	e := strongest(grades, func(grade float64) evidence {
		twins := control{float64(atLeast(like.twins, grade)) / 2, exposure}
		found := atLeast(like.across, grade)
		return evidence{found: found, expected: min(float64(n), twins.expected()), p: twins.p(found, tolerance)}
	})
	usual := max(like.even+15, margin*slices.Max(like.twins))
	if p := math.Exp2(-trust * (slices.Max(like.across) - usual)); p < e.p && 2*e.p > Threshold/borderline {
		e = evidence{found: atLeast(like.across, usual), p: p}
	}
	e.p, e.of, e.inCopy = min(1, 2*e.p), n, n
	return e
}
