//go:build integration

package stats_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A task is some work, which returns a number to compare with the peers'.
type task struct {
	name      string
	tolerance float64 // Relative.
	run       func() float64
}

func statisticTasks(ctx context.Context, g *graph.Graph, path string, sources []int32) []task {
	return []task{
		{"read", 1e-6, func() float64 {
			return float64(check.Must(graphio.Read(ctx, path, graphio.Options{})).NumEdges())
		}},
		{"components", 1e-6, func() float64 { return float64(len(stats.Components(g).Sizes)) }},
		{"clustering", 1e-6, func() float64 {
			return check.Defined(check.Must(stats.CountTriangles(ctx, g)).AverageClustering())
		}},
		{"diameter", 1e-6, func() float64 { return check.Defined(check.Must(stats.Diameter(ctx, g))) }},
		{"eigenvector", 1e-6, func() float64 {
			return stat.Mean(check.Must(stats.EigenvectorCentrality(ctx, g)), nil)
		}},
		{"closeness", 1e-6, func() float64 {
			return check.Defined(check.Must(stats.ShortestPaths(ctx, g, sources)).MeanCloseness())
		}},
		{"betweenness", 1e-6, func() float64 { return slices.Max(check.Must(stats.BetweennessFrom(ctx, g, sources))) }},
	}
}

// generatorTasks each draw a finished graph of n nodes, and return its number of edges.
func generatorTasks(ctx context.Context, n int, blocks gen.BlockModel) (tasks []task) {
	for name, model := range map[string]gen.Model{
		"ba": gen.AttachmentModel{Links: 7}, "sw": gen.RingModel{Degree: 14, Rewire: 0.1},
		"rmat": gen.QuadrantModel{A: 0.57, B: 0.19, EdgesPerNode: 7}, "sbm": blocks,
	} {
		edges := func() float64 { return float64(check.Must(model.Sample(ctx, n, random.Seed(1))).NumEdges()) }
		tasks = append(tasks, task{name, 0.05, edges})
	}
	slices.SortFunc(tasks, func(a, b task) int { return strings.Compare(a.name, b.name) })
	return tasks
}

// plantedBlocks has 40 equal blocks, a mean degree of 14 and a homophily of 65%.
func plantedBlocks(n int) (m gen.BlockModel) {
	for r := range 40 {
		m.Sizes = append(m.Sizes, n/40)
		m.Density = append(m.Density, slices.Repeat([]float64{14 * 0.35 / 39 / float64(n/40)}, 40))
		m.Density[r][r] = 14 * 0.65 / float64(n/40)
	}
	return m
}

// race times each task, the best of five, beside the peers', whose answers must agree. It
// returns a table of the seconds, and the fastest peer's time over ours for each task.
func race(tb testing.TB, g *graph.Graph) (table string, ratios []float64) {
	tb.Helper()
	var text []byte
	for e := range g.Edges() {
		text = fmt.Appendf(text, "%d %d\n", e.U, e.V)
	}
	path, sources := filepath.Join(tb.TempDir(), "edges.txt"), stats.SampleNodes(g, 256, random.Seed(1))
	check.OK(tb, os.WriteFile(path, text, 0o666))
	blocks := plantedBlocks(g.NumNodes())
	given := check.Must(json.Marshal(map[string]any{
		"nodes": g.NumNodes(), "sources": sources, "sizes": blocks.Sizes, "density": blocks.Density,
	}))
	tasks := statisticTasks(tb.Context(), g, path, sources)
	tasks = append(tasks, generatorTasks(tb.Context(), g.NumNodes(), blocks)...)
	return raceScript(tb, tasks, "testdata/time_networkit_igraph.py", path, string(given))
}

// raceScript is race for any tasks, and the script, with its arguments, that times the peers on them.
func raceScript(tb testing.TB, tasks []task, script ...string) (table string, ratios []float64) {
	tb.Helper()
	var peers map[string]struct {
		Seconds, CPU float64
		Answer       *float64
	}
	python := exec.CommandContext(tb.Context(), testgraph.Python(tb), append([]string{"-B"}, script...)...)
	python.Stderr = os.Stderr
	check.OK(tb, json.Unmarshal(check.Must(python.Output()), &peers))
	for _, task := range tasks {
		ours, answer, fastest, others := math.Inf(1), 0.0, math.Inf(1), []string{}
		cpu := math.Inf(1)
		for range 5 {
			runtime.GC()
			start, cpuStart := time.Now(), cpuSeconds()
			answer = task.run()
			ours, cpu = min(ours, time.Since(start).Seconds()), min(cpu, cpuSeconds()-cpuStart)
		}
		for name, peer := range peers {
			if title, ok := strings.CutPrefix(name, task.name+"/"); ok {
				fastest = min(fastest, peer.Seconds)
				others = append(others, fmt.Sprintf("%s %.3g s (CPU %.3g)", title, peer.Seconds, peer.CPU))
				if peer.Answer != nil {
					check.Near(tb, name, answer, *peer.Answer, task.tolerance**peer.Answer)
				}
			}
		}
		slices.Sort(others)
		check.Equal(tb, task.name+" has a peer", len(others) > 0, true)
		table += fmt.Sprintf("%-12s %6.1f times  lgg %.3g s (CPU %.3g), %s\n", task.name, fastest/ours, ours, cpu,
			strings.Join(others, ", "))
		ratios = append(ratios, fastest/ours)
	}
	return table, ratios
}

func TestIntegrationPeersGiveOurAnswers(t *testing.T) {
	race(t, stats.LargestComponent(testgraph.Planted(2000, 1)))
}

// BenchmarkPeers runs lgg beside NetworKit and igraph on the structure of ogbn-arxiv, with all cores.
func BenchmarkPeers(b *testing.B) {
	g := check.Must(graphio.Read(b.Context(), testgraph.Data(b, "ogbn-arxiv"), graphio.Options{}))
	for b.Loop() {
		table, ratios := race(b, g)
		fmt.Print(table)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(stat.GeometricMean(ratios, nil), "geometric-mean")
		b.ReportMetric(slices.Min(ratios), "least")
	}
}

func TestIntegrationIgraphFitsTheSameTail(t *testing.T) {
	const script = `import igraph, sys
f = igraph.power_law_fit([int(d) for d in sys.stdin], method='discrete', p_precision=0.4)
print(f.alpha, f.xmin)`
	for _, name := range []string{"ca-grqc/ca-GrQc.txt", "facebook-combined/facebook_combined.txt.gz", "ogbn-arxiv"} {
		g := check.Must(graphio.Read(t.Context(), testgraph.Data(t, name), graphio.Options{}))
		var degrees strings.Builder
		for d, count := range stats.DegreeCounts(g)[1:] {
			degrees.WriteString(strings.Repeat(fmt.Sprintln(d+1), count))
		}
		python := exec.CommandContext(t.Context(), testgraph.Python(t), "-c", script)
		python.Stdin = strings.NewReader(degrees.String())
		var want [2]float64
		check.Must(fmt.Sscan(string(check.Must(python.Output())), &want[0], &want[1]))
		tail := stats.FitTail(g)
		check.Near(t, name, [2]float64{check.Defined(tail.Exponent), check.Defined(tail.Start)}, want, 1e-3)
	}
}
