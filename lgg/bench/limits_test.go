package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func fates(rows result.Rows) (fates []result.RunStatus) {
	for _, r := range rows.Metric("edges")[1:] {
		fates = append(fates, r.RunStatus)
	}
	return fates
}

func TestOutOfMemoryOutOfTimeAndACrashAreThreeResults(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector multiplies memory")
	}
	r, e := newRunner(t), experiment("hoard", "hang", "crash", "")
	e.Limits = bench.Limits{Seconds: 3, Gigabytes: 0.15}
	outcome := check.Must(r.Run(t.Context(), e))
	check.Equal(t, "fates", fates(outcome.Rows), []result.RunStatus{
		{Status: result.OutOfMemory}, {Status: result.OutOfTime}, {Status: result.Crashed}, {},
	})
	check.Says(t, outcome.Summary("scripted(do=hoard)", "edges").Mean.Reason(), "ran out of memory", "0.15 GB")
	check.Equal(t, "failed, and tried again", []int{outcome.Failed, check.Must(r.Run(t.Context(), e)).Computed},
		[]int{3, 1})
}

func TestAMethodThatDoesNotFitIsMeasuredAtTheLargestSizeThatDoes(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector multiplies memory")
	}
	r, e := newRunner(t), experiment("grow", "hoard")
	e.Sizes, e.Limits = []int{2000}, bench.Limits{Gigabytes: 0.15, Shrink: true}
	// 1000 fails, 500 fits, 750 fails, 625 and 687 fit.
	check.Equal(t, "fates", fates(check.Must(r.Run(t.Context(), e)).Rows), []result.RunStatus{
		{Status: result.OutOfMemory, Reduced: 687}, {Status: result.OutOfMemory},
	})
	e.Costs, e.Methods = true, e.Methods[:1]
	check.Equal(t, "size in a later cell",
		check.Must(r.Run(t.Context(), e)).Summary("scripted(do=grow)", result.OutputNodes).Values, []float64{687})
}

func TestGPUMemoryIsReadFromNvidiaSMIAndLimited(t *testing.T) {
	folder := t.TempDir()
	// It charges 1,000 MiB to each child of this test, of which the worker is one.
	mock := fmt.Sprintf("#!/bin/sh\nfor id in $(cat /proc/%d/task/*/children); do echo \"$id, 1000\"; done\n",
		os.Getpid())
	if _, err := os.Stat(fmt.Sprintf("/proc/self/task/%d/children", os.Getpid())); err != nil {
		t.Skip("this system does not list a process's children")
	}
	check.OK(t, os.WriteFile(filepath.Join(folder, "nvidia-smi"), []byte(mock), 0o777))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	r, e := newRunner(t), experiment("")
	e.Costs, e.Repeats = true, 3
	check.Equal(t, "megabytes", check.Must(r.Run(t.Context(), e)).Summary("scripted", "gpu_megabytes").Values,
		[]float64{1048.576})
	e.Limits.GPUGigabytes = 1
	check.Says(t, check.Must(r.Run(t.Context(), e)).Summary("scripted", "edges").Mean.Reason(), "out of memory",
		"on the GPU")
}
