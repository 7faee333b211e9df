package gocell

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A compiledPackage is what go list says of a package.
type compiledPackage struct {
	ImportPath, Name, Dir string
	Export                string // The file in Go's cache that holds it.
	Module                *module
}

type module struct {
	Dir, Version string
	Replace      *module
}

// packages maps import paths to packages. It holds all that those import, too.
type packages map[string]compiledPackage

// compiled returns the packages with those paths, and any others that the session has met. One that does not exist or
// does not compile has no Export. go list takes longer than compiling a cell, so its answers are kept while they hold.
func (s Session) compiled(ctx context.Context, tags string, paths ...string) (packages, error) {
	file := s.path(s.packagesName(tags))
	known := readPackages(file)
	missing := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return known[path].Export != "" })
	if len(missing) == 0 {
		return known, nil
	}
	arguments := []string{"list", "-e", "-export", "-deps", "-json=ImportPath,Name,Dir,Export,Module", "-tags=" + tags}
	listing, err := s.goCommand(ctx, slices.Concat(arguments, []string{"--"}, missing)...).Output()
	if err != nil {
		return nil, fmt.Errorf("listing the packages that a cell imports: %w", err)
	}
	lasting := true
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p compiledPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		lasting = lasting && !s.mayBeEdited(p.Module)
		p.Module = nil
		known[p.ImportPath] = p
	}
	if !lasting {
		return known, nil
	}
	text, _ := json.Marshal(known) // Strings always marshal.
	return known, sys.WriteUnsynced(file, text)
}

// packagesName names the file of the packages that were compiled under the present settings.
func (s Session) packagesName(tags string) string {
	hash := sha256.New()
	fmt.Fprintln(hash, tags, s.workspace(), os.Getenv("GOFLAGS"), os.Getenv("CGO_ENABLED"))
	if installed, err := os.Stat(s.Library); err == nil { // Another lgg may replace it.
		fmt.Fprintln(hash, installed.ModTime())
	}
	for _, name := range []string{"go.mod", "go.work"} {
		text, _ := os.ReadFile(filepath.Join(s.workspace(), name)) // It may not exist.
		hash.Write(text)
	}
	return fmt.Sprintf("packages-%x.json", hash.Sum(nil)[:8])
}

// readPackages returns none if the file is missing, or if Go has since dropped one of them from its cache.
func readPackages(file string) packages {
	known := packages{}
	text, _ := os.ReadFile(file)
	if json.Unmarshal(text, &known) != nil {
		return packages{}
	}
	for _, p := range known {
		if _, err := os.Stat(p.Export); err != nil && p.Export != "" {
			return packages{}
		}
	}
	return known
}

// mayBeEdited reports whether a module is a folder of the user's. The standard library has no module.
func (s Session) mayBeEdited(m *module) bool {
	if m != nil && m.Replace != nil {
		m = m.Replace
	}
	return m != nil && m.Version == "" && !sys.SameFile(m.Dir, s.Library)
}

func (s Session) goCommand(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.Go, arguments...)
	cmd.Dir = s.workspace()
	return cmd
}

// open returns a package's compiled form, which holds the types of all that it exports.
func (all packages) open(path string) (io.ReadCloser, error) { return os.Open(all[path].Export) }

// importConfig returns the file that tells the compiler and the linker where the packages are.
func (all packages) importConfig() []byte {
	var config []byte
	for path, p := range all {
		if p.Export != "" {
			config = fmt.Appendf(config, "packagefile %s=%s\n", path, p.Export)
		}
	}
	return config
}

// byName returns the path of each package that a cell may import. Of two with one name, the shorter path wins.
func (all packages) byName() map[string]string {
	paths := map[string]string{}
	for path, p := range all {
		other, taken := paths[p.Name]
		hidden := strings.Contains(path, "internal") || strings.HasPrefix(path, "vendor/")
		if !hidden && (!taken || len(path) < len(other) || len(path) == len(other) && path < other) {
			paths[p.Name] = path
		}
	}
	return paths
}
