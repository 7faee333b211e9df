package install

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// promised are the packages that a cell can import offline, and without waiting for them to compile.
var promised = []string{"./lgg", "./lgg/nb", "./lgg/dp/audit", "gonum.org/v1/gonum/stat", "gonum.org/v1/plot/plotter"}

// Library returns the part that holds the running command, the source that it
// was built from, and the kernelspecs. Only the lgg command may install it.
func Library() Part {
	return Part{
		Name: "library", Title: "the lgg library", Version: lggbench.Digest(), needs: need(Go),
		install: installLibrary,
		intact: func(ctx context.Context, dir sys.Home) bool { // The user may have emptied Go's module cache.
			offline := slices.Concat([]string{"GOPROXY=off"}, ownModule, GoCaches(dir))
			_, err := run(ctx, dir.Source(), offline, "go", append([]string{"list", "-deps"}, promised...)...)
			return err == nil && exists(dir.Command())
		},
	}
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
	if err := sys.WriteBytes(filepath.Join(RefusingTools(dir), "goimports"), 0o777, []byte(refusal)); err != nil {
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
	return goInLibrary(ctx, dir, append([]string{"build", "-buildvcs=false"}, promised...)...)
}

func goInLibrary(ctx context.Context, dir sys.Home, args ...string) error {
	_, err := run(ctx, dir.Source(), append(GoCaches(dir), "GOWORK=off"), "go", args...)
	return err
}

// RefusingTools returns a folder that, first on a kernel's PATH, makes every
// cell fail with the text of $LGG_REFUSAL. gonb runs goimports on each cell and
// shows its complaint, whereas a kernel that exits can tell a notebook nothing.
func RefusingTools(dir sys.Home) string { return dir.Program("refusing") }

const refusal = "#!/bin/sh\nprintf '%s\\n' \"$LGG_REFUSAL\" >&2\nexit 1\n"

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
