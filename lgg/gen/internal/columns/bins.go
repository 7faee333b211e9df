package columns

import (
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A quorum says whether some rows are about enough people to be described.
type quorum struct {
	k     int
	crowd *given.Crowd
}

func (q quorum) met(rows []int32) bool { return q.crowd.Reaches(q.k, rows) }

// of returns the quorum for a column. One whose values or levels are declared public needs a single row.
func (q quorum) of(c table.Column) quorum {
	if c.Known != nil && (c.Known.Public || c.Known.Levels != nil) {
		q.k = 1
	}
	return q
}

// common reports, for each of so many sets, whether its rows meet the quorum. A row of no set has -1.
func (q quorum) common(of []int32, sets int) []bool {
	common := make([]bool, sets)
	for set, rows := range given.Members(of, sets) {
		common[set] = q.met(rows)
	}
	return common
}

// varies reports whether those of some rows meet the quorum whose value is present, and is not the median.
// Otherwise a covariance with the values would describe a few people.
func (q quorum) varies(rows []int32, value func(row int32) float64) bool {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	median := table.Quantile(sortedSample(values), 0.5)
	isUsual := func(row int32) bool { return math.IsNaN(value(row)) || value(row) == median }
	return q.met(slices.DeleteFunc(slices.Clone(rows), isUsual))
}

// ranked are a column's values in ascending order, with their rows.
type ranked struct {
	values []float64
	rows   []int32
	quorum
}

// rank leaves out the missing values.
func rank(c table.Column, q quorum) ranked {
	r, values := ranked{quorum: q}, numbersOf(c)
	for _, row := range c.Sorted(table.AllRows(c.Len()), false) {
		if !math.IsNaN(values[row]) {
			r.values, r.rows = append(r.values, values[row]), append(r.rows, int32(row))
		}
	}
	return r
}

func (r ranked) part(lo, hi int) ranked { return ranked{r.values[lo:hi], r.rows[lo:hi], r.quorum} }

// holds reports whether the values from lo up to hi meet the quorum.
func (r ranked) holds(lo, hi int) bool { return hi-lo >= r.k && r.met(r.rows[lo:hi]) }

// reach returns the place at which so many people have been met, from one place on in steps of 1 or -1.
// If there are too few, that is one step beyond the end.
func (r ranked) reach(from, step, people int) int {
	for r.crowd.Clear(); from >= 0 && from < len(r.rows); from += step {
		r.crowd.Add(int(r.rows[from]))
		if r.crowd.Size() >= people {
			break
		}
	}
	return from
}

// runs yields the bounds of each run of equal values.
func (r ranked) runs(yield func(lo, hi int) bool) {
	for lo, hi := 0, 0; lo < len(r.values); lo = hi {
		for hi < len(r.values) && r.values[hi] == r.values[lo] {
			hi++
		}
		if !yield(lo, hi) {
			return
		}
	}
}

// A Bin is the sorted values from Lo up to Hi. If Tied is set, the common value Mode stands for them all.
type Bin struct {
	Lo, Hi int
	Tied   bool
	Mode   float64
}

// Bins cuts sorted values into bins of at least k, as microaggregation does. They grow from the tails to about
// the given width. A value that occurs max(k, common) times gets a bin, with any beside it that are too few for one.
func Bins(sorted []float64, k, width, common int) []Bin {
	anyRows := slices.Repeat([]int32{0}, len(sorted))
	return ranked{sorted, anyRows, quorum{k, given.People{}.Crowd()}}.bins(width, common)
}

// bins are [Bins] of k people.
func (r ranked) bins(width, common int) (bins []Bin) {
	n, done := len(r.values), 0
	cutUpTo := func(hi int) {
		for done < hi {
			end := max(r.reach(done, 1, r.k)+1, done+min(done/2, (n-done)/3, width))
			if !r.holds(end, hi) {
				end = hi
			}
			bins = append(bins, Bin{Lo: done, Hi: end})
			done = end
		}
	}
	for lo, hi := range r.runs {
		if hi-lo < common || !r.holds(lo, hi) {
			continue
		}
		if r.holds(done, lo) {
			cutUpTo(lo)
		}
		if !r.holds(hi, n) {
			hi = n
		}
		bins = append(bins, Bin{done, hi, true, r.values[lo]})
		done = hi
	}
	cutUpTo(n)
	return bins
}
