package install

import (
	"context"
	"os"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

func TestASharedInstallationIsCheckedAndNeverChanged(t *testing.T) {
	shared, user, installs := sys.Home(t.TempDir()), sys.Home(t.TempDir()), 0
	part := fakePart(func(context.Context) error { installs++; return nil })
	part.intact = func(context.Context, sys.Home) bool { return exists(shared.Join("file")) }
	remedy := "ask the administrator to run lgg setup --shared " + string(shared)
	t.Setenv("LGG_SHARED", string(shared))
	check.Fails(t, Ensure(t.Context(), user, part), "no shared installation")

	check.OK(t, Ensure(t.Context(), shared, sharedMark))
	check.Fails(t, Ensure(t.Context(), user, part), "lacks the fake", remedy)

	check.OK(t, Ensure(t.Context(), shared, part))
	var notices check.Notices
	check.OK(t, Ensure(progress.With(t.Context(), &notices), user, part))
	check.Says(t, notices.String(), "was not compiled by go1.", remedy)

	newer := part
	newer.Version = "2"
	check.Fails(t, Ensure(t.Context(), user, newer), "another version of the fake", "use "+shared.Join("bin", "lgg"),
		remedy)
	check.OK(t, os.Remove(shared.Join("file")))
	check.Fails(t, Ensure(t.Context(), user, part), "lacks the fake", remedy)
	check.Equal(t, "installs", installs, 1)
}

func TestOneUsersInstallationIsNotMadeShared(t *testing.T) {
	dir := sys.Home(t.TempDir())
	check.OK(t, Ensure(t.Context(), dir, fakePart(func(context.Context) error { return nil })))
	check.OK(t, os.Mkdir(dir.Source(), 0o777))
	check.Fails(t, Ensure(t.Context(), dir, sharedMark), "one user's installation")
	check.Equal(t, "shared", dir.Shared(), false)
}
