package leak

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A log is a table whose rows are events between nodes: an edge list, or a timed node set with links.
type log struct {
	records.Table
	g       *graph.Graph
	private []bool   // For each end, whether its set is.
	times   []int64  // Nil if it has none.
	tokens  []uint64 // A hash of each row's values but its dates, in the columns that both logs have. Nil without any.
	// story is tokens with the ids of its public ends. Those mean the same in both graphs, so which film was rated is
	// a value like any other.
	story []uint64
}

// Logs are a real log and a synthetic one. If either has no direction, neither has.
type logs [2]log

func (p typedPair) logsOf(both [2]records.Table, pair tables) (l logs) {
	lasting := slices.DeleteFunc(encode(pair).all, func(f field) bool {
		c, _ := pair.original.Column(f.name)
		return f.name == both[0].Clock.Column || c.Kind == table.Date
	})
	for side, t := range both {
		t.Directed = both[0].Directed && both[1].Directed
		l[side] = log{Table: t, g: p.Graphs[side], times: t.Times()}
		for _, end := range t.Ends {
			l[side].private = append(l[side].private, !p.isPublic(end.Set))
		}
	}
	l[0].tokens, l[1].tokens = tokensOf(lasting, both[0].Len())
	for _, own := range both[0].Ends {
		k := slices.IndexFunc(both[1].Ends, func(e records.End) bool { return e.Name == own.Name && e.Set == own.Set })
		if k >= 0 && p.isPublic(own.Set) {
			lasting = append(lasting, newField(columnOfEnd(l[0].g, own), columnOfEnd(l[1].g, both[1].Ends[k])))
		}
	}
	l[0].story, l[1].story = tokensOf(lasting, both[0].Len())
	if l[1].times == nil { // The schema may not say which column holds them.
		if i := slices.Index(pair.original.Names(), both[0].Clock.Column); i >= 0 && pair.partners[i] >= 0 {
			l[1].times = timesOf(pair.synthetic, pair.synthetic.Columns[pair.partners[i]])
		}
	}
	return l
}

// tokensOf returns the hashes of the real rows and of the synthetic ones, or nil without a field.
func tokensOf(some []field, reals int) (original, synthetic []uint64) {
	if len(some) == 0 {
		return nil, nil
	}
	hashes := hashesOf(some)
	return hashes[:reals], hashes[reals:]
}

func timesOf(t table.Table, c table.Column) []int64 {
	if c.HoldsWords() || c.Kind == table.Boolean {
		return nil
	}
	return graph.ClockOf(c).Times(t)
}

// content returns a hash of a row's values and its time.
func (l log) content(row int) (hash uint64) {
	if l.tokens != nil {
		hash = l.tokens[row]
	}
	if l.times != nil {
		hash = rows.Mix(hash, uint64(l.times[row]))
	}
	return hash
}

// knownRowsTest looks for real rows between the same ids. Those may be serial numbers that follow activity in any
// draw, so there are two kinds of decoy: the row between ids nearby, and its ends with the content of a row nearby.
func (l logs) knownRowsTest() []test {
	const tolerance, decoys = 2, 2 * farthestShift
	if !l[0].OfEdges || !l[1].OfEdges || l[0].tokens == nil && (l[0].times == nil || l[1].times == nil) {
		return nil
	}
	if l[0].times == nil || l[1].times == nil {
		l[0].times, l[1].times = nil, nil
	}
	places, count := l.placesOfIDs()
	key := func(side, row, shift, donor int) (uint64, bool) {
		u, v := places[side][0][row], places[side][1][row]
		if min(u, v) < 0 {
			return 0, false
		}
		u, v = (u+shift+farthestShift*count)%count, (v+shift+farthestShift*count)%count
		if !l[0].Directed && u > v {
			u, v = v, u
		}
		return rows.Mix(rows.Mix(l[side].content(donor), uint64(u)), uint64(v)), true
	}
	theirs, own := map[uint64]bool{}, map[uint64]bool{}
	for row := range l[1].Len() {
		if hash, known := key(1, row, 0, row); known {
			theirs[hash] = true
		}
	}
	var sought []int
	for _, row := range l[0].chronological() {
		if hash, known := key(0, row, 0, row); known && !own[hash] {
			own[hash], sought = true, append(sought, row)
		}
	}
	if len(sought) <= decoys {
		return nil
	}
	var nearIDs, nearRows float64
	var missed []int
	for k, row := range sought {
		if hash, _ := key(0, row, 0, row); !theirs[hash] {
			missed = append(missed, row)
		}
		for shift := -farthestShift; shift <= farthestShift; shift++ {
			moved, _ := key(0, row, shift, row)
			changed, _ := key(0, row, 0, sought[(k+shift+len(sought))%len(sought)])
			nearIDs += indicator(shift != 0 && theirs[moved] && !own[moved])
			nearRows += indicator(shift != 0 && theirs[changed] && !own[changed])
		}
	}
	chance := control{max(nearIDs, nearRows), decoys}
	t := test{key: SameEdgeRows, subject: sameEdgeRowsSubject, title: sameEdgeRowsTitle, largest: len(missed)}
	t.describe = func(size int) string { return prose.Count(size, "whole row") + " under real ids" }
	t.look = func(ctx context.Context, planted int, _ random.Source) (evidence, error) {
		e := evidence{found: len(sought) - len(missed) + planted, of: len(sought), inCopy: len(sought)}
		e.expected, e.p = chance.expected(), chance.p(e.found, tolerance)
		e.sentence = fmt.Sprintf("It holds %s between the same ids as in the original.",
			prose.Count(e.found, "real row")) + byChance(e.expected)
		return e, ctx.Err()
	}
	return []test{t}
}

// placesOfIDs returns for each log, end and row the place of its id among those that both logs use, or -1.
func (l logs) placesOfIDs() (places [2][2][]int, count int) {
	var columns [2][2]table.Column
	used := map[string][2]bool{}
	for side := range l {
		for k, end := range l[side].Ends {
			columns[side][k] = columnOfEnd(l[side].g, end)
			for _, id := range columns[side][k].Levels {
				sides := used[id]
				sides[side] = true
				used[id] = sides
			}
		}
	}
	var ids []string
	for id, sides := range used {
		if sides[0] && sides[1] {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	placeOf := make(map[string]int, len(ids))
	for place, id := range ids {
		placeOf[id] = place + 1
	}
	for side := range l {
		for k, c := range columns[side] {
			for row := range c.Len() {
				places[side][k] = append(places[side][k], placeOf[c.Cell(row)]-1)
			}
		}
	}
	return places, len(ids)
}

// chronological returns the rows by time, and then by their values, so that a file's order says nothing.
func (l log) chronological() []int {
	order := table.AllRows(l.Len())
	slices.SortStableFunc(order, func(a, b int) (sign int) {
		if l.times != nil {
			sign = cmp.Compare(l.times[a], l.times[b])
		}
		if sign == 0 && l.story != nil {
			sign = cmp.Compare(l.story[a], l.story[b])
		}
		return sign
	})
	return order
}

// wholeCopyTest looks for all of an edge list under other ids and in another order, however small or dense it is.
// Colour refinement gives each row a hash of its content and its surroundings. If the two logs have the same hashes,
// of k kinds, an honest draw is taken to have put those in their places once in k! times.
//
// It is no leak that each parent has a real parent's number of children, if the rows say nothing more.
func (l logs) wholeCopyTest() []test {
	if !l[0].OfEdges || !l[1].OfEdges || l[0].Len() != l[1].Len() {
		return nil
	}
	l[0].times, l[1].times = nil, nil
	e := evidence{of: l[0].Len(), inCopy: l[0].Len(), p: 1}
	colours := [2][]uint64{l[0].colours(), l[1].colours()}
	if slices.Equal(colours[0], colours[1]) {
		logFactorial, _ := math.Lgamma(float64(len(slices.Compact(colours[0])) + 1))
		e.found, e.p = e.of, math.Exp(-logFactorial)
		e.sentence = "Every pair has as many rows as its real counterpart, with the same directions and values: " +
			"only ids, times or the order may differ."
	}
	if !e.leaks() || l[0].tokens == nil && l[0].isForestOfStars() {
		return nil
	}
	t := pairsTest()
	t.describe = func(int) string { return "every row" }
	t.look = func(context.Context, int, random.Source) (evidence, error) { return e, nil }
	return []test{t}
}

// colours returns the rows' hashes after three rounds of colour refinement, sorted.
func (l log) colours() []uint64 {
	const rounds = 3
	ofRows, ofNodes := make([]uint64, l.Len()), make([]uint64, l.g.NumNodes()+1) // The first stands for no node.
	for row := range ofRows {
		ofRows[row] = l.content(row)
	}
	from, to := l.Ends[0].Nodes, l.Ends[1].Nodes
	pairOf := func(row int) [2]int32 { return [2]int32{min(from[row], to[row]), max(from[row], to[row])} }
	repeats := map[[2]int32]uint64{}
	for row := range ofRows {
		repeats[pairOf(row)]++
	}
	part := uint64(indicator(l.Directed))
	for range rounds {
		for row, colour := range ofRows {
			ofNodes[from[row]+1] += rows.Mix(colour, 0)
			ofNodes[to[row]+1] += rows.Mix(colour, part)
		}
		for row, colour := range ofRows {
			ends := rows.Mix(ofNodes[from[row]+1], 0) + rows.Mix(ofNodes[to[row]+1], part)
			ofRows[row] = rows.Mix(rows.Mix(colour, repeats[pairOf(row)]), ends)
		}
	}
	slices.Sort(ofRows)
	return ofRows
}

// isForestOfStars reports whether no node occurs twice at one of the ends.
func (l log) isForestOfStars() bool {
	return slices.ContainsFunc(l.Ends, func(end records.End) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(end.Nodes)))) == len(end.Nodes)
	})
}
