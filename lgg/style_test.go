package lgg_test

import (
	"go/ast"
	"go/parser"
	"go/types"
	"regexp"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// These rules are beyond the linters.
func TestTheCodeTakesOneStepALineAndStopsAtAnError(t *testing.T) {
	for _, f := range sourceFiles(t) {
		ast.Inspect(f.File, func(node ast.Node) bool {
			if fault := styleFault(node); fault != "" {
				t.Errorf("%v: %s", f.positions.Position(node.Pos()), fault)
			}
			return true
		})
	}
}

func TestTheStyleRulesFindWhatTheyShould(t *testing.T) {
	for code, want := range map[string]bool{
		"if err := f(); err != nil {}":        false,
		"if n, ok := m[k]; ok && n > 0 {}":    false,
		"if s.Store = store; err != nil {}":   true,
		"if n++; n == 3 {}":                   true,
		"if f(); ok {}":                       true,
		"return cmp.Or(name, fallback)":       false,
		"return cmp.Or(err, file.Close())":    true,
		"err := cmp.Or(remove(), create())":   true,
		"return cmp.Or(a.check(), b.check())": true,
	} {
		found := false
		ast.Inspect(check.Must(parser.ParseExpr("func() {"+code+"}")), func(node ast.Node) bool {
			found = found || styleFault(node) != ""
			return true
		})
		check.Equal(t, code, found, want)
	}
}

var errorLike = regexp.MustCompile(`^(err|\w*Err|([\w.]+\.)?(Err|Close|[cC]heck\w*)\(.*)$`)

func styleFault(node ast.Node) string {
	const goesOn = "cmp.Or evaluates every argument; stop at the first error, or use errors.Join"
	isError := func(e ast.Expr) bool { return errorLike.MatchString(types.ExprString(e)) }
	switch node := node.(type) {
	case *ast.IfStmt:
		if node.Init != nil && !testsWhatItAssigns(node) {
			return "this if opens with a step that its condition does not test; give that a line of its own"
		}
	case *ast.AssignStmt:
		if isError(node.Lhs[0]) && argumentsOfOr(node.Rhs[0]) != nil {
			return goesOn
		}
	case *ast.CallExpr:
		if slices.ContainsFunc(argumentsOfOr(node), isError) {
			return goesOn
		}
	}
	return ""
}

func argumentsOfOr(e ast.Expr) []ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "cmp.Or" {
		return call.Args
	}
	return nil
}

func testsWhatItAssigns(statement *ast.IfStmt) (tests bool) {
	assignment, ok := statement.Init.(*ast.AssignStmt)
	if !ok {
		return false
	}
	ast.Inspect(statement.Cond, func(node ast.Node) bool {
		if tested, ok := node.(ast.Expr); ok {
			isTested := func(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(tested) }
			tests = tests || slices.ContainsFunc(assignment.Lhs, isTested)
		}
		return true
	})
	return tests
}
