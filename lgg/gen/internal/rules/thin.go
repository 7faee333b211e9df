package rules

// What is kept of each rule: no value that fewer than MinGroup people share.

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A fitter holds the original table.
type fitter struct {
	Options
	*sheet
	crowd *given.Crowd
}

// enough reports whether the rows that pass a test are about MinGroup people.
func (f fitter) enough(passes func(row int) bool) bool {
	f.crowd.Clear()
	for row := 0; row < f.rows && f.crowd.Size() < f.MinGroup; row++ {
		if passes(row) {
			f.crowd.Add(row)
		}
	}
	return f.crowd.Size() >= f.MinGroup
}

// thin returns the rules by which one is kept, which are none if it cannot be. Their Rows count the rows that they
// give a value to.
func (f fitter) thin(r rule.Rule) []kept {
	columns := f.columns(r)
	if !f.canKeep(r, columns) {
		return nil
	}
	k, c := kept{Rule: r}, columns[0]
	switch r.Kind {
	case rule.Sum:
		k.Kind, k.Weights, k.Rounding = rule.Linear, []float64{1, 1}, [3]float64{floats.Sum(r.Rounding[:])}
		if c.Scale == 0 { // Then it has no rounding, and the sum's own error is all that there is.
			k.Rounding[0] = 0
		}
		k.Exact = true
	case rule.Linear:
		k.Exact = r.Side == 0 && r.Rounding[0] == 0
		if r.Declared == "" && slices.ContainsFunc(columns, f.variesInFew) {
			return nil
		}
	case rule.OneHot:
		return f.asSums(r, columns)
	case rule.Fixed, rule.OfTime:
		if !f.thinValues(&k, columns) {
			return nil
		}
	case rule.Presence:
		k.Filled = map[string]bool{}
		for _, rows := range f.crowds(keyOf(columns[1:]), nil) {
			state := columns[1].text(int(rows[0]))
			if filled, known := r.Filled[state]; known {
				k.Filled[state] = filled
			}
		}
		if len(k.Filled) == 0 {
			return nil
		}
	case rule.Single:
		if value := c.find(r.Value); !f.enough(func(row int) bool { return same(c.x[row], value) }) {
			return nil
		}
	case rule.Order:
		ties := func(row int) bool { return columns[1].calendar.Floor(c.x[row], c.calendar) == columns[1].x[row] }
		k.Strict = r.Strict || r.Declared == "" && r.Firm && !f.any(ties)
	}
	return []kept{k}
}

func (s *sheet) any(passes func(row int) bool) bool {
	for row := range s.rows {
		if passes(row) {
			return true
		}
	}
	return false
}

func (f fitter) canKeep(r rule.Rule, columns []*column) bool {
	has := func(is func(c *column) bool) bool { return slices.ContainsFunc(columns, is) }
	if !has(func(c *column) bool { return c.free }) {
		return false
	}
	isCode := func(c *column) bool { return !c.isNumber() || r.Declared == "" && slices.Contains(f.Coded, c.Name) }
	isCount := func(c *column) bool { return !c.own && strings.HasPrefix(c.Name, given.CountMark) }
	if r.Kind == rule.Fixed && has(isCount) { // A drawn degree is only about right, so to look it up would undo others.
		return false
	}
	switch r.Kind {
	case rule.Order:
		return !has(isCode) && (r.Firm || columns[0].own && columns[1].own)
	case rule.Sum, rule.Product, rule.Linear, rule.Numbered:
		return !has(func(c *column) bool { return !c.isNumber() })
	case rule.Presence, rule.Requires: // Package rule takes a placeholder for a value if others are missing.
		return !has(func(c *column) bool { return c.form.Layout != "" && c.Missing != nil }) &&
			(r.Kind == rule.Requires || !columns[1].Names)
	case rule.Fixed, rule.OfTime, rule.Single:
		return !has(func(c *column) bool { return c.Names }) || r.Kind == rule.Single && r.Value == ""
	}
	return true
}

// variesInFew reports whether so few people depart from a column's usual value that its weight would be theirs.
func (f fitter) variesInFew(c *column) bool {
	usual, lead := blank, 0 // A value that most rows have wins this vote, by Boyer and Moore's method.
	for _, x := range c.x {
		switch {
		case isBlank(x):
		case lead == 0 || x == usual:
			usual, lead = x, lead+1
		default:
			lead--
		}
	}
	return !f.enough(func(row int) bool { return !isBlank(c.x[row]) && c.x[row] != usual })
}

// asSums keeps each flag of a one-hot group from being set beside an earlier one. The commonest comes last, and takes
// the rows that are left.
func (f fitter) asSums(r rule.Rule, flags []*column) (sums []kept) {
	ones := func(c *column) float64 { return map[bool]float64{true: floats.Sum(c.x)}[c.free] }
	slices.SortStableFunc(flags, func(a, b *column) int { return cmp.Compare(ones(a), ones(b)) })
	earlier := []string{flags[0].Name}
	for _, c := range flags[1:] {
		sum := rule.Rule{Kind: rule.Linear, Column: c.Name, Others: slices.Clip(earlier), Offset: 1, Side: -1}
		sum.Weights, sum.Firm = slices.Repeat([]float64{-1}, len(earlier)), r.Firm
		sums, earlier = append(sums, kept{Rule: sum}), append(earlier, c.Name)
	}
	if r.Exact {
		sums[len(sums)-1].Side = 0
	}
	return sums
}

// A key is the values of one column or two.
type key [2]float64

func (k key) isBlank() bool { return isBlank(k[0]) || isBlank(k[1]) }

func keyOf(columns []*column) func(row int) key {
	if len(columns) == 1 {
		return func(row int) key { return key{columns[0].x[row]} }
	}
	return func(row int) key { return key{columns[0].x[row], columns[1].x[row]} }
}

// crowds returns the rows with each key that MinGroup people have. If a column is named, only rows that have it count.
func (f fitter) crowds(keyAt func(row int) key, c *column) [][]int32 {
	places := map[key]int{}
	var crowds [][]int32
	for row := range f.rows {
		k := keyAt(row)
		if k.isBlank() || c != nil && !c.Has(row) {
			continue
		}
		place, seen := places[k]
		if !seen {
			place, places[k], crowds = len(crowds), len(crowds), append(crowds, nil)
		}
		crowds[place] = append(crowds[place], int32(row))
	}
	return slices.DeleteFunc(crowds, func(rows []int32) bool { return !f.crowd.Reaches(f.MinGroup, rows) })
}

// thinValues reports whether anything is left of the rule.
func (f fitter) thinValues(k *kept, columns []*column) bool {
	c, by := columns[0], columns[1:]
	isCoded := func(c *column) bool { return slices.Contains(f.Coded, c.Name) }
	if !c.free && k.Kind == rule.OfTime {
		return false
	}
	if k.Kind == rule.OfTime && k.Values == nil {
		return true
	}
	if k.Bands != nil && !isCoded(by[0]) && c.own {
		k.Values, k.Rows = nil, f.rows
		k.Bands = f.thinBands(k.Bands, c, by[0])
		return len(k.Bands) > 1
	}
	keyAt, name := keyOf(by), func(row int) string {
		if len(by) == 2 {
			return by[0].text(row) + rule.Joint + by[1].text(row)
		}
		return by[0].text(row)
	}
	if k.Kind == rule.OfTime {
		part, _ := k.Part.Reader() // It was found, so it is valid.
		keyAt = func(row int) key { return key{part(by[0].x[row])} }
		name = func(row int) string { return strconv.Itoa(int(keyAt(row)[0])) }
	}
	k.Values, k.Bands, k.Rows = map[string]string{}, nil, 0
	for _, rows := range f.crowds(keyAt, c) {
		k.Values[name(int(rows[0]))] = c.text(int(rows[0]))
		k.Rows += len(rows)
	}
	k.Partial = 20*k.Rows < 19*f.rows
	isGiven := !slices.ContainsFunc(by, func(c *column) bool { return c.own })
	k.Unifies = c.free && (k.Firm || isGiven) && (len(by) == 2 || !isCoded(by[0]))
	return len(k.Values) > 0 || k.Unifies
}

// thinBands drops the bands of too few people, and starts each of the others at a round number.
func (f fitter) thinBands(bands []rule.Band, c, by *column) (thinned []rule.Band) {
	members := make([][]int32, len(bands))
	for row, x := range by.x {
		if !isBlank(x) && c.Has(row) {
			i := sort.Search(len(bands)-1, func(i int) bool { return bands[i].Most >= x })
			members[i] = append(members[i], int32(row))
		}
	}
	below := 0.0
	for i, band := range bands {
		if !f.crowd.Reaches(f.MinGroup, members[i]) {
			continue
		}
		start := rule.Band{Value: band.Value}
		if thinned != nil {
			start.Least = rule.Roundest(math.Nextafter(below, band.Least), band.Least)
		}
		below = band.Most
		if thinned == nil || thinned[len(thinned)-1].Value != band.Value {
			thinned = append(thinned, start)
		}
	}
	return thinned
}
