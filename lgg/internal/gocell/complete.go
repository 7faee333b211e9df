package gocell

import (
	"context"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lgg-go/lggbench/lgg/internal/install"
)

func inName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Complete returns the start of a name with which some code ends, which may be "", and the names that it could
// become, in order. The code is a cell up to the cursor. Case is ignored.
func (s Session) Complete(ctx context.Context, code string) (start string, names []string) {
	start = code[len(strings.TrimRightFunc(code, inName)):]
	if start == "" {
		code += "_"
	}
	d := s.readDraft(ctx, code)
	if d.name == nil {
		return start, nil
	}
	names, orPackage := d.choices(d.name, d.around)
	if orPackage {
		names = slices.AppendSeq(names, maps.Keys(d.importable))
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start))
	})
	slices.Sort(names)
	return start, slices.Compact(names)
}

// A draft is a cell that breaks off after a name, among the declarations of earlier cells.
type draft struct {
	*typed
	positions  *token.FileSet
	files      []source
	imported   packages
	importable map[string]string // Paths, by the names that a cell would use.

	name   *ast.Ident // Nil if the cell ends in no name, as in a string or a comment.
	around []ast.Node
}

func (s Session) readDraft(ctx context.Context, code string) (d draft) {
	d.positions = token.NewFileSet()
	text := asSource(code)
	cell := parse(d.positions, cellFile, closed(text))
	d.name, d.around = findName(cell.File, func(name *ast.Ident) bool { return cell.offset(name.End()) == len(text) })
	if d.name == nil {
		return draft{}
	}
	d.files = []source{cell} // Of two declarations of a name, the first counts.
	if program := s.read(programFile); program != "" {
		d.files = append(d.files, parse(d.positions, programFile, program))
	}
	if err := d.resolveImports(ctx, s); err != nil {
		return draft{}
	}
	var files []*ast.File
	for _, file := range d.files {
		files = append(files, file.File)
	}
	d.typed = typeCheck(d.positions, d.imported, files...)
	return d
}

// resolveImports gives each file the imports that any file states, and those that goimports would add.
func (d *draft) resolveImports(ctx context.Context, s Session) (err error) {
	paths := slices.Clone(install.Promised)
	var stated []*ast.ImportSpec
	var declared []string
	var nodes []ast.Node
	for _, file := range slices.Backward(d.files) {
		paths = append(paths, file.importPaths()...)
		stated = append(stated, file.Imports...)
		declared = append(declared, file.declaredNames()...)
		nodes = append(nodes, file.File)
	}
	used := qualifiers(nodes...)
	used[d.name.Name] = nil // It may be a package on which help is wanted.
	library := s.libraryPackages()
	for name := range used {
		if path := library[name]; path != "" {
			paths = append(paths, path)
		}
	}
	if d.imported, err = s.compiled(ctx, "", paths...); err != nil {
		return err
	}
	d.importable = d.imported.byName()
	maps.Copy(d.importable, library)
	for _, spec := range stated {
		d.importable[d.imported.nameOf(spec)] = importPath(spec)
	}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for name := range used {
		if path := d.importable[name]; path != "" && !slices.Contains(declared, name) {
			spec := &ast.ImportSpec{Name: ast.NewIdent(name), Path: &ast.BasicLit{Value: strconv.Quote(path)}}
			imports.Specs = append(imports.Specs, spec)
		}
	}
	for _, file := range d.files {
		file.Decls = append([]ast.Decl{imports}, slices.DeleteFunc(file.Decls, isImport)...)
	}
	return nil
}

func isImport(decl ast.Decl) bool {
	group, ok := decl.(*ast.GenDecl)
	return ok && group.Tok == token.IMPORT
}
