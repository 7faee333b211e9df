package stats_test

import (
	"math"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// timedGraph returns a directed relation whose times are seconds since 1970.
func timedGraph(n int, rows []graph.Edge, seconds []int64) *graph.Graph {
	return check.Must(check.Must(graph.New(n, nil)).WithRelations(nil, graph.Relation{
		Name: "messages", Directed: true, Edges: rows,
		Table: table.Table{Columns: []table.Column{{Name: "time", Kind: table.Integer, Integers: seconds}}},
		Clock: graph.Clock{Column: "time", Unit: time.Second, Dated: true},
	}))
}

// conversations returns a year of messages, out of order, with a person for every 50. They come in exchanges of four
// on average. Half of those are within a circle of 16 people, and the rest favour hubs.
func conversations(count int) *graph.Graph {
	n, rng := count/50/16*16, random.Seed(1).Rand()
	person := func() int32 { return int32(float64(n) * math.Pow(rng.Float64(), 3)) }
	rows, seconds := make([]graph.Edge, count), make([]int64, count)
	for row := range rows {
		switch u := person(); {
		case row > 0 && rng.IntN(4) > 0:
			rows[row], seconds[row] = rows[row-1], seconds[row-1]+rng.Int64N(600)
			if rng.IntN(2) == 0 {
				rows[row] = graph.Edge{U: rows[row].V, V: rows[row].U}
			}
		case rng.IntN(2) == 0:
			rows[row], seconds[row] = graph.Edge{U: u, V: u ^ (1 + rng.Int32N(15))}, rng.Int64N(365*86400)
		default:
			rows[row], seconds[row] = graph.Edge{U: u, V: person()}, rng.Int64N(365*86400)
		}
	}
	return timedGraph(n, rows, seconds)
}

// cpuSeconds returns the time that all the process's threads have used.
func cpuSeconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// BenchmarkTimedRows gives the full summary of made-up messages. Run each size alone, for its own peak of memory.
func BenchmarkTimedRows(b *testing.B) {
	for _, millions := range []int{1, 10} {
		b.Run(strconv.Itoa(millions)+"M", func(b *testing.B) {
			g := conversations(millions * 1e6)
			start := cpuSeconds()
			for b.Loop() {
				check.Must(stats.Options{Set: stats.Full}.Summary(b.Context(), g))
			}
			b.ReportMetric((cpuSeconds()-start)/float64(b.N), "CPU-s/op")
			b.ReportMetric(float64(check.Must(sys.PeakMemory()))/1e9, "peak-GB")
		})
	}
}
