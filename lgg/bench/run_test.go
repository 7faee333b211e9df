package bench_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// TestMain is also the child process.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "worker" {
		os.Exit(m.Run())
	}
	reply := check.Must(bench.Serve(context.Background(), os.Args[2], func(_ string, options ...string) (gen.Generator, error) {
		return settings.With(scripted{}, options)
	}))
	check.Must(os.Stdout.Write(reply))
}

// scripted is the block model, after doing as it is told.
type scripted struct {
	Do string `json:"do"`
}

func (scripted) Name() string { return "scripted" }

func (s scripted) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	switch s.Do {
	case "fail":
		return nil, errors.New("as told")
	case "crash":
		panic("as told")
	case "hoard":
		runtime.KeepAlive(bytes.Repeat([]byte{1}, 200e6))
	}
	return gen.SBM{}.Fit(ctx, g, src)
}

// edgeCount is a measure that calls a function first.
type edgeCount struct{ before func() }

func (edgeCount) Name() string             { return "edges" }
func (edgeCount) Metrics() []result.Metric { return []result.Metric{{Key: "edges"}} }

func (m edgeCount) Score(_ context.Context, _, standIn *graph.Graph, _ random.Source) ([]result.Value, error) {
	if m.before != nil {
		m.before()
	}
	return []result.Value{result.Count(standIn.NumEdges())}, nil
}

func newRunner(t *testing.T) bench.Runner {
	t.Helper()
	return bench.Runner{Store: bench.Store{Dir: t.TempDir()}, Source: "one", Worker: []string{check.Must(os.Executable()), "worker"}}
}

func experiment(scripts ...string) bench.Experiment {
	e := bench.Experiment{
		Graphs: []*graph.Graph{testgraph.Planted(90, 1)}, Seeds: []uint64{1},
		Measures: []bench.Measure{{Measure: edgeCount{}, Catalogued: true}},
	}
	for _, script := range scripts {
		e.Methods = append(e.Methods, bench.Method{Generator: scripted{script}, Catalogued: true})
	}
	return e
}

func TestOnlyWhatChangedIsComputedAgain(t *testing.T) {
	r := newRunner(t)
	first := check.Must(r.Run(t.Context(), experiment("")))
	again := check.Must(r.Run(t.Context(), experiment("")))
	check.Equal(t, "cells", []int{first.Cells, first.Computed, again.Computed}, []int{2, 2, 0})
	check.Equal(t, "rows", fmt.Sprint(again.Rows), fmt.Sprint(first.Rows))
	for name, c := range map[string]struct {
		change   func(*bench.Runner, *bench.Experiment)
		computed int
	}{
		"name":    {func(_ *bench.Runner, e *bench.Experiment) { e.Graphs[0] = e.Graphs[0].WithName("other") }, 0},
		"size":    {func(_ *bench.Runner, e *bench.Experiment) { e.Nodes = 50 }, 1},
		"option":  {func(_ *bench.Runner, e *bench.Experiment) { e.Methods[0].Generator = scripted{"nothing"} }, 1},
		"owner":   {func(_ *bench.Runner, e *bench.Experiment) { e.Methods[0].Catalogued = false }, 1},
		"seed":    {func(_ *bench.Runner, e *bench.Experiment) { e.Seeds = []uint64{1, 2} }, 2},
		"data":    {func(_ *bench.Runner, e *bench.Experiment) { e.Graphs[0] = testgraph.Planted(90, 2) }, 2},
		"backend": {func(_ *bench.Runner, e *bench.Experiment) { e.Backend = "other" }, 2},
		"code":    {func(r *bench.Runner, _ *bench.Experiment) { r.Source = "two" }, 2},
	} {
		r, e := r, experiment("")
		c.change(&r, &e)
		check.Equal(t, "cells computed for another "+name, check.Must(r.Run(t.Context(), e)).Computed, c.computed)
	}
}

func TestADamagedRecordIsComputedAgain(t *testing.T) {
	r := newRunner(t)
	want := check.Must(r.Run(t.Context(), experiment("")))
	paths := check.Must(filepath.Glob(filepath.Join(r.Store.Dir, "*", "*.json")))
	check.OK(t, os.Truncate(paths[0], 100))
	check.OK(t, os.WriteFile(paths[1], bytes.Replace(check.Must(os.ReadFile(paths[1])), []byte(`"number": `), []byte(`"number": 9`), 1), 0o600))
	got := check.Must(r.Run(t.Context(), experiment("")))
	check.Equal(t, "outcome", fmt.Sprint(got), fmt.Sprint(want))
}

func TestAnInterruptedRunGoesOnWhereItStopped(t *testing.T) {
	r, e := newRunner(t), experiment("a", "b", "c")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	e.Measures[0].Measure = edgeCount{func() {
		if calls++; calls == 3 {
			cancel()
		}
	}}
	check.Fails(t, check.Err(r.Run(ctx, e)), "canceled")
	check.Equal(t, "cells left of 4", check.Must(r.Run(t.Context(), e)).Computed, 2)
}

func TestAChildMakesTheSameGraphAndMeasuresItsOwnMemory(t *testing.T) {
	r, e := newRunner(t), experiment("hoard", "")
	e.Costs = true
	apart := check.Must(r.Run(t.Context(), e))
	hoarded, _ := apart.Summary("scripted(do=hoard)", "added_megabytes").Mean.Float()
	plain, measured := apart.Summary("scripted", "added_megabytes").Mean.Float()
	if !measured || hoarded < 190 || plain > 50 {
		t.Errorf("%.0f MB for holding 200, and %.0f MB for nothing", hoarded, plain)
	}
	e.Methods = []bench.Method{{Generator: scripted{}}}
	here := check.Must(r.Run(t.Context(), e))
	check.Equal(t, "edges", here.Summary("scripted", "edges").Values, apart.Summary("scripted", "edges").Values)
	check.Says(t, here.Summary("scripted", "peak_megabytes").Mean.Reason(), "not in the catalogue")
}

func TestAFailureIsAResultAndACrashIsTriedAgain(t *testing.T) {
	r, e := newRunner(t), experiment("fail", "crash", "")
	var heard check.Notices
	outcome := check.Must(r.Run(progress.With(t.Context(), &heard), e))
	check.Says(t, outcome.Summary("scripted(do=fail)", "edges").Mean.Reason(), "the generator failed", "as told")
	check.Says(t, outcome.Summary("scripted(do=crash)", "edges").Mean.Reason(), "crashed", "panic: as told")
	check.Says(t, heard.String(), "scripted(do=fail) on planted, seed 1 failed")
	check.Equal(t, "values of the method after them", len(outcome.Summary("scripted", "edges").Values), 1)
	check.Equal(t, "cells computed again", check.Must(r.Run(t.Context(), e)).Computed, 1)
}

func TestAMalformedExperimentIsRefused(t *testing.T) {
	check.Fails(t, check.Err(newRunner(t).Run(t.Context(), experiment("a", "a"))), `generator "scripted(do=a)" twice`)
	check.Fails(t, check.Err(newRunner(t).Run(t.Context(), bench.Experiment{})), "needs a graph")
}
