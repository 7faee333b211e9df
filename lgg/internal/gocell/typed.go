package gocell

import (
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"slices"
)

// A typed is a program with the types of as much of it as makes sense.
type typed struct {
	*types.Package
	types.Info
	valid bool
}

// typeCheck reads only the compiled form of the imports, and so takes milliseconds.
func typeCheck(positions *token.FileSet, imported packages, files ...*ast.File) *typed {
	t := &typed{valid: true, Info: types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}}
	config := types.Config{
		Importer: importer.ForCompiler(positions, "gc", imported.open),
		Error:    func(error) { t.valid = false }, // With this, it goes on after an error.
	}
	t.Package, _ = config.Check("main", positions, files, &t.Info)
	return t
}

// members returns the names that may follow an expression and a dot.
func (t *typed) members(x ast.Expr) []string {
	if name, ok := x.(*ast.Ident); ok {
		if imported, ok := t.Uses[name].(*types.PkgName); ok {
			scope := imported.Imported().Scope()
			return slices.DeleteFunc(scope.Names(), func(name string) bool { return !token.IsExported(name) })
		}
	}
	of := t.TypeOf(x)
	if of == nil {
		return nil
	}
	names := t.visibleNames(withPromoted(of))
	for _, receiver := range []types.Type{of, types.NewPointer(of)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if t.sees(method.Obj()) {
				names = append(names, method.Obj().Name())
			}
		}
	}
	return names
}

// fieldsOf returns the fields of a struct, or of the one that a pointer points to.
func fieldsOf(of types.Type) []*types.Var {
	if pointer, ok := of.Underlying().(*types.Pointer); ok {
		of = pointer.Elem()
	}
	structure, ok := of.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	return slices.Collect(structure.Fields())
}

// withPromoted returns the fields of a type, and those of the structs that it embeds.
func withPromoted(of types.Type) []*types.Var {
	fields := fieldsOf(of)
	for i := 0; i < len(fields); i++ {
		if fields[i].Embedded() && slices.Index(fields, fields[i]) == i { // A struct may embed a pointer to itself.
			fields = append(fields, fieldsOf(fields[i].Type())...)
		}
	}
	return fields
}

func (t *typed) visibleNames(fields []*types.Var) (names []string) {
	for _, field := range fields {
		if t.sees(field) {
			names = append(names, field.Name())
		}
	}
	return names
}

func (t *typed) sees(object types.Object) bool { return object.Exported() || object.Pkg() == t.Package }

// inScope returns the names that are declared at a position.
func (t *typed) inScope(position token.Pos) (names []string) {
	for scope := t.Scope().Innermost(position); scope != nil; scope = scope.Parent() {
		names = append(names, scope.Names()...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "main" })
}

// choices returns the names that could stand in place of an identifier, given the nodes around it, outermost first.
// It also reports whether a package's name could.
func (t *typed) choices(name *ast.Ident, around []ast.Node) (names []string, orPackage bool) {
	parent := around[len(around)-1]
	if selector, ok := parent.(*ast.SelectorExpr); ok && selector.Sel == name {
		return t.members(selector.X), false
	}
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == name {
		parent = around[len(around)-2]
	}
	if literal, ok := parent.(*ast.CompositeLit); ok && literal.Type != name && t.TypeOf(literal) != nil {
		if fields := fieldsOf(t.TypeOf(literal)); fields != nil {
			return t.visibleNames(fields), false
		}
	}
	return t.inScope(name.Pos()), true
}

// findName returns the first identifier in a file that matches, and the nodes around it, outermost first.
func findName(file *ast.File, matches func(*ast.Ident) bool) (found *ast.Ident, around []ast.Node) {
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && found == nil && matches(name) {
			found, around = name, slices.Clone(stack)
		}
		return found == nil
	})
	return found, around
}
