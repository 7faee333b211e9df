package gocell

import (
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// AddImports imports each package of lgg that the program in a file names and does not import. Unlike goimports, it
// searches no other modules. It also notes the program's declarations for [Session.Complete].
func (s Session) AddImports(file string) error {
	program := parseFile(token.NewFileSet(), file)
	if err := s.write(programFile, []byte(unmarked(program.text))); err != nil {
		return err
	}
	if err := s.write(workspaceFile, []byte(filepath.Dir(file))); err != nil {
		return err
	}
	edits := program.addImports(program.unimported(nil, program.File), s.libraryPackages())
	return os.WriteFile(file, []byte(program.edited(edits)), 0o600)
}

// unimported returns the names that some nodes use as packages, and that no import gives.
func (s source) unimported(all packages, nodes ...ast.Node) []string {
	used := qualifiers(nodes...)
	for _, spec := range s.Imports {
		delete(used, all.nameOf(spec))
	}
	return slices.Sorted(maps.Keys(used))
}

// dropUnusedImports returns the edits that put an import which links nothing in place of each that some nodes do
// not need. One that does not exist is left to be reported.
func (s source) dropUnusedImports(all packages, nodes []ast.Node) (edits []edit) {
	used := qualifiers(nodes...)
	for _, spec := range s.Imports {
		if name := all.nameOf(spec); name != "_" && used[name] == nil && all[importPath(spec)].Name != "" {
			edits = append(edits, edit{spec.Pos(), spec.End(), `_ "unsafe"`})
		}
	}
	return edits
}

// addImports returns the edits that import those of the names that have a path.
func (s source) addImports(names []string, paths map[string]string) (edits []edit) {
	for _, name := range names {
		if path, ok := paths[name]; ok {
			edits = append(edits, s.addImport("", path))
		}
	}
	return edits
}

// addImport returns the edit that imports a package on the line of the package clause. The name may be "".
func (s source) addImport(name, path string) edit {
	return insert(s.Name.End(), "; import "+name+strconv.Quote(path))
}

// nameOf returns the name under which an import is used. For a package that is not known, it goes by the path.
func (all packages) nameOf(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return cmp.Or(all[importPath(spec)].Name, path.Base(importPath(spec)))
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

func (s source) importPaths() (paths []string) {
	for _, spec := range s.Imports {
		paths = append(paths, importPath(spec))
	}
	return paths
}
