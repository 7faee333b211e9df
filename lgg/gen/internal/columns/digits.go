package columns

// Whole numbers that are no quantities, and that a curve through them would spoil: codes, and dates as digits.

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// codeName matches postcode, "ZIP", area_code and branchCode, but not lines_of_code.
var codeName = regexp.MustCompile(`(?i:(^|[^a-z])(zip\d?|(zip|post|postal)?code|postal|plz|fips|sku|naics|sic)$)|` +
	`[a-z]Code$`)

// holdsCodes reports whether a column's whole numbers are a category. Each must occur twice on average. Then either
// its name says so, or they have one length of four digits or more, occur five times on average, lie far apart,
// and are not mostly round, as prices are.
func holdsCodes(c table.Column) bool {
	if c = c.AsIntegers(); c.Kind != table.Integer || c.Notation != nil {
		return false
	}
	values := slices.DeleteFunc(numbersOf(c), math.IsNaN)
	present := len(values)
	slices.Sort(values)
	if values = slices.Compact(values); len(values) < 2 || 2*len(values) > present {
		return false
	}
	if codeName.MatchString(c.Name) && !strings.Contains(strings.ToLower(c.Name), "line") {
		return true
	}
	least, most, round := values[0], values[len(values)-1], 0
	for _, x := range values {
		if math.Mod(x, 5) == 0 || math.Mod(x, 100) == 99 {
			round++
		}
	}
	sameLength := least >= 1000 && math.Floor(math.Log10(least)) == math.Floor(math.Log10(most))
	farApart := most-least > 20*float64(len(values))
	return sameLength && farApart && 5*len(values) <= present && 2*round < len(values)
}

// holdsClockTimes reports whether some sorted whole numbers are times of day. So many different ones would otherwise
// have more than 59 in their last two digits, except once in a million times.
func holdsClockTimes(sorted []float64) bool {
	const fewest = 28
	if sorted[0] < 0 || sorted[len(sorted)-1] > 2400 || sorted[len(sorted)-1]-sorted[0] < 300 {
		return false
	}
	different := map[float64]bool{}
	for _, x := range sorted {
		if math.Mod(x, 100) >= 60 {
			return false
		}
		if math.Mod(x, 50) != 0 {
			different[x] = true
		}
	}
	return len(different) >= fewest
}

// digitDates are dates that were read as numbers, as they are if 0 stands for none.
type digitDates struct {
	Layout string `json:"layout"`
	None   int64  `json:"none,omitempty"`
	// NoneShare is the share of the rows without a date that have None, and are not missing.
	NoneShare float64 `json:"none_share,omitempty"`
}

var (
	digitLayouts = []string{"20060102", "200601", "20060102150405", "200601021504", "02012006", "01022006"}
	noDate       = regexp.MustCompile(`^(0|-1|9{4,}|9999(1231)?(235959)?|31129999|12319999)$`)
)

// readDigitDates returns a column of numbers as dates, if all but a placeholder are such
// from 1900 to 2099. They must be five or more, and differ in more than their last two digits.
func readDigitDates(c table.Column) (dates table.Column, d *digitDates) {
	c = c.AsIntegers()
	for i := 0; i < len(digitLayouts) && c.Kind == table.Integer && c.Notation == nil; i++ {
		d = &digitDates{Layout: digitLayouts[i]}
		if dates, ok := d.read(c); ok {
			return dates, d
		}
	}
	return c, nil
}

func (d *digitDates) read(c table.Column) (dates table.Column, ok bool) {
	dates = table.Column{Name: c.Name, Kind: table.Date, Layout: d.Layout}
	rows, nones := slices.Repeat([]int{-1}, c.Len()), 0
	values, hundreds := map[int64]bool{}, map[int64]bool{}
	for v, x := range c.Integers {
		cell := c.Cell(v)
		if len(cell) == len(d.Layout)-1 { // A day or a month has lost its 0.
			cell = "0" + cell
		}
		switch t, err := time.Parse(d.Layout, cell); {
		case !c.Has(v):
		case err == nil && t.Year() >= 1900 && t.Year() <= 2099:
			rows[v], values[x], hundreds[x/100] = dates.Len(), true, true
			dates.Integers = append(dates.Integers, t.UnixMicro())
		case noDate.MatchString(c.Cell(v)):
			d.None = x
			nones++
		default:
			return dates, false
		}
	}
	d.NoneShare = float64(nones) / float64(max(1, c.Len()-dates.Len()))
	return dates.Rows(rows), len(values) >= 5 && len(hundreds) >= 2
}

// spell replaces times by their digits, and some of those that are absent by the placeholder.
func (d *digitDates) spell(values []float64, src random.Source) {
	var without []int
	for _, v := range src.Shuffled(len(values)) {
		if math.IsNaN(values[v]) {
			without = append(without, int(v))
			continue
		}
		digits := time.UnixMicro(int64(values[v])).UTC().Format(d.Layout)
		values[v], _ = strconv.ParseFloat(digits, 64) // The layout has only digits.
	}
	for _, v := range without[:int(math.Round(d.NoneShare*float64(len(without))))] {
		values[v] = float64(d.None)
	}
}

func (d *digitDates) valid() bool {
	return d == nil || slices.Contains(digitLayouts, d.Layout) && d.NoneShare >= 0 && d.NoneShare <= 1
}
