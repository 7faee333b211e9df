//go:build integration

package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// newUser returns the variables of a user who has an empty home and no network.
func newUser(t *testing.T) (folder string, env []string) {
	t.Helper()
	folder = t.TempDir()
	return folder, []string{
		"HOME=" + folder, "GOPROXY=off", "PIP_NO_INDEX=1",
		"LGG_HOME=", "LGG_DATA=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "GOPATH=", "GOMODCACHE=", "GOCACHE=",
	}
}

// inventory describes all that is in a folder, and adds up its bytes.
func inventory(t *testing.T, folder string) (lines []string, bytes int64) {
	t.Helper()
	check.OK(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			info := check.Must(entry.Info())
			lines, bytes = append(lines, fmt.Sprint(path, info.Size(), info.ModTime())), bytes+info.Size()
		}
		return err
	}))
	return lines, bytes
}

// shareInstallation runs lgg setup --shared, with the usual installation's tools and downloads, to save time.
func shareInstallation(t *testing.T) sys.Home {
	t.Helper()
	command := build(t, checkout)
	mustRunIn(t, ".", nil, command, "setup")
	usual, shared := check.Must(sys.FindHome()), sys.Home(filepath.Join(t.TempDir(), "our class"))
	check.OK(t, cmp.Or(os.MkdirAll(shared.Join("bin"), 0o777), os.Mkdir(shared.Join("installed"), 0o777)))
	for _, name := range []string{"jupyter", "xla-cpu", "bin/gonb", "bin/goimports"} {
		check.OK(t, cmp.Or(os.Symlink(usual.Join(name), shared.Join(name)),
			os.Symlink(usual.Marker(filepath.Base(name)), shared.Marker(filepath.Base(name)))))
	}
	modules := strings.TrimSpace(mustRunIn(t, ".", nil, "go", "env", "GOMODCACHE"))
	mustRunIn(t, ".", []string{"GOPROXY=file://" + modules + "/cache/download"}, command, "setup", "--shared",
		string(shared))
	return shared
}

const lesson = `import (
	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/nb"
	"github.com/lgg-go/lggbench/lgg/result"
	_ "gonum.org/v1/gonum/unit" // The installation has not compiled it, so the user's own cache must.
)
%%
g := nb.Must(lgg.Load(nb.Ctx, "gostd"))
nb.Must(lgg.Train(nb.Ctx, g, gnn.GCN{}, lgg.Training(gnn.Options{Epochs: 3})))
fmt.Println("trained on", nb.Must(gnn.Backend(nb.Ctx)))
e := lgg.Experiment{Aspects: []result.Aspect{result.Scalability}}.On(g, gen.SBM{})
nb.Show(nb.Must(lgg.Bench(nb.Ctx, e)))
ledger := nb.Must(dp.OpenLedger(nb.Ctx, "class", dp.Guarantee{Unit: dp.Edge, Epsilon: 1}))
nb.Must(lgg.Release(nb.Ctx, g, dp.Triangles(), 0.75, lgg.ChargedTo(ledger), lgg.Named(nb.Param("name", ""))))`

func TestIntegrationTwoUsersShareOneInstallation(t *testing.T) {
	shared, folder := shareInstallation(t), writeNotebook(t, lesson)
	// These users could write there. Go makes this empty file where it can, and otherwise does without.
	check.OK(t, os.WriteFile(shared.Join("modules", "cache", "lock"), nil, 0o666))
	before, _ := inventory(t, string(shared))
	var user string
	var env []string
	for _, name := range []string{"ann", "bob"} { // One ledger could not pay for both.
		user, env = newUser(t)
		output := mustRunIn(t, folder, env, shared.Command(), "run", "test.ipynb", "--param", "name="+name)
		executed := string(check.Must(os.ReadFile(filepath.Join(user, ".cache", "lgg", "output", "test.ipynb"))))
		check.Says(t, executed, "trained on xla:cpu")
		check.Equal(t, "something is missing",
			strings.Contains(output, "administrator") || strings.Contains(executed, "is not installed"), false)
		check.Says(t, mustRunIn(t, folder, env, shared.Command(), "ledger", "class"), name, "0.75")
		check.Says(t, mustRunIn(t, folder, env, shared.Command(), "store"), "sbm")
		for _, private := range []string{".config/lgg/ledgers", ".cache/lgg/output", ".cache/lgg/compiled"} {
			check.Equal(t, "the mode of "+private, check.Must(os.Stat(filepath.Join(user, private))).Mode().Perm(),
				0o700)
		}
		if _, bytes := inventory(t, user); bytes > 100e6 { // The compiled library alone takes 380 MB.
			t.Errorf("%s needs %d bytes, so the library was fetched or compiled again", name, bytes)
		}
	}
	after, _ := inventory(t, string(shared))
	check.Equal(t, "the installation", after, before)

	check.OK(t, os.Remove(shared.Program("gonb")))
	output, err := runIn(t, folder, env, shared.Command(), "run", "test.ipynb")
	check.Fails(t, err, "exit status 1")
	check.Says(t, output, "lacks the gonb kernel", "lgg setup --shared")
}
