package gocell

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// A declaration is the least part of a program that can be left out.
type declaration struct {
	ast.Node
	names []string // Those that it declares. A method has its type's name, and so stays or goes with that.
}

func (s source) declarations() (all []declaration) {
	for _, decl := range s.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			all = append(all, declaration{decl, []string{ownerOf(decl)}})
		case *ast.GenDecl:
			if decl.Tok == token.CONST { // Each constant of a group depends on those before it.
				all = append(all, declaration{decl, namesOf(decl.Specs...)})
			} else if decl.Tok != token.IMPORT {
				all = append(all, declarationsOf(decl)...)
			}
		}
	}
	return all
}

func declarationsOf(decl *ast.GenDecl) (all []declaration) {
	if !decl.Lparen.IsValid() {
		return []declaration{{decl, namesOf(decl.Specs...)}}
	}
	for _, spec := range decl.Specs {
		all = append(all, declaration{spec, namesOf(spec)})
	}
	return all
}

func namesOf(specs ...ast.Spec) (names []string) {
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// ownerOf returns the name of a function, or of a method's type.
func ownerOf(function *ast.FuncDecl) string {
	if function.Recv.NumFields() > 0 {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return function.Name.Name
}

// declaredNames returns the names at the top level of a source, without the blank one.
func (s source) declaredNames() (names []string) {
	for _, d := range s.declarations() {
		names = append(names, d.names...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isName(name) })
}

func isName(name string) bool { return name != "_" && !strings.HasPrefix(name, namelessPrefix) }

// divide parts a program's declarations into those that a cell needs and the rest. It needs main, its own
// declarations, what is there only for its effect (init, and a var with no name but _), and all that those name.
func (s source) divide(own []string) (needed, rest []ast.Node) {
	wanted := map[string]bool{"main": true, "init": true}
	for _, name := range own {
		wanted[name] = true
	}
	isWanted := func(d declaration) bool {
		return !slices.ContainsFunc(d.names, isName) ||
			slices.ContainsFunc(d.names, func(name string) bool { return isName(name) && wanted[name] })
	}
	left := s.declarations()
	for i := slices.IndexFunc(left, isWanted); i >= 0; i = slices.IndexFunc(left, isWanted) {
		needed = append(needed, left[i].Node)
		s.markUses(left[i].Node, wanted)
		left = slices.Delete(left, i, i+1)
	}
	for _, d := range left {
		rest = append(rest, d.Node)
	}
	return needed, rest
}

// markUses marks each name in a node that may mean something at the top level.
func (s source) markUses(root ast.Node, used map[string]bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			s.markUses(node.X, used)
			return false
		case *ast.Ident:
			if node.Obj == nil || node.Obj == s.Scope.Lookup(node.Name) { //nolint:staticcheck // See parse.
				used[node.Name] = true
			}
		}
		return true
	})
}
