package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

var extendAPI = flag.Bool("extend-api", false, "add what is new to "+apiFile)

const apiFile = "testdata/api.txt"

// A line of the list is added on purpose. One that the manual or a notebook shows may change only with a step in the changelog.
func TestTheAPIIsTheListedOne(t *testing.T) {
	promised := strings.FieldsFunc(string(check.Must(os.ReadFile(apiFile))), func(r rune) bool { return r == '\n' })
	present := slices.Concat(libraryAPI(t), commandAPI(rootCommand()))
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("this is listed, and is gone or changed: %s", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(promised, line) && !*extendAPI {
			t.Errorf("this is new; if it is to be exported, run this test with -extend-api: %s", line)
		}
	}
	if *extendAPI {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, present...))))
		check.OK(t, os.WriteFile(apiFile, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	}
}

func commandAPI(cmd *cobra.Command) []string {
	lines := []string{"$ " + cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("$ %s --%s %s %s", cmd.CommandPath(), f.Name, f.Shorthand, f.Value.Type())), " "))
	})
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			lines = append(lines, commandAPI(sub)...)
		}
	}
	return lines
}

// libraryAPI has a line for each exported declaration and field of the packages that users can import.
func libraryAPI(t *testing.T) (lines []string) {
	t.Helper()
	const root = "../../.."
	check.OK(t, fs.WalkDir(os.DirFS(root), "lgg", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"internal", "cmd", "testdata"}, entry.Name()) {
			return fs.SkipDir
		} else if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file := check.Must(parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, 0))
		for _, declaration := range file.Decls {
			for _, line := range declared(declaration) {
				lines = append(lines, filepath.Dir(path)+": "+line)
			}
		}
		return nil
	}))
	return lines
}

func declared(node ast.Node) (lines []string) {
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			lines = append(lines, declared(spec)...)
		}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			if name.IsExported() {
				lines = append(lines, name.Name)
			}
		}
	case *ast.FuncDecl:
		name := node.Name.Name
		if node.Recv != nil {
			name = types.ExprString(node.Recv.List[0].Type) + "." + name
		}
		if node.Name.IsExported() && ast.IsExported(strings.TrimPrefix(name, "*")) {
			lines = append(lines, name+strings.TrimPrefix(withoutNames(node.Type), "func"))
		}
	case *ast.TypeSpec:
		if node.Name.IsExported() {
			return declaredType(node.Name.Name, node.Type)
		}
	}
	return lines
}

// declaredType gives a struct a line for each field, since it may gain more. An interface may not.
func declaredType(name string, definition ast.Expr) []string {
	structure, ok := definition.(*ast.StructType)
	if !ok {
		return []string{name + " " + withoutNames(definition)}
	}
	lines := []string{name + " struct"}
	for _, field := range structure.Fields.List {
		rest := withoutNames(field.Type)
		if field.Tag != nil {
			rest += " " + field.Tag.Value
		}
		if field.Names == nil {
			lines = append(lines, name+" embeds "+rest)
		}
		for _, own := range field.Names {
			if own.IsExported() {
				lines = append(lines, name+"."+own.Name+" "+rest)
			}
		}
	}
	return lines
}

// withoutNames prints a type without the names of parameters and results, which are free to change.
func withoutNames(expr ast.Expr) string {
	ast.Inspect(expr, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			function.Params, function.Results = unnamed(function.Params), unnamed(function.Results)
		}
		return true
	})
	return types.ExprString(expr)
}

func unnamed(fields *ast.FieldList) *ast.FieldList {
	bare := new(ast.FieldList)
	if fields == nil {
		return bare
	}
	for _, field := range fields.List {
		bare.List = append(bare.List, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
	}
	return bare
}
