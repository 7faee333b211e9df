package gocell

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
)

// A source is a Go file, parsed as far as it can be.
type source struct {
	*ast.File
	text string
}

// parse also resolves names within the file, which tells a variable from a package without reading any package.
func parse(positions *token.FileSet, name, text string) source {
	file, _ := parser.ParseFile(positions, name, text, parser.ParseComments|parser.AllErrors)
	return source{file, text}
}

// parseFile takes a file that cannot be read for an empty one.
func parseFile(positions *token.FileSet, path string) source {
	text, _ := os.ReadFile(path)
	return parse(positions, path, string(text))
}

func (s source) offset(position token.Pos) int { return int(position - s.FileStart) }

// An edit replaces a stretch of a source.
type edit struct {
	from, to token.Pos
	text     string
}

func insert(at token.Pos, text string) edit { return edit{at, at, text} }

// blank returns the edit that removes a node, and leaves the later lines their numbers.
func (s source) blank(node ast.Node) edit {
	from := node.Pos()
	if function, ok := node.(*ast.FuncDecl); ok && function.Doc != nil { // It may hold a directive.
		from = function.Doc.Pos()
	}
	lines := strings.Count(s.text[s.offset(from):s.offset(node.End())], "\n")
	return edit{from, node.End(), strings.Repeat("\n", lines)}
}

// edited returns the text after edits that do not overlap.
func (s source) edited(edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(s.text[done:s.offset(e.from)])
		text.WriteString(e.text)
		done = s.offset(e.to)
	}
	return text.String() + s.text[done:]
}

// qualifiers returns each name that stands before a dot and is not declared in the node's file, with the names that
// follow it. Those are packages, or slips.
func qualifiers(nodes ...ast.Node) map[string][]string {
	selected := map[string][]string{}
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
					selected[name.Name] = append(selected[name.Name], selector.Sel.Name)
				}
			}
		}
	}
	return selected
}
