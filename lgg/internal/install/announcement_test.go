package install

import (
	"context"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

func TestSetUpSaysWhatItWillDoBeforeItStarts(t *testing.T) {
	dir, notices := sys.Home(t.TempDir()), &check.Notices{}
	ctx := progress.With(t.Context(), notices)
	want := "Installing the fake. This takes up to a minute, and is done once, in " + string(dir) + "."
	part := fakePart(func(context.Context) error {
		check.Equal(t, "the notices at the start", notices.String(), want)
		return nil
	})
	for range 2 {
		check.OK(t, Ensure(ctx, dir, part))
	}
	check.Equal(t, "the notices after a run with nothing to install", notices.String(), want)
	check.Says(t, announcement(dir, []Part{Gonb, Goimports, Library(), CPUPlugin, Jupyter}),
		"the gonb kernel, goimports, the lgg library, XLA's CPU plugin and JupyterLab.", "about 4 minutes")
}
