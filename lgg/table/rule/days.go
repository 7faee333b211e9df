package rule

// Dates that fall only on some days: working days, or the last of each month.

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lastDay is the field that is 1 on the last day of a month.
const lastDay = "day after"

// Allows returns a function that tests a date, in days, against a rule of [OnDays]. A missing one passes.
func (r Rule) Allows() func(x float64) bool {
	part, err := r.Part.Reader()
	return func(x float64) bool { return err != nil || math.IsNaN(x) || slices.Contains(r.Days, int(part(x))) }
}

func (r Rule) dayWords() string {
	var names []string
	for _, day := range r.Days {
		switch r.Part.Field {
		case lastDay:
			names = append(names, "the last day of a month")
		case "weekday":
			names = append(names, "a "+time.Weekday(day).String())
		default:
			names = append(names, fmt.Sprintf("day %d of a month", day))
		}
	}
	return strings.Join(names, " or ")
}

// findDays finds the first such rule of each column of dates.
func (f *finder) findDays() {
	for _, sampled := range f.related {
		if sampled.given || !sampled.isDate() || sampled.calendar().Months > 0 {
			continue
		}
		for _, field := range []string{"day", lastDay, "weekday"} {
			r := Rule{Kind: OnDays, Column: sampled.Name, Part: zonesOf(sampled)[0]}
			r.Part.Field = field
			if _, holds := fitDays(r, sampled, f.needed); !holds {
				continue
			}
			if r, holds := fitDays(r, f.all.column(r.Column), f.needed); holds {
				f.add(r)
				break
			}
		}
	}
}

// fitDays takes as evidence how unlikely each different day is to fit. It allows one day of a month, or six of a week.
func fitDays(r Rule, c *column, needed float64) (Rule, bool) {
	most, all := 1, 30.0
	if r.Part.Field == "weekday" {
		most, all = 6, 7
	}
	part, _ := r.Part.Reader() // It is one of ours.
	seen := map[float64]bool{}
	for _, x := range c.numbers() {
		if math.IsNaN(x) {
			continue
		}
		if day := int(part(x)); !slices.Contains(r.Days, day) {
			r.Days = append(r.Days, day)
		}
		if len(r.Days) > most || r.Part.Field == lastDay && r.Days[0] != 1 {
			return r, false
		}
		seen[math.Floor(x+float64(r.Part.Offset)/(24*60*60))] = true
		r.Rows++
	}
	slices.Sort(r.Days)
	evidence := float64(len(seen)) * math.Log(all/float64(len(r.Days)))
	r.Firm = evidence > 5*needed
	return r, evidence > needed+math.Log(all*all)
}
