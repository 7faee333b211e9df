package rule

// Columns that repeat a part of a time: its year, its hour in New York, the name of its weekday.

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // So that a rule can be found and kept on a machine without them.

	"github.com/lgg-go/lggbench/lgg/table"
)

// A Part is a field of a time, as the clocks of some zone show it.
type Part struct {
	Field  string `json:"field"`            // Such as "year", "hour", "weekday" or "date".
	Zone   string `json:"zone,omitempty"`   // A zone with summer time, or else
	Offset int    `json:"offset,omitempty"` // the seconds east of UTC.
	// PerDay is how many of the time's units a day has, if it is a number that counts from 1970.
	PerDay float64 `json:"per_day,omitempty"`
}

// fields take a local time as if it were in UTC.
var fields = map[string]func(t time.Time) int{
	"year": time.Time.Year, "day": time.Time.Day, "hour": time.Time.Hour, "minute": time.Time.Minute,
	"day of the year": time.Time.YearDay,
	"month":           func(t time.Time) int { return int(t.Month()) },
	"weekday":         func(t time.Time) int { return int(t.Weekday()) },
	"week":            func(t time.Time) int { _, week := t.ISOWeek(); return week },
	"time of day":     func(t time.Time) int { return 100*t.Hour() + t.Minute() },
	"date":            func(t time.Time) int { return int(t.Truncate(24*time.Hour).Unix() / (24 * 60 * 60)) },
	lastDay:           func(t time.Time) int { return t.AddDate(0, 0, 1).Day() },
	"first of the month": func(t time.Time) int {
		return int(PeriodStart(float64(t.UnixMicro()), 1, 0) / microsecondsPerDay)
	},
}

// The fields that a column of numbers or of dates may equal, and those that may fix a column.
var (
	numberFields = []string{"year", "month", "day", "hour", "minute", "day of the year", "week", "time of day"}
	dateFields   = []string{"date", "first of the month"}
	keyFields    = []string{"weekday", "month", "hour"}
)

// summerZones has a zone for each common offset and kind of summer time.
var summerZones = sync.OnceValue(func() map[string]*time.Location {
	zones := map[string]*time.Location{}
	for _, name := range summerZoneNames {
		zones[name], _ = time.LoadLocation(name) // They are built in.
	}
	return zones
})

var summerZoneNames = strings.Fields(`Europe/London Europe/Berlin Europe/Athens America/New_York America/Chicago
	America/Denver America/Los_Angeles America/Anchorage America/Halifax America/Mexico_City America/Sao_Paulo
	America/Santiago Asia/Jerusalem Australia/Sydney Australia/Adelaide Pacific/Auckland`)

// Reader returns a function that gives the part of a time, which is as [Numbers] counts it. It is quickest for times
// in order, and is not safe for concurrent use.
func (p Part) Reader() (func(x float64) float64, error) {
	field, zone := fields[p.Field], summerZones()[p.Zone]
	if field == nil || zone == nil && p.Zone != "" || p.PerDay < 0 {
		return nil, errors.New("the part of a time is unknown")
	}
	perUnit, offset := 24*60*60.0, p.Offset
	if p.PerDay > 0 {
		perUnit /= p.PerDay
	}
	var from, to time.Time // Of the offset.
	return func(x float64) float64 {
		if !(math.Abs(x*perUnit) < 1e12) {
			return math.NaN()
		}
		t := time.UnixMicro(int64(math.Round(x * perUnit * 1e6))).UTC()
		if zone != nil && (t.Before(from) || !t.Before(to)) {
			_, offset = t.In(zone).Zone()
			from, to = t.In(zone).ZoneBounds()
		}
		return float64(field(t.Add(time.Duration(offset) * time.Second)))
	}, nil
}

// zonesOf returns the zones in which a column's times may be read, its own first, or nil if it holds no times.
func zonesOf(c *column) (zones []Part) {
	own := Part{Offset: int(c.calendar().Offset / 1e6)}
	if !c.isDate() {
		for perSecond := 1.0; perSecond <= 1e6 && c.isQuantity(); perSecond *= 1000 {
			isOutside := func(x float64) bool { return x < 1e8*perSecond || x > 4.1e9*perSecond } // 1973 to 2100.
			if !slices.ContainsFunc(c.numbers(), isOutside) {
				own.PerDay = 24 * 60 * 60 * perSecond
			}
		}
		if own.PerDay == 0 {
			return nil
		}
	}
	zones = append(zones, own)
	if c.calendar().Days {
		return zones
	}
	for halfHours := -24; halfHours <= 28; halfHours++ {
		if halfHours%2 == 0 || halfHours == 11 || halfHours == 19 { // India, and the middle of Australia.
			zones = append(zones, Part{Offset: 1800 * halfHours, PerDay: own.PerDay})
		}
	}
	for _, name := range summerZoneNames {
		zones = append(zones, Part{Zone: name, PerDay: own.PerDay})
	}
	return zones
}

// findPartsOfTimes reads all parts of one time in the zone that explains the most columns, as far as it can.
func (f *finder) findPartsOfTimes() {
	const mostTimes = 8
	times := 0
	for _, t := range slices.Backward(f.related) { // Those that are given come first.
		zones := zonesOf(t)
		if zones == nil || times == mostTimes {
			continue
		}
		times++
		found := make([][]Rule, len(zones))
		for i, zone := range zones {
			for _, c := range f.related {
				if c != t && !c.given && !c.names && !f.computed[c.Name] {
					found[i] = append(found[i], partsIn(zone, c, t, f.needed)...)
				}
			}
		}
		slices.SortStableFunc(found, func(a, b []Rule) int { return worth(b) - worth(a) })
		for _, r := range slices.Concat(found...) {
			if f.computed[r.Column] {
				continue
			}
			if r, holds := fitOfTime(r, f.all.column(r.Column), f.all.column(t.Name), f.needed); holds {
				f.add(r)
			}
		}
	}
}

// worth counts a part twice if it needs no list of values, which would make up for a wrong zone.
func worth(rules []Rule) (sum int) {
	for _, r := range rules {
		sum++
		if r.Values == nil {
			sum++
		}
	}
	return sum
}

// partsIn returns the first rule by which a part of t in one zone gives c.
func partsIn(zone Part, c, t *column, needed float64) []Rule {
	var candidates []Rule
	add := func(fields []string, values map[string]string) {
		for _, zone.Field = range fields {
			r := Rule{Kind: OfTime, Column: c.Name, Others: []string{t.Name}, Part: zone, Values: values}
			candidates = append(candidates, r)
		}
	}
	values, _ := c.distinct()
	switch {
	case len(values) < 2:
		return nil
	case c.isDate() && c.calendar().Days && !t.calendar().Days:
		add(dateFields, nil)
	case c.isDate() && c.calendar().Days:
		add(dateFields[1:], nil)
	case c.isNumber():
		add(numberFields, nil)
	}
	if len(values) <= 24 && c.Kind != table.Date {
		add(keyFields, map[string]string{})
	}
	for _, r := range candidates {
		if r, holds := fitOfTime(r, c, t, needed); holds {
			return []Rule{r}
		}
	}
	return nil
}

// fitOfTime fills in the rule's Values unless they are nil.
func fitOfTime(r Rule, c, t *column, needed float64) (Rule, bool) {
	part, _ := r.Part.Reader() // It is one of ours.
	var rows []int
	var looked [24]int32 // From 1.
	x := c.numbers()
	if r.Values != nil {
		c.distinct()
	}
	for row, moment := range t.numbers() {
		if math.IsNaN(moment) || !c.Has(row) {
			continue
		}
		p := part(moment)
		if math.IsNaN(p) || r.Values == nil && p != x[row] {
			return r, false
		}
		if r.Values != nil {
			if looked[int(p)] != 0 && looked[int(p)] != c.of[row]+1 {
				return r, false
			}
			looked[int(p)] = c.of[row] + 1
		}
		rows = append(rows, row)
	}
	r.Rows, r.Firm = len(rows), true
	if r.Values != nil {
		r.Values = map[string]string{}
		for key, place := range looked {
			if place > 0 {
				r.Values[strconv.Itoa(key)] = c.values[place-1]
			}
		}
	}
	return r, float64(variety(c.codes(), rows)) > needed+float64(2*len(r.Values))
}

func testOfTime(r Rule, c, t *column) test {
	part, err := r.Part.Reader()
	return func(row int) (bool, bool) {
		if err != nil || !c.Has(row) || math.IsNaN(t.numbers()[row]) {
			return false, false
		}
		p := part(t.numbers()[row])
		if r.Values == nil {
			return true, p == c.numbers()[row]
		}
		values, of := c.distinct()
		wanted, known := r.Values[strconv.Itoa(int(p))]
		return known, wanted == values[of[row]]
	}
}
