package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// The clock is synctest's, so the test takes no time.
func TestALongStepIsNeverSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		_, task := progress.Start(progress.With(t.Context(), newDisplay(&log)), "Setting up", 2)
		task.Report(0, "JupyterLab")
		time.Sleep(25 * time.Second)
		task.Report(1, "XLA")
		time.Sleep(13 * time.Second)
		task.End()
		time.Sleep(time.Hour)
		check.Equal(t, "the lines", strings.Split(log.String(), "\n"), []string{
			"Setting up: JupyterLab", "Setting up: JupyterLab (10s so far)", "Setting up: JupyterLab (20s so far)",
			"Setting up: XLA", "Setting up: XLA (10s so far)", "",
		})
	})
}

func TestAStepOfHoursKeepsItsLogShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		_, task := progress.Start(progress.With(t.Context(), newDisplay(&log)), "Training", 1)
		task.Report(0, "")
		time.Sleep(24 * time.Hour)
		task.End()
		check.Equal(t, "under 400 lines", strings.Count(log.String(), "\n") < 400, true)
	})
}
