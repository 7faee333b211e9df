package gocell

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// unknownName matches the compiler's complaints about a name, and gives their line and column.
var unknownName = regexp.MustCompile(`(?m)main\.go:(\d+:\d+): .*(undefined|unknown field).*$`)

// withHints adds to each complaint about an unknown name the nearest known one, or why an earlier cell's may be gone.
func (s Session) withHints(ctx context.Context, complaints, text string) string {
	positions := token.NewFileSet()
	program := parse(positions, "main.go", text)
	imported, err := s.compiled(ctx, "", program.importPaths()...)
	if err != nil {
		return complaints
	}
	checked := typeCheck(positions, imported, program.File)
	remembered := parseFile(token.NewFileSet(), s.path(programFile)).declaredNames()
	return unknownName.ReplaceAllStringFunc(complaints, func(complaint string) string {
		place := unknownName.FindStringSubmatch(complaint)[1]
		name, around := findName(program.File, func(name *ast.Ident) bool {
			at := positions.Position(name.Pos())
			return fmt.Sprintf("%d:%d", at.Line, at.Column) == place
		})
		if name == nil {
			return complaint
		}
		if local := s.earlierLocal(name, around); local != "" {
			return fmt.Sprintf("%s; %s := lasts for one cell, so write var %[2]s = above the %%%%", complaint, local)
		}
		choices, orPackage := checked.choices(name, around)
		if orPackage {
			choices = slices.Concat(choices, remembered, slices.Sorted(maps.Keys(s.libraryPackages())))
		}
		return complaint + prose.Suggestion(name.Name, choices)
	})
}

// earlierLocal returns the name, or the one before its dot, if that is unknown here and an earlier cell set it with :=.
func (s Session) earlierLocal(name *ast.Ident, around []ast.Node) string {
	if selector, ok := around[len(around)-1].(*ast.SelectorExpr); ok {
		name, _ = selector.X.(*ast.Ident) // One such as report is taken for a package.
	}
	if name == nil || name.Obj != nil {
		return ""
	}
	if !regexp.MustCompile(`(?m)^(\w+, )*` + name.Name + `(, \w+)* :=`).MatchString(s.read(historyFile)) {
		return ""
	}
	return name.Name
}
