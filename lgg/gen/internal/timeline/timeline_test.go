package timeline

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestAGapLiesInItsBin(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		gap := rapid.Int64Range(0, 1<<61).Draw(rt, "gap")
		least, next := leastGap(binOf(gap)), leastGap(binOf(gap)+1)
		check.Equal(rt, "within an eighth", least <= gap && gap < next && next-least <= max(1, gap/8), true)
	})
}

func TestAStrandUsesEachRowOnceAndTurnsAsToldTo(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		s := Strand{Forward: rapid.Int32Range(1, 9).Draw(rt, "forward")}
		s.Backward = rapid.Int32Range(0, 9).Draw(rt, "backward")
		for turns, want := range []int{min(1, int(s.Backward)), mostChanges(s)} {
			order, changes := drawTurns(nil, s, float64(turns), random.Seed(rapid.Uint64().Draw(rt, "seed")).Rand()), 0
			for i, row := range order[1:] {
				if (row < s.Forward) != (order[i] < s.Forward) {
					changes++
				}
			}
			slices.Sort(order)
			check.Equal(rt, "changes, rows and the last row",
				[]int{changes, len(slices.Compact(order)), int(order[s.size()-1])},
				[]int{want, s.size(), s.size() - 1})
		}
	})
}

// lone returns the rows of so many events, each a strand of its own, at the sources given.
func lone(n int, source func(row int) int32) Rows {
	rows := Rows{Sides: []Side{{nil}}}
	for row := range n {
		rows.Strands = append(rows.Strands, Strand{Ends: [2]int32{source(row), given.None}, Forward: 1})
		rows.Sides[0][0] = append(rows.Sides[0][0], source(row))
	}
	rows.Tiles = make([]int32, slices.Max(rows.Sides[0][0])+1)
	return rows
}

func redrawn(t *testing.T, rows Rows, times []int64) []int64 {
	t.Helper()
	m := Options{MinGroup: 20, Weekly: true, Dated: true, People: given.People(rows.Sides[0])}.Fit(rows, times)
	check.OK(t, m.Check(1))
	return check.Must(m.Draw(t.Context(), rows, random.Seed(1)))
}

func TestDatesBefore1970KeepTheirGridTheirWeekdayAndTheirMissingShare(t *testing.T) {
	rows, rng := lone(2000, func(row int) int32 { return int32(row / 4) }), random.Seed(1).Rand()
	times := slices.Repeat([]int64{graph.NoTime}, 2000)
	for row := range 1800 {
		times[row] = time.Date(1960, 1, 4+7*rng.IntN(300)+rng.IntN(2), 9, 30, 0, 0, time.UTC).UnixMicro()
	}
	missing := 0
	for _, micros := range redrawn(t, rows, times) {
		at := time.UnixMicro(micros).UTC()
		if micros == graph.NoTime {
			missing++
		} else if at.Format("15:04:05") != "09:30:00" || at.Year() < 1960 || at.Year() > 1965 || at.Weekday() > 2 ||
			at.Weekday() == 0 {
			t.Fatalf("%v is no Monday or Tuesday morning of those years", at)
		}
	}
	check.Equal(t, "missing", missing, 200)
}

func TestSittingsStaySittings(t *testing.T) {
	rows, rng := lone(3000, func(row int) int32 { return int32(row / 30) }), random.Seed(1).Rand()
	times, second := make([]int64, 3000), time.Second.Microseconds()
	for row := range times {
		times[row] = rng.Int64N(3e7) * second
		if row%10 > 0 {
			times[row] = times[row-1] + (1+rng.Int64N(50))*second
		}
	}
	made, quick := redrawn(t, rows, times), 0.0
	for own := range slices.Chunk(made, 30) {
		slices.Sort(own)
		for i := range 29 {
			if own[i+1]-own[i] <= 60*second {
				quick++
			}
		}
	}
	check.Near(t, "the share of gaps under a minute", quick/2900, 27.0/29, 0.06)
}

func TestMonthsKeepTheirDay(t *testing.T) {
	var times []int64
	for _, date := range []string{"2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"} {
		times = append(times, check.Must(time.Parse(time.DateOnly, date)).UnixMicro())
	}
	every, start, off := recurrence(times)
	check.Equal(t, "recurrence", []any{every, start, off}, []any{interval{Months: 1}, times[0], make([]int64, 4)})
	times[2] -= 9 * day
	_, _, off = recurrence(times)
	check.Equal(t, "with one nine days early", off, nil)
}

// chats returns strands of a few rows among 300 people, who each write on three days of their own out of 200.
func chats() (rows Rows, times []int64) {
	const people, days = 300, 200
	rng := random.Seed(1).Rand()
	var present [days][]int32
	for v := range int32(3 * people) {
		date := rng.IntN(days)
		present[date] = append(present[date], v%people)
	}
	rows = Rows{Tiles: make([]int32, people), OneMode: true, Sides: []Side{{nil, nil}}}
	for date, own := range present {
		for i, u := range own {
			for _, v := range own[:i] {
				rows.Strands = append(rows.Strands, Strand{Ends: [2]int32{u, v}, Forward: 2})
				rows.Sides[0][0], rows.Sides[0][1] = append(rows.Sides[0][0], u, u), append(rows.Sides[0][1], v, v)
				start := int64(date)*day + rng.Int64N(day)
				times = append(times, start, start+rng.Int64N(hour))
			}
		}
	}
	return rows, times
}

// busyParts returns the mean number of parts of the rows, of 32 in order of time, in which a node has any.
func busyParts(rows Rows, times []int64) float64 {
	sorted, busy := slices.Sorted(slices.Values(times)), map[[2]int]bool{}
	for row, t := range times {
		rank, _ := slices.BinarySearch(sorted, t)
		for _, nodes := range rows.Sides[0] {
			busy[[2]int{int(nodes[row]), 32 * rank / len(times)}] = true
		}
	}
	return float64(len(busy)) / float64(len(rows.Tiles))
}

func TestANodesRowsCrowdIntoAFewSpellsOnlyIfTheyDid(t *testing.T) {
	rows, times := chats()
	errors := func() (with, without float64) {
		m, want := Options{MinGroup: 20, People: given.People(rows.Sides[0])}.Fit(rows, times), busyParts(rows, times)
		with = busyParts(rows, check.Must(m.Draw(t.Context(), rows, random.Seed(1)))) - want
		m.Spells = nil
		return with, busyParts(rows, check.Must(m.Draw(t.Context(), rows, random.Seed(1)))) - want
	}
	with, without := errors()
	t.Log(with, without)
	check.Equal(t, "whether half of the excess is gone", 0 < with && with < without/2, true)
	rng := random.Seed(2).Rand()
	for row := 0; row < len(times); row += 2 {
		times[row] = rng.Int64N(200 * day)
		times[row+1] = times[row] + rng.Int64N(hour)
	}
	with, without = errors()
	check.Near(t, "the error at any time", with, without, 0.2)
}

func TestADiaryKeepsItsSpellsInOrderAndItsEntropiesRight(t *testing.T) {
	rows, times := chats()
	days, rng := &slots{all: []slot{{ticks: 201 * day, share: 1}}}, random.Seed(1).Rand()
	c := crowding{diary: newDiary(rows, times, days), bursts: newBursts(len(times), 0), days: days, scales: scales}
	c.ticks, c.excess, c.rng = times, c.entropies(scales), rng
	before := c.excess
	for strand, s := range rows.Strands {
		if s.Ends[0] != s.Ends[1] { // A loop's change is only estimated.
			c.move(strand, []int32{int32(2 * strand), int32(2*strand + 1)}, 1<<62)
		}
	}
	again := newDiary(rows, times, days)
	check.Equal(t, "the spells", c.held, again.held)
	check.Equal(t, "whether any moved", c.excess != before, true)
	for kind, own := range again.entropies(scales) {
		check.Near(t, "the entropies", c.excess[kind][:], own[:], 1e-9)
	}
}
