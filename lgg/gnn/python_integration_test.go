//go:build integration

package gnn_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

var timedEpochs = flag.Int("epochs", 0, "the epochs of each timing (default: 10 on Photo and 2 on arxiv)")

// A report is what both lgg train and train_pyg.py print.
type report struct {
	Accuracy  float64 `json:"test_accuracy"`
	Seconds   float64 `json:"seconds"`
	PerEpoch  float64 `json:"seconds_per_epoch"`
	PerStep   float64 `json:"seconds_per_step"` // Only time_rgcn.py gives it.
	Megabytes float64 `json:"peak_megabytes"`
}

// reportOf runs a program with a thread for each core.
func reportOf(tb testing.TB, program string, args ...string) (r report) {
	tb.Helper()
	cmd, threads := exec.CommandContext(tb.Context(), program, args...), runtime.GOMAXPROCS(0)
	cmd.Env = append(os.Environ(), fmt.Sprint("OMP_NUM_THREADS=", threads), fmt.Sprint("PJRT_NPROC=", threads))
	text, err := sys.Output(tb.Context(), cmd)
	check.OK(tb, err)
	check.OK(tb, json.Unmarshal([]byte(text), &r))
	return r
}

func trainInPyG(tb testing.TB, model, path string, seeds int, options ...string) report {
	tb.Helper()
	return reportOf(tb, testgraph.Python(tb),
		slices.Concat([]string{"testdata/train_pyg.py", model, path, fmt.Sprint(seeds)}, options)...)
}

func saved(tb testing.TB, g *graph.Graph) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "graph.npz")
	check.Must(graphio.Write(tb.Context(), path, g))
	return path
}

// timedGraph has 128 random features if its files have none.
func timedGraph(b *testing.B, elements ...string) *graph.Graph {
	b.Helper()
	g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, elements...), graphio.Options{}))
	if g.Features().Cols == 0 {
		x, rng := graph.NewMatrix(g.NumNodes(), 128), random.Seed(1).Rand()
		for i := range x.Data {
			x.Data[i] = float32(rng.NormFloat64())
		}
		g = check.Must(g.WithFeatures(x))
	}
	return g.EnsureSplit(g.Shares(), random.Seed(1))
}

// BenchmarkBesidePyG trains each model with the lgg command and then with PyG, each
// in a process of its own. It reports the median epoch (of two, the faster), the time from the loaded
// graph to the tested model, and the peak resident memory.
func BenchmarkBesidePyG(b *testing.B) {
	command := filepath.Join(b.TempDir(), "lgg")
	check.Must(sys.Output(b.Context(), exec.CommandContext(b.Context(), "go", "build", "-o", command, "../cmd/lgg")))
	var speedups []float64
	for _, c := range []struct {
		name   string
		file   []string
		epochs int
	}{{"photo", []string{"amazon-photo", "amazon_electronics_photo.npz"}, 10}, {"arxiv", []string{"ogbn-arxiv"}, 2}} {
		b.Run(c.name, func(b *testing.B) {
			path, epochs := saved(b, timedGraph(b, c.file...)), cmp.Or(*timedEpochs, c.epochs)
			for _, width := range []int{64, 256} {
				options := []string{
					fmt.Sprint("hidden=", width), fmt.Sprint("epochs=", epochs), fmt.Sprint("patience=", epochs),
				}
				for _, model := range models {
					b.Run(fmt.Sprint(width, "/", model.Name()), func(b *testing.B) {
						ours := reportOf(b, command, "train", model.Name(), path, "--json", "--set=scaling=none",
							"--set="+options[0], "--set="+options[1], "--set="+options[2])
						theirs := trainInPyG(b, model.Name(), path, 1, options...)
						speedups = append(speedups, theirs.PerEpoch/ours.PerEpoch)
						b.ReportMetric(1e9*ours.PerEpoch, "ns/op")
						b.ReportMetric(theirs.PerEpoch/ours.PerEpoch, "pyg/lgg")
						for side, r := range map[string]report{"lgg": ours, "pyg": theirs} {
							b.ReportMetric(1000*r.PerEpoch, side+"-ms/epoch")
							b.ReportMetric(r.Seconds, side+"-s")
							b.ReportMetric(r.Megabytes, side+"-MB")
						}
					})
				}
			}
		})
	}
	if speedups != nil {
		fmt.Printf("Over %d cases PyG's epoch takes %.2f times as long in the geometric mean, "+
			"and at least %.2f times.\n",
			len(speedups), stat.GeometricMean(speedups, nil), slices.Min(speedups))
	}
}
