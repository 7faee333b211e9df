package timeline

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A calendar is the distribution of all rows' times.
type calendar struct {
	Tick    int64           `json:"tick"`            // In microseconds.
	Phase   int64           `json:"phase,omitempty"` // The time of tick 0, which is less than a tick.
	Periods []period        `json:"periods"`
	Week    tally.Histogram `json:"rows_by_hour_of_week,omitempty"`
}

// A period is its first tick, its number of ticks, and its number of rows, which are about MinGroup people or more.
type period [3]int64

const (
	hour        = int64(time.Hour / time.Microsecond)
	hoursInWeek = 7 * 24

	mostPeriods = 2048
	grains      = 8192 // A period starts and ends at one of about so many places, and not at a row's own time.
)

func floorDiv(a, b int64) int64 { return (a - (a%b+b)%b) / b }

func (c *calendar) timeOf(tick int64) int64 { return c.Phase + tick*c.Tick }

func (c *calendar) hourOf(tick int64) int64 { return floorDiv(c.timeOf(tick), hour) }

func (c *calendar) hourOfWeek(tick int64) int {
	return int((c.hourOf(tick)%hoursInWeek + hoursInWeek) % hoursInWeek)
}

func sortByTime(rows []int32, times []int64) {
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(times[a], times[b]), int(a-b)) })
}

// fit takes the rows that have a time, from the earliest. It returns every row's tick, or [graph.NoTime].
func (c *calendar) fit(timed []int32, times []int64, o Options) []int64 {
	first := times[timed[0]]
	for _, row := range timed {
		for rest := times[row] - first; rest != 0; {
			c.Tick, rest = rest, c.Tick%rest
		}
	}
	c.Tick = max(1, c.Tick)
	c.Phase = first - floorDiv(first, c.Tick)*c.Tick
	ticks, week := slices.Repeat([]int64{graph.NoTime}, len(times)), make([]int, hoursInWeek)
	for _, row := range timed {
		ticks[row] = floorDiv(times[row], c.Tick)
		week[c.hourOfWeek(ticks[row])]++
	}
	if o.Weekly {
		c.Week = tally.New(week)
	}
	c.fitPeriods(timed, ticks, o)
	return ticks
}

// fitPeriods cuts the rows wherever those since the last cut, and those still to come, are about enough people.
// A period's ends leave out the rows of its outermost people: a quarter of MinGroup, or half at the calendar's ends.
func (c *calendar) fitPeriods(timed []int32, ticks []int64, o Options) {
	n, crowd := len(timed), o.People.Crowd()
	// reach returns the place at which the rows from one place towards another are about so many people.
	reach := func(from, to, people int) int {
		crowd.Clear()
		for crowd.Add(int(timed[from])); from != to && crowd.Size() < people; crowd.Add(int(timed[from])) {
			from += cmp.Compare(to, from)
		}
		return from
	}
	inner := [2]int{max(n/100, reach(0, n-1, o.MinGroup/2)), min(n-1-n/100, reach(n-1, 0, o.MinGroup/2))}
	grain := max(1, (ticks[timed[inner[1]]]-ticks[timed[inner[0]]])/grains)
	cell := func(i int) int64 { return floorDiv(ticks[timed[i]], grain) }
	lastCut := reach(n-1, 0, o.MinGroup)
	for start := 0; start < n; {
		end := max(reach(start, n-1, o.MinGroup)+1, start+n/mostPeriods)
		for end < n && cell(end) == cell(end-1) {
			end++
		}
		if end > lastCut {
			end = n
		}
		margins := [2]int{o.MinGroup / 4, o.MinGroup / 4}
		if start == 0 {
			margins[0] *= 2
		}
		if end == n {
			margins[1] *= 2
		}
		first, last := reach(start, end-1, margins[0]), reach(end-1, start, margins[1])
		first, last = min(first, last), max(first, last)
		p := period{cell(first) * grain, (cell(last) - cell(first) + 1) * grain, int64(end - start)}
		if shared := ticks[timed[start]]; shared == ticks[timed[end-1]] {
			p[0], p[1] = shared, 1
		}
		c.Periods, start = append(c.Periods, p), end
	}
	c.closeHoles()
}

// closeHoles lets two periods meet unless the hole between them is long beside both. One of a single tick stays so.
func (c *calendar) closeHoles() {
	lengths := make([]int64, len(c.Periods))
	for i, p := range c.Periods {
		lengths[i] = p[1] - 1
	}
	for i := 1; i < len(c.Periods); i++ {
		before, after := &c.Periods[i-1], &c.Periods[i]
		hole, both := after[0]-before[0]-before[1], lengths[i-1]+lengths[i]
		if hole <= 2*both && both > 0 {
			forward := int64(float64(hole) * (float64(lengths[i-1]) / float64(both)))
			before[1] += forward
			after[0], after[1] = after[0]-(hole-forward), after[1]+hole-forward
		}
	}
}

func (c *calendar) valid() bool {
	if c.Tick < 1 || c.Phase < 0 || c.Phase >= c.Tick || !c.Week.Keyed(0, hoursInWeek) {
		return false
	}
	bound := math.MaxInt64 / c.Tick / 4 * 3
	next := -bound
	for _, p := range c.Periods {
		if p[0] < next || p[0] > bound || p[1] < 1 || p[1] > bound-max(0, p[0]) || p[2] < 1 {
			return false
		}
		next = p[0] + p[1]
	}
	return len(c.Periods) <= 2*mostPeriods+1
}

// slots are a calendar cut into stretches of an even rate, which are mostly hours.
type slots struct {
	all      []slot
	discrete bool // Whether most rows are in periods of one tick, so that no tick outside a period is likely.
}

type slot struct {
	first, ticks int64
	hourOfWeek   int     // Or -1 if it is too long to have one.
	share        float64 // Of all rows, that lie in it or before it.
}

// unfold cuts the periods into hours, and weighs those so that both the periods and the week have their rows.
func (c *calendar) unfold() *slots {
	const mostSlots, rounds = 1 << 20, 6
	s := &slots{}
	ends := make([]int, len(c.Periods))
	var rows, inOneTick int64
	for i, p := range c.Periods {
		rows += p[2]
		if p[1] == 1 {
			inOneTick += p[2]
		}
		end := p[0] + p[1]
		hours := min(p[1], c.hourOf(end-1)-c.hourOf(p[0])+1)
		if c.Week == nil || hours > mostSlots/8 || len(s.all) > mostSlots {
			s.all = append(s.all, slot{first: p[0], ticks: p[1], hourOfWeek: -1})
		} else {
			for tick := p[0]; tick < end; {
				next := min(end, floorDiv((c.hourOf(tick)+1)*hour-c.Phase-1, c.Tick)+1)
				s.all = append(s.all, slot{first: tick, ticks: next - tick, hourOfWeek: c.hourOfWeek(tick)})
				tick = next
			}
		}
		ends[i] = len(s.all)
	}
	s.discrete = 2*inOneTick > rows
	rates := slices.Repeat([]float64{1}, hoursInWeek+1) // The first is for slots without an hour.
	for range rounds {
		expected := s.weigh(c.Periods, ends, rates)
		wanted := make([]float64, len(rates))
		for _, e := range c.Week {
			wanted[e.Key+1] = float64(e.Count)
		}
		for h := 1; h < len(rates); h++ {
			rates[h] = max(1e-12, rates[h]*wanted[h]/max(expected[h], 1e-12))
		}
	}
	sum := 0.0
	for i := range s.all {
		sum += s.all[i].share / float64(rows)
		s.all[i].share = sum
	}
	return s
}

// even returns the calendar without its hours and weekdays, nor any hole between two periods.
func (c *calendar) even() *slots {
	smooth := calendar{Tick: c.Tick, Phase: c.Phase, Periods: slices.Clone(c.Periods)}
	for i, p := range c.Periods[1:] {
		smooth.Periods[i][1] = p[0] - c.Periods[i][0]
	}
	return smooth.unfold()
}

// weigh shares each period's rows among its slots, and returns the rows that each rate then has.
func (s *slots) weigh(periods []period, ends []int, rates []float64) []float64 {
	expected, start := make([]float64, len(rates)), 0
	for i, end := range ends {
		own, sum := s.all[start:end], 0.0
		for _, one := range own {
			sum += float64(one.ticks) * rates[one.hourOfWeek+1]
		}
		for j, one := range own {
			own[j].share = float64(periods[i][2]) * float64(one.ticks) * rates[one.hourOfWeek+1] / sum
			expected[one.hourOfWeek+1] += own[j].share
		}
		start = end
	}
	return expected
}

// at returns the tick before which a share of the rows lie.
func (s *slots) at(share float64) int64 {
	i := sort.Search(len(s.all)-1, func(i int) bool { return s.all[i].share > share })
	one, before := s.all[i], 0.0
	if i > 0 {
		before = s.all[i-1].share
	}
	within := (share - before) / max(one.share-before, 1e-300)
	return one.first + min(int64(min(max(0, within), 1)*float64(one.ticks)), one.ticks-1)
}

// shareAt undoes at. A tick has a range of shares, and within gives the place in that, from 0 to 1.
func (s *slots) shareAt(tick int64, within float64) float64 {
	i := max(0, sort.Search(len(s.all), func(i int) bool { return s.all[i].first > tick })-1)
	one, before := s.all[i], 0.0
	if i > 0 {
		before = s.all[i-1].share
	}
	return before + (one.share-before)*min(max(0, (float64(tick-one.first)+within)/float64(one.ticks)), 1)
}

func (s *slots) first() int64 { return s.all[0].first }

func (s *slots) last() int64 { return s.all[len(s.all)-1].first + s.all[len(s.all)-1].ticks - 1 }

// span returns the ticks that all but the outer fiftieth of the rows cover.
func (s *slots) span() int64 { return s.at(0.99) - s.at(0.01) }

// nearest returns the nearest tick that a row may have.
func (s *slots) nearest(tick int64) int64 {
	tick = min(max(s.first(), tick), s.last())
	if !s.discrete {
		return tick
	}
	i := sort.Search(len(s.all), func(i int) bool { return s.all[i].first > tick }) - 1
	end := s.all[i].first + s.all[i].ticks - 1
	if tick > end && s.all[i+1].first-tick < tick-end {
		return s.all[i+1].first
	}
	return min(tick, end)
}

// inside returns the shift nearest to the one given that keeps the ticks from first to last in the calendar.
func (s *slots) inside(shift, first, last int64) int64 {
	return max(min(shift, s.last()-last), s.first()-first)
}
