package install

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// fakePart installs one file, after calling during.
func fakePart(during func(context.Context) error) Part {
	return Part{
		Name: "fake", Title: "the fake", Version: "1", needs: func(context.Context) error { return nil },
		install: func(ctx context.Context, dir sys.Home) error {
			return cmp.Or(os.WriteFile(dir.Join("file"), nil, 0o666), during(ctx))
		},
		intact: func(_ context.Context, dir sys.Home) bool { return exists(dir.Join("file")) },
	}
}

func TestAPartIsInstalledOnceHoweverManyAsk(t *testing.T) {
	dir, installs := sys.Home(t.TempDir()), new(atomic.Int32)
	part := fakePart(func(context.Context) error {
		installs.Add(1)
		time.Sleep(50 * time.Millisecond)
		return nil
	})
	var group errgroup.Group
	for range 3 {
		group.Go(func() error { return Ensure(t.Context(), dir, part) })
	}
	check.OK(t, cmp.Or(group.Wait(), Ensure(t.Context(), dir, part)))
	check.Equal(t, "installs", installs.Load(), 1)

	check.OK(t, cmp.Or(os.Remove(dir.Join("file")), Ensure(t.Context(), dir, part)))
	part.Version = "2"
	check.OK(t, Ensure(t.Context(), dir, part))
	check.Equal(t, "installs after a deletion and an upgrade", installs.Load(), 3)
}

func TestAnInterruptedUpgradeLeavesNeitherVersionPresent(t *testing.T) {
	dir, old := sys.Home(t.TempDir()), fakePart(func(context.Context) error { return nil })
	check.OK(t, Ensure(t.Context(), dir, old))
	ctx, cancel := context.WithCancel(t.Context())
	upgrade := fakePart(func(ctx context.Context) error { cancel(); return ctx.Err() })
	upgrade.Version = "2"
	check.Fails(t, Ensure(ctx, dir, upgrade), "canceled")
	check.Equal(t, "present", []bool{old.Present(t.Context(), dir), upgrade.Present(t.Context(), dir)},
		[]bool{false, false})
}

func TestAFailedProgramLeavesALog(t *testing.T) {
	dir := sys.Home(t.TempDir())
	err := Ensure(t.Context(), dir, fakePart(func(ctx context.Context) error {
		return check.Err(run(ctx, "", nil, "sh", "-c", "echo detail; echo cause >&2; exit 1"))
	}))
	check.Fails(t, err, "installing the fake: sh: cause", "setup.log")
	check.Says(t, string(check.Must(os.ReadFile(dir.Join("setup.log")))), "detail")
}

func TestAMissingPrerequisiteSaysWhatToInstall(t *testing.T) {
	t.Setenv("CGO_ENABLED", "0")
	check.Fails(t, check.Err(CCompiler(t.Context())), "install a C compiler")

	python := filepath.Join(t.TempDir(), "python")
	t.Setenv("LGG_PYTHON", python)
	for script, phrase := range map[string]string{
		"exit 127": "install Python 3.10", "echo 3.8": "install Python 3.10",
		`case "$2" in *venv*) exit 1; esac; echo 3.12`: "python3-venv",
	} {
		check.OK(t, os.WriteFile(python, []byte("#!/bin/sh\n"+script), 0o777))
		check.Fails(t, Ensure(t.Context(), sys.Home(t.TempDir()), Jupyter), phrase)
	}
	path := t.TempDir()
	t.Setenv("PATH", path)
	check.Fails(t, Ensure(t.Context(), sys.Home(t.TempDir()), Gonb), "install Go 1.26")
	check.OK(t, os.WriteFile(filepath.Join(path, "go"), []byte("#!/bin/sh\necho go1.26.0"), 0o777))
	check.Fails(t, check.Err(Go(t.Context())), "install Go "+leastGo)
	check.Says(t, string(check.Must(os.ReadFile("../../../go.mod"))), "\ngo "+leastGo+"\n")
}

func TestSetUpRefusesAFolderThatItWouldHarmOrCannotUse(t *testing.T) {
	dir, part := sys.Home(t.TempDir()), fakePart(func(context.Context) error { return nil })
	check.OK(t, os.Mkdir(dir.Source(), 0o777))
	check.Fails(t, Ensure(t.Context(), dir, part), dir.Source()+" is not lgg's", "LGG_HOME")
	check.Fails(t, Ensure(t.Context(), sys.Home(dir.Join("a,b")), part), "comma", "LGG_HOME")
	check.Equal(t, "entries", len(check.Must(os.ReadDir(string(dir)))), 1)
}
