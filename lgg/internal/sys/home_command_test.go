package sys

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// runFrom pretends that the command is installed in dir, and that none of lgg's variables is set.
func runFrom(t *testing.T, dir Home) {
	t.Helper()
	for _, name := range []string{"LGG_HOME", "LGG_SHARED", "LGG_DATA", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	executable = func() (string, error) { return dir.Join("bin", "lgg"), nil }
	t.Cleanup(func() { executable = os.Executable })
}

func TestAKernelSetsLGGHomeOnlyWhereItMust(t *testing.T) {
	own := Home(t.TempDir())
	runFrom(t, own)
	usual := check.Must(FindHome())
	check.OK(t, cmp.Or(os.MkdirAll(filepath.Dir(string(usual)), 0o777), os.Symlink(string(own), string(usual))))
	check.Equal(t, "the usual folder", check.Must(FindKernelHome()), usual)
	check.Equal(t, "LGG_HOME", os.Getenv("LGG_HOME"), "")

	check.OK(t, os.Remove(string(usual)))
	t.Setenv("LGG_SHARED", t.TempDir())
	check.Equal(t, "another folder", check.Must(FindKernelHome()), own)
	check.Equal(t, "what its cells find", check.Must(FindHome()).Installation(), own)
}

func TestASharedCommandUsesItsInstallationAndTheUsersFolder(t *testing.T) {
	shared := Home(t.TempDir())
	runFrom(t, shared)
	check.OK(t,
		cmp.Or(os.Mkdir(shared.Join("installed"), 0o777), os.WriteFile(shared.Marker(SharedMark), []byte("1"), 0o666)))
	usual := check.Must(FindHome())
	check.OK(t, SettleHome())
	dir := check.Must(FindKernelHome())
	check.Equal(t, "paths", []string{dir.Store(), dir.Command(), os.Getenv("LGG_DATA"), os.Getenv("LGG_HOME")},
		[]string{usual.Join("store"), shared.Join("bin", "lgg"), shared.Join("datasets"), ""})

	t.Setenv("LGG_DATA", "mine")
	check.OK(t, SettleHome())
	check.Equal(t, "the user's own LGG_DATA", os.Getenv("LGG_DATA"), check.Must(filepath.Abs("mine")))
}
