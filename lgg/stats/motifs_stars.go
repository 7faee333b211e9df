package stats

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// starMotifs gives the place in the grid by shape, and by whether each of the three rows comes in to the centre.
var starMotifs = func() (motifs [triangle][2][2][2]uint8) {
	for shape, arrows := range [triangle][3]arrow{
		onePair: {"ab", "ab", "ab"}, starFirstTwo: {"ab", "ab", "ac"},
		starOuterTwo: {"ab", "ac", "ab"}, starLastTwo: {"ab", "ac", "ac"},
	} {
		for ways := range 8 {
			i, j, k := ways&1, ways>>1&1, ways>>2
			motifs[shape][i][j][k] = uint8(motifOf(turned(arrows[0], i), turned(arrows[1], j), turned(arrows[2], k)))
		}
	}
	return motifs
}()

// A starCounter slides a window over one centre's rows, a moment at a time, and counts the motifs that each row
// ends. Every index of size 2 says whether a row comes in.
type starCounter struct {
	counts *motifCounts
	spokes []spoke // One for each neighbour.
	place  []int32 // Of each neighbour's spoke.

	entered, left [2]int64    // The rows that have come into the window, and that have gone from it.
	samePair      [2][2]int64 // The sum of the spokes' twos.
}

// A spoke describes the rows in the window between the centre and one neighbour.
type spoke struct {
	ones [2]int64
	twos [2][2]int64 // Two of them, the first strictly earlier.
	// Summed over them, the centre's rows that are strictly earlier, and those that are no later.
	earlier, noLater [2][2]int64
}

// countStars adds the motifs on two nodes, and those on three of which one is in every row, to each worker's counts.
func (r *Relation) countStars(ctx context.Context, window int64, counts []motifCounts) error {
	t, g, counters := r.timeline(), r.simple(), make([]*starCounter, len(counts))
	return parallel.For(ctx, r.n, 64, func(b parallel.Block) {
		if counters[b.Worker] == nil {
			counters[b.Worker] = &starCounter{counts: &counts[b.Worker], place: make([]int32, r.n)}
		}
		c := counters[b.Worker]
		var times []int64
		var ends []end
		for center := b.Lo; center < b.Hi; center++ {
			for i, v := range g.Neighbors(center) {
				c.place[v] = int32(i)
			}
			c.spokes = grown(c.spokes, g.Degree(center))
			times, ends = t.at(center)
			c.sweep(center, times, ends, window)
		}
	})
}

// sweep leaves the window empty, and so the spokes at zero.
func (c *starCounter) sweep(center int, times []int64, ends []end, window int64) {
	moment := func(start int) (stop int) {
		for stop = start + 1; stop < len(times) && times[stop] == times[start]; {
			stop++
		}
		return stop
	}
	for oldest, now := 0, 0; oldest < len(times); {
		if oldest < now && (now == len(times) || times[now]-times[oldest] > window) {
			stop := moment(oldest)
			c.leave(center, ends[oldest:stop])
			oldest = stop
			continue
		}
		stop := moment(now)
		if now-oldest >= 2 {
			c.count(center, ends[now:stop])
		}
		c.enter(center, ends[now:stop])
		now = stop
	}
}

func (c *starCounter) spoke(e end) *spoke { return &c.spokes[c.place[e.other()]] }

// count adds the motifs that the rows of one moment end.
func (c *starCounter) count(center int, moment []end) {
	for _, e := range moment {
		if e.other() == center {
			continue
		}
		s, k := c.spoke(e), e.incoming()
		for i := range 2 {
			for j := range 2 {
				own := s.twos[i][j]
				c.counts[starMotifs[onePair][i][j][k]].add(own * int64(k)) // The pair's other node sees the rest.
				c.counts[starMotifs[starFirstTwo][i][j][k]].add(c.samePair[i][j] - own)
				c.counts[starMotifs[starOuterTwo][i][j][k]].add(s.ones[i]*c.entered[j] - s.noLater[i][j] - own)
				c.counts[starMotifs[starLastTwo][i][j][k]].add(s.earlier[j][i] - s.ones[j]*c.left[i] - own)
			}
		}
	}
}

// enter brings the rows of one moment into the window. They make no twos with each other.
func (c *starCounter) enter(center int, moment []end) {
	before := c.entered
	for _, e := range moment {
		if e.other() != center {
			s, j := c.spoke(e), e.incoming()
			c.entered[j]++
			for i, count := range s.ones {
				s.twos[i][j] += count
				c.samePair[i][j] += count
			}
		}
	}
	c.tally(center, moment, 1, before, c.entered)
}

// leave takes the rows of the oldest moment out of the window.
func (c *starCounter) leave(center int, moment []end) {
	before := c.left
	for _, e := range moment {
		c.left[e.incoming()] += int64(oneIf(e.other() != center))
	}
	c.tally(center, moment, -1, before, c.left)
	for _, e := range moment {
		if e.other() != center {
			s, i := c.spoke(e), e.incoming()
			for j, count := range s.ones {
				s.twos[i][j] -= count
				c.samePair[i][j] -= count
			}
		}
	}
}

// tally adds a moment's rows to their spokes, or for a sign of −1 takes them away.
func (c *starCounter) tally(center int, moment []end, sign int64, earlier, noLater [2]int64) {
	for _, e := range moment {
		if e.other() != center {
			s, i := c.spoke(e), e.incoming()
			s.ones[i] += sign
			for j := range 2 {
				s.earlier[i][j] += sign * earlier[j]
				s.noLater[i][j] += sign * noLater[j]
			}
		}
	}
}
