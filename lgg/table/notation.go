package table

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A Notation says how a column's dates or numbers are spelled, beyond what its Layout can. It changes no value.
type Notation struct {
	// These take the place of the column's Layout: for every time, for whole minutes, and for those at midnight.
	Layout   string `json:"layout,omitempty"`
	Minutes  string `json:"minutes,omitempty"`
	Midnight string `json:"midnight,omitempty"`
	// Months take the place of Jan to Dec. A name that repeats, as Q1 does, stands for the first of its months.
	Months [12]string `json:"months,omitzero"`
	// FirstYear is the first of the hundred years that two digits stand for, or the year of a time with no date.
	FirstYear int    `json:"first_year,omitempty"`
	ShortHour bool   `json:"short_hour,omitempty"` // 9:05, and not 09:05.
	Offset    int    `json:"offset,omitempty"`     // Of the zone in which times are written, in seconds east of UTC.
	Zone      string `json:"zone,omitempty"`       // Its abbreviation.
	// Numeric says that a typed file stored the dates as the numbers that their layout spells, such as 20240131.
	Numeric bool `json:"numeric,omitempty"`

	// In these, # stands for a number's digits, as in "$#" and "($#)". Zero is optional, and may have none.
	Positive string `json:"positive,omitempty"`
	Negative string `json:"negative,omitempty"`
	Zero     string `json:"zero,omitempty"`

	Decimal    string `json:"decimal,omitempty"`     // The mark. The default is a point.
	Decimals   int    `json:"decimals,omitempty"`    // The fewest that a number has,
	BareWholes bool   `json:"bare_wholes,omitempty"` // unless it is whole and this is set.
	Thousands  string `json:"thousands,omitempty"`   // The mark, if there is one.
	Lakhs      bool   `json:"lakhs,omitempty"`       // 12,34,567, as in India.
	Width      int    `json:"width,omitempty"`       // Zeros fill the whole part up to so many digits, as in 007.
}

// MaxDecimals is the most decimals that a [Notation] may ask for.
const MaxDecimals = 40

// Check refuses a notation that no file could have. A nil one is valid.
func (n *Notation) Check() error {
	const secondsPerDay = 24 * 60 * 60
	if n == nil {
		return nil
	}
	if n.Decimals < 0 || n.Decimals > MaxDecimals || n.FirstYear < 0 || n.FirstYear > 9900 ||
		n.Width < 0 || n.Width > MaxDecimals ||
		n.Offset < -2*secondsPerDay || n.Offset > 2*secondsPerDay {
		return errors.New("has a notation with impossible decimals, years or time zone")
	}
	return nil
}

// Marked returns a row's value as a table of text holds it. That is its [Column.Cell], but a number
// has the marks of its notation, as $1,200.50 and 53.3% do.
func (c Column) Marked(row int) string {
	if c.Notation == nil || c.Kind != Integer && c.Kind != Real || !c.Has(row) {
		return c.Cell(row)
	}
	if c.Kind == Integer {
		return c.Notation.formatNumber(strconv.FormatInt(c.Integers[row], 10))
	}
	return c.Notation.formatNumber(strconv.FormatFloat(c.Reals[row], 'f', -1, 64))
}

// formatNumber respells a number that has a decimal point, if any, and no exponent.
func (n *Notation) formatNumber(plain string) string {
	digits, negative := strings.CutPrefix(plain, "-")
	pattern := cmp.Or(n.Positive, "#")
	if digits == "0" {
		pattern = cmp.Or(n.Zero, pattern)
	} else if negative {
		pattern = cmp.Or(n.Negative, "-"+pattern)
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	whole = strings.Repeat("0", max(0, n.Width-len(whole))) + whole
	step := 3
	if n.Lakhs {
		step = 2
	}
	for at := len(whole) - 3; at > 0 && n.Thousands != ""; at -= step {
		whole = whole[:at] + n.Thousands + whole[at:]
	}
	if fraction != "" || !n.BareWholes {
		fraction += strings.Repeat("0", max(0, n.Decimals-len(fraction)))
	}
	if fraction != "" {
		whole += cmp.Or(n.Decimal, ".") + fraction
	}
	return strings.Replace(pattern, "#", whole, 1)
}

func (n *Notation) formatTime(layout string, t time.Time) string {
	if n == nil {
		return t.Format(layout)
	}
	layout = cmp.Or(n.Layout, layout)
	if n.Offset != 0 || n.Zone != "" {
		t = t.In(time.FixedZone(n.Zone, n.Offset))
	}
	if n.Minutes != "" && t.Second()+t.Nanosecond() == 0 {
		layout = n.Minutes
	}
	if hour, minute, second := t.Clock(); n.Midnight != "" && hour+minute+second+t.Nanosecond() == 0 {
		layout = n.Midnight
	}
	var text string
	if before, after, found := strings.Cut(layout, "15"); found && n.ShortHour {
		text = t.Format(before) + strconv.Itoa(t.Hour()) + t.Format(after)
	} else {
		text = t.Format(layout)
	}
	if name := n.Months[t.Month()-1]; name != "" {
		text = strings.Replace(text, t.Month().String()[:3], name, 1)
	}
	return text
}

// ParseTime reads what [Column.Cell] writes for a date, and keeps the zone that the text gives.
// Its error is a [*time.ParseError].
func (c Column) ParseTime(cell string) (time.Time, error) {
	layout, n := cmp.Or(c.Layout, time.RFC3339Nano), c.Notation
	if n == nil {
		return parseInNamedZone(layout, cell)
	}
	layout = cmp.Or(n.Layout, layout)
	if n.Months[0] != "" {
		cell, _ = n.InEnglish(cell)
	}
	t, err := parseInNamedZone(layout, cell)
	if err != nil && n.Minutes != "" {
		t, err = parseInNamedZone(n.Minutes, cell)
	}
	if err != nil && n.Midnight != "" {
		t, err = time.ParseInLocation(n.Midnight, cell, time.FixedZone(n.Zone, n.Offset))
	}
	switch {
	case err != nil || n.FirstYear == 0:
		return t, err
	case !strings.Contains(layout, "06"):
		return inYear(t, n.FirstYear), nil
	}
	return inYear(t, n.FirstYear+(t.Year()+100-n.FirstYear%100)%100), nil
}

// inYear keeps t's offset, even where the machine's own zone, which package time may have chosen, had another.
func inYear(t time.Time, year int) time.Time {
	return t.In(time.FixedZone(t.Zone())).AddDate(year-t.Year(), 0, 0)
}

// InEnglish replaces one of the notation's Months, as a whole word, by Jan to Dec, and reports whether there was one.
func (n *Notation) InEnglish(cell string) (string, bool) {
	for i, name := range n.Months {
		before, after, found := strings.Cut(cell, name)
		if !found || name == "" {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !unicode.IsLetter(last) && !unicode.IsLetter(next) {
			return before + time.Month(i + 1).String()[:3] + after, true
		}
	}
	return cell, false
}

// zoneHours gives the hours east of UTC for the abbreviations of Europe, North America and a few more. CST is
// Chicago's, and BST London's. Package time knows only those of the machine's zone, and takes the rest for UTC.
var zoneHours = map[string]int{
	"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3,
	"MSK": 3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HST": -10,
	"SAST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// parseInNamedZone is [time.Parse], with the same result on every machine.
func parseInNamedZone(layout, cell string) (time.Time, error) {
	if !strings.Contains(layout, "MST") {
		return time.Parse(layout, cell)
	}
	for word := range strings.FieldsSeq(cell) {
		if hours, known := zoneHours[word]; known {
			return time.ParseInLocation(layout, cell, time.FixedZone(word, hours*60*60))
		}
	}
	return time.Time{}, &time.ParseError{Layout: layout, Value: cell, LayoutElem: "MST", Message: ": unknown time zone"}
}

// Plain reports whether no column has a Notation or is marked as an Identifier.
// The first versions of lgg's stored formats hold only such tables.
func (t Table) Plain() bool {
	for _, c := range t.Columns {
		if c.Notation != nil || c.Identifier {
			return false
		}
	}
	return true
}
