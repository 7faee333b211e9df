package main

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

var extendAPI = flag.Bool("extend-api", false, "add what is new to "+apiFile)

const apiFile = "testdata/api.txt"

// The list holds the commands, the flags, the keys of JSON and TOML, and the Go names that the manual or a notebook
// shows. A line of it may change only with a step in the changelog. Other exported names change freely.
func TestTheAPIIsTheListedOne(t *testing.T) {
	promised := strings.Split(strings.TrimSpace(string(check.Must(os.ReadFile(apiFile)))), "\n")
	declarations := libraryAPI(t)
	present := slices.Concat(commandAPI(rootCommand()), printedKeys(t))
	shown := slices.Concat(present, shownLines(declarations))
	for _, d := range declarations {
		present = append(present, d.line())
		present = append(present, d.keys...)
		shown = append(shown, d.keys...)
	}
	for _, line := range promised {
		if !slices.Contains(present, line) {
			t.Errorf("this is listed, and is gone or changed: %s", line)
		}
	}
	for _, line := range shown {
		if !slices.Contains(promised, line) && !*extendAPI {
			t.Errorf("this is newly shown; to promise it, run this test with -extend-api: %s", line)
		}
	}
	if *extendAPI {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, shown...))))
		check.OK(t, os.WriteFile(apiFile, []byte(strings.Join(all, "\n")+"\n"), 0o666))
	}
}

// shownLines returns the lines of the declarations that a page shows: those that it names with their package or in
// inline code, the types that those mention, and of any such type the members that it names and the embedded fields.
func shownLines(declarations []declaration) (lines []string) {
	words := shownWords()
	reached := map[string]bool{}
	for len(declarations) > 0 {
		var waiting []declaration
		for _, d := range declarations {
			top := d.pkg() + "." + cmp.Or(d.owner, d.name)
			isShown := reached[top] && (d.name == "" || words[d.name])
			if d.owner == "" {
				isShown = reached[top] || words[top] || words["`"+d.name] && !words["."+d.name]
			}
			if !isShown {
				waiting = append(waiting, d)
				continue
			}
			lines = append(lines, d.line())
			reached[top] = true
			for _, name := range qualifiedName.FindAllString(methodName.ReplaceAllString(d.rest, ""), -1) {
				reached[name] = true
				reached[d.pkg()+"."+name] = true
			}
		}
		if len(waiting) == len(declarations) {
			break
		}
		declarations = waiting
	}
	return lines
}

var (
	qualifiedName = regexp.MustCompile(`(\b[a-z]+\.)?\b[A-Z]\w*`)
	methodName    = regexp.MustCompile(`\w+\(`)
)

// shownWords holds each exported name in the pages' code. A qualified one is there as "pkg.Name", ".Name" and "Name",
// and one that opens a span of inline code also as "`Name".
func shownWords() map[string]bool {
	words := map[string]bool{}
	for _, page := range append(manual(), pagesAt("notebooks/*.ipynb", "notebooks/solutions/*.ipynb")...) {
		code := page.spans()
		for _, span := range code {
			words["`"+regexp.MustCompile(`^\w*`).FindString(span.text)] = true
		}
		for _, block := range page.blocks {
			code = append(code, block.excerpt)
		}
		for _, piece := range code {
			for _, name := range qualifiedName.FindAllString(piece.text, -1) {
				words[name] = true
				words[filepath.Ext(name)] = true
				words[name[strings.Index(name, ".")+1:]] = true
			}
		}
	}
	return words
}

// printedKeys has a line for each key of the objects that commands put together for --json.
func printedKeys(t *testing.T) (lines []string) {
	t.Helper()
	for _, name := range check.Must(filepath.Glob("*.go")) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		ast.Inspect(check.Must(parser.ParseFile(token.NewFileSet(), name, nil, 0)), func(node ast.Node) bool {
			if literal, ok := node.(*ast.CompositeLit); ok && types.ExprString(literal.Type) == "object" {
				for _, element := range literal.Elts {
					if key, ok := element.(*ast.KeyValueExpr).Key.(*ast.BasicLit); ok {
						lines = append(lines, "$ lgg --json "+key.Value)
					}
				}
			}
			return true
		})
	}
	return lines
}

func commandAPI(cmd *cobra.Command) []string {
	lines := []string{"$ " + cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines,
			strings.Join(strings.Fields(fmt.Sprintf("$ %s --%s %s %s", cmd.CommandPath(), f.Name, f.Shorthand,
				f.Value.Type())), " "))
	})
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			lines = append(lines, commandAPI(sub)...)
		}
	}
	return lines
}

// A declaration is an exported name of a package that users can import, or a member of its type.
type declaration struct {
	folder      string
	owner, name string   // The owner is empty at the top level, and the name for an embedded field.
	rest        string   // Its signature or type.
	keys        []string // The lines for a field's keys in JSON and TOML.
}

func (d declaration) pkg() string { return filepath.Base(d.folder) }

func (d declaration) line() string {
	return strings.TrimSpace(d.folder + ": " + strings.Trim(d.owner+"."+d.name, ".") + " " + d.rest)
}

func libraryAPI(t *testing.T) (declarations []declaration) {
	t.Helper()
	check.OK(t, fs.WalkDir(os.DirFS(checkout), "lgg", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"internal", "cmd", "testdata"}, entry.Name()) {
			return fs.SkipDir
		} else if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file := check.Must(parser.ParseFile(token.NewFileSet(), filepath.Join(checkout, path), nil, 0))
		for _, node := range file.Decls {
			declarations = append(declarations, declared(filepath.Dir(path), node)...)
		}
		return nil
	}))
	return declarations
}

func declared(folder string, node ast.Node) (declarations []declaration) {
	switch node := node.(type) {
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			declarations = append(declarations, declared(folder, spec)...)
		}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			if name.IsExported() {
				declarations = append(declarations, declaration{folder: folder, name: name.Name})
			}
		}
	case *ast.FuncDecl:
		d := declaration{folder: folder, name: node.Name.Name, rest: withoutNames(node.Type)}
		if node.Recv != nil {
			d.owner = strings.TrimPrefix(qualifiedType("", node.Recv.List[0].Type), ".")
		}
		if node.Name.IsExported() {
			declarations = append(declarations, d)
		}
	case *ast.TypeSpec:
		if node.Name.IsExported() {
			return declaredType(folder, node.Name.Name, node.Type)
		}
	}
	return declarations
}

// declaredType gives a struct a declaration for each field, since it may gain more. An interface may not.
func declaredType(folder, name string, definition ast.Expr) []declaration {
	structure, ok := definition.(*ast.StructType)
	if !ok {
		return []declaration{{folder: folder, name: name, rest: withoutNames(definition)}}
	}
	declarations := []declaration{{folder: folder, name: name, rest: "struct"}}
	for _, field := range structure.Fields.List {
		d := declaration{folder: folder, owner: name, rest: withoutNames(field.Type)}
		if field.Tag != nil {
			for _, key := range fileKey.FindAllStringSubmatch(field.Tag.Value, -1) {
				d.keys = append(d.keys, fmt.Sprintf("%s: %s has the %s key %s", folder, name, key[1], key[2]))
			}
		}
		if field.Names == nil && qualifiedName.MatchString(d.rest) {
			declarations = append(declarations, declaration{folder: folder, owner: name, rest: "embeds " + d.rest})
		}
		for _, own := range field.Names {
			if own.IsExported() {
				d.name = own.Name
				declarations = append(declarations, d)
			}
		}
	}
	return declarations
}

var fileKey = regexp.MustCompile(`(json|toml):"(\w+)`)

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
