//go:build integration && linux

package graphio_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

const timedRowsVariable = "LGG_TEST_TIMED_ROWS"

// timedRows writes payments among a twentieth as many people, with times as "dates" or as "seconds".
func timedRows(tb testing.TB, rows int, times string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "payments.csv")
	f := check.Must(os.Create(path))
	w, rng := bufio.NewWriter(f), random.Seed(1).Rand()
	fmt.Fprintln(w, "source,target,time,amount,channel")
	for row := range rows {
		var moment any = 1_600_000_000 + 3*row
		if times == "dates" {
			moment = time.Unix(int64(1_600_000_000+3*row), 0).UTC().Format(time.DateTime)
		}
		fmt.Fprintf(w, "%d,%d,%v,%.2f,%s\n", rng.IntN(rows/20), rng.IntN(rows/20), moment, 100*rng.ExpFloat64(),
			[]string{"card", "app", "branch"}[rng.IntN(3)])
	}
	check.OK(tb, w.Flush())
	check.OK(tb, f.Close())
	return path
}

// readApart reads a file in a process of its own, and returns its CPU seconds and its peak memory in bytes.
func readApart(tb testing.TB, path string) (seconds, peak float64) {
	tb.Helper()
	child := exec.CommandContext(tb.Context(), os.Args[0], "-test.run=^TestIntegrationTimedRowsTakeMemoryInProportion$")
	child.Env = append(os.Environ(), timedRowsVariable+"="+path)
	if output, err := child.CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, output)
	}
	usage, _ := child.ProcessState.SysUsage().(*syscall.Rusage)
	return (child.ProcessState.UserTime() + child.ProcessState.SystemTime()).Seconds(), 1024 * float64(usage.Maxrss)
}

func TestIntegrationTimedRowsTakeMemoryInProportion(t *testing.T) {
	if path := os.Getenv(timedRowsVariable); path != "" {
		sys.FitRuntime()
		check.Must(graphio.Read(t.Context(), path, graphio.Options{Directed: true, Time: "time"}))
		return
	}
	path := timedRows(t, 2_000_000, "dates")
	if _, peak := readApart(t, path); peak > 5*float64(check.Must(os.Stat(path)).Size()) {
		t.Errorf("reading took %.0f MB, which is over five times the file", peak/1e6)
	}
}

func BenchmarkTimedRows(b *testing.B) {
	for _, rows := range []int{1_000_000, 10_000_000} {
		for _, times := range []string{"seconds", "dates"} {
			b.Run(fmt.Sprint(rows, "/", times), func(b *testing.B) {
				path := timedRows(b, rows, times)
				seconds, peak := readApart(b, path)
				var pandasSeconds, pandasPeak float64
				pandas := exec.CommandContext(b.Context(), testgraph.Python(b), "testdata/time_rows.py", path, times)
				check.Must(fmt.Sscan(string(check.Must(pandas.Output())), &pandasSeconds, &pandasPeak))
				b.ReportMetric(1e9*seconds, "ns/op")
				b.ReportMetric(float64(check.Must(os.Stat(path)).Size())/1e6, "file-MB")
				b.ReportMetric(peak/1e6, "peak-MB")
				b.ReportMetric(pandasSeconds, "pandas-s")
				b.ReportMetric(pandasPeak/1e6, "pandas-peak-MB")
			})
		}
	}
}
