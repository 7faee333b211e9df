package columns

// Effects and repeats treat all of a column's values alike, and know a node in one role only. But the worst ratings
// gather at a target far more than the others do, and a tournament's winner and loser both play on its surface. So a
// column of an edge list also keeps how often its values occur together at each lag.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/random"
)

// cooccurrences are counted by grade. That is a run of a number's bins, a common level, the rest, or missing.
type cooccurrences struct {
	Grades packed[int]    `json:"grades"` // Of each cell.
	Lags   []cooccurrence `json:"lags"`
}

// A cooccurrence is that of the pairs of rows at one lag.
type cooccurrence struct {
	Lag    string   `json:"lag"`
	Counts crosstab `json:"counts"`
}

// A crosstab has a number for each grade of a row, with each grade of its partner and then with the very same value.
type crosstab = packed[float64]

const (
	numberGrades, levelGrades = 8, 12
	gradeBits                 = 4

	laggedRows = 40_000 // They tell a share closely enough.
	leastPairs = 100

	// nearEnough is a mean square contingency, of which a correlation of 0.07 gives as much.
	nearEnough = 0.005
)

// A mark is a row's grade, in its low bits, and a hash of its value.
type mark uint32

func (m mark) grade() int { return int(m & (1<<gradeBits - 1)) }

// width returns the number of grades.
func (co *cooccurrences) width() int { return slices.Max(co.Grades) + 1 }

// placeOf returns where a row and its partner are counted, among so many grades.
func placeOf(own, partner mark, width int) int {
	if own == partner {
		return own.grade()*(width+1) + width
	}
	return own.grade()*(width+1) + partner.grade()
}

// gradesAt undoes placeOf.
func gradesAt(place, width int) (own, partner int) {
	if own, partner = place/(width+1), place%(width+1); partner == width {
		return own, own
	}
	return own, partner
}

func (co *cooccurrences) marks(values []float64, cells []int32) []mark {
	const golden = 0x9e3779b97f4a7c15
	marks := make([]mark, len(values))
	for row, x := range values {
		bits := math.Float64bits(x)
		marks[row] = mark((bits^bits>>32)*golden>>32)<<gradeBits | mark(co.Grades[cells[row]])
	}
	return marks
}

func countPairs(pairs [][2]int32, marks []mark, width int) crosstab {
	counts := make(crosstab, width*(width+1))
	for _, pair := range pairs {
		counts[placeOf(marks[pair[0]], marks[pair[1]], width)]++
	}
	return counts
}

// margins returns the sums for each grade of the rows, and of their partners.
func margins(counts crosstab, width int) (sums [2][]float64) {
	sums = [2][]float64{make([]float64, width), make([]float64, width)}
	for at, count := range counts {
		own, partner := gradesAt(at, width)
		sums[0][own] += count
		sums[1][partner] += count
	}
	return sums
}

// raked returns some counts with the margins of others, and their own odds ratios.
func raked(own, like crosstab, width int) crosstab {
	const rounds = 10
	counts, wanted := slices.Clone(own), margins(like, width)
	for round := range 2 * rounds {
		side := round % 2
		got := margins(counts, width)[side]
		for at := range counts {
			own, partner := gradesAt(at, width)
			grade := [2]int{own, partner}[side]
			counts[at] *= wanted[side][grade] / max(got[grade], 1e-9)
		}
	}
	return counts
}

// discord returns the mean square contingency between the counts of some pairs and those that are wanted, less what
// chance would give if the wanted ones came from so many pairs.
func discord(got, wanted crosstab, pairs float64) float64 {
	const leastCount = 2
	sum, total := 0.0, floats.Sum(got)
	for at, count := range got {
		if both := count + wanted[at]; both > leastCount {
			sum += 2*(count-wanted[at])*(count-wanted[at])/both - 1 - total/pairs
		}
	}
	return max(0, sum/max(1, total))
}

// grades returns the grade of each cell.
func (c *column) grades() []int {
	grades := make([]int, c.missingCell()+1)
	for cell := range grades {
		grades[cell] = min(cell, levelGrades-1)
	}
	if c.Curve != nil {
		for bin, grade := range c.binGrades() {
			grades[2*bin], grades[2*bin+1] = grade, grade
		}
	}
	grades[c.missingCell()] = grades[c.missingCell()-1] + 1
	return grades
}

// binGrades merges neighbouring bins so that the least is lost of the variance of the ranks and of the values. So a
// long tail gets grades of its own, and so does the middle.
//
// Reference: Ward, Journal of the American Statistical Association 58(301), 1963.
func (c *column) binGrades() []int {
	type group struct {
		bins               int
		share, rank, value float64
	}
	bins, values := c.Tree.Bins, c.Curve.quantiles(1<<13)
	standardize(values, 1)
	var groups []group
	for bin := range bins.Ends {
		start, end := bins.bounds(bin)
		lo := min(int(start*float64(len(values))), len(values)-1)
		mean := stat.Mean(values[lo:max(lo+1, int(end*float64(len(values))))], nil)
		groups = append(groups, group{1, end - start, math.Sqrt(3) * (start + end), mean})
	}
	for len(groups) > numberGrades {
		losses := make([]float64, len(groups)-1)
		for i, b := range groups[1:] {
			a := groups[i]
			squares := (a.rank-b.rank)*(a.rank-b.rank) + (a.value-b.value)*(a.value-b.value)
			losses[i] = squares * a.share * b.share / (a.share + b.share)
		}
		i := floats.MinIdx(losses)
		a, b := groups[i], groups[i+1]
		mix := func(x, y float64) float64 { return (a.share*x + b.share*y) / (a.share + b.share) }
		merged := group{a.bins + b.bins, a.share + b.share, mix(a.rank, b.rank), mix(a.value, b.value)}
		groups = slices.Replace(groups, i, i+2, merged)
	}
	var grades []int
	for grade, g := range groups {
		grades = append(grades, slices.Repeat([]int{grade}, g.bins)...)
	}
	return grades
}

// A lagged is a sample of the pairs at a lag.
type lagged struct {
	lag
	sample [][2]int32
}

// sampleLags leaves out those with few pairs among n rows.
func sampleLags(lags []lag, n int) (all []lagged) {
	rows, rng := sampleOf(n, laggedRows), random.Seed(1).For("lags").Rand()
	for _, l := range lags {
		if pairs := l.draw(nil, rows, rng); len(pairs) >= max(leastPairs, len(rows)/100) {
			all = append(all, lagged{l, pairs})
		}
	}
	return all
}

// fitCooccurrences returns nil if a chain fixes the column's value, or if its grades are independent at every lag.
func (f *forester) fitCooccurrences(c *column, o *observed) *cooccurrences {
	if f.lags == nil || slices.ContainsFunc(c.Tree.Repeats, func(r repeat) bool { return r.Always }) {
		return nil
	}
	co := &cooccurrences{Grades: c.grades()}
	marks, width, matters := co.marks(o.values, o.cells), co.width(), false
	for _, l := range f.lags {
		counts := countPairs(l.sample, marks, width)
		unrelated := independent(counts, width)
		if !f.quorum.poolRare(counts, unrelated, l.sample, marks, width) {
			continue
		}
		matters = matters || discord(counts, unrelated, math.Inf(1)) > nearEnough
		for at, count := range counts {
			counts[at] = math.Round(10*count) / 10
		}
		co.Lags = append(co.Lags, cooccurrence{l.name, counts})
	}
	if !matters {
		return nil
	}
	return co
}

// independent returns the counts with the same margins in which one grade says nothing of the other. As many of those
// with one grade have one value.
func independent(counts crosstab, width int) crosstab {
	sums, total := margins(counts, width), floats.Sum(counts)
	expected := make(crosstab, len(counts))
	for at := range counts {
		own, partner := gradesAt(at, width)
		expected[at] = sums[0][own] * sums[1][partner] / total
		if own == partner {
			row := counts[own*(width+1):]
			expected[at] *= counts[at] / max(1, row[own]+row[width])
		}
	}
	return expected
}

// poolRare replaces the counts whose rows or partners are too few people. It shares out their sum in proportion to
// some weights, and reports whether any count is left as it was.
func (q quorum) poolRare(counts, weights crosstab, pairs [][2]int32, marks []mark, width int) (isAnyKept bool) {
	sides := make([][2][]int32, len(counts))
	for _, pair := range pairs {
		own := &sides[placeOf(marks[pair[0]], marks[pair[1]], width)]
		own[0], own[1] = append(own[0], pair[0]), append(own[1], pair[1])
	}
	var rare []int
	var count, weight float64
	for at, own := range sides {
		if !q.met(own[0]) || !q.met(own[1]) {
			rare, count, weight = append(rare, at), count+counts[at], weight+weights[at]
		}
	}
	for _, at := range rare {
		counts[at] = count * weights[at] / max(weight, 1e-9)
	}
	return len(rare) < len(counts)
}

// valid checks those of a column with so many cells. They may be nil.
func (co *cooccurrences) valid(cells int) bool {
	if co == nil {
		return true
	}
	if len(co.Grades) != cells || slices.Min(co.Grades) < 0 || slices.Max(co.Grades) >= 1<<gradeBits {
		return false
	}
	return len(co.Lags) <= math.MaxUint8 && !slices.ContainsFunc(co.Lags, func(l cooccurrence) bool {
		return len(l.Counts) != co.width()*(co.width()+1) || slices.Min(l.Counts) < 0 ||
			floats.Sum(l.Counts) < 1 || floats.Sum(l.Counts) > math.MaxInt32
	})
}
