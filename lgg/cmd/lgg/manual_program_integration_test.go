//go:build integration

package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// compileBlocks returns one program that holds all the Go blocks of some pages, and runs the one
// whose place is its argument. The variables that they may take for granted are in testdata/manual/main.go.
func compileBlocks(t *testing.T, pages ...manualPage) (program string, err error) {
	t.Helper()
	folder := t.TempDir()
	sources := []string{string(check.Must(os.ReadFile("testdata/manual/main.go")))}
	for _, page := range pages {
		for _, block := range page.blocks {
			if block.language == "go" && block.excuse == "" {
				source, err := goSource(block)
				if err != nil {
					return "", err
				}
				sources = append(sources, source)
			}
		}
	}
	program = filepath.Join(folder, "blocks")
	arguments := []string{"build", "-gcflags=-e", "-ldflags=-w", "-o", program}
	for i, source := range sources {
		name := filepath.Join(folder, fmt.Sprint(i, ".go"))
		check.OK(t, os.WriteFile(name, []byte(source), 0o666))
		arguments = append(arguments, name)
	}
	if output, err := runIn(t, checkout, nil, "go", arguments...); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
}

// goSource turns a block into a file. One with a type or a function is declarations, which later
// blocks can use. Any other is statements or a notebook's cell, and stops at the first err that is not nil.
func goSource(block fencedBlock) (string, error) {
	text := fmt.Sprintf("//line /%s:1\n%s", block.where(), strings.ReplaceAll(block.text, "%%\n", "\n"))
	declares := regexp.MustCompile(`(?m)^(type|func) `).MatchString(block.text)
	if !declares {
		text = fmt.Sprintf("func init() { blocks[%q] = func() (err error) { {\n%s}; return nil } }\n", block.where(),
			text)
	}
	const clause = "package main\n"
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", clause+text, 0)
	if err != nil {
		return "", err
	}
	if !declares {
		assignment := file.Decls[0].(*ast.FuncDecl).Body.List[0].(*ast.AssignStmt)
		for _, statement := range slices.Backward(assignment.Rhs[0].(*ast.FuncLit).Body.List[0].(*ast.BlockStmt).List) {
			end := positions.Position(statement.End()).Offset - len(clause)
			text = text[:end] + afterStatement(statement) + text[end:]
		}
	}
	return clause + importsFor(file) + text, nil
}

// afterStatement returns code that uses the variables which a statement sets, and returns its error.
func afterStatement(statement ast.Stmt) (code string) {
	if assignment, ok := statement.(*ast.AssignStmt); ok {
		for _, target := range assignment.Lhs {
			if name, ok := target.(*ast.Ident); ok && name.Name != "_" {
				code += "; _ = " + name.Name
			}
		}
	}
	return code + "; if err != nil { return err }"
}

// importsFor imports each package that a file names.
func importsFor(file *ast.File) string {
	known := maps.Clone(library().imports)
	for _, standard := range []string{"cmp", "context", "errors", "fmt", "math", "math/big", "slices"} {
		known[filepath.Base(standard)] = standard
	}
	used := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && known[name.Name] != "" {
				used[fmt.Sprintf("import %q\n", known[name.Name])] = true
			}
		}
		return true
	})
	return strings.Join(slices.Sorted(maps.Keys(used)), "")
}
