package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

const noNotebooks = `// Package notebooks is empty in an export.
package notebooks

import "embed"

const Tour = ""

var Files embed.FS
`

func (f Folder) notebooksStub() string { return f.join("source", "notebooks", "embed.go") }

// IsExport reports whether [Folder.WriteSource] has written to the folder.
func (f Folder) IsExport() bool {
	stub, _ := os.ReadFile(f.notebooksStub())
	return string(stub) == noNotebooks
}

// WriteSource writes, under source, a module that builds this version of lgg.
func (f Folder) WriteSource() error {
	source := f.join("source")
	if _, err := os.Stat(source); err == nil && !f.IsExport() {
		return fmt.Errorf("%s is not an earlier export's, and is in the way", source)
	}
	if err := os.RemoveAll(f.join("source", "lgg")); err != nil { // A file of another version would join the build.
		return err
	}
	if err := sys.WriteBytes(f.notebooksStub(), 0o666, []byte(noNotebooks)); err != nil {
		return err
	}
	for path, contents := range lggbench.Files() {
		if err := sys.WriteBytes(filepath.Join(source, path), 0o666, contents); err != nil {
			return err
		}
	}
	return nil
}

// CopyCommands copies the files of each [Command] to a folder under methods, and
// returns the generators with those set to run there. Commands that shared a folder still do.
func (f Folder) CopyCommands(generators []gen.Generator) ([]gen.Generator, error) {
	generators = slices.Clone(generators)
	var dirs []string
	for i, generator := range generators {
		c, external := generator.(Command)
		if !external {
			continue
		}
		if !slices.Contains(dirs, c.Dir) {
			dirs = append(dirs, c.Dir)
		}
		copied := c
		copied.Dir = f.join("methods", fmt.Sprint(1+slices.Index(dirs, c.Dir)))
		if err := os.MkdirAll(copied.Dir, 0o777); err != nil {
			return nil, err
		}
		for _, name := range c.inputs() {
			if !filepath.IsLocal(name) {
				return nil, fmt.Errorf("an export can hold only files inside a command's folder, and %s of %s is not",
					name, c.Method)
			}
			if err := sys.CopyFile(copied.path(name), c.path(name)); err != nil {
				return nil, err
			}
		}
		generators[i] = copied
	}
	return generators, nil
}
