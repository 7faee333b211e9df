package graphio

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/table"
)

// typedFiles is [Destination.files] for a typed graph.
func (d Destination) typedFiles(ctx context.Context, g *graph.Graph, format string) ([]sys.File, []string, error) {
	if graphWriters[format] != nil {
		files, notes := d.plainFiles(ctx, g.Plain(), format)
		lost := g.SkeletonNote("A program that reads this file")
		if len(g.NodeSets()) > 1 {
			lost += " The node sets' tables and features are left out too."
		}
		return files, append([]string{lost + " A folder holds everything."}, notes...), nil
	}
	f := flattenTyped(g)
	if !d.isFolder() {
		return d.relationFile(ctx, f, format)
	}
	w := folderWriter{Destination: d, ctx: ctx, taken: []string{
		schemafile.Name, sharing.SchemaName, strings.ToLower(simulationFile), owned.RecordName,
	}}
	w.renames = hidesFiles(g.Origin())
	for _, t := range f.tables {
		w.addTable(f, t)
		w.addArrays(t)
	}
	if f.unnamed > 0 {
		w.notes = append(w.notes, "Left out "+prose.Count(f.unnamed, "node")+" with no row, which no link names.")
	}
	s := f.schema()
	if err := s.Check(); err != nil {
		return nil, nil, fmt.Errorf("no schema can describe the graph: %w", err)
	}
	marker := schema{
		Version: typedVersion, Nodes: int64(g.NumNodes() - f.unnamed), Origin: g.Origin(),
		NodesFrom: cmp.Or(string(s.NodesFrom), nodesFromList),
	}
	w.files = append(w.files, lineOutput(ctx, d.join(schemafile.Name), strings.TrimSuffix(s.String(), "\n")),
		lineOutput(ctx, d.join(sharing.SchemaName), toJSON(marker)))
	if g.Origin().Simulated() {
		w.files = append(w.files, lineOutput(ctx, d.join(simulationFile), g.Origin().Guarantee))
	}
	return w.files, w.notes, nil
}

// relationFile holds the rows of a graph's only relation.
func (d Destination) relationFile(ctx context.Context, f *flatGraph, format string) ([]sys.File, []string, error) {
	if relations := f.Relations(); len(relations) > 1 {
		return nil, nil, fmt.Errorf("%s can hold one relation, and the graph has %s; write a folder, or choose one "+
			"(--relation NAME, or Select in Go)", d.Path, prose.List(namesOf(relations)))
	}
	r := f.Relations()[0]
	columns := withMarkColumn(f.edgeList(r).columns, f.Origin())
	notes := f.lostByEdgeTable(r)
	notes = append(notes, tableForm{separator: tableSeparators[format]}.formulaNotes(columns)...)
	notes = append(notes, "An edge table does not say how to read it. "+howToRead(r))
	return []sys.File{tableOutput(ctx, d.Path, tableSeparators[format], columns)}, notes, nil
}

// lostByEdgeTable says what a graph has beyond its only relation's rows.
func (f *flatGraph) lostByEdgeTable(r graph.Relation) []string {
	for _, e := range r.Edges {
		f.name(e.U) // Here, even a link has a column for it.
	}
	isolated := len(filter(f.isNamed, func(named bool) bool { return !named }))
	hasTable := func(s graph.NodeSet) bool { return s.Table.Columns != nil || s.Features.Cols > 0 }
	var parts []string
	for part, present := range map[string]bool{
		prose.Count(isolated, "node") + " without a row": isolated > 0,
		"node tables and features":                       slices.ContainsFunc(f.NodeSets(), hasTable),
		"labels":                                         f.Labels().Classes != nil,
		"split":                                          f.Split() != nil,
		"origin and privacy statement":                   f.Origin() != graph.Origin{},
	} {
		if present {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil
	}
	slices.Sort(parts)
	return []string{"An edge table cannot hold the graph's " + strings.Join(parts, ", ") + "; a folder can."}
}

func howToRead(r graph.Relation) string {
	var flags []string
	if r.TwoMode() {
		flags = append(flags, "--two-mode")
	} else if r.Directed {
		flags = append(flags, "--directed")
	}
	if r.Timed() {
		flags = append(flags, "--time "+r.Clock.Column)
	}
	if flags == nil {
		return "Only a schema keeps its repeated rows, and a folder has one."
	}
	return "To get its rows back, give " + strings.Join(flags, " ") + "."
}

// A folderWriter gives each table of a typed graph its files.
type folderWriter struct {
	Destination
	ctx     context.Context
	renames bool // Files are called after their tables.

	taken []string // Names in lower case, which some file systems do not tell from others.
	files []sys.File
	notes []string
}

// claim returns a name that lies in the folder, and that no other file has.
func (w *folderWriter) claim(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\`, r) {
			return '_'
		}
		return r
	}, name)
	for slices.Contains(w.taken, strings.ToLower(name)) || strings.HasPrefix(name, ".") {
		name = "_" + name
	}
	w.taken = append(w.taken, strings.ToLower(name))
	return name
}

// addTable writes a table as its layout says, unless the destination names a format. Several files share
// the rows in the proportions that they had.
func (w *folderWriter) addTable(f *flatGraph, t *flatTable) {
	if t.columns == nil {
		return
	}
	layout := t.layout
	if w.renames || layout.File.Name == "" {
		layout = graph.Layout{File: graph.TableFile{Name: t.Name + ".csv", Separator: ","}}
	}
	parts, form := layout.Parts, formLike(layout.File, !layout.Headless, t.columns)
	if parts == nil {
		parts = []graph.LayoutPart{{Name: layout.File.Name}}
	}
	if w.Tables != "" {
		form = tableForm{FileStyle: graph.FileStyle{Headless: layout.Headless}, separator: tableSeparators[w.Tables]}
	}
	form.rounds = f.Origin().Method != ""
	form = t.declare(f, form)
	separator := form.separator
	if w.notes == nil {
		w.notes = form.formulaNotes(t.columns)
	}
	rows, had, first := table.AllRows(t.columns[0].Len()), 0, 0
	for _, part := range parts {
		had += part.Rows
	}
	for i, before := 0, 0; i < len(parts); i++ {
		columns, end := t.columns, len(rows)
		before += parts[i].Rows
		if i < len(parts)-1 {
			end = len(rows) * before / max(1, had)
		}
		if len(parts) > 1 {
			columns = table.Table{Columns: columns}.Rows(rows[first:end]).Columns
		}
		name := w.claim(w.withExtension(parts[i].Name, separator))
		t.Files, first = append(t.Files, name), end
		w.files = append(w.files, form.output(w.ctx, w.join(name), columns))
	}
}

// declare says in the schema how to read a table of some form. It returns the form less what no schema can say.
func (t *flatTable) declare(f *flatGraph, form tableForm) tableForm {
	if form.separator == "" {
		return form
	}
	t.Separator, t.Decimal = form.separator, form.Decimal
	if !form.ByteOrderMark {
		t.Encoding = form.Encoding
	}
	names := table.Table{Columns: t.columns}.Names()
	if form.Headless {
		t.Names = names
	} else if !slices.Equal(mapped(t.columns, form.heading), names) {
		t.Names, t.Header = names, "yes"
	}
	form.Cells, form.links = maps.Clone(form.Cells), map[string]bool{}
	for _, link := range t.Links {
		style := form.Cells[link.Column]
		isID := func(link schemafile.Link) bool { return slices.Contains(f.ids[link.To].Cells(), style.Missing) }
		switch mark := schemafile.Word(style.Missing); {
		case mark == "":
		case cmp.Or(t.EmptyLink, mark) == mark && !slices.ContainsFunc(t.Links, isID):
			t.EmptyLink, form.links[link.Column] = mark, true
		default:
			style.Missing = ""
			form.Cells[link.Column] = style
		}
	}
	return form
}

func (w *folderWriter) withExtension(name, separator string) string {
	f := file{name: name}
	switch isParquet := slices.Contains(parquetExtensions, f.extension()); {
	case w.Tables != "":
		return f.stem() + "." + w.Tables
	case separator == "" && !isParquet:
		return f.stem() + ".parquet"
	case separator != "" && f.isStored():
		return f.stem() + ".csv"
	}
	return name
}

// addArrays writes what a node set has beside its table as NumPy's files.
func (w *folderWriter) addArrays(t *flatTable) {
	add := func(key, extension string, fill func(*bufio.Writer) error) string {
		stem := t.Name + "_" + key
		if was := t.layout.Arrays[key]; was != "" && !w.renames {
			stem = strings.TrimSuffix(was, filepath.Ext(was))
		}
		name := w.claim(stem + extension)
		w.files = append(w.files, output(w.ctx, w.join(name), fill))
		return name
	}
	isSparse := func(key string) bool { return slices.Contains(t.layout.Sparse, key) && !w.renames && w.Tables == "" }
	if x := t.features; x.Cols > 0 && isSparse("features") {
		t.Arrays.Features = add("features", ".npz", func(to *bufio.Writer) error { return writeSparseRows(to, x) })
	} else if x.Cols > 0 {
		t.Arrays.Features = add("features", ".npy", func(to *bufio.Writer) error {
			return writeArray(to, "<f4", x.Data, x.Rows, x.Cols)
		})
	}
	if t.classes != nil {
		t.Arrays.Labels = add("labels", ".npy", func(to *bufio.Writer) error { return writeClasses(to, t.classes) })
	}
	for i, path := range []*string{&t.Arrays.Train, &t.Arrays.Validation, &t.Arrays.Test} {
		role := graph.Train + graph.Role(i)
		if slices.Contains(t.split, role) {
			mask := mapped(t.split, func(r graph.Role) bool { return r == role })
			*path = add(roleNames[role], ".npy", func(to *bufio.Writer) error {
				if rows := nonzero(mask); isSparse(roleNames[role]) && len(rows) < len(mask) {
					return writeArray(to, "<i8", rows, len(rows))
				}
				return writeArray(to, "|b1", mask, len(mask))
			})
		}
	}
}

// writeClasses writes whole numbers, with -1 for no class, if those are the classes' names.
func writeClasses(w *bufio.Writer, classes []string) error {
	numbers := idColumn(len(classes), mapped(classes, func(class string) string { return cmp.Or(class, "-1") }))
	if numbers.Kind == table.Integer && !slices.Contains(classes, "-1") {
		return writeArray(w, "<i8", numbers.Integers, len(classes))
	}
	dtype, data, err := fixedWidth(classes)
	if err != nil {
		return err
	}
	return writeArray(w, dtype, data, len(classes))
}

// checkNoSchema refuses to write a plain graph beside a schema that would be read in its place.
func (d Destination) checkNoSchema() error {
	f, _ := onDisk(d.join(schemafile.Name)) // Without a working folder, writing fails.
	if d.isFolder() && f.exists() && !slices.Contains(d.folder().Earlier(), schemafile.Name) {
		return errors.New(d.Path + " holds " + schemafile.Name + ", which would be read in place of this graph")
	}
	return nil
}
