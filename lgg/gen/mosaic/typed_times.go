package mosaic

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A timing draws the column of a clock.
type timing struct {
	Column table.Column    `json:"column"` // Without rows.
	Place  int             `json:"place"`  // Among its table's columns.
	Model  *timeline.Model `json:"timeline"`
}

func (f *fitting) fitTiming(s *sheet, t table.Table, r timeline.Rows, times []int64, people given.People) *timing {
	place := slices.Index(t.Names(), s.Clock.Column)
	options := timeline.Options{
		MinGroup: f.options.MinGroup, People: people, Weekly: s.Clock.Dated || s.Clock.Unit > 0, Dated: s.Clock.Dated,
	}
	return &timing{Column: t.Columns[place].Rows(nil), Place: place, Model: options.Fit(r, times)}
}

// timeColumn undoes [graph.Clock.Times] for a sheet with a timing.
func (s *sheet) timeColumn(name string, times []int64) table.Column {
	c := s.Timing.Column
	c.Name, c.Missing, c.Integers, c.Reals = name, nil, nil, nil
	if slices.Contains(times, graph.NoTime) {
		c.Missing = make([]bool, len(times))
	}
	unit := cmp.Or(s.Clock.Unit, time.Second)
	for row, t := range times {
		if t == graph.NoTime {
			c.Missing[row], t = true, 0
		}
		switch {
		case c.Kind == table.Date:
			c.Integers = append(c.Integers, t)
		case c.Kind == table.Real:
			c.Reals = append(c.Reals, float64(t)/(float64(unit)/float64(time.Microsecond)))
		case unit >= time.Microsecond:
			c.Integers = append(c.Integers, t/unit.Microseconds())
		default:
			c.Integers = append(c.Integers, t*int64(time.Microsecond/unit))
		}
	}
	return c
}

// withTimes puts the clock's column into a table that was drawn without it.
func (s *sheet) withTimes(t table.Table, times []int64) table.Table {
	if s.Timing != nil {
		place := min(s.Timing.Place, len(t.Columns))
		t.Columns = slices.Insert(slices.Clone(t.Columns), place, s.timeColumn(s.Clock.Column, times))
	}
	return t
}

// withoutTimes undoes withTimes.
func (s *sheet) withoutTimes(t table.Table) table.Table {
	if s.Timing == nil {
		return t
	}
	if t = t.Without(s.Clock.Column); len(t.Columns) == 0 {
		return table.Table{}
	}
	return t
}

// chronological returns the rows from the earliest, and those without a time last. Ties keep their order.
func (r edgeRows) chronological() edgeRows {
	type timed struct {
		time int64
		row  int32
	}
	sorted := make([]timed, len(r.times))
	for row, t := range r.times {
		if t == graph.NoTime {
			t = math.MaxInt64
		}
		sorted[row] = timed{t, int32(row)}
	}
	slices.SortFunc(sorted, func(a, b timed) int { return cmp.Or(cmp.Compare(a.time, b.time), int(a.row-b.row)) })
	order := make([]int32, len(sorted))
	for i, own := range sorted {
		order[i] = own.row
	}
	return r.picked(order)
}

// strandRows describes an edge list whose rows are in the order of its strands.
func (w *world) strandRows(i int, strands []timeline.Strand) timeline.Rows {
	r, tiles, ends := &w.Relations[i], w.endTiles(i), endsOf(w.relations[i].edges)
	own := timeline.Rows{Strands: strands, Tiles: tiles[0], Sides: []timeline.Side{{ends[0]}, {ends[1]}}}
	if !r.Directed {
		own.Sides = []timeline.Side{ends[:]}
	}
	if !r.oneMode() {
		own.Strands, own.Tiles = slices.Clone(strands), slices.Concat(tiles[0], tiles[1])
		for j := range strands {
			own.Strands[j].Ends[1] += int32(len(tiles[0]))
		}
	}
	return own
}

// isOfEvents reports whether a set's times are drawn as those of events. That takes a link, and that nothing happens
// at its nodes in turn. The time at which a customer joined, who then makes payments, is a column like any other.
func (c *typedParameters) isOfEvents(s int) bool {
	for _, r := range c.Relations {
		isTimedChild := r.Link && r.Sets[1] == s && r.Sets[0] != s && c.Sets[r.Sets[0]].Clock.Column != ""
		if isTimedChild || r.Clock.Column != "" && slices.Contains(r.Sets[:], s) {
			return false
		}
	}
	return c.Sets[s].Clock.Column != "" && c.Sets[s].Public == nil && c.linksFrom(s) != nil
}

// eventRows describes a set of events, and returns its nodes in the order of their strands. A strand is the events of
// one parent, by the link whose set is largest, or largest among the private ones. Each link is a side.
func (w *world) eventRows(s int) (own timeline.Rows, order []int32) {
	links := w.linksFrom(s)
	main := slices.MaxFunc(links, func(a, b int) int {
		first, second := w.Relations[a].Sets[1], w.Relations[b].Sets[1]
		privacy := oneIf(w.Sets[first].Public == nil) - oneIf(w.Sets[second].Public == nil)
		return cmp.Or(int(privacy), w.sets[first].size()-w.sets[second].size())
	})
	parents, p := w.parents(main), &w.sets[s]
	own.Tiles = make([]int32, w.sets[w.Relations[main].Sets[1]].size())
	if w.Relations[main].Copied == nil {
		own.Tiles = w.endTiles(main)[1]
	}
	offset := int32(len(own.Tiles))
	own.Tiles = slices.Concat(own.Tiles, p.at.tile)
	for parent, children := range sortedInto(int(offset), upTo(p.size()), parents) {
		if len(children) > 0 {
			ends := [2]int32{int32(parent), given.None}
			own.Strands = append(own.Strands, timeline.Strand{Ends: ends, Forward: int32(len(children))})
			order = append(order, children...)
		}
	}
	for v, parent := range parents {
		if parent == given.None {
			own.Strands = append(own.Strands, timeline.Strand{Ends: [2]int32{given.None, offset + int32(v)}, Forward: 1})
			order = append(order, int32(v))
		}
	}
	for _, link := range links {
		own.Sides = append(own.Sides, timeline.Side{gathered(w.parents(link), order)})
	}
	return own, order
}

func (f *fitting) fitEventTimes() {
	for s := range f.Sets {
		if !f.isOfEvents(s) {
			continue
		}
		own, order := f.eventRows(s)
		times := make([]int64, len(order))
		for row, v := range order {
			times[row] = f.sets[s].times[v]
		}
		f.Sets[s].Timing = f.fitTiming(&f.Sets[s].sheet, f.sets[s].table, own, times, peopleIn(f.people[s], order))
	}
}

// peopleIn returns whom some of the rows are about.
func peopleIn(people given.People, rows []int32) (picked given.People) {
	for _, list := range people {
		picked = append(picked, gathered(list, rows))
	}
	return picked
}

func (w *world) drawEventTimes(ctx context.Context, src random.Source) error {
	for s, m := range w.Sets {
		if m.Timing == nil {
			continue
		}
		own, order := w.eventRows(s)
		times, err := m.Timing.Model.Draw(ctx, own, src.At(s))
		if err != nil {
			return err
		}
		w.sets[s].times = make([]int64, len(order))
		for row, v := range order {
			w.sets[s].times[v] = times[row]
		}
	}
	return nil
}
