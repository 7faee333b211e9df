// Package timeline gives times to the rows of a synthetic edge list or table of events.
//
// A [Model] holds only counts. [Model.Draw] first sets the rows that recur at a fixed interval (routines.go).
// For the others it takes these steps:
//
//  1. Each strand, such as the messages between two people, gets its turns and the gaps between its rows (strands.go).
//  2. Each strand moves as a whole to a period in which both its ends are active (eras.go, lives.go).
//  3. Its bursts are spread over the calendar, whose totals then hold (calendar.go, bursts.go).
//  4. Bursts move to where their ends have others, until each node's rows are as crowded as they were (crowding.go).
//  5. Bursts at one node draw together, from the shortest gaps up, until the nodes have their gaps (sessions.go).
package timeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Rows are those of an original or of a synthetic graph, without their times. They come strand after strand, and in
// each strand the forward rows come first.
type Rows struct {
	Strands []Strand
	Sides   []Side
	Tiles   []int32 // Of each node.
	OneMode bool    // Whether they are edges within one set.
}

// A Strand is the rows between two nodes, or the events of one.
type Strand struct {
	Ends              [2]int32 // Either may be [given.None].
	Forward, Backward int32    // How many rows go each way.
}

func (s Strand) size() int { return int(s.Forward + s.Backward) }

// A Side is a place at which the gaps between rows are kept, such as their sources. It has one list with a node or
// [given.None] for each row, or two lists if a row is at two nodes at once, as an undirected one is.
type Side [][]int32

// starts returns the first row of each strand, and then the number of rows.
func (r Rows) starts() []int {
	starts := make([]int, len(r.Strands)+1)
	for i, s := range r.Strands {
		starts[i+1] = starts[i] + s.size()
	}
	return starts
}

// strandOf returns that of each row.
func (r Rows) strandOf() (of []int32) {
	for i, s := range r.Strands {
		for range s.size() {
			of = append(of, int32(i))
		}
	}
	return of
}

// A Model is what is kept of some rows' times. It counts in ticks, which are the longest step that fits them all.
type Model struct {
	Missing  float64   `json:"missing,omitempty"` // The share of rows without a time.
	Routines *routines `json:"routines,omitempty"`
	Calendar calendar  `json:"calendar"`
	Strands  []pace    `json:"strands"` // By their number of rows.
	Quick    int64     `json:"quick"`   // The longest gap within a strand that is no longer than half of them.
	Eras     eras      `json:"eras"`
	Sides    [][]pace  `json:"sides"` // For each side, by the number of rows at a node.
	Spells   *spells   `json:"spells,omitempty"`
}

// Options shape a [Model].
type Options struct {
	MinGroup int
	People   given.People
	// Weekly says that the times have a known unit, so that hours and weekdays mean something. Dated says that
	// months do too.
	Weekly, Dated bool
}

// Fit learns the times of some rows, in microseconds or [graph.NoTime]. Time O(rows log rows).
func (o Options) Fit(rows Rows, times []int64) *Model {
	m := &Model{}
	var recurs []bool
	if m.Routines, recurs = o.fitRoutines(rows, times); recurs != nil {
		rest, kept := rows.without(recurs)
		if len(kept) > len(times)/100 { // Otherwise too little would be known for a strand that is no routine.
			rows, times, o.People = rest, num.Pick(times, kept, 0), pickEach(o.People, kept)
		}
	}
	var timed []int32
	for row, t := range times {
		if t != graph.NoTime {
			timed = append(timed, int32(row))
		}
	}
	if len(timed) == 0 {
		m.Missing = 1
		return m
	}
	m.Missing = 1 - float64(len(timed))/float64(len(times))
	sortByTime(timed, times)
	ticks := m.Calendar.fit(timed, times, o)
	m.Strands, m.Quick = o.fitStrands(rows, ticks)
	m.Eras = fitEras(rows, m.Strands, timed, ticks)
	m.Spells = o.fitSpells(rows, timed, ticks, m.Calendar.unfold())
	for _, side := range rows.Sides {
		m.Sides = append(m.Sides, o.fitSide(side, ticks))
	}
	return m
}

// Draw returns a time for each of some rows, which have as many sides as the original's.
// Time O(rows log rows).
func (m *Model) Draw(ctx context.Context, rows Rows, src random.Source) ([]int64, error) {
	if m.Routines == nil {
		return m.drawIrregular(ctx, rows, src), ctx.Err()
	}
	times := make([]int64, rows.starts()[len(rows.Strands)])
	rest, kept := rows.without(m.Routines.draw(rows, times, src.For("routines").Rand()))
	for row, t := range m.drawIrregular(ctx, rest, src) {
		times[kept[row]] = t
	}
	return times, ctx.Err()
}

func (m *Model) drawIrregular(ctx context.Context, rows Rows, src random.Source) []int64 {
	starts := rows.starts()
	n := starts[len(rows.Strands)]
	if n == 0 || len(m.Calendar.Periods) == 0 {
		return slices.Repeat([]int64{graph.NoTime}, n)
	}
	days, even := m.Calendar.unfold(), m.Calendar.even()
	b := m.drawStrands(rows, starts, days, src.For("strands").Rand())
	m.placeStrands(rows, starts, b.ticks, even, src.For("eras").Rand())
	const stride = 200
	b.spread(even, days, b.of, stride, src.For("spread").Rand())
	m.Spells.crowd(ctx, rows, b, days, src.For("spells").Rand())
	m.gather(ctx, rows, b, days, src.For("sessions").Rand())
	for row, tick := range b.ticks {
		b.ticks[row] = m.Calendar.timeOf(days.nearest(tick))
	}
	for _, row := range src.For("missing").Shuffled(n)[:int(m.Missing*float64(n)+0.5)] {
		b.ticks[row] = graph.NoTime
	}
	return b.ticks
}

// Check refuses a model that was not fitted to rows with so many sides.
func (m *Model) Check(sides int) error {
	switch {
	case !(0 <= m.Missing && m.Missing <= 1):
		return errors.New("the share of missing times must be from 0 to 1")
	case m.Routines != nil && !m.Routines.valid():
		return errors.New("each routine needs an interval and a calendar")
	case len(m.Calendar.Periods) == 0:
		return nil
	case !m.Calendar.valid():
		return errors.New("the calendar needs a tick, and periods that have rows and follow each other")
	case len(m.Sides) != sides || !validPaces(m.Strands) || !m.Eras.valid():
		return errors.New("the gaps or the eras do not fit the rows")
	case m.Spells != nil && (m.Spells.Scales < 1 || m.Spells.Scales > scales):
		return fmt.Errorf("the spells need from 1 to %d scales", scales)
	}
	for _, side := range m.Sides {
		if !validPaces(side) {
			return errors.New("the gaps at the nodes need ascending numbers of rows")
		}
	}
	return nil
}
