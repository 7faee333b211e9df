package leak

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A field is a column that both graphs have, with one code for each value.
type field struct {
	name    string
	ordered bool    // Whether the codes follow the order of numbers.
	codes   []int32 // Of the real rows, and then of the synthetic ones. A missing value is 0.
	levels  int     // One more than the greatest code.

	weekAway []int32 // Of the synthetic rows, as [weekAway] gives it.
}

// Fields are the rows of both graphs' tables, the original's first.
type fields struct {
	all   []field // Those with the most values first.
	reals int     // How many rows are the original's.
}

// encode leaves out ids, and any column whose synthetic values are constant or made up, since that would make a copy
// of the other columns look new.
func encode(pair tables) (coded fields) {
	for i, c := range pair.original.Columns {
		use := pair.original.Use(c)
		if pair.partners[i] < 0 || use == table.AsID || use == table.AsIdentifier || use == table.AsSplit {
			continue
		}
		coded.reals = c.Len()
		// Most of a category may be pooled, but made-up names meet some real ones by chance.
		tenths := map[table.Kind]int{table.Category: 1, table.Text: 5}[c.Kind]
		if f := newField(c, pair.synthetic.Columns[pair.partners[i]]); f.isShared(coded.reals, tenths) {
			coded.all = append(coded.all, f)
		}
	}
	slices.SortStableFunc(coded.all, func(a, b field) int { return b.levels - a.levels })
	return coded
}

func newField(own, other table.Column) field {
	f := field{name: own.Name, weekAway: weekAway(other)}
	ours, theirs := own.SortedNumbers(), other.SortedNumbers()
	if f.ordered = ours != nil && theirs != nil; !f.ordered {
		var cells []string
		for _, c := range []table.Column{own, other} {
			for row := range c.Len() {
				cells = append(cells, c.Unspelled(row))
			}
		}
		f.codes, f.levels = codesOf(cells, func(cell string) bool { return cell == "" })
		return f
	}
	convert := unitsOf(ours, theirs)
	f.codes, f.levels = codesOf(append(numbersOf(own, nil), numbersOf(other, convert)...), math.IsNaN)
	if (convert != nil || isGrid(ours)) && 2*f.levels > len(ours) {
		f.coarsen()
	}
	return f
}

// numbersOf returns a column's numbers, converted if that is given, with NaN for a missing one. Fractions get the
// precision of features, as which a copy may have been kept.
func numbersOf(c table.Column, convert func(float64) float64) []float64 {
	numbers := slices.Repeat([]float64{math.NaN()}, c.Len())
	for row := range numbers {
		x, present := c.Number(row)
		if !present {
			continue
		}
		if convert != nil {
			x = convert(x)
		}
		if c.Kind != table.Date && x != math.Trunc(x) {
			x = float64(float32(x))
		}
		numbers[row] = x
	}
	return numbers
}

// coarsen joins neighbouring values. It is for a field in which each graph has each value about once, by design. Rows
// would agree in that across the graphs and never within one, so twins would understate chance.
func (f *field) coarsen() {
	const joined = 6
	for row, code := range f.codes {
		f.codes[row] = (code + joined - 1) / joined
	}
	f.levels = (f.levels+joined-2)/joined + 1
}

// unitsOf returns nil if two sorted columns seem to be in one unit. Otherwise it returns a function that takes a value
// of the second to the first's of the same rank, which undoes a change of unit or a shift of dates.
func unitsOf(own, other []float64) func(float64) float64 {
	const apart = 0.5
	if other[0] == other[len(other)-1] || stat.KolmogorovSmirnov(own, nil, other, nil) < apart {
		return nil
	}
	return func(x float64) float64 {
		first, _ := slices.BinarySearch(other, x)
		end, _ := slices.BinarySearch(other, math.Nextafter(x, math.Inf(1)))
		return own[(first+end-1)/2*len(own)/len(other)]
	}
}

func codesOf[T cmp.Ordered](values []T, missing func(T) bool) (codes []int32, levels int) {
	distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), missing))))
	codes = make([]int32, len(values))
	for row, value := range values {
		if place, found := slices.BinarySearch(distinct, value); found {
			codes[row] = int32(place) + 1
		}
	}
	return codes, len(distinct) + 1
}

// tally returns how many of some codes there are of each level.
func (f field) tally(codes []int32) []int {
	counts := make([]int, f.levels)
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

// isShared reports whether both graphs' values vary, and whether so many tenths of the synthetic ones are real.
func (f field) isShared(reals, tenths int) bool {
	varies := func(codes []int32) bool { return slices.Min(codes) < slices.Max(codes) }
	own, known := f.tally(f.codes[:reals]), 0
	for _, code := range f.codes[reals:] {
		known += min(1, own[code])
	}
	return varies(f.codes[:reals]) && varies(f.codes[reals:]) && 10*known >= tenths*(len(f.codes)-reals)
}

func (coded fields) whole() wholeRows {
	return wholeRows{hashes: hashesOf(coded.all), reals: coded.reals, surprise: newChain(coded).surprise, trust: 0.75}
}

// view describes the rows for the tests of whole and near rows.
func (coded fields) view() rowView {
	v := rowView{sameKey: SameTable, nearKey: NearTable, subject: "rows", noun: "values in the table"}
	if len(coded.all) < 2 {
		v.untested = "the graphs share fewer than two columns of numbers, dates or categories"
		return v
	}
	width, total := len(coded.all), len(coded.all[0].codes)
	x := graph.NewMatrix(total, 2*width)
	for j, f := range coded.all {
		v.columns = append(v.columns, f.name)
		f.place(x, j, width+j)
	}
	v.original = graph.Matrix{Rows: coded.reals, Cols: x.Cols, Data: x.Data[:coded.reals*x.Cols]}
	v.synthetic = graph.Matrix{Rows: total - coded.reals, Cols: x.Cols, Data: x.Data[coded.reals*x.Cols:]}
	v.moved, v.whole = coded.timetable().movedRows(v.synthetic), coded.whole()
	v.index, v.pairCost = rows.Index{Metric: rows.LogChance, Axes: width}, 3*width
	v.bits = func(distance float64) float64 { return distance }
	v.resolution = func(float64) float64 { return 1 }
	v.blurred = "with each number moved a little (by about one percentile)"
	v.blur = func(row []float32, rng *rand.Rand) {
		for j, f := range coded.all {
			if f.ordered && row[j] >= 0 {
				row[j] += float32(0.01 * rng.NormFloat64())
			}
		}
	}
	return v
}

// place fills in two columns of x for [rows.LogChance]. Ranks are taken over both graphs, so that pairs within and
// across them are measured alike. To lack a value tells nothing.
func (f field) place(x graph.Matrix, valueAt, shareAt int) {
	// So the same number counts as the next one does, and a column of real values is no copied row.
	const fewestAlike = 4
	counts := f.tally(f.codes)
	ends, total := num.Cumulative[int](counts), float32(len(f.codes))
	for row, code := range f.codes {
		value, share := float32(code), float32(max(fewestAlike, counts[code]))/total
		switch {
		case code == 0:
			value, share = -1, 1
		case f.ordered:
			value = (float32(ends[code]) - float32(counts[code])/2) / total
		}
		x.Row(row)[valueAt], x.Row(row)[shareAt] = value, share
	}
}

// hashesOf returns for each row a hash of its codes in some fields.
func hashesOf(some []field) []uint64 {
	hashes := make([]uint64, len(some[0].codes))
	for _, f := range some {
		for row, code := range f.codes {
			hashes[row] = rows.Mix(hashes[row], uint64(code))
		}
	}
	return hashes
}
