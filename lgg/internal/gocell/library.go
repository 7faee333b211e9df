package gocell

import (
	"go/ast"
	"go/build"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/install"
)

// libraryPackages returns the import paths of lgg's public packages, by name.
func (s Session) libraryPackages() map[string]string {
	paths := map[string]string{"lgg": install.RootPackage}
	_ = fs.WalkDir(os.DirFS(filepath.Join(s.Library, "lgg")), ".", func(folder string, e fs.DirEntry, err error) error {
		if err != nil || !e.IsDir() || folder == "." {
			return err
		}
		if slices.Contains([]string{"internal", "cmd", "testdata"}, e.Name()) {
			return fs.SkipDir
		}
		paths[e.Name()] = path.Join(install.RootPackage, folder)
		return nil
	})
	return paths
}

// tagsFor returns the build tags for some declarations of a program: [install.WithoutGoMLX], unless they name
// something in package lgg that this leaves out.
func (s Session) tagsFor(program source, nodes []ast.Node) string {
	used := qualifiers(nodes...)
	for _, spec := range program.Imports {
		names := used[packages{}.nameOf(spec)]
		if importPath(spec) != install.RootPackage || names == nil {
			continue
		}
		present := s.namesWithoutGoMLX()
		if slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(present, name) }) {
			return ""
		}
	}
	return install.WithoutGoMLX
}

func (s Session) namesWithoutGoMLX() (names []string) {
	context := build.Default
	context.BuildTags = []string{install.WithoutGoMLX}
	folder := filepath.Join(s.Library, "lgg")
	files, _ := fs.Glob(os.DirFS(folder), "*.go")
	for _, file := range files {
		if matches, _ := context.MatchFile(folder, file); matches && !strings.HasSuffix(file, "_test.go") {
			names = append(names, parseFile(token.NewFileSet(), filepath.Join(folder, file)).declaredNames()...)
		}
	}
	return names
}
