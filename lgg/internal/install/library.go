package install

import (
	"context"
	"debug/buildinfo"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// RootPackage is the import path of package lgg.
const RootPackage = "github.com/lgg-go/lggbench/lgg"

// Promised are the packages that a cell can import offline, and without waiting for them to compile.
var Promised = []string{
	RootPackage, RootPackage + "/nb", RootPackage + "/frame", RootPackage + "/view", RootPackage + "/dp/audit",
	"gonum.org/v1/gonum/stat", "gonum.org/v1/plot/plotter",
}

// WithoutGoMLX is the build tag that leaves out of package lgg all that needs GoMLX. A cell that names none of
// that is built with it, and links in half the time.
const WithoutGoMLX = "lgg_without_gomlx"

// cellFlags are the go command's flags for cells and for all that they import. Linking is most of a cell's time, and
// takes under half as long if no package has debugging symbols. Stack traces still give files and lines.
const cellFlags = "-buildvcs=false -gcflags=all=-dwarf=false '-ldflags=-s -w'"

// Library returns the part that holds the running command, the source that it
// was built from, and the kernelspecs. Only the lgg command may install it.
func Library() Part {
	return Part{
		Name: "library", Title: "the lgg library", Version: lggbench.Digest(), needs: need(Go),
		install: installLibrary,
		intact: func(ctx context.Context, dir sys.Home) bool { // The user may have emptied Go's module cache.
			offline := slices.Concat([]string{"GOPROXY=off"}, ownModule, GoCaches(dir))
			_, err := run(ctx, dir.Source(), offline, "go", append([]string{"list", "-deps"}, Promised...)...)
			return err == nil && exists(dir.Command()) && (dir.Shared() || builtByThisGo(dir.Command()))
		},
	}
}

// builtByThisGo matters because the command reads compiled packages, whose format changes with Go's version.
func builtByThisGo(command string) bool {
	built, err := buildinfo.ReadFile(command)
	return err == nil && built.GoVersion == runtime.Version()
}

func installLibrary(ctx context.Context, dir sys.Home) error {
	files := maps.Collect(lggbench.Files())
	if err := replaceFolder(dir.Source(), files); err != nil {
		return err
	}
	for path, contents := range files {
		if strings.HasPrefix(path, "kernels/") {
			if err := sys.WriteBytes(dir.Join(path), 0o666, contents); err != nil {
				return err
			}
		}
	}
	if err := installStandIns(dir); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := sys.CopyFile(dir.Command(), self); err != nil {
		return err
	}
	if err := os.Chmod(dir.Command(), 0o755); err != nil {
		return err
	}
	if dir.Shared() { // Compiling is then a part of its own, and rm -r should be able to remove the modules.
		return goInLibrary(ctx, dir, "mod", "download", "-modcacherw")
	}
	if err := goInLibrary(ctx, dir, "mod", "download"); err != nil {
		return err
	}
	return compileLibrary(ctx, dir)
}

func compileLibrary(ctx context.Context, dir sys.Home) error {
	if err := goInLibrary(ctx, dir, append([]string{"build"}, Promised...)...); err != nil {
		return err
	}
	return goInLibrary(ctx, dir, "build", "-tags="+WithoutGoMLX, RootPackage)
}

func goInLibrary(ctx context.Context, dir sys.Home, args ...string) error {
	env, err := GoEnvironment(ctx, dir)
	if err != nil {
		return err
	}
	_, err = run(ctx, dir.Source(), append(env, "GOWORK=off"), "go", args...)
	return err
}

// GoEnvironment returns the variables, as "NAME=value", with which the go command builds cells.
func GoEnvironment(ctx context.Context, dir sys.Home) ([]string, error) {
	userFlags, err := run(ctx, os.TempDir(), nil, "go", "env", "GOFLAGS")
	return append(GoCaches(dir), "GOFLAGS="+userFlags+" "+cellFlags), err
}

// replaceFolder makes folder hold exactly these files.
func replaceFolder(folder string, files map[string][]byte) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for path, contents := range files {
		path = filepath.Join(folder, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, contents, 0o666); err != nil {
			return err
		}
	}
	return nil
}
