package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// A libraryIndex holds what a page may name.
type libraryIndex struct {
	names    []string            // The exported ones, as "pkg.Name" and "pkg.Type.Member".
	embedded map[string][]string // For "pkg.Type", the types whose members it has too.
	source   string              // All the Go, internal packages included.
}

var library = sync.OnceValue(func() *libraryIndex {
	index := &libraryIndex{embedded: map[string][]string{}}
	var source strings.Builder
	for name, text := range lggbench.Files() {
		if path.Ext(name) != ".go" {
			continue
		}
		source.Write(text)
		file := check.Must(parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution))
		if pkg := file.Name.Name; pkg != "main" && !strings.Contains(name, "/internal/") {
			ast.Inspect(file, func(node ast.Node) bool { return index.visit(pkg, node) })
		}
	}
	index.source = source.String()
	return index
})

// visit records a declaration, and reports whether node may hold others at the top level.
func (x *libraryIndex) visit(pkg string, node ast.Node) bool {
	switch node := node.(type) {
	case *ast.File, *ast.GenDecl:
		return true
	case *ast.FuncDecl:
		if node.Recv != nil {
			pkg = qualifiedType(pkg, node.Recv.List[0].Type)
		}
		x.add(pkg, node.Name)
	case *ast.ValueSpec:
		x.add(pkg, node.Names...)
	case *ast.TypeSpec:
		x.add(pkg, node.Name)
		fields := []*ast.Field{{Type: node.Type}}
		switch t := node.Type.(type) {
		case *ast.StructType:
			fields = t.Fields.List
		case *ast.InterfaceType:
			fields = t.Methods.List
		}
		owner := pkg + "." + node.Name.Name
		for _, field := range fields {
			x.add(owner, field.Names...)
			if field.Names == nil {
				x.embedded[owner] = append(x.embedded[owner], qualifiedType(pkg, field.Type))
			}
		}
	}
	return false
}

func (x *libraryIndex) add(owner string, names ...*ast.Ident) {
	for _, name := range names {
		if name.IsExported() {
			x.names = append(x.names, owner+"."+name.Name)
		}
	}
}

// qualifiedType returns "pkg.Type", or "" for a type that has no name.
func qualifiedType(pkg string, t ast.Expr) string {
	switch t := t.(type) {
	case *ast.Ident:
		return pkg + "." + t.Name
	case *ast.SelectorExpr:
		return t.X.(*ast.Ident).Name + "." + t.Sel.Name
	case *ast.StarExpr:
		return qualifiedType(pkg, t.X)
	case *ast.IndexExpr:
		return qualifiedType(pkg, t.X)
	}
	return ""
}

// has reports whether a name such as "lgg.Experiment.Sizes" is exported. Its first parts may be left out.
func (x *libraryIndex) has(name string) bool {
	ends := func(whole, end string) bool { return strings.HasSuffix("."+whole, "."+end) }
	if slices.ContainsFunc(x.names, func(whole string) bool { return ends(whole, name) }) {
		return true
	}
	member := path.Ext(name)
	for owner, inner := range x.embedded {
		if member != "" && ends(owner, strings.TrimSuffix(name, member)) &&
			slices.ContainsFunc(inner, func(t string) bool {
				return x.has(t + member)
			}) {
			return true
		}
	}
	return false
}

// spells reports whether the source holds a key, whole or as two strings such as "link_" and "auc".
func (x *libraryIndex) spells(key string) bool {
	last := strings.LastIndex(key, "_") + 1
	return strings.Contains(x.source, key) ||
		strings.Contains(x.source, strconv.Quote(key[:last])) && strings.Contains(x.source, strconv.Quote(key[last:]))
}
