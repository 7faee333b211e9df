package gocell

import (
	"context"
	"go/ast"
	"go/doc/comment"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Help returns, as Markdown, the declaration and the doc comment of the name at a cursor, or else of the function
// whose arguments the cursor is among or follows. It returns "" if there is neither.
func (s Session) Help(ctx context.Context, before, after string) string {
	code := before + after[:len(after)-len(strings.TrimLeftFunc(after, inName))]
	ends := []int{len(code)}
	for _, bracket := range slices.Backward(openBrackets(strings.TrimSuffix(code, ")"))) {
		ends = append(ends, bracket.offset)
	}
	for _, end := range ends {
		if d := s.readDraft(ctx, code[:end]); d.name != nil && d.ObjectOf(d.name) != nil {
			return d.describe(d.ObjectOf(d.name))
		}
	}
	return ""
}

func (d draft) describe(object types.Object) string {
	byName := func(p *types.Package) string {
		if p == d.Package {
			return ""
		}
		return p.Name()
	}
	declaration := types.ObjectString(object, byName)
	if _, ok := object.(*types.TypeName); ok && object.Pkg() != nil {
		declaration = d.describeType(object, byName)
	}
	parser := comment.Parser{ // Any name in brackets is a link, which is shown as text.
		LookupPackage: func(name string) (string, bool) { return name, true },
		LookupSym:     func(string, string) bool { return true },
	}
	printer := comment.Printer{DocLinkURL: func(*comment.DocLink) string { return "" }}
	return "```go\n" + declaration + "\n```\n\n" + string(printer.Markdown(parser.Parse(d.docOf(object))))
}

// describeType puts each field that a cell can set on a line, with the help that its tag gives.
func (d draft) describeType(object types.Object, qualifier types.Qualifier) string {
	opening := "type " + types.TypeString(object.Type(), qualifier) + " "
	structure, ok := object.Type().Underlying().(*types.Struct)
	if !ok {
		return opening + types.TypeString(object.Type().Underlying(), qualifier)
	}
	lines := []string{opening + "struct {"}
	for i := range structure.NumFields() {
		field := structure.Field(i)
		line := "\t" + field.Name() + " " + types.TypeString(field.Type(), qualifier)
		if help := reflect.StructTag(structure.Tag(i)).Get("help"); help != "" {
			line += " // " + help
		}
		if d.sees(field) {
			lines = append(lines, line)
		}
	}
	return strings.Join(append(lines, "}"), "\n")
}

// docOf reads the comment of an object from its source.
func (d draft) docOf(object types.Object) string {
	if name, ok := object.(*types.PkgName); ok {
		return packageDoc(d.imported[name.Imported().Path()].Dir)
	}
	if object.Pkg() == nil || object.Pkg() == d.Package { // gonb keeps few of a cell's comments.
		return ""
	}
	place := d.positions.Position(object.Pos())
	positions := token.NewFileSet()
	file := parseFile(positions, filepath.Join(d.imported[object.Pkg().Path()].Dir, filepath.Base(place.Filename)))
	_, around := findName(file.File, func(name *ast.Ident) bool {
		return name.Name == object.Name() && positions.Position(name.Pos()).Line == place.Line
	})
	for _, node := range slices.Backward(around) {
		if text := commentOn(node); text != "" {
			return text
		}
	}
	return ""
}

func commentOn(node ast.Node) string {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return node.Doc.Text()
	case *ast.GenDecl:
		return node.Doc.Text()
	case *ast.TypeSpec:
		return node.Doc.Text()
	case *ast.ValueSpec:
		return node.Doc.Text() + node.Comment.Text()
	case *ast.Field:
		return node.Doc.Text() + node.Comment.Text()
	}
	return ""
}

func packageDoc(folder string) string {
	files, _ := fs.Glob(os.DirFS(folder), "*.go")
	for _, name := range files {
		text := parseFile(token.NewFileSet(), filepath.Join(folder, name)).Doc.Text()
		if strings.HasPrefix(text, "Package ") {
			return text
		}
	}
	return ""
}
