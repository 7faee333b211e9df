package timeline

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/tally"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// routines are the strands that recur at a fixed interval, as a rent or a weekly report does.
type routines struct {
	Kinds   []routine `json:"kinds"`
	Strands tally.Mix `json:"strands_by_kind"` // 0 for none, and else 1 more than the kind. By rows and by tiles.
	Last    int64     `json:"last"`            // The end of the day after which none recurs.
}

// A routine is the strands of one interval, which are about MinGroup people or more.
type routine struct {
	interval
	Starts calendar        `json:"starts"`
	Jitter tally.Histogram `json:"jitter"`                     // How many ticks early or late a row is, by bins.
	Phases tally.Mix       `json:"strands_by_phase,omitempty"` // By the tiles of either end.
}

// phases is the number of equal parts into which a routine's strands fall by their starts. Rents may be due early in a
// month, and savings late.
const phases = 4

// endTiles returns those of some strands' two ends.
func (r Rows) endTiles(strands []int) [][]int32 { return pickEach(r.strandGroups(nil)[1:], strands) }

// fitPhases takes the strands in the order of their starts.
func (r *routine) fitPhases(rows Rows, strands []int) {
	of := make([]int32, len(strands))
	for rank := range of {
		of[rank] = int32(phases * rank / len(of))
	}
	r.Phases = tally.Count(of, rows.endTiles(strands)...)
}

// byPhase puts some strands in the order of phases that are drawn for them.
func (r *routine) byPhase(rows Rows, strands []int, rng *rand.Rand) []int {
	if r.Phases == nil {
		return strands
	}
	var sorted []int
	for _, places := range given.Members(r.Phases.Draw(rng, rows.endTiles(strands)...), phases) {
		for _, place := range places {
			sorted = append(sorted, strands[place])
		}
	}
	return sorted
}

// An interval is so many months, or so many days.
type interval struct {
	Months int `json:"months,omitempty"`
	Days   int `json:"days,omitempty"`
}

const (
	day          = 24 * hour
	leastRepeats = 4 // Rows of a routine.
	daysInMonth  = 365.25 / 12
)

// after returns the time at which something recurs. The 31st of a month falls on the last day of a shorter one.
func (i interval) after(start int64, times int) int64 {
	if i.Months == 0 {
		return start + int64(times*i.Days)*day
	}
	from := time.UnixMicro(start).UTC()
	to := from.AddDate(0, times*i.Months, 0)
	if to.Day() != from.Day() {
		to = to.AddDate(0, 0, -to.Day())
	}
	return to.UnixMicro()
}

// recurrence returns the interval of some ascending times, the start that fits them best, and how far each is off.
// The interval is zero if any is off by more than an eighth of it, or by more than four days.
func recurrence(times []int64) (i interval, start int64, off []int64) {
	days := (float64(times[len(times)-1]) - float64(times[0])) / float64(day) / float64(len(times)-1)
	if months := math.Round(days / daysInMonth); months > 0 && math.Abs(days-months*daysInMonth) < 1.2 {
		i.Months = int(months)
	} else {
		i.Days = int(math.Round(days))
	}
	if i == (interval{}) || days > 400 {
		return interval{}, 0, nil
	}
	for j, t := range times {
		off = append(off, t-i.after(times[0], j))
	}
	shift := slices.Sorted(slices.Values(off))[len(off)/2]
	for j := range off {
		if off[j] = max(off[j]-shift, shift-off[j]); float64(off[j]) > min(days/8, 4)*float64(day) {
			return interval{}, 0, nil
		}
	}
	return i, times[0] + shift, off
}

func mayRecur(s Strand) bool { return s.Forward >= leastRepeats && s.Backward == 0 }

func (r Rows) routineGroups() [][]int32 {
	groups := r.strandGroups(nil)
	for i, s := range r.Strands {
		groups[0][i] = min(s.Forward, 13)
		for j := 0; j < len(groups) && !mayRecur(s); j++ {
			groups[j][i] = given.None
		}
	}
	return groups
}

// fitRoutines returns which strands are routines, and their model. Both are nil if there are none.
func (o Options) fitRoutines(rows Rows, times []int64) (*routines, []bool) {
	type found struct {
		strands, firstRows []int32
		off                []int64
	}
	starts, anchors := rows.starts(), slices.Repeat([]int64{graph.NoTime}, len(times))
	byInterval := map[interval]*found{}
	var intervals []interval
	for i, s := range rows.Strands {
		if !o.Dated || !mayRecur(s) || slices.Contains(times[starts[i]:starts[i+1]], graph.NoTime) {
			continue
		}
		every, start, off := recurrence(slices.Sorted(slices.Values(times[starts[i]:starts[i+1]])))
		if off == nil {
			continue
		}
		if byInterval[every] == nil {
			byInterval[every], intervals = &found{}, append(intervals, every)
		}
		own := byInterval[every]
		*own = found{append(own.strands, int32(i)), append(own.firstRows, int32(starts[i])), append(own.off, off...)}
		anchors[starts[i]] = start
	}
	slices.SortFunc(intervals, func(a, b interval) int { return cmp.Or(a.Months-b.Months, a.Days-b.Days) })
	m, crowd := &routines{Last: math.MinInt64}, o.People.Crowd()
	kinds, recurs := make([]int32, len(rows.Strands)), make([]bool, len(rows.Strands))
	for _, every := range intervals {
		own := byInterval[every]
		if !crowd.Reaches(o.MinGroup, own.firstRows) {
			continue
		}
		kind, jitter := routine{interval: every}, make([]int, gapBins)
		sortByTime(own.firstRows, anchors)
		kind.Starts.fit(own.firstRows, anchors, o)
		byStart := make([]int, len(own.firstRows))
		for rank, row := range own.firstRows {
			byStart[rank], _ = slices.BinarySearch(starts, int(row))
		}
		kind.fitPhases(rows, byStart)
		for _, off := range own.off {
			jitter[binOf(off/kind.Starts.Tick)]++
		}
		kind.Jitter = tally.New(jitter)
		m.Kinds = append(m.Kinds, kind)
		for _, i := range own.strands {
			kinds[i], recurs[i] = int32(len(m.Kinds)), true
			m.Last = max(m.Last, (floorDiv(slices.Max(times[starts[i]:starts[i+1]]), day)+1)*day)
		}
	}
	if m.Kinds == nil {
		return nil, nil
	}
	m.Strands = tally.Count(kinds, rows.routineGroups()...)
	return m, recurs
}

// draw sets the times of the strands that it makes routines, and returns which those are. The longest start first.
// One that would not end in time is no routine.
func (m *routines) draw(rows Rows, times []int64, rng *rand.Rand) []bool {
	starts, recurs := rows.starts(), make([]bool, len(rows.Strands))
	kinds, members := m.Strands.Draw(rng, rows.routineGroups()...), make([][]int, len(m.Kinds))
	for _, i := range rng.Perm(len(kinds)) {
		if kinds[i] > 0 && mayRecur(rows.Strands[i]) {
			members[kinds[i]-1] = append(members[kinds[i]-1], i)
		}
	}
	for at, kind := range m.Kinds {
		own, days, jitter := kind.byPhase(rows, members[at], rng), kind.Starts.unfold(), newGaps(kind.Jitter)
		slices.SortStableFunc(own, func(a, b int) int { return rows.Strands[b].size() - rows.Strands[a].size() })
		for rank, i := range own {
			start := kind.Starts.timeOf(days.at((float64(rank) + rng.Float64()) / float64(len(own))))
			if kind.after(start, rows.Strands[i].size()-1) >= m.Last {
				continue
			}
			for j := range rows.Strands[i].size() {
				times[starts[i]+j] = kind.near(kind.after(start, j), jitter, rng)
			}
			recurs[i] = true
		}
	}
	return recurs
}

// near returns a time that is early or late by some jitter, at an hour of the day at which routines start.
func (r *routine) near(due int64, jitter gaps, rng *rand.Rand) int64 {
	const tries = 8
	for range tries {
		t := due + jitter.draw(rng)*r.Starts.Tick*int64(1-2*rng.IntN(2))
		isUsual := func(e tally.Entry) bool { return (floorDiv(t, hour)-int64(e.Key))%24 == 0 }
		if slices.ContainsFunc(r.Starts.Week, isUsual) {
			return t
		}
	}
	return due
}

func (m *routines) valid() bool {
	isOdd := func(r routine) bool {
		return len(r.Starts.Periods) == 0 || !r.Starts.valid() || !r.Jitter.Keyed(0, gapBins-binsInOctave) ||
			min(r.Months, r.Days) != 0 || max(r.Months, r.Days) < 1 || r.Phases != nil && !r.Phases.Keyed(2, phases)
	}
	return !slices.ContainsFunc(m.Kinds, isOdd) && m.Strands.Keyed(3, len(m.Kinds)+1)
}

// without returns the rows less some strands, and the number that each of those that stay had.
func (r Rows) without(gone []bool) (rest Rows, kept []int) {
	rest.Tiles, rest.OneMode = r.Tiles, r.OneMode
	starts := r.starts()
	for i, s := range r.Strands {
		if !gone[i] {
			rest.Strands = append(rest.Strands, s)
			for row := starts[i]; row < starts[i+1]; row++ {
				kept = append(kept, row)
			}
		}
	}
	for _, side := range r.Sides {
		rest.Sides = append(rest.Sides, pickEach(side, kept))
	}
	return rest, kept
}

func pickEach(lists [][]int32, rows []int) (picked [][]int32) {
	for _, list := range lists {
		picked = append(picked, num.Pick(list, rows, given.None))
	}
	return picked
}
