package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// areas groups the library's top-level folders. Those left out are not in the graph.
var areas = map[string][]string{
	"compilers":   {"go", "debug"},
	"containers":  {"container", "sort", "slices", "maps", "cmp", "iter", "unique", "index"},
	"crypto":      {"crypto", "hash"},
	"formats":     {"encoding", "archive", "compress", "image", "database"},
	"mathematics": {"math"},
	"network":     {"net", "mime"},
	"system": {"os", "io", "bufio", "path", "time", "sync", "context", "runtime", "reflect", "errors", "log",
		"flag", "testing", "expvar"},
	"text": {"strings", "bytes", "strconv", "unicode", "regexp", "text", "html", "fmt"},
}

// A declaration is a function, method or type at the top level of a package.
type declaration struct {
	id, area, doc string
	exported      bool
	syntax        ast.Node
	uses          []*declaration
}

// leastWords is the shortest doc comment that says enough to give a node features.
const leastWords = 20

func (d *declaration) isNode() bool { return d.exported && len(strings.Fields(d.doc)) >= leastWords }

// A library type-checks packages from source, as they are on linux/amd64 without cgo.
type library struct {
	files    *token.FileSet
	packages map[string]*types.Package
	info     types.Info
	found    map[types.Object]*declaration
}

// readLibrary returns the declarations of the public packages in the areas, in order of id.
func readLibrary() ([]*declaration, error) {
	paths, err := publicPackages()
	if err != nil {
		return nil, err
	}
	l := &library{
		files: token.NewFileSet(), packages: map[string]*types.Package{"unsafe": types.Unsafe},
		info:  types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		found: map[types.Object]*declaration{},
	}
	for _, path := range paths {
		if _, err := l.Import(path); err != nil {
			return nil, err
		}
	}
	for _, d := range l.found {
		for node := range ast.Preorder(d.syntax) {
			if name, ok := node.(*ast.Ident); ok {
				object := l.info.Uses[name]
				if function, ok := object.(*types.Func); ok {
					object = function.Origin() // The generic one.
				}
				if used := l.found[object]; used != nil {
					d.uses = append(d.uses, used)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(l.found), func(a, b *declaration) int { return cmp.Compare(a.id, b.id) }), nil
}

func listPackage(path string) (*build.Package, error) {
	c := build.Default
	c.GOOS, c.GOARCH, c.CgoEnabled = "linux", "amd64", false
	return c.ImportDir(filepath.Join(c.GOROOT, "src", path), 0)
}

func publicPackages() ([]string, error) {
	list, err := exec.Command("go", "list", "std").Output()
	if err != nil {
		return nil, fmt.Errorf("go list std: %w", err)
	}
	return slices.DeleteFunc(strings.Fields(string(list)), func(path string) bool {
		return areaOf(path) == "" || path == "runtime/cgo"
	}), nil
}

func areaOf(path string) string {
	top, _, _ := strings.Cut(path, "/")
	for area, folders := range areas {
		if slices.Contains(folders, top) && !strings.Contains(path, "internal") {
			return area
		}
	}
	return ""
}

// Import implements types.Importer.
func (l *library) Import(path string) (*types.Package, error) {
	if strings.HasPrefix(path, "golang.org/") {
		path = "vendor/" + path
	}
	if p := l.packages[path]; p != nil {
		return p, nil
	}
	listing, err := listPackage(path)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range listing.GoFiles {
		file, err := parser.ParseFile(l.files, filepath.Join(listing.Dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if l.packages[path], err = (&types.Config{Importer: l}).Check(path, l.files, files, &l.info); err != nil {
		return nil, err
	}
	for _, file := range files {
		if areaOf(path) != "" {
			l.declareAll(path, file)
		}
	}
	return l.packages[path], nil
}

func (l *library) declareAll(path string, file *ast.File) {
	declare := func(name *ast.Ident, receiver string, doc *ast.CommentGroup, syntax ast.Node) {
		d := &declaration{id: path + "." + receiver + name.Name, area: areaOf(path), doc: doc.Text(), syntax: syntax}
		d.exported = name.IsExported() && (receiver == "" || token.IsExported(receiver))
		l.found[l.info.Defs[name]] = d
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			receiver := ""
			if decl.Recv != nil {
				name, _, _ := strings.Cut(types.ExprString(decl.Recv.List[0].Type), "[")
				receiver = strings.TrimPrefix(name, "*") + "."
			}
			declare(decl.Name, receiver, decl.Doc, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					declare(spec.Name, "", cmp.Or(spec.Doc, decl.Doc), spec)
				}
			}
		}
	}
}
