package mosaic

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/timeline"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A timing draws the column of a clock.
type timing struct {
	Column table.Column    `json:"column"` // Without rows.
	Place  int             `json:"place"`  // Among its table's columns.
	Model  *timeline.Model `json:"timeline"`

	// InOrder says that a table of events lists them from the earliest.
	InOrder bool `json:"in_order,omitempty"`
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

func (r edgeRows) chronological() edgeRows { return r.picked(timeOrder(r.times)) }

// timeOrder returns the rows from the earliest, and those without a time last. Ties keep their order.
func timeOrder(times []int64) []int32 {
	type timed struct {
		time int64
		row  int32
	}
	sorted := make([]timed, len(times))
	for row, t := range times {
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
	return order
}

// strandRows describes an edge list whose rows are in the order of its strands.
func (w *world) strandRows(i int, strands []timeline.Strand) timeline.Rows {
	r, tiles, ends := &w.Relations[i], w.endTiles(i), endsOf(w.relations[i].edges)
	own := timeline.Rows{Strands: strands, Tiles: tiles[0], Sides: []timeline.Side{{ends[0]}, {ends[1]}}}
	own.OneMode = r.oneMode()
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
