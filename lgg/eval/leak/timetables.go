package leak

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A timetable has the same train at the same hour every week, and never twice. So an honest copy has many a real
// row's train and time, though no two real rows agree in those. Such matches are as many when the copy is moved by
// a week, and those that come from copying are not.
type timetable struct {
	fields
	partners []int32 // Of the synthetic rows, a week away. It is nil if there is no timetable.
	dated    []int   // The date, and the fields that follow from it in the real rows, as the day of the month does.
}

// weekAway returns for each row of some dates another whose date is a week later, or else a week earlier, or -1.
// It returns nil unless most rows have one.
func weekAway(c table.Column) []int32 {
	const week = 7 * 24 * 3600 * 1_000_000
	if c.Kind != table.Date {
		return nil
	}
	rowAt := map[int64]int32{}
	for row, t := range c.Integers {
		if c.Has(row) {
			rowAt[t] = int32(row) + 1
		}
	}
	partners, lacking := make([]int32, c.Len()), 0
	for row, t := range c.Integers {
		if partners[row] = rowAt[t+week] - 1; partners[row] < 0 {
			partners[row] = rowAt[t-week] - 1
		}
		if partners[row] < 0 || !c.Has(row) {
			partners[row] = -1
			lacking++
		}
	}
	if 2*lacking > c.Len() {
		return nil
	}
	return partners
}

// timetable finds one in the first field whose dates recur weekly and are shared by real rows.
func (coded fields) timetable() timetable {
	t := timetable{fields: coded}
	at := slices.IndexFunc(coded.all, func(f field) bool { return f.weekAway != nil && 2*f.levels < coded.reals })
	if at < 0 {
		return t
	}
	t.partners = coded.all[at].weekAway
	for j, f := range coded.all {
		if f.followsFrom(coded.all[at], coded.reals) {
			t.dated = append(t.dated, j)
		}
	}
	return t
}

// movedFields gives each synthetic row its partner's date. A row without a partner loses its date.
func (t timetable) movedFields() []field {
	moved := slices.Clone(t.all)
	for _, j := range t.dated {
		codes := t.all[j].codes
		moved[j].codes = append(slices.Clone(codes[:t.reals]), make([]int32, len(t.partners))...)
		for row, partner := range t.partners {
			if partner >= 0 {
				moved[j].codes[t.reals+row] = codes[t.reals+int(partner)]
			}
		}
	}
	return moved
}

// movedRows does the same to the synthetic rows of a [rowView], and leaves out those without a partner.
func (t timetable) movedRows(synthetic graph.Matrix) graph.Matrix {
	moved := graph.Matrix{Cols: synthetic.Cols}
	for row, partner := range t.partners {
		if partner < 0 {
			continue
		}
		moved.Rows, moved.Data = moved.Rows+1, append(moved.Data, synthetic.Row(row)...)
		own, other := moved.Row(moved.Rows-1), synthetic.Row(int(partner))
		for _, j := range t.dated {
			own[j], own[len(t.all)+j] = other[j], other[len(t.all)+j]
		}
	}
	return moved
}

func (f field) followsFrom(other field, reals int) bool {
	fixed := make([]int32, other.levels)
	for row, code := range other.codes[:reals] {
		if fixed[code] != 0 && fixed[code] != f.codes[row]+1 {
			return false
		}
		fixed[code] = f.codes[row] + 1
	}
	return true
}
