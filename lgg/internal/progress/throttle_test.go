package progress_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

type recorder []string

func (r *recorder) Update(s progress.State) {
	*r = append(*r, fmt.Sprint(s.Task, " ", s.Done, " ", s.Ended))
}
func (r *recorder) Notice(message string) { *r = append(*r, message) }

func TestOnlyALongOutermostTaskIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown recorder
		ctx := progress.With(t.Context(), progress.Throttle(&shown, time.Second))
		_, brief := progress.Start(ctx, "brief", 1)
		brief.Report(0, "")
		brief.End()

		ctx, long := progress.Start(ctx, "long", 9)
		long.Report(1, "")
		long.Report(2, "")
		_, inner := progress.Start(ctx, "inner", 1)
		inner.Report(0, "")
		time.Sleep(2 * time.Second)
		progress.Notice(ctx, "notice")
		long.End()
		check.Equal(t, "shown", shown, recorder{"long 2 false", "notice", "long 2 true"})
	})
}
