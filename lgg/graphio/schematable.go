package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A schemaTable is a table of a schema, and what its files hold.
type schemaTable struct {
	*schemafile.Table
	rows    int
	columns []*wantedColumn
	layout  graph.Layout
}

func (t *schemaTable) column(name string) *wantedColumn {
	return t.columns[slices.IndexFunc(t.columns, func(w *wantedColumn) bool { return w.name == name })]
}

// beside returns the file at a path that starts from f's folder. Only on disk may it lead outside.
func (f file) beside(name string) file {
	disk, onDisk := f.folder.(watchedFolder)
	if !onDisk {
		return file{f.folder, path.Join(path.Dir(f.name), name)}
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(disk.dir, path.Dir(f.name), name)
	}
	disk.dir = filepath.Dir(name)
	return file{disk, filepath.Base(name)}
}

// diskPath returns "" for a file that is in an archive, or embedded.
func (f file) diskPath() string {
	if disk, onDisk := f.folder.(watchedFolder); onDisk {
		return filepath.Join(disk.dir, f.name)
	}
	return ""
}

// find returns the files that a schema names. A pattern's are in the order of their names' numbers.
func (r *schemaReader) find(names ...string) (found []file, err error) {
	for _, name := range names {
		if r.Version > 0 && !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s is outside the folder, which a schema with a version may not leave", name)
		}
		f := r.file.beside(name)
		if f.exists() {
			found = append(found, f)
			continue
		}
		matches, _ := fs.Glob(f.folder, f.name) // A faulty pattern matches nothing.
		if matches == nil {
			return nil, inFile(name, fs.ErrNotExist)
		}
		for _, match := range inNumericOrder(matches) {
			found = append(found, file{f.folder, match})
		}
	}
	seen := map[string]bool{}
	for _, f := range found {
		place := cmp.Or(f.diskPath(), f.name)
		if seen[place] {
			return nil, fmt.Errorf("%s is named twice, which would repeat its rows", f.name)
		}
		seen[place] = true
		r.paths = append(r.paths, f.diskPath())
	}
	return found, nil
}

// readTable reads a table's files, and codes its links as the ids of the sets that they point at.
func (r *schemaReader) readTable(ctx context.Context, t *schemaTable) error {
	files, err := r.find(t.Files...)
	if err != nil || files == nil {
		return err
	}
	options := Options{
		Header: string(t.Header), Encoding: cmp.Or(t.Encoding, r.options.Encoding),
		Dates: cmp.Or(t.Dates, r.options.Dates), Decimal: cmp.Or(t.Decimal, r.options.Decimal),
	}
	if err := options.checkText(); err != nil {
		return err
	}
	d := &draft{}
	if r.Version > 0 {
		d.schema = &schema{Version: apostrophesVersion}
	}
	reader, err := t.open(ctx, d, files, options)
	if err == nil {
		err = r.chooseColumns(t, options)
	}
	if err == nil {
		t.rows, err = reader.readLong(ctx, t.columns)
	}
	if err != nil && len(files) > 1 {
		return partedTable{}.inParts(err)
	} else if err != nil {
		return inFile(files[0].name, err)
	}
	t.layout.File.Style = reader.styled.styleOf(t.columns)
	d.noteCount("Skipped %s starting with # or %% as comments.", reader.commented, "line")
	d.noteNames("Ignored the columns that the schema drops: %s.", t.layout.Dropped)
	for _, note := range d.notes {
		r.note("%s (%s).", strings.TrimSuffix(note, "."), t.Name)
	}
	return nil
}

// open moves to the table's first row, and fills in its layout.
func (t *schemaTable) open(ctx context.Context, d *draft, files []file, options Options) (*tableReader, error) {
	if t.Names != nil {
		options.Header = cmp.Or(options.Header, "no")
	}
	options.Header = cmp.Or(options.Header, "yes")
	in, err := t.join(ctx, d, files, options)
	if err != nil {
		return nil, err
	}
	r, err := d.openTable(ctx, in)
	if err == nil && r.stored == nil {
		err = t.findHeader(r, options.Header == "yes")
	}
	if err != nil {
		return nil, err
	}
	t.layout.File = r.tableFile(in.file)
	t.layout.Headless = r.header == nil
	r.styled = r.sampleStyle(in, r.header != nil)
	names := append(slices.Clone(r.header), make([]string, r.width-len(r.header))...)
	if t.Names != nil && len(t.Names) != r.width {
		return nil, fmt.Errorf("names lists %s, and the file has %d", prose.Count(len(t.Names), "column"), r.width)
	} else if t.Names != nil {
		names = t.Names
	}
	t.layout.Columns, err = distinctNames(names)
	return r, err
}

// distinctNames calls a column without a name by its number, and refuses a name that repeats.
func distinctNames(header []string) (names []string, err error) {
	seen := map[string]bool{}
	for i, name := range header {
		name = strings.Clone(cmp.Or(name, "column"+strconv.Itoa(i+1))) // The clone lets go of the file.
		if seen[name] {
			return nil, fmt.Errorf("two columns are called %s", prose.Quote(name))
		}
		seen[name] = true
		names = append(names, name)
	}
	return names, nil
}

// join makes one input of a table's files, which must have the same columns.
func (t *schemaTable) join(ctx context.Context, d *draft, files []file, options Options) (whole input, err error) {
	var texts []string
	var first []string
	var pieces [][]rawColumn
	for i, f := range files {
		in, name, err := f.openNodeTable(ctx, options)
		if err == nil && in.binary {
			in.stored, err = t.readStored(ctx, d, f)
		}
		if err != nil {
			return in, err
		}
		in.name = name
		if len(files) == 1 {
			return in, nil
		}
		r, err := (&draft{schema: d.schema}).openTable(ctx, in)
		if err == nil && !in.binary {
			err = t.findHeader(r, options.Header == "yes")
		}
		if err != nil {
			return in, inFile(name, err)
		}
		form := append([]string{r.tableFile(f).Separator}, r.header...)
		if i == 0 {
			whole, first = in, form
			texts = []string{strings.TrimSuffix(in.text, r.rest)}
		} else if !slices.Equal(form, first) {
			return in, fmt.Errorf("%s and %s differ in their format or header, so they are not one table", whole.name,
				name)
		}
		texts = append(texts, strings.TrimSuffix(r.rest, "\n"), "\n")
		pieces = append(pieces, in.stored)
		t.layout.Parts = append(t.layout.Parts, graph.LayoutPart{Name: name, Rows: r.countRows()})
	}
	whole.text = strings.Join(texts, "")
	for i := range whole.stored {
		name := whole.stored[i].Name
		whole.stored[i] = stacked(mapped(pieces, func(columns []rawColumn) rawColumn { return columns[i] }))
		whole.stored[i].Name = name
	}
	return whole, nil
}

func (r *tableReader) countRows() int {
	if r.stored != nil {
		return r.stored[0].len()
	}
	return r.count()
}

func (t *schemaTable) readStored(ctx context.Context, d *draft, f file) ([]rawColumn, error) {
	if t.ID == "" {
		d.keepsIndex = true
		return d.readStoredEdges(ctx, f)
	}
	return d.readStoredNodes(ctx, f, nil, t.ID)
}

// findHeader moves past the header, which is the first row with the id and the links, and any titles above it.
func (t *schemaTable) findHeader(r *tableReader, hasHeader bool) error {
	rows := r.sample()
	if t.Separator != "" || r.separator == blanks && len(rows) > 0 && !rows[0].isSplit() {
		r.separator = cmp.Or(t.Separator, ",")[0]
		rows = r.sample()
	}
	if !hasHeader {
		rows = filter(rows, func(row record) bool { return !hasCommentMark(row.after.raw) })
		r.width = max(len(t.Names), commonWidth(rows), 1)
		return nil
	}
	if len(rows) == 0 {
		r.next()
		return cmp.Or(r.err, errors.New("the table is empty, and has no header"))
	}
	nameRowNames(rows)
	hasKeys := func(row record) bool {
		isLinked := func(link schemafile.Link) bool { return slices.Contains(row.fields, link.Column) }
		return t.Names != nil || (t.ID == "" || slices.Contains(row.fields, t.ID)) && all(t.Links, isLinked)
	}
	first := max(0, slices.IndexFunc(rows[:min(len(rows), maxPreamble)], hasKeys))
	if first > 0 {
		r.note("Skipped %s above the header.", prose.Count(first, "row"))
	}
	r.scanner, r.header = rows[first].after, rows[first].fields
	r.width = len(r.header)
	r.quotedHeader = strings.Contains(r.raw, `"`)
	return nil
}

// chooseColumns says what to make of each of the table's columns.
func (r *schemaReader) chooseColumns(t *schemaTable, options Options) error {
	names := t.layout.Columns
	for _, name := range t.Mentions() {
		if !slices.Contains(names, name) || name == simulationMark && t.Columns[name].Kind != schemafile.Drop {
			return prose.Unknown("column", name, names)
		}
	}
	for _, name := range names {
		w := &wantedColumn{name: name, asCells: name == t.ID || name == t.Label || name == t.Split}
		w.notesOdd = r.recordsCells(t, name)
		w.declaration = declaration{t.Columns[name], options, r.Version > 0, name == t.Time && t.Unit == "", ""}
		if name == t.Label {
			w.blank = string(t.Unlabeled)
		}
		w.dropped = w.Kind == schemafile.Drop || name == simulationMark
		if name == simulationMark {
			r.origin = markedSimulation
		} else if w.dropped {
			t.layout.Dropped = append(t.layout.Dropped, name)
		}
		if name == t.ID {
			w.Kind = table.Text // It is typed once the ids that only links name are known.
		}
		t.columns = append(t.columns, w)
	}
	for _, link := range t.Links {
		w := t.column(link.Column)
		w.coder, w.onlyCodes, w.noNode = &r.sets[link.To].coder, link.Column != t.ID, string(t.EmptyLink)
	}
	t.layout.Columns = filter(names,
		func(name string) bool { return name != simulationMark && t.Columns[name].Kind != schemafile.Drop })
	return t.checkRules()
}

func (t *schemaTable) checkRules() error {
	for _, rule := range t.Rules {
		for _, name := range schemafile.RuleColumns(rule) {
			if !slices.Contains(t.layout.Columns, name) {
				return fmt.Errorf("the rule %s: %w", prose.Quote(rule), prose.Unknown("column", name, t.layout.Columns))
			}
		}
	}
	return nil
}

// clock returns what the schema says of the table's times, and infers the rest.
func (t *schemaTable) clock() (graph.Clock, error) {
	if t.Time == "" {
		return graph.Clock{}, nil
	}
	times := t.column(t.Time).column
	clock := graph.ClockOf(times)
	if times.Kind == table.Date && (t.Unit != "" || t.Dated != nil && !*t.Dated) {
		return clock, fmt.Errorf("unit and dated are for times that are numbers, and %s has dates; "+
			"if they are numbers, give the column the kind integer", prose.Quote(t.Time))
	}
	if unit, _ := schemafile.ParseUnit(t.Unit); t.Unit != "" && unit != clock.Unit { // It has been checked.
		clock.Unit, clock.Dated = unit, false
	}
	if t.Dated != nil {
		clock.Dated = *t.Dated
	}
	if clock.Dated && clock.Unit == 0 && times.Kind != table.Date {
		return clock, errors.New("dated = true needs the unit in which the times count from 1970")
	}
	return clock, nil
}

// SchemaFiles returns the paths of the files that the schema at a path names, or that in a folder.
// There are none for any other graph, or for a schema that cannot be read.
func SchemaFiles(ctx context.Context, source string) []string {
	f, _ := watching(ctx, func(string) {})(source) // Without a working folder, nothing exists.
	if f.isFolder() {
		folder := f.name
		f.name = path.Join(folder, schemafile.Name)
		if !f.exists() {
			f.name = path.Join(folder, sdvName)
		}
	}
	if info, err := fs.Stat(f.folder, f.name); err != nil || !info.Mode().IsRegular() { // A pipe can be read only once.
		return nil
	}
	if f.extension() != ".toml" && !f.isSDV(ctx) {
		return nil
	}
	text, _ := f.readText(ctx)
	s, err := parseAnySchema(f, text)
	if err != nil {
		return nil
	}
	r := schemaReader{Schema: s, file: f}
	for _, t := range s.Tables {
		for _, name := range slices.AppendSeq(slices.Clone(t.Files), maps.Values(t.Arrays.ByKey())) {
			_, _ = r.find(name) // What is missing cannot be overwritten.
		}
	}
	return r.paths
}
