package mosaic_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
)

// edgeList reads rows among people, whose columns start with from and to. The settings are added to their schema.
func edgeList(t *testing.T, rows, settings string) *graph.Graph {
	t.Helper()
	schema := "[tables.people]\n[tables.t]\nfile = \"t.csv\"\nlinks = { from = \"people\", to = \"people\" }\n"
	return realtyped.Read(t, madeup.Folder{"t.csv": rows, "graph.toml": schema + settings})
}

// valuesIn reads a column's cells as numbers, whatever its kind.
func valuesIn(g *graph.Graph, column string) []float64 {
	var values []float64
	for _, cell := range check.Must(check.Must(g.Relation("t")).Table.Column(column)).Cells() {
		values = append(values, check.Must(strconv.ParseFloat(cell, 64)))
	}
	return values
}

// chanceAfter returns the share of rows with a value, of those that follow one with a value at a node. Each of the two
// rows is at its end 0 or 1. Rows of one time are not counted as following each other, unless tied is set.
func chanceAfter(g *graph.Graph, column string, values [2]float64, ends [2]int, tied bool) float64 {
	own, times, latest := valuesIn(g, column), valuesIn(g, "time"), map[int32]int{}
	var hits []float64
	for row, e := range edgesOf(g, "t") {
		nodes := [2]int32{e.U, e.V}
		if last, seen := latest[nodes[ends[1]]]; seen && own[last] == values[0] && (times[last] == times[row]) == tied {
			hits = append(hits, map[bool]float64{true: 1}[own[row] == values[1]])
		}
		latest[nodes[ends[0]]] = row
	}
	return stat.Mean(hits, nil)
}

// Some traders turn to fraud. They then get the worst rating, and give it too. Other ratings are mostly chance.
func TestTheWorstRatingsGatherAtATraderAsTheyDid(t *testing.T) {
	const people, rows = 1000, 12_000
	rng := random.Seed(1).Rand()
	cheats := func(v, row int) bool { return v%5 == 0 && row > v*7919%rows }
	g := edgeList(t, lines("from,to,time,rating", rows, func(row int) string {
		u, v, rating := rng.IntN(people), rng.IntN(people), []int{-1, 1, 1, 1, 1, 2, 2, 3, 5, 10}[rng.IntN(10)]
		if cheats(v, row) && rng.IntN(10) > 1 || cheats(u, row) && rng.IntN(3) == 0 {
			rating = -10
		}
		return fmt.Sprintf("p%d,p%d,%d,%d", u, v, 100*row+rng.IntN(100), rating)
	}), `time = "time"`)
	made := typedCopy(t, g, 1)
	for _, values := range [][2]float64{{-10, -10}, {-1, -10}, {10, -10}, {10, 10}} {
		for _, ends := range [][2]int{{1, 1}, {1, 0}, {0, 0}} {
			want := chanceAfter(g, "rating", values, ends, false)
			got := chanceAfter(made, "rating", values, ends, false)
			check.Near(t, fmt.Sprint(values, " at ", ends), got, want, 0.06)
		}
	}
}

// Each week has three knockout tournaments, one on each surface, and a player mostly keeps to one for ten weeks.
func TestAPlayerStaysOnOneSurfaceAsWinnerAndAsLoser(t *testing.T) {
	const players, weeks, entrants = 400, 120, 16
	rng, rows := random.Seed(1).Rand(), "from,to,time,surface\n"
	for week := range weeks {
		var fields [3][]int
		for _, v := range rng.Perm(players) {
			surface := random.Seed(2).At(v).At((week + v) / 10).Rand().IntN(3)
			if len(fields[surface]) < entrants {
				fields[surface] = append(fields[surface], v)
			}
		}
		for surface, left := range fields {
			for ; len(left) > 1; left = append(left[2:], left[0]) {
				rows += fmt.Sprintf("p%d,p%d,%d,%d\n", left[0], left[1], week, surface)
			}
		}
	}
	g := edgeList(t, rows, "time = \"time\"\ncolumns = { surface = \"category\" }")
	made := typedCopy(t, g, 1)
	for _, ends := range [][2]int{{0, 0}, {0, 1}} {
		for _, tied := range []bool{false, true} {
			stays := func(g *graph.Graph) float64 { return chanceAfter(g, "surface", [2]float64{1, 1}, ends, tied) }
			check.Near(t, fmt.Sprint("at ", ends, ", tied ", tied), stays(made), stays(g), 0.12)
		}
	}
}

// routes gives each a few services, with a carrier and a number of flights. Those of its reverse are new or alike.
func routes(t *testing.T, areAlike bool) *graph.Graph {
	t.Helper()
	const places = 500
	rng, rows := random.Seed(1).Rand(), "from,to,carrier,flights\n"
	service := func() (int, float64) { return int(20 * rng.Float64() * rng.Float64()), 30 * rng.ExpFloat64() }
	for route := range 3 * places {
		u := route % places
		v := (u + 1 + 50*(route/places) + rng.IntN(50)) % places
		var back []string
		for range 1 + rng.IntN(5) {
			carrier, flights := service()
			rows += fmt.Sprintf("p%d,p%d,c%d,%.0f\n", u, v, carrier, flights)
			if !areAlike || rng.IntN(10) == 0 {
				carrier, flights = service()
			}
			back = append(back, fmt.Sprintf("p%d,p%d,c%d,%.0f\n", v, u, carrier, flights*(0.95+rng.Float64()/10)))
		}
		for _, i := range rng.Perm(len(back)) {
			rows += back[i]
		}
	}
	return edgeList(t, rows, "")
}

// withTheReverse returns the correlation between the means of some values on a pair and on its reverse.
func withTheReverse(g *graph.Graph, values []float64) float64 {
	onPair := map[graph.Edge][]float64{}
	for row, e := range edgesOf(g, "t") {
		onPair[e] = append(onPair[e], values[row])
	}
	var there, back []float64
	for e, own := range onPair {
		if other := onPair[graph.Edge{U: e.V, V: e.U}]; other != nil {
			there, back = append(there, stat.Mean(own, nil)), append(back, stat.Mean(other, nil))
		}
	}
	return stat.Correlation(there, back, nil)
}

func TestAServiceHasATwinOnTheReverseRouteOnlyIfItHad(t *testing.T) {
	describe := func(g *graph.Graph) []float64 {
		figures := []float64{withTheReverse(g, valuesIn(g, "flights"))}
		carriers := check.Must(check.Must(g.Relation("t")).Table.Column("carrier")).Cells()
		for _, name := range []string{"c0", "c5", "c13"} {
			flags := make([]float64, len(carriers))
			for row, carrier := range carriers {
				flags[row] = map[bool]float64{true: 1}[carrier == name]
			}
			figures = append(figures, withTheReverse(g, flags))
		}
		return figures
	}
	for _, areAlike := range []bool{false, true} {
		g := routes(t, areAlike)
		want := describe(g)
		check.Equal(t, "the original's are alike", slices.Min(want) > 0.8, areAlike)
		check.Near(t, "with the reverse", describe(typedCopy(t, g, 1)), want, 0.1)
	}
}
