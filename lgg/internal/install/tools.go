package install

import (
	"context"
	"os"
	"path"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// The kernel and its helper. They are pinned here, not in go.mod, where they
// would raise the versions of the library's own dependencies.
var (
	Gonb      = toolPart("the gonb kernel", "github.com/janpfeifer/gonb", "", "v0.11.3")
	Goimports = toolPart("goimports", "golang.org/x/tools", "/cmd/goimports", "v0.53.0")
)

// ownModule keeps the user's workspace and vendoring out of our builds.
var ownModule = []string{"GOWORK=off", "GOFLAGS=-mod=mod -buildvcs=false"}

// toolPart builds a command in a scratch module: go install asks for a module's
// list of versions, which some proxies do not serve.
func toolPart(title, module, pkg, version string) Part {
	name := path.Base(module + pkg)
	return Part{
		Name: name, Title: title, Version: version, needs: need(Go),
		install: func(ctx context.Context, dir sys.Home) error {
			scratch := dir.Join("scratch")
			defer os.RemoveAll(scratch)
			goMod := "module scratch\ngo 1.26.0\nrequire " + module + " " + version + "\n"
			if err := replaceFolder(scratch, map[string][]byte{"go.mod": []byte(goMod)}); err != nil {
				return err
			}
			if _, err := run(ctx, scratch, ownModule, "go", "build", "-ldflags=-s -w", "-o", name,
				module+pkg); err != nil {
				return err
			}
			if err := os.MkdirAll(dir.Join("bin"), 0o777); err != nil {
				return err
			}
			return os.Rename(dir.Join("scratch", name), dir.Program(name))
		},
		intact: func(_ context.Context, dir sys.Home) bool { return exists(dir.Program(name)) },
	}
}
