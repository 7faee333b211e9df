package gocell

import (
	"context"
	"encoding/json"
	"go/ast"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Build stands in for "go build -o binary flags…" in gonb's module. It builds only the declarations that the
// running cell needs, checks the errors that statements drop, and adds hints to the compiler's complaints.
func (s Session) Build(ctx context.Context, binary string, flags ...string) (complaints string, err error) {
	file := filepath.Join(s.workspace(), "main.go")
	whole := parse(token.NewFileSet(), file, unmarked(parseFile(token.NewFileSet(), file).text))
	plain := append([]string{"build", "-o", binary}, flags...)
	if !s.standsAlone(whole) {
		if err := os.WriteFile(file, []byte(whole.text), 0o600); err != nil {
			return "", err
		}
		output, err := s.goCommand(ctx, plain...).CombinedOutput()
		return string(output), err
	}
	trimmed, imported, err := s.trim(ctx, whole)
	if err != nil {
		return "", err
	}
	checked := s.path("main.go")
	if err := os.WriteFile(checked, []byte("//line "+file+":1:1\n"+checkErrors(trimmed, imported)), 0o600); err != nil {
		return "", err
	}
	if len(flags) == 0 && s.compileAndLink(ctx, checked, binary, imported) == nil {
		return "", nil
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": map[string]string{file: checked}}) // Strings always marshal.
	if err := s.write("overlay.json", overlay); err != nil {
		return "", err
	}
	output, err := s.goCommand(ctx, append(plain, "-overlay="+s.path("overlay.json"))...).CombinedOutput()
	if err != nil {
		return s.withHints(ctx, string(output), trimmed), err
	}
	return string(output), nil
}

// trim returns a program without what the running cell does not need, and the packages from which to build it.
// Every line keeps its number.
func (s Session) trim(ctx context.Context, whole source) (string, packages, error) {
	cell := parse(token.NewFileSet(), cellFile, closed(asSource(s.read(cellFile))))
	needed, rest := whole.divide(cell.declaredNames())
	imported, err := s.compiled(ctx, s.tagsFor(whole, needed), append(whole.importPaths(), nbPackage)...)
	if err != nil {
		return "", nil, err
	}
	// goimports passes over a package in which a name is misspelt, and the compiler would then blame the package.
	edits := whole.addImports(whole.unimported(imported, needed...), imported.byName())
	edits = append(edits, whole.dropUnusedImports(imported, needed)...)
	for _, node := range rest {
		edits = append(edits, whole.blank(node))
	}
	return whole.edited(edits), imported, nil
}

// standsAlone reports whether all uses of a program's declarations and imports can be seen in its text. They cannot if
// a cell has written more Go files beside it, or if it imports C, or a package without a name.
func (s Session) standsAlone(program source) bool {
	files, _ := fs.Glob(os.DirFS(s.workspace()), "*.go")
	isOpaque := func(spec *ast.ImportSpec) bool { return packages{}.nameOf(spec) == "." || importPath(spec) == "C" }
	return len(files) == 1 && !slices.ContainsFunc(program.Imports, isOpaque)
}

// compileAndLink does what go build would, without first reading the source of every package to see if it has changed.
func (s Session) compileAndLink(ctx context.Context, file, binary string, imported packages) error {
	config, archive := s.path("importcfg"), s.path("main.a")
	if err := os.WriteFile(config, imported.importConfig(), 0o600); err != nil {
		return err
	}
	for _, step := range [][]string{
		{"compile", "-importcfg", config, "-o", archive, "-p", "main", "-complete", "-dwarf=false", "-pack", file},
		{"link", "-importcfg", config, "-o", binary, "-s", "-w", archive},
	} {
		if err := exec.CommandContext(ctx, filepath.Join(s.Tools, step[0]), step[1:]...).Run(); err != nil {
			return err
		}
	}
	return nil
}
