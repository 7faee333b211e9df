package gocell

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/install"
)

const nbPackage = install.RootPackage + "/nb"

// checkErrors returns a program in which each statement that drops an error passes it to nb.Check.
// Every line keeps its number. A program that does not compile is returned as it is.
func checkErrors(text string, imported packages) string {
	positions := token.NewFileSet()
	program := parse(positions, "main.go", text)
	calls := program.callStatements()
	if len(calls) == 0 {
		return text
	}
	checked := typeCheck(positions, imported, program.File)
	var edits []edit
	for _, call := range calls {
		if others, fails := resultsBeforeError(checked.TypeOf(call)); fails {
			opening := "func() { " + strings.Repeat("_, ", others) + "err := "
			edits = append(edits, insert(call.Pos(), opening), insert(call.End(), "; lggNotebook.Check(err) }()"))
		}
	}
	if !checked.valid || len(edits) == 0 {
		return text
	}
	return program.edited(append(edits, program.addImport("lggNotebook", nbPackage)))
}

// callStatements returns the calls whose results are dropped. It leaves out those that
// nearly every cell makes, and whose errors nobody checks, so that most cells need no type checking.
func (s source) callStatements() (calls []*ast.CallExpr) {
	for node := range ast.Preorder(s.File) {
		statement, ok := node.(*ast.ExprStmt)
		if !ok {
			continue
		}
		if call, ok := statement.X.(*ast.CallExpr); ok && !callsPackage(call, "nb", "fmt", "flag") {
			calls = append(calls, call)
		}
	}
	return calls
}

func callsPackage(call *ast.CallExpr, names ...string) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	return ok && slices.Contains(names, types.ExprString(selector.X))
}

// resultsBeforeError reports whether the last of a call's results is an error, and counts the others.
func resultsBeforeError(results types.Type) (others int, fails bool) {
	if tuple, ok := results.(*types.Tuple); ok && tuple.Len() > 0 {
		others = tuple.Len() - 1
		results = tuple.At(others).Type()
	}
	return others, results == types.Universe.Lookup("error").Type()
}
