//go:build unix

package frame_test

import (
	"flag"
	"fmt"
	"math"
	"syscall"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/frame"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

var benchmarkRows = flag.Int("rows", 1_000_000, "the rows of the benchmark's table")

// timed also reports the least processor time of a run, which other work on the machine disturbs less.
func timed(b *testing.B, run func()) {
	b.Helper()
	spent := func() float64 {
		var usage syscall.Rusage
		check.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	least := math.Inf(1)
	for b.Loop() {
		before := spent()
		run()
		least = min(least, spent()-before)
	}
	b.ReportMetric(least, "cpu-ms")
}

// testdata/time_pandas.py does the same in pandas.
func BenchmarkAMillionRows(b *testing.B) {
	id, age := table.Column{Name: "id", Kind: table.Integer}, table.Column{Name: "age", Kind: table.Integer}
	score, city := table.Column{Name: "score", Kind: table.Real}, table.Column{Name: "city", Kind: table.Category}
	for i := range 100 {
		city.Levels = append(city.Levels, fmt.Sprint("city", i))
	}
	rng := random.Seed(1).Rand()
	for row := range *benchmarkRows {
		id.Integers, age.Integers = append(id.Integers, int64(row)), append(age.Integers, 18+rng.Int64N(70))
		score.Reals, city.Integers = append(score.Reals, rng.ExpFloat64()), append(city.Integers, rng.Int64N(100))
	}
	f := frame.From(table.Table{Columns: []table.Column{id, age, score, city}})
	ask := func(name string, question func() frame.Frame) {
		b.Run(name, func(b *testing.B) {
			timed(b, func() { check.Must(question().Table()) }) // It copies the rows, as pandas does.
		})
	}
	ask("filter", func() frame.Frame { return f.Where("age >= 30 and city == 'city7'") })
	ask("sort", func() frame.Frame { return f.Sort("-score") })
	ask("group", func() frame.Frame { return f.GroupBy("city").Summarize("count", "mean(age)", "median(score)") })
	draw := func(name string, chart func() figure.Figure) {
		b.Run(name, func(b *testing.B) {
			timed(b, func() { b.ReportMetric(float64(len(check.Must(chart().Render("pdf"))))/1000, "kB") })
		})
	}
	draw("histogram", func() figure.Figure { return f.ColorBy("city").Histogram("score") })
	draw("scatter", func() figure.Figure { return f.ColorBy("city").Scatter("id", "score") })
	draw("boxes", func() figure.Figure { return f.Boxes("score", "city") })
}
