package madeup

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/random"
)

const officeSchema = `# A made-up firm, and half a year of its messages. No real person or message is in it.
[tables.staff]
file = "staff.csv"
id = "person"
label = "department"

[tables.messages]
file = "messages.csv"
links = { sender = "staff", recipient = "staff" }
time = "sent"
`

var (
	departments = []string{"engineering", "support", "sales", "finance", "design"}
	officeHours = [24]float64{7: 1, 5, 11, 13, 12, 5, 7, 11, 10, 8, 4, 1, 0.3, 0.5, 0.3}
	outageHours = [24]float64{2, 2, 1, 1, 1, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 3, 3, 2}
)

// The departments that the outage brings together, and its days: 9 to 11 April.
const (
	engineering, support   = 0, 1
	outageStart, outageEnd = 99, 102
)

// Office draws a made-up firm of n people, at least 10, and their messages in the first half of 2024: staff.csv,
// messages.csv and graph.toml. Two sources give independent draws of one population.
//
// People write in working hours, in bursts, and mostly to a few contacts in their own department. They answer about
// half of what they get, and meet their contacts' contacts. From 9 to 11 April an outage has support and engineering
// writing to each other day and night, and some of them stay in touch.
func Office(n int, src random.Source) Folder {
	o := office{dice: dice{src.Rand()}, members: make([][]int, len(departments))}
	staff := o.hire(n)
	for u := range o.people {
		for range 2 + o.poisson(3*o.people[u].activity) {
			o.meet(u, o.colleagueOf(u))
		}
	}
	for day := range daysCovered {
		for u := range o.people {
			o.work(u, day)
		}
	}
	messages := eventFile("sender,recipient,sent,words,urgent", o.messages)
	return Folder{"graph.toml": officeSchema, "staff.csv": staff, "messages.csv": messages}
}

type office struct {
	dice
	people   []employee
	members  [][]int // Of each department.
	messages []event
}

type employee struct {
	id         string
	department int
	activity   float64 // It is 1 for a typical person,
	words      float64 // and this is the length of their typical message.
	contacts   []int   // From the closest.
}

// hire returns the table of staff. Each department has at least two members, of whom the first is its head.
func (o *office) hire(n int) string {
	var table strings.Builder
	table.WriteString("person,department,role,joined,remote\n")
	for u, id := range o.Perm(9 * n)[:n] {
		p := employee{id: fmt.Sprint("P", n+id), activity: o.around(0.8, 0.6), words: o.around(30, 0.4)}
		p.department = u % len(departments)
		if u >= 2*len(departments) {
			p.department = o.weighted(34, 22, 20, 12, 12)
		}
		role, years := "member", o.around(2.5, 0.7)
		if len(o.members[p.department]) == 0 {
			role, years, p.activity = "head", years+4, p.activity+2
		} else if o.chance(0.12) {
			role, years, p.activity = "lead", years+2, p.activity+0.7
		}
		remote := o.chance([]float64{0.5, 0.3, 0.2, 0.1, 0.4}[p.department])
		joined := dateBefore(int(365 * years))
		fmt.Fprintf(&table, "%s,%s,%s,%s,%t\n", p.id, departments[p.department], role, joined, remote)
		o.people, o.members[p.department] = append(o.people, p), append(o.members[p.department], u)
	}
	return table.String()
}

func (o *office) colleagueOf(u int) int {
	if o.chance(0.15) {
		return o.favourite(o.members[o.IntN(len(departments))])
	}
	others := slices.DeleteFunc(slices.Clone(o.members[o.people[u].department]), func(v int) bool { return v == u })
	return o.oneOf(others)
}

// meet gives v a random place among u's contacts.
func (o *office) meet(u, v int) {
	if p := &o.people[u]; u != v && !slices.Contains(p.contacts, v) {
		p.contacts = slices.Insert(p.contacts, o.IntN(1+len(p.contacts)), v)
	}
}

// work draws the exchanges that a person starts on a day.
func (o *office) work(u, day int) {
	p := &o.people[u]
	bursts := p.activity * []float64{0.33, 0.35, 0.33, 0.3, 0.22, 0.01, 0.02}[day%7]
	for range o.poisson(bursts) {
		for at, more := o.timeOn(day, &officeHours), true; more; at, more = at+o.wait(3, 1), o.chance(0.35) {
			o.exchange(u, o.addresseeOf(u), at, o.chance(0.04))
		}
	}
	if day < outageStart || day >= outageEnd || p.department > support {
		return
	}
	for range o.poisson(2.2 * p.activity) {
		v := o.favourite(o.members[engineering+support-p.department])
		o.exchange(u, v, o.timeOn(day, &outageHours), o.chance(0.8))
		if o.chance(0.3) {
			o.meet(u, v)
		}
	}
}

// addresseeOf is a contact, or now and then a contact's contact.
func (o *office) addresseeOf(u int) int {
	v := u
	for step := 0; step == 0 || v == u || o.chance(0.06); step++ {
		if len(o.people[v].contacts) == 0 {
			o.meet(v, (v+1)%len(o.people))
		}
		v = o.favourite(o.people[v].contacts)
	}
	if o.chance(0.3) {
		o.meet(u, v)
	}
	return v
}

// exchange sends a message, and the replies that follow it. One that is not urgent waits for working hours.
func (o *office) exchange(u, v int, at time.Duration, urgent bool) {
	for length := 1.0; ; length = 0.5 {
		words := 1 + int(o.around(length*o.people[u].words, 0.7))
		ends := o.people[u].id + "," + o.people[v].id
		o.messages = append(o.messages, event{at, ends, fmt.Sprint(words, ",", urgent)})
		if !o.chance(0.5) {
			return
		}
		u, v = v, u
		if urgent {
			at += o.wait(4, 1)
			continue
		}
		at += o.wait(20, 1.4)
		for isWeekend(at) || officeHours[at%wholeDay/time.Hour] < 1 {
			at = o.timeOn(int((at+17*time.Hour)/wholeDay), &[24]float64{8: 2, 9: 3, 10: 1})
		}
	}
}
