package leak_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
)

// departures draws six weeks of 80 daily trains, of which a fifth are cancelled. The timetable is the same in every
// draw. Each train has a delay from one seed, and all else from another.
func departures(t *testing.T, seed, delays uint64) *graph.Graph {
	t.Helper()
	rng, rows := random.Seed(seed).Rand(), []string{"crew,due,day,train,delay,passengers"}
	for i := range 42 * 80 {
		train, due := i%80, time.Date(2024, 1, 1+i/80, 6+i%80%12, 0, 0, 0, time.UTC)
		if rng.IntN(5) > 0 {
			rows = append(rows, fmt.Sprintf("c%d-%d,%s,%d,T%d,%d,%d", seed, rng.IntN(200), due.Format(time.DateTime),
				due.Day(), train, random.Seed(delays).At(i).Rand().IntN(60), rng.IntN(300)))
		}
	}
	return realtyped.Read(t, madeup.Folder{
		"graph.toml": "[tables.crews]\n[tables.trips]\nfile = \"trips.csv\"\n" +
			"links = { crew = \"crews\" }\ntime = \"due\"\n",
		"trips.csv": strings.Join(rows, "\n"),
	})
}

func TestATimetableIsNoLeakButWhatHappenedOnADayIs(t *testing.T) {
	g := departures(t, 1, 1)
	expectAlarms(t, "a second draw", g, departures(t, 2, 2))
	expectAlarms(t, "with the real delays", g, departures(t, 2, 1), leak.Combinations)
	expectAlarms(t, "renamed", g, testgraph.Renamed(g, random.Seed(1)), leak.SameTable, leak.NearTable)
}
