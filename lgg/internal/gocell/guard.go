package gocell

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
)

// gonb reads a cell by its lines, and remembers declarations by their names. The functions here
// reword what it would misread, so that a cell means what Go says. Every line keeps its number.

var (
	// cellCommand matches a cell that is not Go at all, such as one of %%bash or %%writefile.
	cellCommand = regexp.MustCompile(`\A\s*(//gonb:)?%%\w`)
	// takenLine matches a line that gonb does not pass on to the compiler.
	takenLine = regexp.MustCompile(`\A(//gonb:|[%!]|package)`)
	// emptyCommand matches a line that would crash gonb.
	emptyCommand = regexp.MustCompile(`\A[%!][ \t]+\n?\z`)
)

// guardLines keeps the lines of raw strings, and those that only begin like a package clause, from being taken.
// It also drops each %% after the first, which would crash gonb, so that the statements simply go on.
func guardLines(code string) string {
	var guarded, goCode strings.Builder
	hasMain := false
	for line := range strings.Lines(code) {
		isMain, isGo := mainLine.MatchString(line), true
		switch {
		case !takenLine.MatchString(line):
		case endsInRawString(goCode.String()):
			line = "`+`" + line
		case strings.HasPrefix(line, "package") && !strings.HasPrefix(line, "package "):
			line = " " + line
		case isMain && hasMain, emptyCommand.MatchString(line):
			line = "\n"
		default:
			hasMain, isGo = hasMain || isMain, false
		}
		guarded.WriteString(line)
		if isGo {
			goCode.WriteString(line)
		}
	}
	return guarded.String()
}

// endsInRawString takes whole lines.
func endsInRawString(code string) (inside bool) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		inside = inside || kind == token.STRING && text[0] == '`' && strings.HasSuffix(text, "\n")
	}
	return inside
}

// namelessPrefix opens the name that a var gets if it has none but _.
const namelessPrefix = "_nameless"

// methodMark stands between a method's name and its generic type's, until the program is built. It is a letter.
const methodMark = "ǀ"

var markedMethod = regexp.MustCompile(methodMark + `[\pL\pN_]+`)

// unmarked gives methods their own names back.
func unmarked(program string) string { return markedMethod.ReplaceAllLiteralString(program, "") }

// guardNames gives a name of its own to each declaration that gonb would repeat or overwrite: a var _, which it keeps
// anew each time that it reads one; a cell's second init; and a method of a generic type, whose type it cannot tell.
func guardNames(code string) string {
	const clause = "package main\n"
	spaces := func(line string) string { return strings.Repeat(" ", len(line)) }
	declarations := code
	if at := mainLine.FindStringIndex(code); at != nil {
		declarations = code[:at[0]]
	}
	declarations = clause + commandLine.ReplaceAllStringFunc(declarations, spaces)
	file, err := parser.ParseFile(token.NewFileSet(), cellFile, declarations, parser.SkipObjectResolution)
	if err != nil {
		return code // gonb will name the mistake.
	}
	cell := source{file, clause + code}
	var edits []edit
	inits := 0
	for _, d := range cell.declarations() {
		function, isFunction := d.Node.(*ast.FuncDecl)
		switch {
		case !isFunction:
			edits = append(edits, cell.nameBlankVar(d)...)
		case function.Recv == nil && function.Name.Name == "init":
			inits++
			if inits > 1 {
				edits = append(edits, insert(function.Name.End(), fmt.Sprintf("_%02d", inits)))
			}
		case function.Recv.NumFields() > 0 && isInstance(function.Recv.List[0].Type):
			edits = append(edits, insert(function.Name.End(), methodMark+ownerOf(function)))
		}
	}
	return strings.TrimPrefix(cell.edited(edits), clause)
}

// nameBlankVar names a var after its text, so that running its cell again replaces it.
func (s source) nameBlankVar(d declaration) []edit {
	node := d.Node
	if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.VAR && len(group.Specs) == 1 {
		node = group.Specs[0]
	}
	spec, isVar := node.(*ast.ValueSpec)
	if !isVar || slices.ContainsFunc(d.names, func(name string) bool { return name != "_" }) {
		return nil
	}
	text := s.text[s.offset(spec.Pos()):s.offset(spec.End())]
	name := fmt.Sprintf("%s%08x", namelessPrefix, crc32.ChecksumIEEE([]byte(text)))
	return []edit{{spec.Names[0].Pos(), spec.Names[0].End(), name}}
}

func isInstance(receiver ast.Expr) bool {
	switch receiver.(type) {
	case *ast.IndexExpr, *ast.IndexListExpr:
		return true
	}
	return false
}
