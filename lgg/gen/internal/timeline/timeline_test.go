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
